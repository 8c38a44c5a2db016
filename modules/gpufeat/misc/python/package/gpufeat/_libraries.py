"""What the CUDA array interface leaves to each library: its current device and stream, and new arrays."""

import contextlib
import functools
import sys
from collections.abc import Mapping
from typing import Any, Optional

from ._layout import UnusableArray

Context = contextlib.AbstractContextManager[Any]
_NO_CHANGE = contextlib.nullcontext()


class Library:
    """One of which only the interface is known, so its calls' results stay GpuMat."""

    can_allocate = False

    def interface_of(self, array: Any) -> Mapping[str, Any]:
        try:
            interface: Mapping[str, Any] = array.__cuda_array_interface__
        except (AttributeError, KeyError, RuntimeError, TypeError) as error:
            raise UnusableArray(f"is not a dense GPU array of ordinary numbers: {error!r}") from error
        return interface

    def device_and_stream(self, array: Any, interface: Mapping[str, Any]) -> tuple[Optional[int], int]:
        # The interface calls the default stream 1.
        stream = interface.get("stream") or 0
        return None, 0 if stream == 1 else stream

    def on_device(self, device: Optional[int]) -> Context:
        return _NO_CHANGE

    def allocate(self, shape: tuple[int, ...], element: str, device: Optional[int]) -> tuple[Any, int]:
        """A dense array, and its address."""
        raise NotImplementedError


class _Torch(Library):
    can_allocate = True

    def __init__(self, torch: Any) -> None:
        self._torch = torch
        # The public way makes a Stream object, which takes longer than many a kernel.
        self._stream_on = getattr(torch._C, "_cuda_getCurrentRawStream", None) or (
            lambda device: torch.cuda.current_stream(device).cuda_stream
        )

    def interface_of(self, array: Any) -> Mapping[str, Any]:
        if not array.is_cuda:
            raise UnusableArray(f"is a tensor on {array.device}; pass its .cuda() or its .numpy()")
        return super().interface_of(array.detach() if array.requires_grad else array)

    def device_and_stream(self, array: Any, interface: Mapping[str, Any]) -> tuple[Optional[int], int]:
        device = array.get_device()
        return device, self._stream_on(device)

    def on_device(self, device: Optional[int]) -> Context:
        cuda = self._torch.cuda
        return _NO_CHANGE if device == cuda.current_device() else cuda.device(device)

    def allocate(self, shape: tuple[int, ...], element: str, device: Optional[int]) -> tuple[Any, int]:
        made = self._torch.empty(shape, dtype=getattr(self._torch, element), device=device)
        return made, made.data_ptr()


class _Cupy(Library):
    can_allocate = True

    def __init__(self, cupy: Any) -> None:
        self._cupy = cupy

    def device_and_stream(self, array: Any, interface: Mapping[str, Any]) -> tuple[Optional[int], int]:
        device = array.data.device_id
        return device, self._cupy.cuda.get_current_stream(device).ptr

    def on_device(self, device: Optional[int]) -> Context:
        cuda = self._cupy.cuda
        return _NO_CHANGE if device == cuda.runtime.getDevice() else cuda.Device(device)

    def allocate(self, shape: tuple[int, ...], element: str, device: Optional[int]) -> tuple[Any, int]:
        made = self._cupy.ndarray(shape, element)
        return made, made.data.ptr


@functools.cache
def _library_of_kind(kind: Any) -> Library:
    if (torch := sys.modules.get("torch")) and issubclass(kind, torch.Tensor):
        return _Torch(torch)
    if (cupy := sys.modules.get("cupy")) and issubclass(kind, cupy.ndarray):
        return _Cupy(cupy)
    return Library()


def library_of(array: Any) -> Library:
    return _library_of_kind(array.__class__)


def is_device_array(value: object) -> bool:
    # The class is asked first, because a tensor's property raises where it has no answer.
    return hasattr(type(value), "__cuda_array_interface__") or hasattr(value, "__cuda_array_interface__")


def as_stream(value: Any) -> Optional[tuple[int, Context]]:
    """For a PyTorch or CuPy stream: its address, and what makes it its library's current one."""
    if (torch := sys.modules.get("torch")) and isinstance(value, torch.cuda.Stream):
        return value.cuda_stream, torch.cuda.stream(value)
    if (cupy := sys.modules.get("cupy")) and isinstance(value, (cupy.cuda.Stream, cupy.cuda.ExternalStream)):
        return value.ptr, value
    return None
