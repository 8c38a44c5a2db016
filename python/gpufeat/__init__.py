"""OpenCV's features, matching, templates and warps on the GPU, with the CPU's answers.

Names and arguments are those of cv2: `gpufeat.ORB.create(2000)` stands for `cv2.ORB.create(2000)`.
"""

from typing import TYPE_CHECKING

from ._core import *  # noqa: F403
from ._core import __version__ as __version__
from ._errors import error as error
from ._records import record_type as _record_type
from ._scopes import DeviceScope as DeviceScope
from ._scopes import EnqueueScope as EnqueueScope
from ._wheels import offer_cufft as _offer_cufft

_offer_cufft()

if TYPE_CHECKING:
    from cv2 import DMatch as DMatch
    from cv2 import KeyPoint as KeyPoint
else:

    def __getattr__(name: str) -> type:
        # Only now, because cv2 takes longer to import than all of this package.
        if name in ("KeyPoint", "DMatch"):
            return _record_type(name)
        raise AttributeError(f"module 'gpufeat' has no attribute '{name}'")
