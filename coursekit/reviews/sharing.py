"""Cross-validation in which the training that folds have in common is done only once.

The models for folds 0 to 4 all train on folds 5 to 9, so one process learns those for all five, and then forks. With
four folds, the work is divided like this:

    start -+- learn 2, 3 -+- learn 1 --- test 0
           |              +- learn 0 --- test 1
           +- learn 0, 1 -+- learn 3 --- test 2
                          +- learn 2 -+- test 3
                                      +- learn 3: the final model, in the process that started

The model's `train` is called once, on a list that forks the process while it is being read. So each process makes
exactly the calls that the plain loop makes for its fold, in the order of `corpus.training_order`. Ten folds and a
final model take 3.5 passes over the corpus, where the plain loop takes 10.
"""

import gc
import json
import os
import random
import sys
import tempfile
import threading
from collections import UserList
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from coursekit.reviews.corpus import FOLDS, Document, copies, halves


def cross_validate[Model](
    folds: list[list[Document]],
    train: Callable[[Any], Model],
    test: Callable[[Model, int], Any],
    cores: int = 1,
    on_fold: Callable[[int], None] = lambda done: None,
    scratch: Path | None = None,
) -> tuple[list[Any], Model] | None:
    """Return what `test` gives for each fold, and a model trained on all folds. Call it only if `can_fork()`.

    Return None if training cannot be shared, or if a fold fails. The caller must then run the plain loop, which will
    show any error of the model's.

    train     takes a list of reviews, and returns a new model trained on them
    test      takes a model and the number of its test fold, and returns something that JSON can hold
    cores     how many processes may work at once
    on_fold   is called after each fold, with the number of folds done
    scratch   the folder where the model may write. Forks share files, so a change there gives None.
    """
    gc.freeze()  # the garbage collector would otherwise touch, and so copy, the whole corpus in every fork
    files_before = _modification_times(scratch)

    with tempfile.TemporaryDirectory() as folder:
        results = _FoldResults(Path(folder))
        process = _Process(folds, cores)
        try:
            model = _train_and_test(process, train, test, results, on_fold)
        except _CannotShare:
            return None
        fold_results = results.read_all()

    if _modification_times(scratch) != files_before:
        return None
    return fold_results, model


class _CannotShare(BaseException):
    """Ends the attempt. It passes through the model's `train`, whose `except Exception` must not catch it."""


def _train_and_test[Model](
    process: "_Process",
    train: Callable[[Any], Model],
    test: Callable[[Model, int], Any],
    results: "_FoldResults",
    on_fold: Callable[[int], None],
) -> Model:
    """One process enters, and returns the final model. Each of its forks tests one fold, and exits."""
    succeeded = False
    try:
        reviews = _LazyList(process.training_reviews())
        model = train(reviews)
        reviews.read_to_end()  # every fork must happen, even if `train` stopped reading early
        if not process.has_read_everything:  # the model caught _CannotShare
            raise _CannotShare
        if not process.is_root:
            [fold] = process.test_folds
            results.write(fold, test(model, fold))
            on_fold(results.count())
        succeeded = True
    finally:
        children_succeeded = process.finish(succeeded)
    if not children_succeeded:
        raise _CannotShare
    return model


class _Process:
    """The running process's place in the tree of forks. A fork gets a copy of this object, as of everything else."""

    def __init__(self, folds: list[list[Document]], cores: int) -> None:
        self.folds = folds
        self.cores = cores  # for this process and the forks that it has yet to make
        self.test_folds = list(range(FOLDS))  # the folds that this process or those forks will test
        self.is_root = True
        self.has_read_everything = False
        self.running_children: list[int] = []
        self.resources_at_start = _resources()

    def training_reviews(self) -> Iterator[Document]:
        """Yield this process's training reviews, and fork wherever its test folds need different ones next."""
        while len(self.test_folds) > 1:
            first_half, second_half = halves(self.test_folds)
            is_child = self._fork()
            if is_child:
                self.test_folds = first_half
                yield from self._reviews_of(second_half)
            else:
                self.test_folds = second_half
                yield from self._reviews_of(first_half)

        if self.is_root:
            # A child tests the root's last fold. The root learns that fold too, and so has the final model.
            is_child = self._fork()
            if not is_child:
                yield from self._reviews_of(self.test_folds)
        self.has_read_everything = True

    def finish(self, succeeded: bool) -> bool:
        """Wait for the children. The root then returns whether they all succeeded, and any other process exits."""
        exit_status = 1
        try:
            failures = 0
            for child in self.running_children:
                if not _wait_for_success(child):
                    failures += 1
            sys.stdout.flush()
            if succeeded and failures == 0:
                exit_status = 0
            return failures == 0
        finally:
            if not self.is_root:
                os._exit(exit_status)  # whatever happened, a fork must not go on to run the caller's code

    def _reviews_of(self, fold_numbers: list[int]) -> Iterator[Document]:
        for number in fold_numbers:
            if self.is_root:
                yield from copies(self.folds[number])  # the model may change them, and the caller still needs them
            else:
                yield from self.folds[number]

    def _fork(self) -> bool:
        """Return True in the new process, and False in the old. With no core to spare, the old one waits first."""
        if _resources() != self.resources_at_start:
            raise _CannotShare
        sys.stdout.flush()  # or both processes would print what is in the buffer
        random_state = random.getstate()
        try:
            child = os.fork()
        except OSError:
            raise _CannotShare from None

        is_child = child == 0
        if is_child:
            self.is_root = False
            self.running_children = []
            random.setstate(random_state)  # Python reseeds `random` in a child
        elif self.cores > 1:
            self.running_children.append(child)
        elif not _wait_for_success(child):
            raise _CannotShare
        self.cores = max(self.cores // 2, 1)
        return is_child


def _wait_for_success(child: int) -> bool:
    _, status = os.waitpid(child, 0)
    return status == 0


class _LazyList(UserList[Document]):
    """A list that reads its source only as far as a loop over it has come. Any other use reads all of it."""

    def __init__(self, source: Iterable[Document]) -> None:
        self.source = iter(source)
        self.items: list[Document] = []

    def read_to_end(self) -> None:
        self.items.extend(self.source)

    @cached_property
    def data(self) -> list[Document]:  # type: ignore[override]
        """The whole list. Every method that comes from UserList works on this."""
        self.read_to_end()
        return self.items

    def __iter__(self) -> Iterator[Document]:
        position = 0
        while True:
            if position >= len(self.items):
                review = next(self.source, None)
                if review is None:
                    return
                self.items.append(review)
            yield self.items[position]
            position += 1


class _FoldResults:
    """Carries each fold's result from the process that tested it to the root, as a file."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def write(self, fold: int, result: object) -> None:
        (self.folder / str(fold)).write_text(json.dumps(result))

    def count(self) -> int:
        return len(list(self.folder.iterdir()))

    def read_all(self) -> list[Any]:
        results = []
        for fold in range(FOLDS):
            text = (self.folder / str(fold)).read_text()
            results.append(json.loads(text))
        return results


def can_fork() -> bool:
    """Forking is safe only on Linux, and not under a debugger or beside the threads of torch or of a notebook."""
    has_threads = "torch" in sys.modules or "ipykernel" in sys.modules
    return sys.platform == "linux" and hasattr(os, "fork") and sys.gettrace() is None and not has_threads


class _Resources(NamedTuple):
    """What a fork does not get a separate copy of. If the model acquires any of these, training cannot be shared."""

    threads: int
    open_files: list[int]
    uses_torch: bool


def _resources() -> _Resources:
    open_files = []
    for descriptor in range(3, 64):  # 0 to 2 are the standard streams, and a new file gets the lowest free number
        try:
            os.fstat(descriptor)
        except OSError:
            continue
        open_files.append(descriptor)
    return _Resources(threads=threading.active_count(), open_files=open_files, uses_torch="torch" in sys.modules)


def _modification_times(folder: Path | None) -> dict[Path, int]:
    """When each file under the folder was last changed."""
    if folder is None:
        return {}
    times = {}
    for path in folder.rglob("*"):
        if not path.is_dir():
            times[path] = path.lstat().st_mtime_ns
    return times
