"""Lets every call of the native cv2.gpufeat take other libraries' GPU arrays, and recycle results."""

import contextlib
import functools
import inspect

from ._calls import native, taking_device_arrays

_SPARE_HOST_BYTES = 512 << 20


def _extend(kind: type) -> None:
    for name, method in inspect.getmembers(kind, inspect.ismethoddescriptor):
        if not name.startswith("_"):
            # Classes can be changed only in a cv2 that was built for Python's stable ABI, as the wheel is.
            with contextlib.suppress(TypeError):
                setattr(kind, name, taking_device_arrays(method))


for _name, _member in vars(native).items():
    if inspect.isclass(_member):
        _extend(_member)
    elif inspect.isbuiltin(_member) and not _name.startswith("_"):
        globals()[_name] = taking_device_arrays(_member)


@functools.wraps(native.setRecycleResults)
def setRecycleResults(recycle: bool) -> None:
    native.setRecycleResults(recycle)
    native._setRoomForSpares(_SPARE_HOST_BYTES if recycle else 0)


# Python programs rarely pass their last results back in.
setRecycleResults(True)
