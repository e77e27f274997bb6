"""The packages that a course lets an answer import."""

import re
import sys
from dataclasses import dataclass

from coursekit.console import CourseError

# Well-known packages that pip installs under one name, and that code imports under another.
MODULES = {
    "beautifulsoup4": "bs4",
    "opencv-python": "cv2",
    "pillow": "PIL",
    "python-dateutil": "dateutil",
    "pyyaml": "yaml",
    "scikit-image": "skimage",
    "scikit-learn": "sklearn",
}
WRITTEN = re.compile(r"(?P<name>[A-Za-z0-9][\w.-]*)(?P<versions>(?:[<>=!~]=?[\w.*]+,?)*)(?::(?P<module>\w+))?")


@dataclass(frozen=True)
class Package:
    name: str  # as pip knows it
    versions: str  # such as ">=1.5"; empty for any
    module: str  # as an import names it


def read_package(written: str, where: str) -> Package:
    """From an entry of a part's `packages`: NAME, NAME>=VERSION or NAME:MODULE."""
    match = WRITTEN.fullmatch(written.replace(" ", ""))
    if not match:
        raise CourseError(f'{where}: {written!r} is not one package. Write a list such as ["numpy", "scipy>=1.11"].')
    if match["name"] in sys.stdlib_module_names:
        raise CourseError(f"{where}: {written} is in the standard library, which is always allowed. Take it out.")
    name = match["name"].lower().replace("_", "-")
    name_of_module = {module.lower(): name for name, module in MODULES.items()}
    name = name_of_module.get(name, name)
    module = match["module"] or MODULES.get(name, name.replace("-", "_"))
    return Package(name, match["versions"], module)
