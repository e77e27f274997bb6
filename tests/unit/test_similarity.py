"""Clusters of similar code."""

import random

from support.classroom import answer
from support.commands import NB, ROOT, TEXTBOOK, zipped

from autograder.gradebook.similarity.fingerprints import find_clusters, shared_lines

SKELETON = (ROOT / NB).read_text()
HONEST = [path.read_text() for path in sorted(ROOT.glob("benchmarks/mutants/answers/nb_*.py"))]


def own_code(seed, lines=15):
    draw = random.Random(seed)
    return "".join(f"x = {' '.join('x ' + sign for sign in draw.choices('+-*/%&|^', k=12))} 1\n" for _ in range(lines))


def clusters(sources, skeleton=SKELETON):
    return [cluster.names for cluster in find_clusters(NB, sources, (skeleton,))]


def test_a_cluster_of_any_size_is_whole_however_each_copy_is_padded():
    copies = {f"copy{n:03}": TEXTBOOK.replace("score", f"s{n}") + own_code(n, lines=40) for n in range(120)}
    honest = {f"honest{number}": source for number, source in enumerate(HONEST)}
    assert clusters(copies | honest) == [sorted(copies)]


def test_no_pair_is_cut():
    sources = {f"{number:02}{twin}": own_code(number) for number in range(30) for twin in "ab"}
    assert clusters(sources) == [[f"{number:02}a", f"{number:02}b"] for number in range(30)]


def test_short_answers_that_many_write_alike_are_not_listed():
    skeleton = (ROOT / "RNN/models.py").read_text()
    ways = [path.read_text() for path in sorted(ROOT.glob("benchmarks/mutants/answers/models_*.py"))]
    sources = {f"honest{number}": ways[number % len(ways)] for number in range(60)}
    pair = dict.fromkeys(["ann", "bo"], own_code(0, lines=7))
    assert clusters(sources | pair, skeleton) == [["ann", "bo"]]


def test_the_skeleton_is_never_shared():
    filled = SKELETON.replace("raise NotImplementedError", own_code(1).replace("\n", "; ") + "x = str")
    marked = {filled.split("\n")[number - 1] for number in shared_lines(filled, filled, (SKELETON,))}
    assert marked and marked.isdisjoint(SKELETON.split("\n"))
    assert not clusters({name: f"{SKELETON}# {name}" for name in ("ann", "bo")})


def test_an_archive_is_compared_and_remembered_and_never_graded(room):
    last_year = room.save(
        "2026.zip", zipped({"zed/hw.zip": zipped({NB: TEXTBOOK}), "yan/nb.py": HONEST[0], "xi/nb.py": HONEST[0]})
    )
    public = room.save("public", {"repo/NaiveBayes.py": HONEST[1], "repo/setup.py": "pass"})
    students = {f"ann/{NB}": answer(1) + TEXTBOOK, f"bo/{NB}": answer(2) + HONEST[2]}
    assert room.grade(students, "--archive", last_year, public) == {"ann": "1", "bo": "2"}
    room.grade({f"cy/{NB}": answer(3) + HONEST[1], f"di/{NB}": answer(4)})
    listed = room.attention("Similar code")
    assert "ann, archive/2026.zip/zed/hw.zip/NB/NaiveBayes.py" in listed and "public/repo/NaiveBayes.py, cy" in listed
    assert "yan" not in listed
    assert "holds no answer" in room.refusal(None, "--archive", room.save("empty", {"a.py": "pass"}))
