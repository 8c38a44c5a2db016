"""Decodes JPEG files on an NVIDIA GPU, which leaves the CPU free for everything else."""

import ctypes
import math
import threading
from bisect import bisect
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from ctypes import byref, c_char_p, c_size_t, c_void_p
from functools import cache
from itertools import accumulate
from typing import NamedTuple

import gpufeat
from gpufeat._core import _DevicePhoto, _usual_backend
from gpufeat._wheels import nvidia_libraries

# nvJPEG's numbers, and CUDA's.
_HARDWARE_BACKEND, _OUTPUT_BRIGHTNESS = 3, 2
_THREADS_OWN_STREAM = 2
# Each keeps a batch of photos on the GPU while they are searched.
_MOST_DECODERS = 5
_MOST_PIXELS_IN_A_BATCH = 200_000_000
_LONGEST_SIDE = 16384


class Jpeg(NamedTuple):
    content: bytes
    shape: tuple[int, int]


class _Planes(ctypes.Structure):
    _fields_ = (("addresses", c_void_p * 4), ("steps", c_size_t * 4))


class _Library(NamedTuple):
    calls: ctypes.CDLL
    handle: c_void_p


@cache
def _library() -> _Library | None:
    """None if nvJPEG is missing, or the GPU has no decoder."""
    if not gpufeat.available() or _usual_backend() != gpufeat.BACKEND_CUDA:
        return None
    for name in *nvidia_libraries("lib/libnvjpeg.so.*"), "libnvjpeg.so.13", "libnvjpeg.so.12":
        with suppress(OSError):
            calls, handle = ctypes.CDLL(name), c_void_p()
            if calls.nvjpegCreateEx(_HARDWARE_BACKEND, None, None, 0, byref(handle)) == 0:
                return _Library(calls, handle)
    return None


class _Decoder:
    def __init__(self, library: _Library) -> None:
        self._calls, self._handle = library
        self._state = c_void_p()
        self._photos: list[_DevicePhoto] = []
        self._count = 0
        self._calls.nvjpegJpegStateCreate(self._handle, byref(self._state))

    def decode(self, files: list[Jpeg]) -> list[_DevicePhoto]:
        """All at once, since only a batch uses all of the GPU's decoders. Empty if one is refused."""
        count, common = len(files), (self._handle, self._state)
        self._photos += [_DevicePhoto() for _ in range(count - len(self._photos))]
        places = [photo.reserve(*file.shape[::-1]) for photo, file in zip(self._photos, files, strict=False)]
        failed = count != self._count and self._calls.nvjpegDecodeBatchedInitialize(
            *common, count, 1, _OUTPUT_BRIGHTNESS
        )
        failed = failed or self._calls.nvjpegDecodeBatched(
            *common,
            (c_char_p * count)(*(file.content for file in files)),
            (c_size_t * count)(*(len(file.content) for file in files)),
            (_Planes * count)(*(_Planes((address,), (step,)) for address, step in places)),
            c_void_p(_THREADS_OWN_STREAM),
        )
        _DevicePhoto.wait_for(_THREADS_OWN_STREAM)
        self._count = 0 if failed else count
        return self._photos[: self._count]


_starting = threading.Lock()
_turns = threading.Semaphore(_MOST_DECODERS)
_spare_decoders: list[_Decoder] = []


@contextmanager
def decoded_on_gpu(files: dict[str, Jpeg]) -> Iterator[dict[str, _DevicePhoto]]:
    """Those that it leaves out are for the CPU, which gives the same pixels."""
    names = [name for name, file in files.items() if max(file.shape) <= _LONGEST_SIDE]
    del names[
        bisect(list(accumulate(math.prod(files[name].shape) for name in names)), _MOST_PIXELS_IN_A_BATCH) :
    ]
    with _starting:
        library = _library() if names else None
    if library is None:
        yield {}
        return
    with _turns:
        with _starting:
            decoder = _spare_decoders.pop() if _spare_decoders else _Decoder(library)
        try:
            yield dict(zip(names, decoder.decode([files[name] for name in names]), strict=False))
        finally:
            _spare_decoders.append(decoder)
