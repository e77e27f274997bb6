"""Releases before 0.8 stored why a file was excluded as a sentence. These are those releases' sentences."""

CODES_BY_OPENING = {
    "is empty": "empty",
    "is a link": "link",
    "is hidden": "hidden",
    "was made by a system or a tool": "system-file",
    "is the course's own": "course-file",
    "was added by the platform": "platform-file",
    "is past the limit": "over-limit",
    "is more than": "over-limit",
    "has a path that leads out": "unsafe-path",
    "has too long a name": "unsafe-path",
    "is a document or a picture": "not-needed",
    "is a notebook, and only": "not-needed",
    "is a corpus": "not-needed",
    "holds saved weights": "not-needed",
    "holds no code": "not-needed",
}


def get_exclusion_code(message: str) -> str:
    return next((code for opening, code in CODES_BY_OPENING.items() if message.startswith(opening)), "unreadable")
