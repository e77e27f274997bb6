"""The process in which the tests run. It reads a Job on standard input, and writes an Outcome."""

import os
import pickle
import signal
import sys
import unittest
from collections.abc import Iterator
from contextlib import closing

import msgspec

from autograder.checks.run import AnyRun, Run
from autograder.sandbox.client import CutShort, WorkerFault
from autograder.staff_tests.job import Job, Outcome
from autograder.staff_tests.recorder import Recorder
from autograder.staff_tests.stand_ins import install_stand_ins


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # the tests that have finished then keep their points
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a test file prints must not mix with the reply
    with replies:
        replies.write(msgspec.json.encode(do(pickle.load(sys.stdin.buffer)), enc_hook=str))


def do(job: Job) -> Outcome:
    recorder = Recorder()
    loader = unittest.TestLoader()
    tests: list[unittest.TestCase] = []
    fault = ""
    run: AnyRun = Run(job.workspace, job.limits, job.sandbox, public=None)
    with closing(run):
        install_stand_ins(run, list(job.workspace.answers))
        try:
            for name in job.file_names:
                tests += _tests_in(loader.discover(str(job.folder), pattern=name))
            # Hidden tests come last, so that the code cannot repeat their input in a visible one.
            tests.sort(key=recorder.is_hidden)
            if not job.only_list:
                unittest.TestSuite(tests).run(recorder)
            fault = "\n".join(map(str, loader.errors))
        except (KeyboardInterrupt, CutShort, WorkerFault) as cause:
            fault = f"The course's own tests were stopped. {cause}"

    outcome = Outcome(finished=not fault, leaderboard=recorder.leaderboard, fault=fault)
    for test in tests:
        if not recorder.is_for_leaderboard(test):
            outcome.tests[test.id()] = recorder.final_entry(test, outcome.finished)
    return outcome


def _tests_in(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for test in suite:
        if isinstance(test, unittest.TestSuite):
            yield from _tests_in(test)
        elif type(test).__module__ != "unittest.loader":  # which stands for a file that could not be imported
            yield test
