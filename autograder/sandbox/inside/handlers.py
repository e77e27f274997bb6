"""How a driver says which function answers which request."""

from collections.abc import Callable
from typing import Any

from autograder.sandbox.protocol import Request

type Handler[T] = Callable[[Any], T]

HANDLERS: dict[type, Handler[Any]] = {}


def handles[T](request_type: type[Request[T]]) -> Callable[[Handler[T]], Handler[T]]:
    """Register a function that takes such a request, and returns the type that the request declares."""

    def register(handler: Handler[T]) -> Handler[T]:
        HANDLERS[request_type] = handler
        return handler

    return register
