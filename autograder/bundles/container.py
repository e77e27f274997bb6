"""What the container's image is built from: the recipe, this package's own files, and the course's packages."""

from autograder.bundles.build import script
from autograder.bundles.requirements import build_requirement_files
from autograder.checks.part import Part
from autograder.course.course import Course
from autograder.course.layout import PACKAGE, TEMPLATE, template_files
from coursekit.files import files_under


def build_context(course: Course, parts: list[Part]) -> dict[str, bytes]:
    files = {name: script(name) for name in ("Containerfile", "in_container.sh")}
    files |= {"torch.txt": b"", "with-torch.txt": b""}  # the Containerfile copies both, whatever the parts
    files |= build_requirement_files(course, parts, "staff")
    for package in (PACKAGE, PACKAGE.with_name("coursekit")):
        for file in files_under(package):
            files[f"code/{file.relative_to(PACKAGE.parent).as_posix()}"] = file.read_bytes()
    for name in template_files(TEMPLATE):
        files[f"code/autograder/template/{name.as_posix()}"] = (TEMPLATE / name).read_bytes()
    return files
