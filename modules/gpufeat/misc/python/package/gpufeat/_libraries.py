"""What the CUDA array interface leaves to each library: its current device and stream, and new arrays."""

import contextlib
import sys
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Optional

from ._layout import UnusableArray


class Home(NamedTuple):
    """Where an array lives, and so where a call on it works."""

    device: Optional[int]
    stream: int
    make_current: Callable[[], contextlib.AbstractContextManager[Any]]
    # From a shape and an element type to a dense array and its address. Without it, results stay GpuMat.
    allocate: Optional[Callable[[tuple[int, ...], str], tuple[Any, int]]]


def _loaded_owner(array: object, library: str, kind: str) -> Any:
    module = sys.modules.get(library)
    return module if module and isinstance(array, getattr(module, kind)) else None


def is_device_array(value: object) -> bool:
    # The class is asked first, because a tensor's property raises where it has no answer.
    return hasattr(type(value), "__cuda_array_interface__") or hasattr(value, "__cuda_array_interface__")


def interface_of(array: Any) -> Mapping[str, Any]:
    if _loaded_owner(array, "torch", "Tensor"):
        if not array.is_cuda:
            raise UnusableArray(f"is a tensor on {array.device}; pass its .cuda() or its .numpy()")
        if array.requires_grad:
            array = array.detach()
    try:
        interface: Mapping[str, Any] = array.__cuda_array_interface__
    except (AttributeError, KeyError, RuntimeError, TypeError) as error:
        raise UnusableArray(f"is not a dense GPU array of ordinary numbers: {error!r}") from error
    return interface


def _torch_home(torch: Any, index: int) -> Home:
    def allocate(shape: tuple[int, ...], element: str) -> tuple[Any, int]:
        made = torch.empty(shape, dtype=getattr(torch, element), device=index)
        return made, made.data_ptr()

    return Home(
        index, torch.cuda.current_stream(index).cuda_stream, lambda: torch.cuda.device(index), allocate
    )


def _cupy_home(cupy: Any, index: int) -> Home:
    def allocate(shape: tuple[int, ...], element: str) -> tuple[Any, int]:
        made = cupy.empty(shape, element)
        return made, made.data.ptr

    return Home(index, cupy.cuda.get_current_stream(index).ptr, lambda: cupy.cuda.Device(index), allocate)


def home_of(array: Any, interface: Mapping[str, Any]) -> Home:
    if torch := _loaded_owner(array, "torch", "Tensor"):
        return _torch_home(torch, array.get_device())
    if cupy := _loaded_owner(array, "cupy", "ndarray"):
        return _cupy_home(cupy, array.device.id)
    # The interface calls the default stream 1.
    stream = interface.get("stream") or 0
    return Home(None, 0 if stream == 1 else stream, contextlib.nullcontext, None)


def as_stream(value: Any) -> Optional[tuple[int, contextlib.AbstractContextManager[Any]]]:
    """For a PyTorch or CuPy stream: its address, and what makes it its library's current one."""
    if (torch := sys.modules.get("torch")) and isinstance(value, torch.cuda.Stream):
        return value.cuda_stream, torch.cuda.stream(value)
    if (cupy := sys.modules.get("cupy")) and isinstance(value, (cupy.cuda.Stream, cupy.cuda.ExternalStream)):
        return value.ptr, value
    return None
