"""Lets every function and method of the native cv2.gpufeat take other libraries' GPU arrays."""

import contextlib
import inspect

from ._calls import native, taking_device_arrays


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

# Python programs rarely pass their last results back in.
native.setRecycleResults(True)
