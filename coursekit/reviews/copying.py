"""Shared training where there is no `fork`: the tree of sharing.py, with a copy of the model at each branch.

A copy holds only what hangs on the object. So this gives up on a model that also counts in a global or on its class,
and on one with a `train` of its own, which may expect all its reviews in one call.
"""

import copy
import io
import pickle
import random
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType
from typing import Any

from coursekit.reviews.classifier import ReviewClassifier
from coursekit.reviews.corpus import FOLDS, Document, copies, halves

ATOMS = {str, int, float, bool, bytes, type(None)}


class _CannotShare(Exception):
    pass


def cross_validate[Model](
    folds: list[list[Document]],
    model_class: type,
    new_model: Callable[[], Model],
    learn: Callable[[Model, list[Document]], None],
    test: Callable[[Model, int], Any],
) -> tuple[list[Any], Model] | None:
    """Return what `test` gives for each fold, and a model trained on all folds. With None, run the plain loop."""
    if getattr(model_class, "train", None) is not ReviewClassifier.train:
        return None
    results = {}

    def only_on_the_object[T](work: Callable[[], T]) -> T:
        before = _state_outside(model_class)
        outcome = work()
        if _state_outside(model_class) != before:
            raise _CannotShare
        return outcome

    def learn_folds(model: Model, numbers: list[int]) -> None:
        only_on_the_object(lambda: learn(model, copies(review for number in numbers for review in folds[number])))

    def branch(model: Model, test_folds: list[int], learned_by_copy: list[int]) -> None:
        """A copy of the model learns some folds, and is then tested on the others."""
        random_state = random.getstate()
        twin = _copy(model, shared=_values_in(_own_modules(model_class)))
        learn_folds(twin, learned_by_copy)
        fold = descend(twin, test_folds)
        results[fold] = only_on_the_object(lambda: test(twin, fold))
        random.setstate(random_state)

    def descend(model: Model, test_folds: list[int]) -> int:
        """Test all the folds but the last, which is returned. The model has then learned all the others."""
        while len(test_folds) > 1:
            first_half, test_folds = halves(test_folds)
            branch(model, first_half, learned_by_copy=test_folds)
            learn_folds(model, first_half)
        return test_folds[0]

    model = new_model()
    try:
        last = descend(model, list(range(FOLDS)))
        branch(model, [last], learned_by_copy=[])
        learn_folds(model, [last])
    except _CannotShare:
        return None
    return [results[fold] for fold in range(FOLDS)], model


def _copy[Model](model: Model, shared: list[object]) -> Model:
    """`deepcopy` visits every count. It is far quicker to copy each table of plain values first, in one step."""
    copied: dict[int, Any] = {id(value): value for value in shared}
    seen = set(copied)
    unvisited: list[Any] = [model]
    try:
        while unvisited:
            value = unvisited.pop()
            if type(value) in ATOMS or id(value) in seen:
                continue
            seen.add(id(value))
            if _is_flat(value):
                copied[id(value)] = copy.copy(value)
                unvisited.append(getattr(value, "default_factory", None))
            else:
                unvisited += _parts(value)
        return copy.deepcopy(model, copied)
    except Exception as error:  # an open file, say
        raise _CannotShare from error


def _is_flat(value: object) -> bool:
    if not isinstance(value, dict | set | list) or type(value).__module__ not in ("builtins", "collections"):
        return False
    if isinstance(getattr(value, "default_factory", None), MethodType):  # `deepcopy` binds it to the copy
        return False
    return isinstance(value, set) or set(map(type, value.values() if isinstance(value, dict) else value)) <= ATOMS


def _parts(value: Any) -> Iterator[object]:
    """Raises for what a copy would lose, or would still share with the first model."""
    if isinstance(value, type | ModuleType | MethodType):
        return
    if callable(value):
        defaults = getattr(value, "__defaults__", None) or ()
        is_plain = isinstance(value, FunctionType) and not value.__closure__ and set(map(type, defaults)) <= ATOMS
        is_built_in = isinstance(value, BuiltinFunctionType) and isinstance(value.__self__, ModuleType)
        if not is_plain and not is_built_in:
            raise _CannotShare
        return
    if type(value).__module__ == "numpy" and getattr(value, "base", None) is not None:  # a view of another array
        raise _CannotShare
    if isinstance(value, dict):
        yield value.default_factory if isinstance(value, defaultdict) else None
        yield from value.values()
    elif isinstance(value, list | tuple):
        yield from value
    yield from getattr(value, "__dict__", {}).values()


class _DataPickler(pickle.Pickler):
    own_modules: tuple[str, ...] = ()

    def reducer_override(self, value: object) -> Any:
        """Only tables and the model's own objects can hold counts, so anything else stands for itself."""
        is_data = isinstance(value, dict | set | list) or type(value).__module__ in ("numpy", *self.own_modules)
        return NotImplemented if is_data or value is int else (int, (id(value),))


def _values_in(modules: list[ModuleType]) -> list[object]:
    """The data in their globals and on their classes."""
    values: list[object] = []
    for module in modules:
        for name, value in vars(module).items():
            if isinstance(value, type) and value.__module__ == module.__name__:
                values += [member for member in vars(value).values() if not callable(member)]
            elif not name.startswith("__"):
                values.append(value)
    return values


def _state_outside(model_class: type) -> bytes:
    modules = _own_modules(model_class)
    stream = io.BytesIO()
    pickler = _DataPickler(stream)
    pickler.fast = True  # with no memo, equal data gives equal bytes
    pickler.own_modules = tuple(module.__name__ for module in modules)
    try:
        pickler.dump(_values_in(modules))
    except Exception as error:
        raise _CannotShare from error
    return stream.getvalue()


def _own_modules(model_class: type) -> list[ModuleType]:
    """The model's module, and those beside it."""
    home = sys.modules.get(model_class.__module__)
    if home is None:
        raise _CannotShare
    folder = Path(getattr(home, "__file__", "") or "x").resolve().parent
    files = {str(path) for path in folder.glob("*.py")}
    return [
        home,
        *(own for own in list(sys.modules.values()) if own is not home and getattr(own, "__file__", "") in files),
    ]
