"""Passing the imports of a results directory through the platforms' test doubles."""

import json
import re

from support.importers import import_into_blackboard, import_into_brightspace, import_into_canvas
from support.moodle_site import rebuild_site


def read_exported_grades(output_directory):
    """Return the grades that are recorded as exported, by platform and then by id.

    Returns None if gradebook.json is damaged, or of a format without that key.
    """
    try:
        return _read_state(output_directory)["exported_grades"]
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, KeyError, TypeError):
        return None


def import_export(output_directory, platform):
    """Return the ImportResult of PLATFORM.csv, or None if there is no such file or no double for its language."""
    path = output_directory / f"{platform}.csv"
    if not path.exists():
        return None
    text = path.read_text(encoding="utf-8")
    if platform == "canvas":
        return import_into_canvas(text)
    if platform == "brightspace":
        return import_into_brightspace(text)
    state = _read_state(output_directory)
    sheet = next(sheet for sheet in (state["worksheet"], state["roster"]) if sheet and sheet["platform"] == platform)
    if platform == "blackboard":
        return import_into_blackboard(text, sheet["header"])
    site = rebuild_site(sheet["header"], sheet["rows"])
    return site and site.import_worksheet(text)


def check_exports(output_directory, exported_before):
    """Assert that the platform would store each grade that is recorded as exported.

    `exported_before` is what `read_exported_grades` returned before the run. A record that the run left as it was
    may be of a grade that has been withdrawn, so it needs no row.
    """
    for platform, records in read_exported_grades(output_directory).items():
        result = import_export(output_directory, platform)
        if not result:
            continue
        stored, skipped = set(map(_normalize_id, result.stored)), set(map(_normalize_id, result.skipped))
        earlier = records if exported_before is None else exported_before.get(platform, {})
        for key, record in records.items():
            student_id = key.partition(":")[2]
            assert student_id not in skipped, f"{platform} would skip the row of {key}"
            if record != earlier.get(key):
                assert student_id in stored, f"{key} is recorded as exported, and {platform} would have no grade"


def _read_state(output_directory):
    return json.loads((output_directory / "gradebook.json").read_bytes())


def _normalize_id(student_id):
    return re.sub(r"^0+(?=\d+$)", "", student_id.casefold())
