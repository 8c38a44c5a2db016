"""Turns a call on other libraries' GPU arrays into one on GpuMat headers, and its results back."""

import functools
import re
from collections.abc import Callable, Mapping
from typing import Any, Optional, Union

import cv2
import numpy as np

from ._layout import UnusableArray, layout_of, shape_and_element
from ._libraries import Library, as_stream, is_device_array, library_of

# Until this package has been imported, that name is the native module's.
native: Any = cv2.gpufeat
Place = Union[int, str]  # of an argument

_DENSE = 0  # as a GpuMat's step
_MOST_RESULTS = 8  # of one call; a longer tuple is a list of one kind, maybe of thousands of matches
# Kinds of argument that are known to need no conversion, so that other calls pay almost nothing.
_ordinary_kinds = {type(None), bool, int, float, str, np.ndarray, cv2.UMat, cv2.cuda.GpuMat, cv2.KeyPoint}


def _holds_device_array(value: Any) -> bool:
    kind = type(value)
    if kind is list or kind is tuple:
        # Only a list of masks may start with None; a list of thousands of points is not searched.
        first = next((item for item in value if item is not None), None)
        return type(first) not in _ordinary_kinds and _holds_device_array(first)
    if is_device_array(value):
        return True
    if kind.__module__.startswith(("cv2", "numpy")):
        _ordinary_kinds.add(kind)
    return False


@functools.cache
def _signature(function: Callable[..., Any]) -> tuple[list[str], list[str]]:
    """The names of a native call's arguments and results, from the first line of its docstring."""
    arguments, _, results = (function.__doc__ or "").partition("\n")[0].partition("->")
    names = re.findall(r"\w+", arguments)[1:]
    return ["self", *names] if hasattr(function, "__objclass__") else names, re.findall(r"\w+", results)


def _error(text: str) -> cv2.error:
    error = cv2.error(text)
    error.code, error.err, error.msg = cv2.Error.StsBadArg, text, text
    return error


@functools.cache
def _has_cuda() -> bool:
    return bool(native.available(native.BACKEND_CUDA))


class _Call:
    # The first array decides these three.
    _library: Library
    _device: Optional[int] = None
    _stream: Optional[int] = None
    _allocation_error: Optional[BaseException] = None

    def __init__(self, function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        self._function, self._args, self._kwargs = function, list(args), kwargs
        self._arrays: dict[tuple[int, ...], Any] = {}  # by their headers' address, rows, columns and type

    def run(self, arrays: list[tuple[Place, Any]], streams: list[tuple[Place, Any]], like: Any) -> Any:
        # Streams come first, since one decides where the arrays' work and memory go.
        if streams:
            place, (address, as_current) = streams[0]
            self._replace(place, native.Queue(address))
            with as_current:
                return self.run(arrays, streams[1:], like)
        for place, value in arrays:
            try:
                self._replace(place, self._header_of(value))
            except UnusableArray as problem:
                raise _error(f"{self._name(place)} {problem}") from None
        if like is not None:
            self._follow(like)
        if self._stream is None:
            return self._function(*self._args, **self._kwargs)
        allocate = self._allocate if self._library.can_allocate else None
        try:
            with self._library.on_device(self._device):
                results = native._callInScope(
                    self._stream, allocate, self._function, tuple(self._args), self._kwargs
                )
        except cv2.error:
            if self._allocation_error:
                raise self._allocation_error from None
            raise
        return self._restore(results) if allocate else results

    def _replace(self, place: Place, value: Any) -> None:
        if isinstance(place, str):
            self._kwargs[place] = value
        else:
            self._args[place] = value

    def _name(self, place: Place) -> str:
        names = _signature(self._function)[0]
        if isinstance(place, str):
            return place
        return names[place] if place < len(names) else f"argument {place + ('self' not in names)}"

    def _header_of(self, value: Any) -> Any:
        if type(value) in (list, tuple):
            return [self._header_of(item) for item in value]
        if type(value) in _ordinary_kinds:
            return cv2.cuda.GpuMat() if value is None else value
        library = library_of(value)
        interface = library.interface_of(value)
        layout = layout_of(interface)
        self._settle(library, value, interface)
        self._arrays[layout[:4]] = value
        return native._header(value, *layout)

    def _settle(self, library: Library, array: Any, interface: Mapping[str, Any]) -> None:
        device, stream = library.device_and_stream(array, interface)
        if self._stream is None:
            if not _has_cuda():
                raise UnusableArray(f"is on a GPU that this cv2 cannot use.\n{native.deviceInfo()}")
            self._library, self._device, self._stream = library, device, stream
        elif device != self._device and None not in (device, self._device):
            raise UnusableArray(f"is on GPU {device}, but an earlier argument is on GPU {self._device}")
        elif stream != self._stream:
            raise UnusableArray("has another current stream than an earlier argument; they must share one")

    def _follow(self, like: Any) -> None:
        """Chooses the call's GpuMat form by passing an empty one as an output."""
        if not is_device_array(like):
            raise _error("like must be an array on a GPU, such as a PyTorch or CuPy one")
        library = library_of(like)
        try:
            self._settle(library, like, library.interface_of(like))
        except UnusableArray as problem:
            raise _error(f"like {problem}") from None
        if not self._arrays:
            arguments, results = _signature(self._function)
            for name in arguments[len(self._args) :]:
                if name in results:
                    self._kwargs.setdefault(name, cv2.cuda.GpuMat())

    def _allocate(self, rows: int, cols: int, matrix_type: int) -> Any:
        try:
            array, address = self._library.allocate(*shape_and_element(rows, cols, matrix_type), self._device)
        except BaseException as error:  # It cannot pass through C++, so run() raises it.
            self._allocation_error = error
            return None
        self._arrays[address, rows, cols, matrix_type] = array
        return native._header(array, address, rows, cols, matrix_type, _DENSE)

    def _restore(self, result: Any) -> Any:
        if isinstance(result, cv2.cuda.GpuMat):
            cols, rows = result.size()
            return self._arrays.get((result.cudaPtr(), rows, cols, result.type()), result) if rows else None
        if isinstance(result, tuple) and (
            len(result) <= _MOST_RESULTS or isinstance(result[0], cv2.cuda.GpuMat)
        ):
            return tuple(map(self._restore, result))
        return result


def taking_device_arrays(function: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        like = kwargs.pop("like", None)
        arrays: list[tuple[Place, Any]] = []
        streams: list[tuple[Place, Any]] = []
        given: tuple[tuple[Any, Any], ...] = (*enumerate(args), *kwargs.items())
        for place, value in given:
            if type(value) in _ordinary_kinds:
                continue
            if _holds_device_array(value):
                arrays.append((place, value))
            elif stream := as_stream(value):
                streams.append((place, stream))
        if arrays or streams or like is not None:
            return _Call(function, args, kwargs).run(arrays, streams, like)
        return native._callRecycling(function, args, kwargs)

    call.__module__ = native.__name__
    return call
