"""The requirement files of a bundle, for each set of parts."""

import sys
import tomllib
from functools import cache
from importlib.metadata import packages_distributions
from itertools import combinations

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from support.commands import PARTS, ROOT, make_course

from autograder.bundles import build, code
from autograder.course.course import Course
from autograder.course.imports import imported_packages
from autograder.course.starter import load_starter
from coursekit.console import CourseError

COURSE = Course(ROOT)
TORCH_PACKAGES = {"torch", "transformers", "accelerate"}
STAFF_PACKAGES = {"flask", "typst", "pillow-heif", "python-calamine"}
list_distributions = cache(packages_distributions)


def list_requirements(part_names, for_students=True, course=COURSE):
    """Return the requirements in each of a bundle's requirement files, by file name and then package name."""
    files = code.packaging(course, [course.parts[name] for name in part_names], for_students)
    del files["pyproject.toml"]
    requirements_by_file = {}
    for file_name, content in files.items():
        requirements = [Requirement(line) for line in content.decode().splitlines() if not line.startswith("--")]
        requirements_by_file[file_name] = {requirement.name: requirement for requirement in requirements}
    return requirements_by_file


@pytest.mark.parametrize("for_students", [True, False])
def test_no_set_of_parts_installs_pytorch_before_its_index_is_read(for_students):
    for part_count in range(1, len(PARTS) + 1):
        for part_names in combinations(PARTS, part_count):
            files = list_requirements(part_names, for_students)
            assert not files["requirements.txt"].keys() & (TORCH_PACKAGES | STAFF_PACKAGES), part_names
            assert ("torch.txt" in files) == bool(set(part_names) - {"nb", "cleaning"}), part_names


def test_cleaning_adds_only_its_own_packages():
    files = list_requirements(["cleaning"])
    assert list(files) == ["requirements.txt"]
    added = files["requirements.txt"].keys() - list_requirements(["nb"])["requirements.txt"].keys()
    assert added == {"emoji", "python-dateutil", "regex", "simplemma"}


@pytest.mark.parametrize("for_students", [True, False])
@pytest.mark.parametrize("part_name", PARTS)
def test_wordcloud_is_optional_and_only_for_students_of_spans(part_name, for_students):
    files = list_requirements([part_name], for_students)
    expected = ["requirements-optional.txt"] if part_name == "spans" and for_students else []
    assert [file_name for file_name, packages in files.items() if "wordcloud" in packages] == expected


@pytest.mark.parametrize("for_students", [True, False])
@pytest.mark.parametrize("part_name", PARTS)
def test_every_package_that_a_bundle_imports_is_required(tmp_path, part_name, for_students):
    course = Course(make_course(tmp_path, f"{part_name}.packages = []"))
    entry_points = build.STUDENT_ENTRY_POINTS if for_students else build.GRADESCOPE_ENTRY_POINTS
    starter = load_starter(course, course.parts[part_name])
    sources = [*code.modules(entry_points, [starter]).values(), *map(str.encode, starter.skeletons.values())]
    modules = {module for source in sources for module in imported_packages(source)}

    modules -= {*sys.stdlib_module_names, "autograder", "coursekit"}
    modules -= {"markupsafe", "safetensors"}  # dependencies of jinja2 and transformers
    # These are imported on demand: in a kernel, for a Deflate64 zip, for a figure, and for an answer's tensors.
    modules -= {"IPython", "google", "stream_inflate"} if for_students else {"wordcloud", "torch"}
    required = {name for packages in list_requirements([part_name], for_students, course).values() for name in packages}
    distributions = list_distributions()
    imported = {canonicalize_name(distributions[module][0]) for module in modules & distributions.keys()}
    assert "msgspec" in imported
    assert imported <= required


def test_a_courses_version_of_pytorch_comes_from_the_torch_index(tmp_path):
    course = Course(make_course(tmp_path, 'nb.packages = ["torch<2.9"]'))
    specifier = list_requirements(["nb"], course=course)["torch.txt"]["torch"].specifier
    assert list(specifier.filter(["2.5", "2.6", "2.9"])) == ["2.6"]


def test_an_invalid_version_specifier_is_named(tmp_path):
    course = Course(make_course(tmp_path, 'nb.packages = ["numpy=2"]'))
    with pytest.raises(CourseError, match=r"nb\.packages: numpy=2 "):
        list_requirements(["nb"], course=course)


def test_a_bundle_requires_the_same_python_as_the_package():
    bundle = tomllib.loads(code.packaging(COURSE, [PARTS["nb"]], for_students=True)["pyproject.toml"].decode())
    package = tomllib.loads((ROOT / "pyproject.toml").read_text())
    assert bundle["project"]["requires-python"] == package["project"]["requires-python"]
