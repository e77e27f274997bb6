"""`autograder mark`, the report and the feedback, in Chromium."""

import io
import random
import re
import shutil
import zipfile

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from support.classroom import LATE_POLICY, Classroom, answer, moodle_worksheet
from support.commands import NB, TEXTBOOK, zipped
from support.marking import ANSWER, QUESTION, SETTINGS, WHY, Server, copy_for, folders, mark, pdf, sheet, work

pytestmark = pytest.mark.xdist_group("browser")
MARKUP = "<img src=x onerror=alert(1)></textarea></pre><script>alert(2)</script>"
WITH_SCRIPT = (
    b"%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R/OpenAction<</S/JavaScript/JS(app.alert(1))>>>>endobj\n"
    b"2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 100]>>endobj\n"
    b"trailer<</Root 1 0 R>>"
)


def press(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def click(page, selector):
    with page.expect_navigation():
        page.click(selector)


def class_of_60(room):
    """Half hand in on Canvas, and half on Moodle. Each answer says which key it deserves."""
    draw = random.Random(0)
    names = [f"Pupil{chr(97 + number // 26)}{chr(97 + number % 26)} Test" for number in range(60)]
    keys = {name: draw.choice("f12z") for name in names}
    files = {name: work(50, f"Press {key}") for name, key in keys.items()}
    on_canvas = {}
    for number, name in enumerate(names[:30]):
        prefix = f"{name.replace(' ', '').lower()}_{100 + number}_{9000 + 2 * number}"
        if number % 2:
            on_canvas[f"{prefix}_submission.zip"] = zipped(files[name])
        else:
            on_canvas[f"{prefix}_NaiveBayes.py"] = files[name][NB]
            on_canvas[f"{prefix[:-1]}{int(prefix[-1]) + 1}_ANSWERS.md"] = files[name]["ANSWERS.md"]
    roster = "Student,ID,SIS User ID,SIS Login ID,Section\n"
    roster += "".join(f"{name},{100 + number},s{number},,A\n" for number, name in enumerate(names[:30]))
    room.grade(on_canvas, roster=roster)
    on_moodle = {f"{name}_{500 + n}_assignsubmission_file": files[name] for n, name in enumerate(names[30:])}
    rows = [(500 + number, name, "", "Submitted") for number, name in enumerate(names[30:])]
    room.grade(folders(**on_moodle), worksheet=moodle_worksheet(*rows))
    return keys


def test_two_markers_mark_a_class_of_60_and_merge(tmp_path, page):
    room = Classroom(tmp_path, SETTINGS)
    keys = class_of_60(room)
    assert set(room.column("total_is").values()) == {"provisional"} and not room.table("canvas.csv")
    assert not any(row["Grade"] for row in room.table("moodle.csv")) and not list(room.out.glob("hand-back/**/*.*"))

    marked_by = {}
    for share, marker in (("1/2", "ann"), ("2/2", "bo")):
        with Server(copy_for(room, marker), marker, "--share", share) as server:
            page.goto(server.address)
            assert "token" not in page.url
            in_share = int(re.search(r"Mark (\d+)", page.inner_text("main"))[1])
            assert 20 <= in_share <= 40
            click(page, f"text=Mark {in_share}")
            for _ in range(in_share):
                name = page.inner_text("#student")
                assert marked_by.setdefault(name, marker) == marker
                if name == "Pupilaa Test":
                    page.keyboard.press("c")
                    page.keyboard.type("Nicely put")
                    page.keyboard.press("Escape")
                press(page, page.inner_text("#answer")[-1])  # one key marks it, and moves on
            assert "All of your share is marked" in page.inner_text("main")
            if marker == "bo":  # this changes Ann's half too
                page.fill("[aria-label='The points of item 1']", "-2")
                press(page, "Enter")
    assert marked_by.keys() == keys.keys()

    printed = mark(room.out, "--merge", tmp_path / "ann/results/staff-marks/ann.jsonl", tmp_path / "bo/results")
    assert "disagree" not in printed and "waits" not in printed
    marks = {name: {"f": 10, "1": 8, "2": 4, "z": 0}[key] for name, key in keys.items()}
    totals = {name: str(50 + points) for name, points in marks.items()}
    assert room.column("questions.why", by="students") == {name: str(points) for name, points in marks.items()}
    assert room.column("total", by="students") == totals
    assert set(room.column("total_is").values()) == {"final"} and set(room.column("unmarked").values()) == {"0"}
    in_imports = {row["Student"]: list(row.values())[-1] for row in room.table("canvas.csv")}
    assert in_imports | room.column("Grade", "moodle.csv", by="Full name") == totals

    feedback = {}
    for path in room.out.glob("hand-back/pages/*"):
        feedback["page", path.name.partition(" (")[0]] = path.read_text(encoding="utf-8")
    for row, name in room.column("students").items():
        feedback["own", name] = (room.out / row / "feedback.html").read_text(encoding="utf-8")
    with zipfile.ZipFile(room.out / "hand-back/moodle-feedback.zip") as upload:
        for number, name in enumerate(list(keys)[30:]):
            feedback["upload", name] = upload.read(
                f"{name}_{500 + number}_assignsubmission_file_/feedback.html"
            ).decode()
    with zipfile.ZipFile(room.out / "hand-back/canvas-feedback.zip") as upload:
        for name, file in zip(keys, upload.namelist()):
            assert file in zipfile.ZipFile(tmp_path / "download1.zip").namelist()
            content = upload.read(file)
            content = zipfile.ZipFile(io.BytesIO(content)).read("feedback.html") if file.endswith(".zip") else content
            assert (b"<html" in content) == file.endswith(".zip")
            feedback["upload", name] = content.decode()
    assert len(feedback) == 180
    for (_, name), words in feedback.items():
        assert f"Total: {totals[name]} of 110" in words and "provisional" not in words and "MODEL ANSWER" not in words
        assert ("Too vague: -2" in words, "Nicely put" in words) == (keys[name] == "1", name == "Pupilaa Test")
        assert "Held-out accuracy: 0.0500" in words

    # The course's own `grade` agrees.
    before = room.table()
    room.grade()
    assert room.table() == before

    # The marks outlive a change of class lists, and reach the other platforms' imports too.
    title = "Sentiment and emotion classification (synthetic data)"
    people = [name.split() for name in keys]
    roster = "OrgDefinedId,Last Name,First Name,End-of-Line Indicator\n"
    roster += "".join(f"#{first},{last},{first},#\n" for first, last in people)
    worksheet = f"Last Name,First Name,Username,{title} [Total Pts: 110 Score] |7\n"
    worksheet += "".join(f"{last},{first},{first},\n" for first, last in people)
    room.grade(roster=roster, worksheet=worksheet)
    assert [row[f"{title} Points Grade"] for row in room.table("brightspace.csv")] == list(totals.values())
    assert [list(row.values())[-1] for row in room.table("blackboard.csv")] == list(totals.values())


@pytest.fixture(scope="module")
def busy(tmp_path_factory):
    """A class with something of everything, and a conflict."""
    room = Classroom(tmp_path_factory.mktemp("busy"), f'writeups = "wait"\n{LATE_POLICY}{QUESTION}')
    copied = f"{answer(70)}{TEXTBOOK}"
    students = {
        "José García": {
            NB: f"{answer(90)}# I use bigrams, says José. {MARKUP}\n",
            "ANSWERS.md": sheet(f"García's {MARKUP} {ANSWER}"),
        },
        "Ann Lee": {NB: copied, "report.pdf": pdf("= Why it works\nRepeats say little.")},
        "Bo Wu": {NB: copied.replace("score", "total_log"), "report.pdf": WITH_SCRIPT, "old.pdf": b"%PDF-1.4 <script>"},
        "Cy Ray": {"a/NaiveBayes.py": answer(10), "b/NaiveBayes.py": answer(20)},
        "Di Fox": work(30),
        "dee": work(40),
    }
    roster = "Name,Email,SID\nJosé García,jg@example.edu,7001\nAnn Lee,,7002\nBo Wu,,7003\nCy Ray,,7004\nDi Fox,,7005\nDee Poe,,7006\n"
    room.grade(folders(**students), roster=roster)
    for marker, item in (("ann", "vague"), ("bo", "wrong")):
        with Server(copy_for(room, marker), marker) as server:
            server.give("Di Fox", item)
    mark(room.out, "--merge", room.folder / "ann/results", room.folder / "bo/results")
    return room


@pytest.fixture
def room(busy, tmp_path):
    shutil.copytree(busy.folder, tmp_path, dirs_exist_ok=True)
    return Classroom(tmp_path, (busy.course / "course.toml").read_text().partition("true\n")[2])


def test_every_page_passes_axe_and_fits_a_phone_and_runs_no_script(room, page):
    dialogs = []
    page.on("dialog", lambda dialog: dialogs.append(dialog.message) or dialog.dismiss())
    with Server(room.out) as server:
        page.goto(server.address)
        click(page, ".item:has-text('Similar code') a")
        paths = ["/", "/students", "/similar", "/conflicts", "/hand-back", "/accept", WHY, "/nothing"]
        paths += [server.student("garcia"), server.answer("garcia") + "?file=1&line=2", server.answer("Di Fox")]
        paths += [server.answer("garcia", "/questions/nb.best"), server.answer("Ann Lee"), server.answer("Bo Wu")]
        paths.append("/attention/no-submission")
        paths.append("/attention")
        addresses = [page.url, *(server.origin + path for path in paths)]
        page.goto(server.origin + server.student("Cy Ray"))
        addresses += [page.url, server.origin + page.get_attribute("a[href^='/uploads']", "href")]
        report = (room.out / "report.html").as_uri()
        page.goto(report)
        addresses += [report, (room.out / "José García/feedback.html").as_uri()]
        addresses += [report + page.get_attribute(f"a[href^='#{kind}']", "href") for kind in ("student", "similar")]

        for address in addresses:
            page.goto(address)
            expect(page.get_by_text("Drawing its pages")).to_have_count(0, timeout=30_000)
            for scheme, width in (("light", 1280), ("dark", 390)):
                page.emulate_media(color_scheme=scheme)
                page.set_viewport_size({"width": width, "height": 800})
                results = Axe().run(page)
                assert not results.violations_count, address + results.generate_report()
            assert page.evaluate("document.documentElement.scrollWidth") <= 390, address
            assert not page.locator("main img:not(.pdf img), main script, embed, iframe, object").count()

        page.goto(server.origin + server.answer("garcia"))
        assert MARKUP in page.inner_text("#answer")
        page.goto(server.origin + server.answer("Bo Wu"))
        expect(page.locator(".pdf img")).to_have_js_property("naturalWidth", 1400)
        page.wait_for_selector("text=This file could not be drawn")
        assert server.request(page.get_attribute("text=Download", "href"))[0] == 200
        assert server.headers["Content-Disposition"].startswith("attachment")
    assert not dialogs


def test_every_decision_can_be_made_in_the_browser(room, page):
    def save(name, fields):
        page.goto(server.origin + server.student(name))
        for label, value in fields.items():
            field = page.get_by_label(label)
            field.select_option(value) if value in ("Yes", "Leave out") else field.fill(value)
        click(page, "text=Save decisions")

    with Server(room.out) as server:
        page.goto(server.address)
        click(page, "text=Choose between them")
        assert "7 of 10. Too vague" in page.inner_text("main") and "4 of 10. Wrong cause" in page.inner_text("main")
        click(page, "text=Keep bo's")

        save("Ann Lee", {"nb.binary, of 20": "19", "Comment, which": "See me."})
        assert "give a reason" in page.inner_text("[role=alert]")
        page.get_by_label("Reason, which").fill("PRIVATE")  # all that was typed is still there
        click(page, "text=Save decisions")
        assert "That comes to 14. Staff set it to 19 (+5)." in page.inner_text("main")
        save("Bo Wu", {"Days late": "3", "Extension, in days": "1"})
        save("garcia", {"Competition for": "Leave out", "Reason, which": "PRIVATE"})

        page.goto(server.origin + server.student("Cy Ray"))
        page.check("text=b/NaiveBayes.py >> input")
        click(page, "text=Save decisions")
        assert "Not run yet" in page.inner_text("h1")

        page.goto(server.origin + server.student("dee provisional"))
        click(page, "a[href^='/uploads']")
        page.fill("[name=students]", "Dee Poe (7006)")
        press(page, "Enter")

        click(page, "text=Similar code")
        click(page, "main a")
        click(page, "text=No concern")

        page.goto(server.origin + server.answer("garcia", "/questions/nb.best"))
        click(page, ".code a:text-is('2')")
        page.wait_for_selector("textarea:focus")
        page.keyboard.type("Which bigrams?")
        click(page, "text=Save comment")
        press(page, "Shift+1")
        assert page.inner_text("#points") == "2.5"
        click(page, "text=Hide names")
        assert "José" not in page.content() and "García" not in page.content() and "bigrams, says" in page.content()
        click(page, "text=Show names")

        click(page, "text=Overview")
        click(page, "text=Accept all that remain")
        click(page, "text=Accept them")
        click(page, "text=Hand back")
        click(page, "text=Write the grades")
        assert room.column("status")["Cy Ray"] == "not_run"

    room.grade()
    assert room.column("total", by="students") == {
        "Ann Lee": "90",  # 70, 5 by decision, 10 for the PDF, and the bonus
        "Bo Wu": "68",  # 85, less 20%
        "Cy Ray": "20",
        "Dee Poe": "50",
        "Di Fox": "34",
        "José García": "100.5",
    }
    assert not room.attention("Similar code") and not room.attention("Markers disagree")
    pages = [path.read_text(encoding="utf-8") for path in room.out.glob("hand-back/pages/*")]
    assert len(pages) == 6 and "PRIVATE" not in "".join(pages) and "Which bigrams?" in "".join(pages)


def test_the_report_finds_people_and_keeps_its_place(room, page):
    report = (room.out / "report.html").as_uri()
    page.goto(report)
    for words in ("garcia", "7001", "jg@example.edu", "GARCÍA josé"):
        page.fill("#filter", words)
        assert page.locator("#submissions tbody th:visible").all_inner_texts() == ["José García"]
    page.click("#submissions a:visible")
    direct = page.url
    page.wait_for_selector("h1:visible:text-is('José García')")
    page.go_back()
    page.click(".item:has-text('Similar code') a")
    page.wait_for_selector("mark")
    page.goto("about:blank")
    page.goto(direct)
    assert page.inner_text("h1:visible") == "José García"
