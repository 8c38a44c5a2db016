# The start of _core.pyi: what src/queue.cpp defines, and the names that the generated part uses.
# ruff: noqa: F401, ANN401
# ORB and SIFT give their array forms other optional parameters than Feature2D does.
# mypy: disable-error-code="override"

import os
from collections.abc import Sequence
from typing import Any, Protocol, TypeAlias, overload, type_check_only

from cv2 import DMatch, KeyPoint

__version__: str

@type_check_only
class _HasDlpack(Protocol):
    def __dlpack_device__(self) -> tuple[Any, int]: ...

@type_check_only
class _UMat(Protocol):
    def isSubmatrix(self) -> bool: ...

@type_check_only
class _Stream(Protocol):
    def synchronize(self) -> object: ...

_Array: TypeAlias = _HasDlpack | _UMat
_Queue: TypeAlias = Queue | int | _Stream

def _read_image(path: os.PathLike[str], flags: int, /) -> Any: ...
def _write_matches(
    path: os.PathLike[str], first: Any, points: Any, second: Any, others: Any, homography: Any, /
) -> None: ...
def _write_outlines(path: os.PathLike[str], image: Any, matches: tuple[Any, ...], /) -> None: ...

class Queue:
    def __init__(self, stream: _Queue | None = None) -> None: ...
    def backend(self) -> int: ...
    def handle(self) -> int: ...
