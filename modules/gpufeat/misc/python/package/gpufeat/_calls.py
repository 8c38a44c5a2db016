"""Turns a call on other libraries' GPU arrays into one on GpuMat headers, and its results back."""

import contextlib
import functools
import re
from collections.abc import Callable
from typing import Any, Optional, Union

import cv2
import numpy as np

from ._layout import UnusableArray, layout_of, shape_and_element
from ._libraries import Home, as_stream, home_of, interface_of, is_device_array

# Until this package has been imported, that name is the native module's.
native: Any = cv2.gpufeat

_DENSE = 0  # as a GpuMat's step
# Kinds of argument that are known to need no conversion, so that other calls pay almost nothing.
_ordinary_kinds = {type(None), bool, int, float, str, np.ndarray, cv2.UMat, cv2.cuda.GpuMat, cv2.KeyPoint}


def _needs_conversion(value: Any) -> bool:
    kind = type(value)
    if kind in _ordinary_kinds:
        return False
    if kind is list or kind is tuple:
        # Only a list of masks may start with None; a list of thousands of points is not searched.
        return _needs_conversion(next((item for item in value if item is not None), None))
    if is_device_array(value) or as_stream(value):
        return True
    if kind.__module__.startswith(("cv2", "numpy")):
        _ordinary_kinds.add(kind)
    return False


def _signature(function: Callable[..., Any]) -> tuple[list[str], list[str]]:
    """The names of a native call's arguments and results, from the first line of its docstring."""
    arguments, _, results = (function.__doc__ or "").partition("\n")[0].partition("->")
    return re.findall(r"\w+", arguments)[1:], re.findall(r"\w+", results)


def _error(text: str) -> cv2.error:
    error = cv2.error(text)
    error.code, error.err, error.msg = cv2.Error.StsBadArg, text, text
    return error


class _Call:
    def __init__(self, function: Callable[..., Any], context: contextlib.ExitStack) -> None:
        self._function = function
        self._context = context
        self._skipped = 1 if hasattr(function, "__objclass__") else 0  # a method's object
        self._home: Optional[Home] = None
        self._arrays: dict[tuple[int, int, int, int], Any] = {}
        self._allocation_error: Optional[BaseException] = None

    def run(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        like = kwargs.pop("like", None)
        # Streams come first, since one decides where the arrays' work and memory go.
        args = tuple(map(self._use_stream, args))
        kwargs = {name: self._use_stream(value) for name, value in kwargs.items()}
        args = tuple(self._convert(value, position) for position, value in enumerate(args))
        kwargs = {name: self._convert(value, name) for name, value in kwargs.items()}
        if like is not None:
            self._follow(like, len(args), kwargs)
        if self._home is None:
            return self._function(*args, **kwargs)
        allocate = self._home.allocate and functools.partial(self._allocate, self._home.allocate)
        try:
            with self._home.make_current():
                results = native._callInScope(self._home.stream, allocate, self._function, args, kwargs)
        except cv2.error:
            if self._allocation_error:
                raise self._allocation_error from None
            raise
        return self._restore(results) if allocate else results

    def _use_stream(self, value: Any) -> Any:
        if type(value) in _ordinary_kinds or not (stream := as_stream(value)):
            return value
        self._context.enter_context(stream[1])
        return native.Queue(stream[0])

    def _name(self, argument: Union[int, str]) -> str:
        if isinstance(argument, str):
            return argument
        names, position = _signature(self._function)[0], argument - self._skipped
        return names[position] if position < len(names) else f"argument {position + 1}"

    def _convert(self, value: Any, argument: Union[int, str]) -> Any:
        if not _needs_conversion(value):
            return value
        if isinstance(value, (list, tuple)):
            return [cv2.cuda.GpuMat() if item is None else self._convert(item, argument) for item in value]
        try:
            interface = interface_of(value)
            layout = layout_of(interface)
            self._settle(home_of(value, interface))
        except UnusableArray as problem:
            raise _error(f"{self._name(argument)} {problem}") from None
        self._arrays[layout[:4]] = value
        return native._header(value, *layout)

    def _settle(self, home: Home) -> None:
        first = self._home
        if first is None:
            if not _has_cuda():
                raise UnusableArray(f"is on a GPU that this cv2 cannot use.\n{native.deviceInfo()}")
            self._home = home
        elif None not in (home.device, first.device) and home.device != first.device:
            raise UnusableArray(f"is on GPU {home.device}, but an earlier argument is on GPU {first.device}")
        elif home.stream != first.stream:
            raise UnusableArray("has another current stream than an earlier argument; they must share one")

    def _follow(self, like: Any, given_count: int, kwargs: dict[str, Any]) -> None:
        """Chooses the call's GpuMat form by passing an empty one as an output."""
        if not is_device_array(like):
            raise _error("like must be an array on a GPU, such as a PyTorch or CuPy one")
        has_device_arrays = self._home is not None
        try:
            self._settle(home_of(like, interface_of(like)))
        except UnusableArray as problem:
            raise _error(f"like {problem}") from None
        if not has_device_arrays:
            arguments, results = _signature(self._function)
            for name in arguments[given_count - self._skipped :]:
                if name in results:
                    kwargs.setdefault(name, cv2.cuda.GpuMat())

    def _allocate(self, make: Callable[..., Any], rows: int, cols: int, matrix_type: int) -> Any:
        try:
            array, address = make(*shape_and_element(rows, cols, matrix_type))
        except BaseException as error:  # It cannot pass through C++, so run() raises it.
            self._allocation_error = error
            return None
        self._arrays[address, rows, cols, matrix_type] = array
        return native._header(array, address, rows, cols, matrix_type, _DENSE)

    def _restore(self, result: Any) -> Any:
        if isinstance(result, tuple) and result and isinstance(result[0], (cv2.KeyPoint, cv2.DMatch)):
            return result
        if isinstance(result, tuple):
            return tuple(map(self._restore, result))
        if not isinstance(result, cv2.cuda.GpuMat):
            return result
        if result.empty():
            return None
        cols, rows = result.size()
        return self._arrays.get((result.cudaPtr(), rows, cols, result.type()), result)


@functools.cache
def _has_cuda() -> bool:
    return bool(native.available(native.BACKEND_CUDA))


def taking_device_arrays(function: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        for value in (*args, *kwargs.values()) if kwargs else args:
            if type(value) not in _ordinary_kinds and _needs_conversion(value):
                break
        else:
            if "like" not in kwargs:
                return function(*args, **kwargs)
        with contextlib.ExitStack() as context:
            return _Call(function, context).run(args, kwargs)

    call.__module__ = native.__name__
    return call
