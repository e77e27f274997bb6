"""Typed command lines. A command is a function, and its annotated parameters are its options."""

import re
import sys
from collections.abc import Sequence
from typing import Annotated, Any, NoReturn

from cyclopts import App, CycloptsError, Parameter, validators

from coursekit.console import plain_errors

# NumPy takes no seed outside this range.
Seed = Annotated[int, Parameter(validator=validators.Number(gte=0, lt=2**32))]
Count = Annotated[int, Parameter(validator=validators.Number(gte=1))]
Flag = Annotated[bool, Parameter(show_default=False)]
OPTION_NAME = re.compile(r"--?[A-Za-z][\w-]*(=\S*)?")


def _refuse_option_names(_type: object, value: str | tuple[str, ...]) -> None:
    texts = [value] if isinstance(value, str) else value
    for text in texts:
        if OPTION_NAME.fullmatch(text):
            raise ValueError(f"There is no option {text}.")


# A tweet may begin with a hyphen, as "-_- so tired" does. One word such as `--sede` is a misspelt option.
TWEET_TEXT = Parameter(allow_leading_hyphen=True, validator=_refuse_option_names, show_default=False)


def new_app(name: str, summary: str, version: str = "") -> App:
    """A program to add commands to. Each command's docstring is its help."""
    return App(
        name=name,
        help=summary,
        version=version,
        version_flags=["--version"] if version else [],
        help_format="plaintext",
        default_parameter=Parameter(negative=()),  # no --no-NAME twin for each flag
        result_action="return_value",
    )


def run_app(app: App, arguments: Sequence[str] | None = None) -> Any:
    """Run the command that the arguments name, and return what it returns. A wrong argument gets one line."""
    if arguments is None:
        arguments = [] if is_kernel(sys.argv[0]) else sys.argv[1:]  # cyclopts warns if it reads them under pytest
    with plain_errors():
        try:
            command, bound, _ = app.parse_args(arguments, print_error=False, exit_on_error=False)
        except CycloptsError as error:
            usage_error(" ".join(str(error).split()))
        result = command(*bound.args, **bound.kwargs)
    if command == app.help_print:
        sys.exit(0)
    return result


def is_kernel(program: str) -> bool:
    """A notebook's kernel has arguments of its own, which are not meant for the code in a cell."""
    return "kernel_launcher" in program or "ipykernel" in program


def usage_error(problem: str) -> NoReturn:
    """Stop with one line that says what is wrong with the arguments."""
    sentence = problem if problem.endswith((".", "?")) else f"{problem}."
    print(f"error: {sentence} Add --help to see the options.", file=sys.stderr)
    sys.exit(2)
