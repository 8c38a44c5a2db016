"""Whole files in four system calls. Each one lets go of Python's lock, and `open` makes twice as many."""

import os
import random
import stat
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager


@contextmanager
def _opened(path: str, flags: int) -> Iterator[int]:
    if sys.platform == "win32":
        flags |= os.O_BINARY
    descriptor = os.open(path, flags, 0o666)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def read_file(path: str) -> bytes | None:
    """None if it is no ordinary file."""
    status = os.stat(path)
    if not stat.S_ISREG(status.st_mode):
        return None
    content = b""
    with _opened(path, os.O_RDONLY) as file:
        while len(content) < status.st_size and (part := os.read(file, status.st_size - len(content))):
            content += part
    return content


def write_file(path: str, parts: Sequence[memoryview]) -> None:
    """It appears whole or not at all."""
    unfinished = f"{path}.{random.getrandbits(128):x}.unfinished"
    with _opened(unfinished, os.O_WRONLY | os.O_CREAT | os.O_EXCL) as file:
        written = 0
        if sys.platform != "win32":
            written = os.writev(file, parts)
        while written < sum(part.nbytes for part in parts):
            written += os.write(file, b"".join(parts)[written:])
    os.replace(unfinished, path)
