"""Why a file of an upload is not used."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Exclusion:
    """Exclusions are compared by `code` alone. `message` is for display, and follows the file's name in a sentence."""

    code: str
    message: str = field(compare=False)

    def __str__(self) -> str:
        return self.message


EMPTY = Exclusion("empty", "is empty")
IS_LINK = Exclusion("link", "is a link, and links are not followed")
HIDDEN = Exclusion("hidden", "is hidden")
SYSTEM_FILE = Exclusion("system-file", "was made by a system or a tool")
COURSE_FILE = Exclusion("course-file", "is the course's own")
PLATFORM_FILE = Exclusion("platform-file", "was added by the platform")
ROUTINE = (EMPTY, SYSTEM_FILE, COURSE_FILE, PLATFORM_FILE)  # nobody misses these, so students get no note

# Codes whose messages vary.
UNREADABLE = "unreadable"
OVER_LIMIT = "over-limit"
UNSAFE_PATH = "unsafe-path"
NOT_NEEDED = "not-needed"
