"""Keeps the features of the photos that were matched last on the GPU."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import gpufeat
from gpufeat._core import _largest_buffer, _PairMatcher, _ResidentFeatures

_SHARE_OF_MEMORY = 0.25


class Resident(NamedTuple):
    features: _ResidentFeatures
    camera: list[float]


_lock = threading.Lock()
_residents: OrderedDict[str, Resident] = OrderedDict()
_bytes = 0
_spare_matchers: list[_PairMatcher] = []


def resident(key: str, upload: Callable[[], Resident]) -> Resident:
    global _bytes
    with _lock:
        if key in _residents:
            _residents.move_to_end(key)
            return _residents[key]
    made, room = upload(), _SHARE_OF_MEMORY * _largest_buffer()
    with _lock:
        if _residents.setdefault(key, made) is made:
            _bytes += made.features.bytes
        while _bytes > room:
            _bytes -= _residents.popitem(last=False)[1].features.bytes
    return made


@contextmanager
def pair_matcher() -> Iterator[_PairMatcher]:
    with _lock:
        matcher = _spare_matchers.pop() if _spare_matchers else _PairMatcher()
    yield matcher
    _spare_matchers.append(matcher)


def release() -> None:
    """Gives all of the GPU's memory back, for the next stage or for the caller."""
    global _bytes
    with _lock:
        _residents.clear()
        _spare_matchers.clear()
        _bytes = 0
    gpufeat.releaseDeviceMemory()
