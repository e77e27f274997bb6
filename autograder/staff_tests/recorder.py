"""Each test's entry in Gradescope's format, without the gaps that gradescope-utils leaves."""

import io
import math
import unittest
from typing import Any

from gradescope_utils.autograder_utils.json_test_runner import JSONTestResult

from autograder.sandbox.client import CutShort, WorkerFault
from autograder.staff_tests.job import MAX_OUTPUT, UNFINISHED, Json


class Recorder(JSONTestResult):
    """Gives every test exactly one entry, with a score between 0 and its weight."""

    def __init__(self) -> None:
        super().__init__(io.StringIO(), True, 1, results=[], leaderboard=[], failure_prefix="Test failed: ")
        self.buffer = True
        self.entries: dict[str, Json] = {}
        self.why_not_run = "The test did not run."

    def processResult(self, test: Any, err: Any = None) -> None:
        if err and issubclass(err[0], CutShort | WorkerFault):
            raise KeyboardInterrupt  # the only thing that unittest lets through
        if not isinstance(test, unittest.TestCase):  # setUpClass or setUpModule failed
            self.why_not_run = "The test could not be set up with this code."
        elif self.is_for_leaderboard(test):
            entry = self.buildLeaderboardEntry(test)
            if not isinstance(entry["value"], str):
                entry["value"] = _finite(entry["value"])
            if not err and entry["value"] is not None:
                self.leaderboard.append(entry)
        elif test.id() not in self.entries:
            self.entries[test.id()] = self._entry(test, err)

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        if err:
            self.processResult(test, err)

    def addSkip(self, test: Any, reason: str) -> None:
        self.processResult(getattr(test, "test_case", test), (unittest.SkipTest, f"skipped: {reason}", None))

    def addExpectedFailure(self, test: Any, err: Any) -> None:
        self.processResult(test)

    def is_for_leaderboard(self, test: unittest.TestCase) -> bool:
        return bool(self.getLeaderboardData(test)[0])

    def is_hidden(self, test: unittest.TestCase) -> bool:
        return self.getVisibility(test) not in (None, "visible") or bool(self.getHideErrors(test))

    def final_entry(self, test: unittest.TestCase, all_finished: bool) -> Json:
        """A test that never ran scores 0, unless it was the time that ran out."""
        if test.id() in self.entries:
            return self.entries[test.id()]
        self.buffer = False  # it printed nothing
        entry = self._entry(test, (AssertionError, self.why_not_run, None))
        if all_finished:
            return entry
        unscored = {key: entry[key] for key in ("name", "visibility") if key in entry}
        return unscored | {"output": UNFINISHED}

    def _entry(self, test: unittest.TestCase, err: Any) -> Json:
        entry = self.buildResult(test, err)
        if "score" in entry:
            weight = float(entry["max_score"])
            entry["max_score"] = weight
            entry["score"] = min(max(_finite(entry["score"]) or 0, 0), weight)
            entry["status"] = "failed" if err or entry["score"] < weight else "passed"
        in_place_of_errors = self.getHideErrors(test)
        if in_place_of_errors:
            entry["output"] = in_place_of_errors if err else ""
        entry["output"] = entry.get("output", "")[:MAX_OUTPUT]
        return entry


def _finite(value: Any) -> float | None:
    return float(value) if value is not None and math.isfinite(value) else None
