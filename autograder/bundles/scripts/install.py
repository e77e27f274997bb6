"""Sets up the course in a virtual environment. Run `python3 install.py` once, and again after an update."""

import argparse
import compileall
import re
import subprocess
import sys
import venv
from importlib.util import find_spec
from pathlib import Path

HERE = Path(__file__).resolve().parent
PYTHON_VERSION = f"{sys.version_info[0]}.{sys.version_info[1]}"
ON_WINDOWS = sys.platform == "win32"
LONGEST_FOLDER = 100  # characters; PyTorch's own paths take the rest of Windows' 260
NO_TORCH = """
PyTorch could not be installed, so the parts that need it will not run here. All the others will.
There is none for Intel Macs or for Windows on ARM: use the part's notebook in Colab.
On Linux, `--cuda` takes PyPI's build in place of the small one. That is a download of several gigabytes."""


def main() -> None:
    require_supported_python()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="for the environment; every part must then install")
    parser.add_argument("--here", action="store_true", help="use this Python's own environment, as a notebook does")
    parser.add_argument("--cuda", action="store_true", help="on Linux, take PyTorch with CUDA: several gigabytes")
    options = parser.parse_args()
    finish_update()

    folder = options.folder or HERE / ".venv"
    programs = folder / ("Scripts" if ON_WINDOWS else "bin")
    python = Path(sys.executable) if options.here else programs / "python"
    if options.here:
        is_installed = pip(python, "--quiet", "--requirement", HERE / "requirements.txt")
        for package in ("autograder", "coursekit"):  # a worker cannot save what it compiles
            compileall.compile_dir(HERE / package, quiet=2)
    else:
        create_environment(folder)
        is_installed = pip(python, HERE)  # not editable: on Gradescope, a worker cannot read this directory
    if not is_installed:
        sys.exit("The set-up failed. The lines above say why.")

    is_complete = True
    if (HERE / "torch.txt").exists():
        if (options.here and find_spec("torch")) or install_torch(python, options.cuda):
            # Only after PyTorch, since these would otherwise install PyPI's build of it.
            is_complete = install_available(python, "with-torch.txt", "The parts that import it will not run here.")
        else:
            print(NO_TORCH)
            is_complete = False
    if options.folder and not is_complete:
        sys.exit(1)
    install_available(python, "requirements-optional.txt", "Every part runs without it, and no grade depends on it.")
    print("Ready." if options.here else how_to_activate(programs))


def require_supported_python() -> None:
    """Exit unless this Python satisfies `requires-python`. It reads the file as text, which any version can do."""
    pyproject = (HERE / "pyproject.toml").read_text(encoding="utf-8")
    [(major, minor)] = re.findall(r'requires-python = ">=(\d+)\.(\d+)"', pyproject)
    if sys.version_info < (int(major), int(minor)):
        sys.exit(f"The course needs Python {major}.{minor} or later, and {sys.executable} is Python {PYTHON_VERSION}.")


def create_environment(directory: Path) -> None:
    """Create a virtual environment in `directory`. Exit if it holds one for another version of Python."""
    if Path(sys.prefix).resolve() == directory.resolve():
        return  # Windows cannot overwrite the running python.exe
    config_file = directory / "pyvenv.cfg"
    if config_file.exists() and f" = {PYTHON_VERSION}." not in config_file.read_text(encoding="utf-8"):
        sys.exit(f"{directory} was not created by Python {PYTHON_VERSION}. Delete it, and run this again.")
    venv.create(directory, with_pip=True, symlinks=not ON_WINDOWS)


def install_available(python: Path, file_name: str, consequence: str) -> bool:
    """Install the requirements in `file_name`, if it exists, and return True if all were installed.

    pip installs nothing if one fails. Each is then installed alone, and a failure is printed with `consequence`.
    """
    path = HERE / file_name
    if not path.exists() or pip(python, "--quiet", "--requirement", path):
        return True
    requirements = path.read_text(encoding="utf-8").splitlines()
    if len(requirements) > 1:
        requirements = [requirement for requirement in requirements if not pip(python, "--quiet", requirement)]
    for requirement in requirements:
        print(f"\n{requirement}, from {file_name}, could not be installed. {consequence}")
    return not requirements


def pip(python: Path, *arguments: object) -> bool:
    command = [str(python), "-m", "pip", "install", "--disable-pip-version-check", *map(str, arguments)]
    return subprocess.run(command).returncode == 0


def install_torch(python: Path, with_cuda: bool) -> bool:
    *index, requirement = (HERE / "torch.txt").read_text(encoding="utf-8").splitlines()
    if len(str(python.parents[1])) > LONGEST_FOLDER and not has_long_paths():
        print(
            f"{HERE} is too long a path for PyTorch. Move it to one such as C:\\nlp, delete .venv and run this again."
        )
        return False
    if sys.platform != "linux":  # there PyPI's build has no CUDA
        return pip(python, requirement)
    if with_cuda or not index:
        print(
            "PyTorch comes from pip's usual index. On Linux that is the build with CUDA: several gigabytes.", flush=True
        )
        return pip(python, requirement)
    return pip(python, "--retries=1", "--requirement", HERE / "torch.txt")


def has_long_paths() -> bool:
    """Windows can be set to allow them."""
    if sys.platform != "win32":
        return True
    import winreg

    try:
        with winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, r"SYSTEM\CurrentControlSet\Control\FileSystem") as key:
            return bool(winreg.QueryValueEx(key, "LongPathsEnabled")[0])
    except OSError:
        return False


def how_to_activate(programs: Path) -> str:
    if not ON_WINDOWS:
        return f'Ready. In each new terminal, run: source "{programs / "activate"}"'
    return (
        "Ready. In each new terminal, run this in the course's folder: .venv\\Scripts\\activate\n"
        "If PowerShell says that scripts are disabled, first run: Set-ExecutionPolicy -Scope Process Bypass"
    )


def finish_update() -> None:
    """After an update is unpacked here: remove the course's files that it no longer has, and add any new skeleton."""
    contents = HERE / "keys/contents.txt"
    updated = HERE / "keys/updated-contents.txt"
    if not updated.exists():
        return
    if contents.exists():
        earlier, present = (set(file.read_text(encoding="utf-8").splitlines()) for file in (contents, updated))
        for name in earlier - present:
            (HERE / name).unlink(missing_ok=True)
    for skeleton in HERE.glob("skeletons/**/*"):
        answer = HERE / skeleton.relative_to(HERE / "skeletons")
        if skeleton.suffix in (".py", ".md", ".ipynb") and not answer.exists():
            answer.parent.mkdir(parents=True, exist_ok=True)
            answer.write_bytes(skeleton.read_bytes())
    updated.replace(contents)


if __name__ == "__main__":
    main()
