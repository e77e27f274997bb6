"""What crosses between the grader and a worker. Both sides import this, and so each part's protocol.py.

Requests travel as pickles, since the grader is trusted. Replies travel as JSON, since the worker is not, and the
grader checks each one against the type that its request declares.
"""

from typing import Any, ClassVar, get_args

from msgspec import Raw, Struct, structs

WHERE_SIGNAL = "SIGUSR1"  # asks a worker that is out of time to reply with its frames
TAMPERING = "Tampering"  # the type of the error that a worker reports when code reaches into the grader's


class Request[T](Struct):
    """Something for a worker to do. `class Count(Request[int])` has its arguments as fields, and returns an int."""

    keeps_a_model: ClassVar[bool] = False  # which later requests use


def reply_type[T](request: Request[T]) -> type[T]:
    declaration: Any = type(request)
    return get_args(declaration.__orig_bases__[0])[0]


class FunctionCall[T](Request[T]):
    """A request that calls one of the student's functions. Feedback shows it as `function(field, ...)`."""

    function: ClassVar[str]

    def as_written(self) -> tuple[str, tuple[Any, ...]]:
        """The function's name, and its arguments."""
        return self.function, structs.astuple(self)


class Load(Request[None]):
    """Import the student's file and the libraries that it needs, so that their time counts against no test."""


class TryToEscape(Request[list[str]]):
    """Try all that confinement must stop. Returns what succeeded."""

    private_files: list[str]
    private_folder: str
    grader_pid: int


class Confinement(Struct):
    """What a worker gives up before it loads student code."""

    resource_limits: dict[str, int]  # by name, such as RLIMIT_CPU
    user: int  # to become; 0 for no change
    readable: list[str]  # for Landlock; empty where it is not used
    listable: list[str]
    seccomp: bytes  # the compiled filter; empty where there is no confinement


class Setup(Struct):
    """The first message to a worker."""

    confinement: Confinement
    scratch: str
    answers: tuple[str, ...]
    provided: tuple[str, ...]  # the files in the scratch folder that are not the student's
    packages: tuple[str, ...]  # that the student's code may import, beyond Python's own
    driver: str
    output_characters: int


class Frame(Struct):
    file: str  # its path in the scratch folder
    line: int
    function: str
    source: str


class UnusedImport(Struct, frozen=True):
    package: str
    file: str
    line: int


class Raised(Struct):
    """An exception in the worker."""

    type: str
    message: str
    frames: list[Frame] = []  # in the student's own files
    mistake: str = ""  # where the driver raised it: an id in the part's catalogue
    blanks: dict[str, str] = {}  # for that mistake's message


class Reply(Struct):
    value: Raw = Raw(b"null")
    error: Raised | None = None
    output: str = ""  # the start of all that the code has printed
    unused_imports: list[UnusedImport] = []
