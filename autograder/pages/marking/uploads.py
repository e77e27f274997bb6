"""One upload: whose it is, and whether it counts."""

from flask import Blueprint, abort
from werkzeug import Response

from autograder.gradebook.marks.log import make_change
from autograder.gradebook.storage.state import Upload
from autograder.gradebook.upload_index import decode_source
from autograder.pages.marking.forms import is_edited, seen, typed_text
from autograder.pages.marking.site import go_to, render, site

pages = Blueprint("uploads", __name__, url_prefix="/uploads")
MAX_FILES_SHOWN = 20


@pages.get("/<upload_id>")
def upload(upload_id: str) -> str:
    gradebook = site().gradebook
    own = _upload(upload_id)
    merged = gradebook.membership.about_uploads[own]
    python_files = [
        entry for entry in site().session.directory.load_entries(own.files) or [] if ".py" in entry.path.suffixes
    ]
    return render(
        "upload",
        upload=own,
        index=gradebook.indexes[own],
        sources={str(entry.path): decode_source(entry.read()) for entry in python_files[:MAX_FILES_SHOWN]},
        rows=[row for row in gradebook.rows_about.get(own.subject, []) if own in row.members[0].uploads],
        students=merged.get_register(gradebook.marks, "students"),
        remove=merged.get_register(gradebook.marks, "remove"),
        roster=[member.person.label for member in gradebook.membership.members if member.is_listed],
    )


@pages.post("/<upload_id>")
def decide(upload_id: str) -> Response:
    gradebook = site().gradebook
    marker = site().session.marker
    own = _upload(upload_id)
    merged = gradebook.membership.about_uploads[own]
    changes = []
    if is_edited("students"):
        students = [name.strip() for name in typed_text("students").split(";") if name.strip()]
        for name in students:
            gradebook.membership.names.check_owner(name)
        # Under its name, the decision holds for a resubmission too. But two uploads of one name may be two people's.
        is_only_version = sum(other.name == own.name for other in gradebook.state.uploads) == 1
        subject = own.subject if is_only_version else own.version_subject
        changes.append(
            make_change(marker, subject, merged.get_register(gradebook.marks, "students"), students or None, seen())
        )
    if is_edited("remove"):
        remove = typed_text("remove") == "yes" or None
        changes.append(
            make_change(marker, own.version_subject, merged.get_register(gradebook.marks, "remove"), remove, seen())
        )
    site().session.save(changes)
    return go_to(".upload", upload_id=upload_id, saved=len(changes))


def _upload(upload_id: str) -> Upload:
    for own in site().gradebook.state.uploads:
        if own.id == upload_id:
            return own
    abort(404, "There is no such upload.")
