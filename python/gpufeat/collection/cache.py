"""Finished work, in files named after all that it depends on. Workers fill it, and a later run reuses it."""

import hashlib
import json
import math
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

from .files import read_file, write_file
from .settings import CollectionError

Array = npt.NDArray[Any]

# Raise it when the same photo and settings would give other files.
FORMAT = 5
_HEADER_BYTES = 256


def digest_of(contents: Iterable[bytes | memoryview]) -> str:
    """Databases store these, so this must not change."""
    digest = hashlib.sha256()
    for content in contents:
        digest.update(content)
    return digest.hexdigest()[:32]


def key_of(*causes: object, contents: Iterable[bytes | memoryview] = ()) -> str:
    return digest_of([ascii((FORMAT, *causes)).encode(), *contents])


@dataclass(frozen=True)
class Cache:
    """A file has a header of types and shapes, then the elements. Unlike .npz, it takes one copy to read."""

    folder: Path

    def save(self, key: str, arrays: Sequence[Array]) -> None:
        header = json.dumps([(array.dtype.str, array.shape) for array in arrays]).ljust(_HEADER_BYTES)
        write_file(self._path(key), [memoryview(header.encode()), *(array.ravel().data for array in arrays)])

    def find(self, key: str) -> list[Array] | None:
        """None also for a file that a power cut has left short."""
        try:
            content = read_file(self._path(key)) or b""
            arrays, offset = [], _HEADER_BYTES
            for element, shape in json.loads(content[:offset]):
                arrays.append(np.frombuffer(content, element, math.prod(shape), offset).reshape(shape))
                offset += arrays[-1].nbytes
        except (FileNotFoundError, ValueError):
            return None
        return arrays

    def load(self, key: str) -> list[Array]:
        arrays = self.find(key)
        if arrays is None:
            raise CollectionError(f"{self._path(key)} was removed or changed during the run")
        return arrays

    def keep_only(self, keys: Container[str]) -> None:
        for path in self.folder.iterdir():
            if path.name not in keys:
                path.unlink(missing_ok=True)

    def _path(self, name: str) -> str:
        """Text, because building a Path holds Python's lock for longer than the rest of a look-up."""
        return f"{self.folder}/{name}"
