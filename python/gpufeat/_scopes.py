"""The scopes of C++ as `with` blocks. They follow the context, so asyncio's tasks do not see each other's."""

from contextvars import ContextVar
from typing import Any, NamedTuple

from ._core import ANY_DEVICE, BACKEND_AUTO, BACKEND_CUDA, BACKEND_OPENCL, Queue
from ._errors import error


class _Choices(NamedTuple):
    backend: int = BACKEND_AUTO
    device: int = ANY_DEVICE
    queue: Queue | None = None
    outer: Any = None


CHOICES: ContextVar[_Choices | None] = ContextVar("gpufeat", default=None)


class _Scope:
    def __init__(self, **changes: Any) -> None:
        self._changes = changes

    def __enter__(self) -> None:
        outer = CHOICES.get()
        CHOICES.set((outer or _Choices())._replace(outer=outer, **self._changes))

    def __exit__(self, *problem: object) -> None:
        inner = CHOICES.get()
        CHOICES.set(inner and inner.outer)


class DeviceScope(_Scope):
    """In a `with` block, chooses the device of free functions, and of objects that have not chosen one."""

    def __init__(self, backend: int, device: int = ANY_DEVICE) -> None:
        if backend not in (BACKEND_AUTO, BACKEND_CUDA, BACKEND_OPENCL) or not hasattr(device, "__index__"):
            raise error(
                f"backend is {backend!r} and device {device!r}; give a BACKEND_ constant and a number"
            )
        super().__init__(backend=int(backend), device=int(device))


class EnqueueScope(_Scope):
    """In a `with` block, calls that are given no queue add their work to this one."""

    def __init__(self, queue: Any = None) -> None:
        super().__init__(**({} if queue is None else {"queue": Queue(queue)}))
