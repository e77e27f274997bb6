"""The answer that is run, for each way in which students lay out an upload."""

import zipfile

import pytest
from support.commands import NB, ROOT, grade, stub, with_header, write_files, zipped

SKELETON = (ROOT / NB).read_text()
RIGHT, WRONG = stub("right"), stub("wrong")


UPLOADS = {
    "zip-in-zip": {"hw.zip": zipped({"inner.zip": zipped({NB: RIGHT})})},
    "wrapped": {f"hw1/final/{NB}": RIGHT},
    "mac": {"hw.zip": zipped({"hw/NaiveBayes.py": RIGHT, "__MACOSX/hw/._NaiveBayes.py": b"\0\5", "hw/.DS_Store": b"\0"})},
    "lower-case": {"naivebayes.py": RIGHT},
    "renamed": {"my_homework.py": RIGHT, "notes.py": "x = 1"},
    "uploaded-again": {"NaiveBayes.py": WRONG, "NaiveBayes-2.py": RIGHT, "NaiveBayes-1.py": WRONG},
    "rival-name": {"NaiveBayes.py": RIGHT, "NaiveBayes_try.py": WRONG},
    "attempts": {"attempt 9/NaiveBayes.py": WRONG, "attempt 10/NaiveBayes.py": RIGHT},
    "with-old-copy": {NB: RIGHT, "old/NaiveBayes.py": WRONG, "NB/NaiveBayes_old.py": WRONG},
    "beside-the-skeleton": {NB: SKELETON, "mine/NaiveBayes.py": RIGHT},
    "windows": {"hw.zip": zipped({"hw\\NaiveBayes.py": b"\xef\xbb\xbf" + RIGHT.replace("\n", "\r\n").encode()})},
    "helper-module": {NB: "import helper\nclass NaiveBayes: helper.fail()", "NB/helper.py": "def fail(): raise ValueError(open('data/word.txt').read())", "NB/data/word.txt": "right"},
    "skeleton-with-bom": {"NaiveBayes.py": b"\xef\xbb\xbf" + SKELETON.encode(), "my_nb.py": b"\xef\xbb\xbf" + RIGHT.encode()},
    "bzip2": {"hw.zip": zipped({NB: RIGHT}, zipfile.ZIP_BZIP2)},
    "deflate64": {"hw.zip": with_header(zipped({NB: RIGHT}), method=9)},
    "whole-bundle": {"b.zip": zipped({NB: RIGHT, "NB/data/english.stop": "edited", "NB/data/imdb/pos/1.txt": "x", "coursekit/__init__.py": "1/0", "course.toml": "?"})},
}  # fmt: skip


def mark(row):
    """Which stub was graded."""
    return row["result"]["tasks"][0]["verdict"]["findings"][0]["example"].rpartition("ValueError: ")[2]


@pytest.fixture(scope="module")
def messy(tmp_path_factory, course):
    folder = tmp_path_factory.mktemp("messy")
    others = {
        "two/a/NaiveBayes.py": RIGHT,
        "two/b/NaiveBayes.py": WRONG,
        "damaged.zip": "PK",
        "rar/hw.rar": "x",
        "locked.zip": with_header(zipped({NB: RIGHT}), flags=1),
        "seven.7z": "7z",
        "Grades.csv/x.txt": "",
    }
    write_files(
        folder / "class",
        {f"{name}/{path}": content for name, files in UPLOADS.items() for path, content in files.items()} | others,
    )
    (folder / "class/empty").mkdir()
    return folder, grade(folder / "class", folder / "out", course)


@pytest.mark.xdist_group("messy")
@pytest.mark.parametrize("name", UPLOADS)
def test_the_answer_is_found(messy, name):
    assert mark(messy[1][name]) == "right"


@pytest.mark.xdist_group("messy")
def test_choices_are_explained_or_left_to_staff(messy, course):
    folder, rows = messy
    for name, note in {
        "uploaded-again": "Graded NaiveBayes-2.py and not",
        "whole-bundle": "english.stop are ignored",
        "damaged": "damaged.zip cannot be read",
        "rar": "hw.rar is a kind of archive that is not opened",
        "empty": "No answer file",
    }.items():
        assert note in " ".join(rows[name]["result"]["notes"])
    assert (rows["two"]["status"], rows["two"]["total"], rows["empty"]["status"]) == ("choose", "", "no_files")
    for name in ("damaged", "rar", "locked", "seven"):
        assert (rows[name]["status"], rows[name]["total"]) == ("unopened", "")
    assert "Grades.csv~2" in rows
    write_files(folder, {"out/decisions.toml": 'two.files = ["a/NaiveBayes.py"]'})
    assert mark(grade(folder / "class", folder / "out", course)["two"]) == "right"
