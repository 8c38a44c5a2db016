"""Ends a run on Ctrl-C or SIGTERM, at the next point where it is safe.

A handler that raises would do so anywhere: in a finaliser, which swallows it, or in a half-started cluster.
"""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from multiprocessing import resource_tracker

_EXIT_STATUS = 130
_ENDINGS = signal.SIGINT, signal.SIGTERM
_SECONDS_BETWEEN_LOOKS = 0.005
# A frozen worker or scheduler keeps the run from its next safe point.
_SECONDS_TO_STOP = 20
_requested = threading.Event()


def report() -> int:
    """Returns the exit status."""
    print("Interrupted. The same command resumes the run.", file=sys.stderr)
    return _EXIT_STATUS


def _receive() -> None:
    signal.sigwait(_ENDINGS)
    _requested.set()
    # `timeout` and batch systems may signal twice, so only a second Ctrl-C means "at once".
    signal.sigtimedwait([signal.SIGINT], _SECONDS_TO_STOP)
    try:
        report()
    finally:
        os._exit(_EXIT_STATUS)


def listen() -> None:
    """Call before any thread or process starts. They inherit the mask, and leave the signals to this one."""
    # Starting this later would unblock both.
    resource_tracker.ensure_running()
    signal.pthread_sigmask(signal.SIG_BLOCK, _ENDINGS)
    threading.Thread(target=_receive, daemon=True).start()


def stop_if_requested() -> None:
    if _requested.is_set():
        raise KeyboardInterrupt


def wait_until(condition: Callable[[], object]) -> None:
    stop_if_requested()
    while not condition():
        time.sleep(_SECONDS_BETWEEN_LOOKS)
        stop_if_requested()
