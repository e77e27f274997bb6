"""`autograder grade`: add a download to the folder of results, and write the gradebook, feedback and report again."""

import shlex
import signal
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

import psutil

from autograder.checks.part import Part
from autograder.commands.context import as_assignment
from autograder.commands.options import GradeOptions, part_names
from autograder.course.course import Course
from autograder.course.grade_items import GradeItem
from autograder.course.layout import TEMPLATE
from autograder.course.privacy import confine
from autograder.course.starter import list_starter_lines, load_starter
from autograder.gradebook.gradebook import Gradebook
from autograder.gradebook.importing.assignment_check import check_same_assignment
from autograder.gradebook.importing.importer import ImportedDownload, SubmissionImporter
from autograder.gradebook.importing.sheets import import_sheets
from autograder.gradebook.importing.versions import VersionRecorder
from autograder.gradebook.inputs import Memo, Policy, StoredWork
from autograder.gradebook.loading import load_overrides, select_graded_parts
from autograder.gradebook.marks.files import MarkFiles
from autograder.gradebook.overrides import make_template
from autograder.gradebook.roster.class_lists import index_known_names
from autograder.gradebook.row_sources import build_class_sources
from autograder.gradebook.runner import ClassRunner, run_in_parallel
from autograder.gradebook.similarity.archives import add_archive, add_base_code
from autograder.gradebook.similarity.clusters import find_similar_code
from autograder.gradebook.storage.directory import DECISIONS, ResultsDirectory
from autograder.gradebook.storage.last_run import write_last_run
from autograder.gradebook.storage.state import GradebookState, Upload
from autograder.gradebook.totals import compute_grades
from autograder.gradebook.upload_index import UploadIndexer
from autograder.grading.cache import Cache
from autograder.grading.pipeline import Pipeline
from autograder.intake.download import DownloadReader
from autograder.intake.submission import Submission
from autograder.pages.summary import print_summary
from autograder.pages.writing import write_results
from autograder.sandbox.confinement import Unconfinable
from autograder.sandbox.limits import MAX_MODEL_COPIES
from autograder.sandbox.process import usable_cores
from autograder.sandbox.sandbox import Sandbox
from autograder.staff_tests.scores import list_tests
from coursekit.console import CourseError, warn
from coursekit.files import digest, write_whole

TYPICAL_MODEL_MB = 200


def grade(course: Course, path: Path | None, options: GradeOptions) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # a scheduler's stop then clears up as Ctrl-C does
    directory = ResultsDirectory(options.out)
    is_shard = options.shard_numbers() != (1, 1)
    if path and not path.exists():
        raise CourseError(f"{path} does not exist.")
    if path and directory.path == path.resolve():
        raise CourseError("--out must not be the folder of submissions itself.")
    if options.decisions and not options.decisions.exists():
        raise CourseError(f"--decisions: {options.decisions} does not exist.")
    if not path and (is_shard or not directory.path.is_dir()):
        raise CourseError("name the submissions to grade.")

    if course.assignments or options.assignment:
        course = as_assignment(course, options.assignment, part_names(options.only), directory.read_title(course))
    if options.container:
        from autograder.commands.staff.container import grade_in_container  # here, since it loads the bundles' code

        grade_in_container(course, path, options)
        return
    if course.root == TEMPLATE:  # it changes with the package, and a class keeps the prices that it began with
        course = Course(TEMPLATE, begun_in=directory.read_state(course).course_format)
    if course.migration:
        print(f"This course keeps the defaults of format {course.format}.")
    run = GradeRun(course, options, directory, path)
    if path and is_shard:
        run.grade_shard(path)
    else:
        with directory.locked():
            run.grade_class(path)


class GradeRun:
    def __init__(self, course: Course, options: GradeOptions, directory: ResultsDirectory, path: Path | None) -> None:
        self.course = course
        self.options = options
        self.directory = directory
        self.selected = course.select(part_names(options.only))
        self.jobs = options.jobs or usable_cores(course.settings.limits)
        self.cache = _open_cache(course, directory, options.merge)
        self.sandbox = _sandbox(course, path, options, self.jobs)

    @cached_property
    def all_test_items(self) -> list[GradeItem]:
        """The instructor tests of every part, since a decision may name one whose part is graded later."""
        return [test.grade_item for test in list_tests(self.course, list(self.course.parts.values()))]

    def grade_shard(self, path: Path) -> None:
        """This only fills the cache, for the run that merges."""
        shard, shards = self.options.shard_numbers()
        download = DownloadReader(self.course, (), self.options.platform or "").read(path, skip=self.directory.path)
        submissions = download.submissions[shard - 1 :: shards]
        pipeline = Pipeline(self.course, self.selected, self.sandbox, cache=self.cache)
        self._prepare(pipeline, self.selected)
        run_in_parallel(pipeline, [partial(_grade_and_forget, pipeline, own) for own in submissions], self.jobs)
        print(f"Shard {shard} of {shards}: {len(submissions)} submissions. Run without --shard to merge.")

    def grade_class(self, path: Path | None) -> None:
        # All input is read first, so that a mistake in it does not surface after an hour of grading.
        course, options, directory = self.course, self.options, self.directory
        state = self._open_state(has_download=path is not None)
        overrides = load_overrides(options.decisions or directory.path / DECISIONS, course, self.all_test_items, state)
        marks = MarkFiles(directory.marks, state.id).read_marks()
        selected_names = [part.name for part in self.selected]
        earlier_uploads = [
            upload for upload in state.uploads if upload.files and set(upload.parts) & set(selected_names)
        ]
        download = self._import(state, path) if path else None
        for name in course.parts.keys() - selected_names if options.only else ():
            state.drop_part_if_never_run(name)

        parts = select_graded_parts(course, directory, state, overrides)
        policy = Policy(course, parts, list_tests(course, parts))
        pipeline = Pipeline(course, parts, self.sandbox, cache=self.cache)
        indexer = UploadIndexer(pipeline, directory)
        arrivals: frozenset[Upload] = frozenset()
        if download:
            starter_lines = list_starter_lines(pipeline.starters)
            if not options.same_assignment:
                check_same_assignment(download, earlier_uploads, indexer.index_upload, starter_lines)
            arrivals = VersionRecorder(state, download, indexer.index_upload, starter_lines).record_versions()
        stored = StoredWork(state, indexer.index_upload, arrivals)
        sources = build_class_sources(stored, overrides, marks, policy, Memo())

        selected = [part for part in parts if part in self.selected or not (path or options.only)]
        self._prepare(pipeline, selected)
        runner = ClassRunner(indexer, state, self.jobs)
        run_count = runner.grade_uploads(sources, [part.name for part in selected])
        if policy.instructor_tests:
            runner.run_instructor_tests(sources)

        gradebook = compute_grades(stored, overrides, marks, policy)
        similar = find_similar_code(directory, state, pipeline.starters, gradebook.sources.rows)
        single = download.uploads[0].upload if download and not download.is_class else None
        self._write(replace(gradebook, similar=similar), single, run_count)
        _fail_if_nothing_was_graded(gradebook)

    def _open_state(self, has_download: bool) -> GradebookState:
        """Return the stored state, with this run's class lists, archives and base code."""
        course, options, directory = self.course, self.options, self.directory
        state = directory.read_state(course)
        if state.title != course.settings.title and not options.same_assignment:
            raise CourseError(
                f"{directory.path} is the gradebook of {state.title!r}, and this is {course.settings.title!r}. "
                "Use another folder, or pass --same-assignment if only the title has changed."
            )
        if not has_download:
            directory.require_uploads(state)
        state.id = state.id or digest(state.course, state.title)
        state.title = course.settings.title
        state.run_count += 1
        import_sheets(state, options.roster, options.worksheet, options.grade_column)
        for path in options.archive:
            add_archive(directory, state, path, [load_starter(course, part) for part in course.parts.values()])
        for path in options.base_code:
            add_base_code(directory, state, path)
        return state

    def _import(self, state: GradebookState, path: Path) -> ImportedDownload:
        reader = DownloadReader(self.course, index_known_names(state), self.options.platform or "")
        importer = SubmissionImporter(self.course, self.directory, state, path, [part.name for part in self.selected])
        return importer.import_download(reader.read(path, skip=self.directory.path))

    def _prepare(self, pipeline: Pipeline, selected: list[Part]) -> None:
        for starter in pipeline.starters:
            # So that missing data stops the run now. The keys of parts with extras wait until they are needed.
            if starter.part in selected and not starter.part.requires:
                pipeline.key(starter)
        self.directory.claim(self.course)

    def _write(self, gradebook: Gradebook, single: Upload | None, run_count: int) -> None:
        directory = self.directory
        policy = gradebook.policy
        if not self.options.decisions and not (directory.path / DECISIONS).exists():
            template = make_template(policy.parts[0])
            write_whole(directory.path / DECISIONS, template)
            gradebook.overrides.content_hash = digest(template.encode())
        report = write_results(directory, gradebook)
        part_names = {name for upload in gradebook.state.uploads for name in upload.parts}
        write_last_run(
            directory, self.course, part_names, policy.instructor_tests, self.all_test_items, self.options.decisions
        )
        print_summary(gradebook, report, single, run_count)
        if any(result.provisional for result in gradebook.results):
            print(f"Some totals are provisional. To settle them: autograder mark {shlex.quote(str(directory.path))}")
        print(f"Report: {directory.path / 'report.html'}")


def _grade_and_forget(pipeline: Pipeline, submission: Submission) -> None:
    """A result holds its upload's files, and a whole shard's may not fit in memory."""
    pipeline.grade(submission)


def _open_cache(course: Course, directory: ResultsDirectory, shard_paths: Sequence[Path]) -> Cache:
    """The results that the folder has already, and those of the shards to merge."""
    shards = [ResultsDirectory(path) for path in shard_paths]
    for shard in shards:
        if not shard.cache.is_dir():
            raise CourseError(f"{shard.path} holds no results to merge.")
    for results in (directory, *shards):
        results.refuse_another_course(course)
    return Cache([results.cache for results in (directory, *shards)])


def _sandbox(course: Course, path: Path | None, options: GradeOptions, jobs: int) -> Sandbox:
    private = [
        path,
        options.out,
        *options.merge,
        *options.archive,
        options.roster,
        options.worksheet,
        options.decisions,
    ]
    try:
        sandbox = confine(course, filter(None, private))
    except Unconfinable:
        if not options.unconfined:
            raise
        warn("Submissions are not confined.")
        sandbox = Sandbox()
    if sandbox.layers and "landlock" not in sandbox.layers:  # a worker could read everyone's work there
        options.out.mkdir(mode=0o700, parents=True, exist_ok=True)
    free_mb = psutil.virtual_memory().available >> 20
    sandbox.spare_memory = free_mb > jobs * MAX_MODEL_COPIES * TYPICAL_MODEL_MB
    return sandbox


def _fail_if_nothing_was_graded(gradebook: Gradebook) -> None:
    """So that a script does not go on as if there were grades."""
    statuses = {row.result.status for row in gradebook.rows if row.code}
    if statuses and statuses <= {"error", "regrade"}:
        raise CourseError("no submission could be graded. The lines above say why.")
