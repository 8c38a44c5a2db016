"""Ends a run on Ctrl-C or SIGTERM, at the next point where it is safe.

A handler that raises would do so anywhere: in a finaliser, which swallows it, or in a half-started cluster.
"""

import os
import signal
import socket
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


def _end_at_once() -> None:
    try:
        report()
    finally:
        os._exit(_EXIT_STATUS)


def _receive(next_ending: Callable[[], int]) -> None:
    next_ending()
    _requested.set()
    # A timer is a daemon if the thread that makes it is.
    threading.Timer(_SECONDS_TO_STOP, _end_at_once).start()
    # `timeout` and batch systems may signal twice, so only a second Ctrl-C means "at once".
    while next_ending() != signal.SIGINT:
        pass
    _end_at_once()


def _take_over_endings() -> Callable[[], int]:
    """Returns a function that waits for the next one, whatever the main thread is doing."""
    if sys.platform == "win32":
        reader, writer = socket.socketpair()
        writer.setblocking(False)
        signal.set_wakeup_fd(writer.detach())
        signal.signal(signal.SIGINT, lambda number, frame: None)
        return lambda: reader.recv(1)[0]
    else:
        # Starting this later would unblock both.
        resource_tracker.ensure_running()
        # A handler would not do, because pycolmap installs its own.
        signal.pthread_sigmask(signal.SIG_BLOCK, _ENDINGS)
        return lambda: signal.sigwait(_ENDINGS)


def listen() -> None:
    """Call before any thread or process starts. They inherit the mask, and leave the signals to this one."""
    threading.Thread(target=_receive, args=[_take_over_endings()], daemon=True).start()


def stop_if_requested() -> None:
    if _requested.is_set():
        raise KeyboardInterrupt


def wait_until(condition: Callable[[], object]) -> None:
    stop_if_requested()
    while not condition():
        time.sleep(_SECONDS_BETWEEN_LOOKS)
        stop_if_requested()
