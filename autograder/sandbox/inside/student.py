"""Importing the student's files, and describing their errors."""

import ast
import codecs
import os
import random
import sys
from collections.abc import Iterable
from importlib.machinery import FileFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, FrameType, ModuleType

from autograder.sandbox.inside import guard, imports
from autograder.sandbox.protocol import Frame, Raised

FRAMES_KEPT = 6
_scratch = Path()
answers: list[str] = []
_provided: set[Path] = set()
compiled: dict[str, CodeType] = {}  # by file. Whoever puts other code here has that run in the file's place.


class InterfaceError(Exception):
    """The code lacks a name, or returns a type, that the handout asks for. The part's catalogue has the message."""

    def __init__(self, mistake_id: str, /, **blanks: object) -> None:
        super().__init__(mistake_id)
        self.mistake_id = mistake_id
        self.blanks = {name: str(value)[:500] for name, value in blanks.items()}


class _HelperLoader(SourceFileLoader):
    """Gives a module beside the answer the same treatment as the answer."""

    def get_code(self, fullname: str) -> CodeType | None:
        return _code_of(Path(self.path))


def prepare(scratch: str, answer_files: Iterable[str], provided: Iterable[str]) -> None:
    global _scratch
    _scratch = Path(scratch)
    answers[:] = answer_files
    _provided.update(_scratch / name for name in provided)
    folder = str(Path.cwd())
    sys.path.insert(0, folder)
    sys.path_importer_cache[folder] = FileFinder(folder, (_HelperLoader, [".py"]))
    sys.breakpointhook = _refuse_to_debug


def _refuse_to_debug(*arguments: object, **options: object) -> None:
    """The debugger would end with this error too, but a line later."""
    from bdb import BdbQuit

    raise BdbQuit


def seed_random_numbers() -> None:
    """So that code which uses them gets the same grade twice. NumPy's unseeded generators draw from `_urandom`."""
    random.seed(0)
    vars(random)["_urandom"] = random.Random(0).randbytes


def load(name: str, fresh: bool = False) -> ModuleType:
    """The student's module at a path in the scratch folder. `fresh` runs it again, dropping all its state."""
    path = _scratch / name
    if _is_imported(path) and not fresh:
        return sys.modules[path.stem]
    if not path.exists():
        raise InterfaceError("missing-file", file=path.name)
    if fresh:
        for helper in filter(_is_imported, path.parent.glob("*.py")):
            del sys.modules[helper.stem]

    module = ModuleType(path.stem)
    module.__file__ = str(path)
    sys.modules[path.stem] = module
    sys.argv = [path.name]
    try:
        exec(_code_of(path), module.__dict__)
    except BaseException:
        sys.modules.pop(path.stem, None)
        raise
    return module


def _is_imported(path: Path) -> bool:
    return getattr(sys.modules.get(path.stem), "__file__", None) == str(path)


def _code_of(path: Path) -> CodeType:
    name = name_of(str(path))
    if name not in compiled:
        compiled[name] = compile_tree(name, syntax_tree(name))
    return compiled[name]


def compile_tree(name: str, tree: ast.Module) -> CodeType:
    return compile(tree, str(_scratch / name), "exec", dont_inherit=True)


def syntax_tree(name: str) -> ast.Module:
    """One of the student's files, as grading runs it. Each line keeps its number."""
    path = _scratch / name
    source = path.read_bytes()
    if source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # Python would only complain of null bytes
        first_line, _, _ = source.decode("utf-16", "replace").partition("\n")
        raise SyntaxError("the file is saved as UTF-16", (str(path), 1, 1, first_line))
    tree = ast.parse(source, str(path))
    # Grading never runs main(), even where the usual guard around it is missing.
    tree.body = [statement for statement in tree.body if not _calls_main(statement)]
    imports.PutOffImports(tree, path, name, is_answer=name in answers).visit(tree)
    if b"f_locals" in source:
        guard.watch_frames(tree)
    return tree


def _calls_main(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and ast.unparse(statement).startswith("main(")


def describe(error: BaseException) -> Raised:
    """The error as plain data, with the student's own frames only."""
    import traceback  # here, since most workers never need it

    if isinstance(error, InterfaceError):
        return Raised(type(error).__name__, "", mistake=error.mistake_id, blanks=error.blanks)

    places = []
    for frame in traceback.extract_tb(error.__traceback__):
        if is_students(frame.filename):
            places.append((frame.filename, frame.lineno or 0, frame.name, frame.line or ""))
    message = str(error)
    if isinstance(error, SyntaxError) and error.filename and is_students(error.filename):
        places.append((error.filename, error.lineno or 0, "", error.text or ""))
        message = error.msg
    message = message[:500].replace(f"{_scratch}{os.sep}", "")
    return Raised(type(error).__name__, message, _frames(places))


def running_frames(innermost: FrameType | None = None) -> list[Frame]:
    """The student's frames at this moment. In a `while` loop they end at its head, and not at a chance line of it."""
    import linecache
    import traceback

    places = []
    last_in_a_loop = None
    for frame in traceback.extract_stack(innermost):
        if is_students(frame.filename):
            loop = _while_around(frame.filename, frame.lineno or 0)
            places.append((frame.filename, frame.lineno or 0, frame.name, frame.line or ""))
            if loop:
                head = (frame.filename, loop, frame.name, linecache.getline(frame.filename, loop))
                last_in_a_loop = [*places[:-1], head]
    return _frames(last_in_a_loop or places)


def _while_around(file: str, line: int) -> int:
    """The first line of the innermost `while` loop that holds this line, or 0."""
    loops = [node for node in ast.walk(ast.parse(Path(file).read_bytes())) if isinstance(node, ast.While)]
    return max((loop.lineno for loop in loops if loop.lineno <= line <= (loop.end_lineno or 0)), default=0)


def _frames(places: list[tuple[str, int, str, str]]) -> list[Frame]:
    frames = []
    for file, line, function, source in dict.fromkeys(places):  # endless recursion repeats its frames
        frames.append(Frame(name_of(file), line, function, source.strip()[:200]))
    return frames[-FRAMES_KEPT:]


def is_students(file: str) -> bool:
    return file.startswith(f"{_scratch}{os.sep}") and Path(file) not in _provided


def name_of(file: str) -> str:
    """A file's path in the scratch folder, as the grader knows it."""
    return file.removeprefix(f"{_scratch}{os.sep}").replace(os.sep, "/")
