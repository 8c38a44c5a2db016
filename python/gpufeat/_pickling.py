"""Rebuilds objects for pickle and copy. Stored pickles name these functions, so the names must stay."""

import copyreg
import importlib
import operator
from collections.abc import Sequence
from typing import Any

Call = tuple[Any, ...]  # a method's name, then its arguments


def rebuild(kind: type[Any], calls: Sequence[Call]) -> Any:
    # A subclass's constructor may need arguments, so only the package's own is called.
    own: Any = next(base for base in kind.__mro__ if base.__module__ == "gpufeat")
    made = own.__new__(kind)
    own.__init__(made)
    for name, *arguments in calls:
        getattr(own, name)(made, *arguments)
    return made


def reduce_fields(record: object) -> tuple[Any, ...]:
    kind = type(record)
    fields = [name for name in dir(kind) if isinstance(getattr(kind, name), property)]
    calls = [("__setattr__", name, getattr(record, name)) for name in fields]
    return rebuild, (kind, calls), getattr(record, "__dict__", None)


def find(name: str) -> Any:
    return operator.attrgetter(name)(importlib.import_module("gpufeat"))


def allow_functions(function: object, method: object, bound_method: object) -> None:
    """Lets the extension's callables of those three kinds be sent to a worker, as Python's own can."""
    for kind in type(function), type(method):
        copyreg.pickle(kind, _reduce_function)
    copyreg.pickle(type(bound_method), _reduce_bound_method)


def _reduce_function(function: Any) -> tuple[Any, ...]:
    return find, (function.__qualname__,)


def _reduce_bound_method(method: Any) -> tuple[Any, ...]:
    return getattr, (method.__self__, method.__name__)
