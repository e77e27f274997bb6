"""Which files make up a course. The wheel's build reads this too, so it imports nothing of ours."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
# The default course. A wheel carries it inside the package. In a checkout or a bundle it lies beside it.
TEMPLATE = PACKAGE / "template" if (PACKAGE / "template").is_dir() else PACKAGE.parent

PYPROJECT = "pyproject.toml"  # in the default course too, since bundles take their requirements from it
KEY_MAKERS = "solutions/parts"  # a folder for each part, with its key maker and its variants
STAFF_TESTS = "gradescope_tests"  # an instructor may add this folder
OWN_PARTS = "parts"  # and this, with a folder of checks for each part of their own
EXTRA_PARTS = "extras"  # in the default course: parts that `init` can add, each laid out as a course's folder is
SUFFIXES = (".py", ".toml", ".typ", ".stop", ".md")  # and so no corpus, weights or output that a run has left there


def editable_files(root: Path) -> list[Path]:
    """What an instructor may edit: the settings, the handout, the answers, and the files that students get."""
    answers = [folder for folder in sorted((root / "solutions").iterdir()) if folder != root / KEY_MAKERS]
    for_students = [root / folder.name for folder in answers]
    return [Path("course.toml"), *files_in(root, [root / "handout", *answers, *for_students])]


def template_files(root: Path) -> list[Path]:
    """The whole default course. Key makers use the grader's internals, so they stay with the package."""
    directories = [root / KEY_MAKERS, root / "examples", root / EXTRA_PARTS]
    return [Path(PYPROJECT), *editable_files(root), *files_in(root, directories)]


def files_in(root: Path, folders: list[Path]) -> list[Path]:
    names = []
    for folder in folders:
        for file in sorted(folder.rglob("*")):
            name = file.relative_to(root)
            if name.suffix in SUFFIXES and "output" not in name.parts:
                names.append(name)
    return names
