"""The `cleaning` lab's reference solution and its command."""

import random
import re
import runpy
import tracemalloc
import zipfile
from collections import Counter
from functools import partial
from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.commands import ROOT, read_csv
from support.labs import LABS, modules_imported_by, refusal, run_lab, usage_error, write_csv

from coursekit.cleaning.dates import month_of
from coursekit.cleaning.words import lemma
from coursekit.corpora.layout import Layout
from coursekit.corpora.loading import load_corpus

FILE = "cleaning/cleaning.py"
ANSWER = runpy.run_path(str(LABS / FILE))
light, heavy = ANSWER["clean_light"], ANSWER["clean_heavy"]
command, refused = partial(run_lab, FILE), partial(refusal, FILE)


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def scrape(path, months, **options):
    rows = [
        [n, f"{month}-15", "ann", f"@bo café {month} n{n} #fb"] for month, size in months.items() for n in range(size)
    ]
    return write_csv(path / "scrape.csv", [["id", "date", "user", "text"], *rows], **options)


def cleaned(path):
    return (path / "output/cleaned.txt").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize(
    ("tweet", "expected"),
    [
        ("@ann Loving #Python &amp; tea! bit.ly/x1 #happy #fb", "Loving Python & tea!"),
        ("this&nothing &lt;3 it&#39;s", "this&nothing <3 it's"),
        ("we👨\u200d👩\u200d👧went 👍🏽 🇳🇿 #\ufe0f\u20e3 ❤\ufe0f home", "we went home"),
        ("क्\u200dष stays", "क्\u200dष stays"),
        ("#a#b #c so #very #good day #d #e 😀 http://t.co/x", "so very good day"),
        ("#only #tags", ""),
        ("hi @ann@bo there", "hi there"),
        ("I love #python.", "I love python."),
        ("C# is #1", "C# is #1"),
        (
            "mail ann.lee+x@mail.example.com.au or bo.com@example.org",
            "mail ann.lee+x@mail.example.com.au or bo.com@example.org",
        ),
        ("see...pic.twitter.com/aB1 Example.COM www.x.de ok", "see... ok"),
        ("awww.so tired.come home", "awww.so tired.come home"),
        ("(http://t.co/a?b=1), yes", "( ), yes"),
    ],
)
def test_light(tweet, expected):
    assert light(tweet) == expected


def test_heavy():
    tweet = "@ann I DON’T like 2 crowded cafés, we'll mail a@b.org ｍｉｃｅ™ http://t.co/x #Mondays"
    assert heavy(tweet) == "like crowd cafe well mail mice monday"
    assert heavy(tweet, keep_negators=True, reduce=lemma) == "dont like crowd cafe well mail mouse monday"


@given(st.text(st.sampled_from("ab1#@.:/&;_' \n😀é\u200d")) | st.text())
def test_any_text_gives_one_tidy_line(tweet):
    for text in (light(tweet), heavy(tweet)):
        assert text == " ".join(text.split())
    assert not re.search(r"[\d_#@.,!']", heavy(tweet))


def test_real_tweets(real_data):
    tweets = load_corpus("sentiment140", Layout()).texts[:30_000]
    address = re.compile(r"\w[\w.]*@\w+\.com")
    seen = Counter()
    for tweet in tweets:
        text = light(tweet)
        assert not re.search(r"https?://|\bwww\.\w|(?<!\w)@\w|(?<!\w)#[a-zA-Z]|\bbit\.ly/", text), tweet
        assert "&amp;" in tweet or not re.search("&(lt|gt|quot);", text)
        assert address.findall(text) == address.findall(tweet) or "http" in tweet
        seen.update(mark for mark in ("&quot;", "http://", "#", "@gmail.com") if mark in tweet)
    assert len(seen) == 4


@given(st.lists(st.integers(1, 30), min_size=1, max_size=12), st.integers(1, 40), st.integers())
def test_each_period_gives_the_quota(sizes, quota, seed):
    counts = {f"2020-{month + 1:02}": size for month, size in enumerate(sizes)}
    periods = ANSWER["join_months"](dict(reversed(counts.items())), quota)
    assert [month for period in periods for month in period] == list(counts)
    totals = {period[0]: sum(counts[month] for month in period) for period in periods}
    for period in periods:
        cuts = accumulate(counts[month] for month in period)
        assert not any(quota <= cut <= totals[period[0]] - quota for cut in cuts)
    tweets = [(name, (name, number)) for name, total in totals.items() for number in range(total)]
    drawn = list(ANSWER["draw"](iter(tweets), totals, quota, random.Random(seed)))
    assert len(set(drawn)) == len(drawn)
    assert Counter(name for name, _ in drawn) == dict.fromkeys(totals, min(quota, sum(sizes)))


@pytest.mark.parametrize(
    "spelling",
    [
        *("2009-04-06", "2009-04-06T22:19:45.000Z", "2009-04-30 23:59:59-07:00", "2009/4/6", "20090406", "2009-04"),
        *("Mon Apr 06 22:19:45 PDT 2009", "Mon Apr 06 22:19:45 +0000 2009", "Mon, 06 Apr 2009 22:19:45 GMT"),
        *("April 6th, 2009 at 10:19 pm", "6-Apr-09", "10:19 PM · Apr 6, 2009", "April 2009", " 25.04.2009 "),
        *("4/25/2009 9:05 AM", "04/04/2009", "1239056385", "1239056385000", "39909.5"),
    ],
)
def test_dates_as_people_spell_them(spelling):
    assert month_of(spelling) == "2009-04"


@pytest.mark.parametrize(
    "spelling", ["", "yesterday", "April 6", "2009", "2009-13-01", "31/02/2009", "22:19", "9" * 40]
)
def test_dates_with_no_month(spelling):
    with pytest.raises(ValueError, match=r"is empty|is not a date"):
        month_of(spelling)


@pytest.mark.parametrize("spelling", ["06/04/2009", "6.4.09 22:19", "Mon 06-04-2009"])
def test_ambiguous_dates_need_an_order(spelling):
    with pytest.raises(ValueError, match="--date-order"):
        month_of(spelling)
    assert (month_of(spelling, "dmy"), month_of(spelling, "mdy")) == ("2009-04", "2009-06")


def test_balancing_repeats_by_seed(tmp_path, capsys):
    path = scrape(tmp_path, {"2020-03": 40, "2019-12": 4, "2020-01": 30})
    command(path, "--per-month", 10)
    first = cleaned(tmp_path)
    assert "2019-12 to 2020-01: 10 of 34" in capsys.readouterr().out
    assert (len(first), sum(text.startswith("café 2020-03") for text in first)) == (20, 10)
    command(path, "--per-month", 10)
    assert cleaned(tmp_path) == first
    command(path, "--per-month", 10, "--seed", 1)
    assert cleaned(tmp_path) != first


def test_labels_can_be_kept_and_text_stays_text(tmp_path):
    path = write_csv(
        tmp_path / "a.csv", [["Mood", "Tweet"], ["up", "=1+1 wins"], ["down", ""], ["up", "@ann"]], delimiter=";"
    )
    command(path, "--all", "--keep", "mood")
    assert read_csv(tmp_path / "output/cleaned.csv") == [{"text": "'=1+1 wins", "mood": "up"}]


@pytest.mark.parametrize("options", [(), ("--encoding", "latin-1")])
def test_latin_1_is_read(tmp_path, options):
    path = scrape(tmp_path, {"2020-01": 1}, encoding="latin-1")
    assert "--encoding latin-1" in refused(path, "--encoding", "utf-8")
    command(path, *options, "--profile", "heavy")
    assert cleaned(tmp_path) == ["cafe n fb"]


def test_the_published_sentiment140_zip(tmp_path):
    row = '"0","1","Mon Apr 06 22:19:45 PDT 2009","NO_QUERY","ann","@bo café, again"\n'
    with zipfile.ZipFile(tmp_path / "s.zip", "w") as archive:
        archive.writestr("training.1600000.processed.noemoticon.csv", row.encode("latin-1"))
    command(tmp_path / "s.zip")
    assert cleaned(tmp_path) == ["café, again"]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([["date", "words"], ["2020-01-01", "hi"]], "no column named 'text'.*--text-column"),
        ([["text"], ["hi"]], "no column named 'date'.*--all"),
        ([["date", "text"], ["2020-01-01", "hi"], ["01/02/2020", "ho"]], "line 3.*01/02/2020.*2020-01 or 2020-02"),
        ([["date", "text"], ["2020-01-01", "@ann"]], "no tweet with any text"),
    ],
)
def test_bad_input_is_named_and_the_last_output_stays(tmp_path, rows, cause):
    (tmp_path / "out.txt").write_text("earlier")
    assert re.search(cause, refused(write_csv(tmp_path / "a.csv", rows), "--out", "out.txt"))
    assert (tmp_path / "out.txt").read_text() == "earlier"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--lemmas"], "need --profile heavy"),
        (["--keep", "user", "--out", "a.txt"], "ends in .csv"),
        (["--per-month", 0], "--per-month"),
        (["--seed", -1], "--seed"),
        (["--encoding", "klingon"], "No encoding is called 'klingon'"),
    ],
)
def test_a_wrong_option_is_named(capsys, arguments, cause):
    assert cause in usage_error(capsys, FILE, "scrape.csv", *arguments)


def test_importing_the_answer_file_loads_nothing_for_the_command():
    assert not {"cyclopts", "dateutil", "nltk"} & modules_imported_by(FILE)


def test_the_scrape_is_never_overwritten(tmp_path):
    path = scrape(tmp_path, {"2020-01": 1})
    assert "the scrape itself" in refused(path, "--out", path.name)


def test_memory_does_not_grow_with_the_scrape(tmp_path):
    peaks = []
    for size in (10, 1000, 10_000):  # the first run pays for imports
        path = scrape(tmp_path, {"2020-01": size})
        tracemalloc.start()
        command(path)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < peaks[1] + 200_000


def test_the_reference_follows_the_handouts_steps():
    assert light("see example.info/page now") == "see now"
    assert heavy("I'll go, we'll see") == "ill go well see"


def test_the_first_command_works_on_the_skeleton_and_the_synthetic_scrape_is_balanced(tmp_path, capsys):
    run_lab(ROOT / "labs" / FILE, "--look")
    assert re.search(
        r"2020-03 +11,\d+ #{50}\n.*\ntweet .*Each cleaner that you write", capsys.readouterr().out, re.DOTALL
    )
    first = (tmp_path / "output/synthetic_scrape.csv").read_bytes()
    command()
    assert (tmp_path / "output/synthetic_scrape.csv").read_bytes() == first
    assert "2019-11 to 2019-12: 1,000 of" in capsys.readouterr().out
    assert len(cleaned(tmp_path)) == 6000 and not re.search("http|&amp;|😀|#fail| @", "\n".join(cleaned(tmp_path)))
