"""What DLPack leaves to each array library: its current stream, its copies and its new arrays.

The extension calls these for every array, so they are kept short. No library is imported here.
"""

import functools
import sys
from collections.abc import Sequence
from typing import Any

from ._errors import error

_MOST_CHANNELS = 4
_DLPACK_ON_CUDA = (2, 13)  # ordinary and managed memory
_DEFAULT_STREAM = 1  # as DLPack numbers it
_NO_SYNCHRONISATION = -1
_SPECIAL_STREAMS = range(3)  # the default stream under its three names
_LOWEST_ADDRESS = 1 << 16


class Library:
    """Any library with DLPack, such as JAX. Its stream is unknown, so a call on its GPU arrays waits."""

    def __init__(self, module: Any = None) -> None:
        self._module = module

    def export(self, array: Any, name: str) -> object:
        """A DLPack capsule, or an object with the buffer protocol."""
        try:
            if self._module is None and hasattr(array, "__array_namespace__"):
                self._module = array.__array_namespace__()
            on_cuda = array.__dlpack_device__()[0] in _DLPACK_ON_CUDA
            return array.__dlpack__(stream=_DEFAULT_STREAM) if on_cuda else array.__dlpack__()
        except Exception as problem:
            raise _not_exported(name, problem) from problem

    def compact(self, array: Any, name: str) -> Any:
        """A copy without gaps."""
        raise error(f"{name} has gaps between its elements, or their order is not by rows; pass a copy")

    def as_doubles(self, array: Any) -> Any:
        return array.astype("float64")

    def can_fill(self, array: Any) -> bool:
        return False

    def current_stream(self, device: int) -> int | None:
        """Its address. A library that has one also has allocate()."""
        return None

    def allocate(self, shape: tuple[int, ...], element: str, device: int) -> tuple[Any, int]:
        """A new array on a GPU, and its address."""
        raise NotImplementedError

    def adopt(self, result: Any) -> Any:
        """One of its own arrays for a NumPy array, or for another object with DLPack."""
        return result if self._module is None else self._module.from_dlpack(result)

    def to_host(self, array: Any) -> Any:
        return array


class _NumPy(Library):
    def export(self, array: Any, name: str) -> object:
        return array

    def compact(self, array: Any, name: str) -> Any:
        return array.astype(array.dtype.newbyteorder("="), order="C")

    def can_fill(self, array: Any) -> bool:
        return bool(array.flags.writeable)

    def adopt(self, result: Any) -> Any:
        return result


class _UMat(Library):
    """These belong to cv2's OpenCV and not to the package's, so they travel through the host."""

    def export(self, array: Any, name: str) -> object:
        return None if isinstance(array, self._module.UMat) else array

    def compact(self, array: Any, name: str) -> Any:
        pixels = array.get()
        return sys.modules["numpy"].empty((0, 0), "uint8") if pixels is None else pixels

    def adopt(self, result: Any) -> Any:
        return self._module.UMat(result) if result.size else self._module.UMat()

    def to_host(self, array: Any) -> Any:
        return array.get()


class _Torch(Library):
    def __init__(self, torch: Any) -> None:
        super().__init__(torch)
        # Tensor.__dlpack__ and torch.cuda.current_stream each take longer than many a kernel.
        self._to_dlpack = torch.utils.dlpack.to_dlpack
        self._device = functools.cache(lambda number: torch.device("cuda", number))
        self._raw_stream = getattr(torch._C, "_cuda_getCurrentRawStream", None)

    def export(self, array: Any, name: str) -> object:
        try:
            return None if array.is_neg() else self._to_dlpack(array)
        except Exception as problem:
            raise _not_exported(name, problem) from problem

    def compact(self, array: Any, name: str) -> Any:
        return array.detach().clone(memory_format=self._module.contiguous_format)

    def as_doubles(self, array: Any) -> Any:
        return array.double()

    def can_fill(self, array: Any) -> bool:
        return not array.requires_grad

    def current_stream(self, device: int) -> int:
        stream: int = (
            self._raw_stream(device)
            if self._raw_stream
            else self._module.cuda.current_stream(device).cuda_stream
        )
        return stream

    def allocate(self, shape: tuple[int, ...], element: str, device: int) -> tuple[Any, int]:
        made = self._module.empty(shape, dtype=getattr(self._module, element), device=self._device(device))
        return made, made.data_ptr()

    def adopt(self, result: Any) -> Any:
        return self._module.from_numpy(result)

    def to_host(self, array: Any) -> Any:
        return array.detach().cpu()


class _CuPy(Library):
    def export(self, array: Any, name: str) -> object:
        try:
            return array.__dlpack__(stream=_NO_SYNCHRONISATION)
        except Exception as problem:
            raise _not_exported(name, problem) from problem

    def compact(self, array: Any, name: str) -> Any:
        with array.device:
            return array.copy(order="C")

    def can_fill(self, array: Any) -> bool:
        return True

    def current_stream(self, device: int) -> int:
        stream: int = self._module.cuda.get_current_stream(device).ptr
        return stream

    def allocate(self, shape: tuple[int, ...], element: str, device: int) -> tuple[Any, int]:
        cupy = self._module
        if device == cupy.cuda.runtime.getDevice():
            made = cupy.ndarray(shape, element)
        else:
            with cupy.cuda.Device(device):
                made = cupy.ndarray(shape, element)
        return made, made.data.ptr

    def to_host(self, array: Any) -> Any:
        return array.get()


class _Jax(Library):
    def __init__(self, jax: Any) -> None:
        super().__init__(jax.dlpack)
        self._with_doubles = (jax if hasattr(jax, "enable_x64") else jax.experimental).enable_x64

    def adopt(self, result: Any) -> Any:
        # By default JAX would round a result of doubles to floats.
        with self._with_doubles(True):
            return self._module.from_dlpack(result)


def _not_exported(name: str, problem: Exception) -> error:
    return error(f"{name} cannot be read through DLPack ({problem}); pass a dense array of ordinary numbers")


_KNOWN = [
    ("numpy", "ndarray", _NumPy),
    ("torch", "Tensor", _Torch),
    ("cupy", "ndarray", _CuPy),
    ("jax", "Array", _Jax),
    ("cv2", "UMat", _UMat),
]


class _Libraries(dict[type, Library | None]):
    def __missing__(self, kind: type) -> Library | None:
        library = Library() if hasattr(kind, "__dlpack__") else None
        for module_name, class_name, adapter in _KNOWN:
            module = sys.modules.get(module_name)
            if issubclass(kind, getattr(module, class_name, ())):
                library = adapter(module)
        self[kind] = library
        return library


LIBRARIES = _Libraries()
"""The library of each type of argument, or None for a type that is no array."""


def to_host(array: Any, name: str) -> Any:
    """A NumPy array of floats for a small array of any library, or for nested lists."""
    library = LIBRARIES[type(array)]
    if type(library) is _NumPy and array.dtype.char in "fd":
        return array
    import numpy as np

    try:
        return np.asarray(library.to_host(array) if library else array).astype(float, casting="same_kind")
    except (TypeError, ValueError) as problem:
        raise error(f"{name} must be a matrix of numbers ({problem})") from None


def split_batch(array: Any, name: str) -> Sequence[Any]:
    """The matrices in one array that was passed for a list."""
    shape = tuple(getattr(array, "shape", ()))
    if len(shape) < 3 or (len(shape) == 3 and shape[2] <= _MOST_CHANNELS):
        return (array,)
    if len(shape) == 3 and shape[0] == 3 and name in ("images", "templates"):
        raise error(
            f"{name} has the shape {shape}, which could be three grey images or one with its channels first; "
            "pass list(a) for three, or put the channels last"
        )
    return list(array)


def stream_address(stream: Any) -> int | None:
    """Of a PyTorch, CuPy or cv2 stream, of one with the CUDA stream protocol, or of an address itself."""
    if hasattr(stream, "cuda_stream"):
        address = stream.cuda_stream
    elif hasattr(stream, "__cuda_stream__"):
        address = stream.__cuda_stream__()[1]
    elif hasattr(stream, "synchronize"):
        address = getattr(stream, "ptr", None)
    elif hasattr(stream, "waitForCompletion"):
        address = stream.cudaPtr()
    else:
        address = stream
    # A small number is an argument in the wrong position, and would crash the driver.
    is_address = type(address) is int and (
        address in _SPECIAL_STREAMS or _LOWEST_ADDRESS <= address < 1 << 63
    )
    return address if is_address else None
