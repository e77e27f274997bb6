"""The text of a student's document, for display. Markup is never interpreted."""

import io
import re
import zipfile
from html import unescape

from striprtf.striprtf import rtf_to_text

from autograder.gradebook.upload_index import Document
from autograder.intake.code_comments import extract_comments
from autograder.intake.entries import Entry, Refused, refusing_damage
from autograder.intake.file_kinds import is_report
from autograder.intake.notebooks.cells import is_notebook
from autograder.intake.written import own_text

MAX_XML_BYTES = 8 << 20
BODY_BY_SUFFIX = {".docx": "word/document.xml", ".odt": "content.xml"}
END_OF_PARAGRAPH = re.compile(r"</(?:w:|text:)?(?:p|h\d?|li|tr|div)>|<br\b[^<>]*>", re.IGNORECASE)
TAG = re.compile(r"<[^<>]*>")


def extract_text(document: Document, entry: Entry) -> str | None:
    """Return the text of `entry`, or None if it is binary and its format is not one of BODY_BY_SUFFIX."""
    suffix = entry.path.suffix.lower()
    if document.kind == "comments":
        return extract_comments(entry)
    if suffix in BODY_BY_SUFFIX:
        try:
            with refusing_damage(), zipfile.ZipFile(io.BytesIO(entry.read())) as archive:
                return _strip_tags(archive.open(BODY_BY_SUFFIX[suffix]).read(MAX_XML_BYTES).decode(errors="replace"))
        except Refused:
            return None
    text = own_text(entry)
    if suffix in (".html", ".htm"):
        return _strip_tags(text)
    if suffix == ".rtf":
        return rtf_to_text(text, errors="replace")
    is_text_file = is_notebook(entry) or (is_report(entry) and suffix != ".doc") or "\0" not in text
    return text if is_text_file else None


def _strip_tags(markup: str) -> str:
    return re.sub(r"\n\s*\n", "\n\n", unescape(TAG.sub("", END_OF_PARAGRAPH.sub("\n", markup)))).strip()
