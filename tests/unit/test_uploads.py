"""Uploads as students make them."""

import zipfile

import pytest
from support.classroom import answer, network
from support.commands import NB, autograder, with_header, write_files, zipped


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("ann.py", answer(7)),
        ("ann.zip", zipped({f"sentiment/{NB}": answer(7)})),
        ("ann", {"NaiveBayes.py": answer(7)}),
        ("ann", {"src/NaiveBayes.py": answer(7), "report/a.pdf": ""}),
        ("ann", {"part1/NaiveBayes.py": answer(7), "part2/notes.py": ""}),
        ("ann.zip", zipped({"code/NaiveBayes.py": answer(7), "tests/check.py": ""})),
        ("ann", {"NaiveBayes.py": answer(7), "words_100_2000_a.txt": "", "grid_100_2001_b.py": ""}),
        ("class", {"ann/hw/NaiveBayes.py": answer(7)}),
        ("late.zip", zipped({"ann/NaiveBayes.py": answer(7)})),
    ],
)
def test_one_submission_in_any_wrapping(room, path, content):
    assert room.grade(room.save(path, content)) == {"ann": "7"}


def test_every_folder_of_a_class_has_a_row(room):
    download = {f"class/{name}/NaiveBayes.py": answer(1) for name in ("IMDB", "data", "autograder")}
    download |= {
        "class/": "",
        "class/empty/": "",
        "class/.ann/NaiveBayes.py": answer(2),
        "class/bo.docx": "",
        "__MACOSX/x": "",
    }
    assert room.grade(download) == {"autograder": "1", "data": "1", "empty": "0", "IMDB": "1"}
    assert room.attention("Files that are nobody's").endswith(".ann; bo.docx")
    assert {row["file"] for row in room.table("files.csv") if not row["submission"]} == {".ann", "bo.docx", "__MACOSX"}


def test_names_in_a_zip_that_does_not_say_it_is_utf_8(room):
    assert room.grade(room.save("late.zip", with_header(zipped({f"José/{NB}": answer(7)})))) == {"José": "7"}


def files_in_the_worker(room, name):
    return set(room.result(name)["parts"]["nb"]["output"].split()) - {"NB/NaiveBayes.py"}


def test_canvas_renames_only_loose_files(room):
    in_zip = zipped({"NaiveBayes.py": answer(1), "AFINN-111.txt": ""})
    loose = {"bo_102_9002_NaiveBayes-1.py": answer(2), "bo_102_9003_AFINN-111.txt": "", "bo_102_9004_helper-2.py": ""}
    room.grade({"ann_101_9001_hw.zip": in_zip} | loose)
    assert files_in_the_worker(room, "ann_101") == {"NB/AFINN-111.txt"}
    assert files_in_the_worker(room, "bo_102") == {"NB/AFINN-111.txt", "NB/AFINN.txt", "NB/helper-2.py", "NB/helper.py"}


KEPT = ["NB/cleaning.py", "NB/models.py", "NB/lexicon/pos/words.txt", "NB/lex.toml", "NB/notes.md"]
FOR_MARKERS = ["NB/plot.png", "words.txt"]
LEFT_OUT = ["NB/model.pt", "NB/.words", "NB/output/log.txt", "NB/big.txt", "setup.cfg"]
BESIDE = dict.fromkeys(KEPT + FOR_MARKERS + LEFT_OUT, "x = 1") | {
    NB: answer(5),
    "NB/report.pdf": "",
    "NB/big.txt": bytes(17 << 20),
}
BESIDE |= {f"NB/reviews/pos/{number}.txt": "" for number in range(101)}


@pytest.mark.parametrize("is_zip", [False, True])
def test_grade_keeps_a_students_files_or_names_them(room, is_zip):
    rnn = {name: text.replace("RNN", "RecurrentNetwork") for name, text in network(4).items()}
    upload = room.save("ann.zip", zipped(BESIDE | rnn)) if is_zip else room.save("ann", BESIDE | rnn)
    assert room.grade(upload, only="nb,rnn") == {"ann": "9"}
    assert files_in_the_worker(room, "ann") == set(KEPT)
    notes = " ".join(room.result("ann")["notes"]).replace("ann.zip/", "")
    assert all(f" {name} " in notes for name in [*LEFT_OUT, "NB/reviews/pos"])


def test_pack_keeps_a_students_files_or_names_them(course, tmp_path):
    work = write_files(tmp_path / "work", BESIDE)
    warnings = autograder("pack", work, "--out", tmp_path / "a.zip", "--course", course, "--only", "nb").stderr
    assert set(zipfile.ZipFile(tmp_path / "a.zip").namelist()) == {NB, "NB/report.pdf", *KEPT, *FOR_MARKERS}
    assert all(f" {name} " in warnings for name in [*LEFT_OUT, "NB/reviews/pos"])
