"""Running the uploads that count, in parallel, and storing their results."""

from collections.abc import Callable, Collection, Iterable
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import partial

from autograder.gradebook.row_sources import ClassSources, SelectedWork
from autograder.gradebook.storage.state import GradebookState
from autograder.gradebook.upload_index import UploadIndex, UploadIndexer
from autograder.grading.pipeline import Pipeline
from autograder.staff_tests.job import Outcome
from autograder.staff_tests.scores import cached_outcome
from coursekit.console import progress


class ClassRunner:
    def __init__(self, indexer: UploadIndexer, state: GradebookState, job_count: int) -> None:
        self.indexer = indexer
        self.pipeline = indexer.pipeline
        self.state = state
        self.job_count = job_count

    def grade_uploads(self, sources: ClassSources, selected_parts: Collection[str]) -> int:
        """Bring the results up to date, and return for how many uploads code was run.

        A part that is not in `selected_parts` keeps the result that it has for the same choice of files.
        """
        counted = {index: parts for index, parts in sources.get_counted_parts().items() if index.has_files}
        tasks = [partial(self._grade_upload, index, parts, selected_parts) for index, parts in counted.items()]
        run_count = sum(run_in_parallel(self.pipeline, tasks, self.job_count))
        self.state.graded_choices = {index.hash_choice(part) for index, parts in counted.items() for part in parts}
        return run_count

    def run_instructor_tests(self, sources: ClassSources) -> None:
        works = {row.work.hash_choices(): row.work for row in sources.rows if row.code}
        tasks = [partial(self._run_tests, work) for work in works.values()]
        self.state.test_outcomes = dict(zip(works, run_in_parallel(self.pipeline, tasks, self.job_count)))

    def _grade_upload(self, index: UploadIndex, parts: Collection[str], selected_parts: Collection[str]) -> bool:
        """Return whether code was run."""
        results = index.upload.results
        work = self.indexer.load_work(index)
        ran_code = False
        for starter in self.pipeline.starters:
            part = starter.part.name
            is_current = part in results and part in index.code and index.hash_choice(part) in self.state.graded_choices
            if part in parts and (part in selected_parts or not is_current):
                results[part], ran_part = self.pipeline.grade_part(starter, work)
                ran_code |= ran_part
        return ran_code

    def _run_tests(self, work: SelectedWork) -> Outcome:
        """A test may use several parts, which can come from different uploads."""
        files: dict[str, bytes] = {}
        for part, selection in work.selections.items():
            files |= self.indexer.load_work(selection.index).files(part)
        pipeline = self.pipeline
        return cached_outcome(pipeline.course, pipeline.parts, pipeline.sandbox, files, self.indexer.directory.cache)


def run_in_parallel[T](pipeline: Pipeline, tasks: Iterable[Callable[[], T]], job_count: int) -> list[T]:
    """Return the result of each of `tasks`, in order."""
    with ThreadPoolExecutor(job_count) as pool:
        futures = [pool.submit(task) for task in tasks]
        try:
            for future in progress(as_completed(futures), "Grading", len(futures)):
                future.result()
        except BaseException:  # stop the workers now; what is finished is in the cache
            pipeline.sandbox.deadline = 0
            pool.shutdown(cancel_futures=True)
            raise
    return [future.result() for future in futures]
