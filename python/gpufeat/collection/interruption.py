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
from contextlib import suppress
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


def _receive(reader: socket.socket, writer: socket.socket) -> None:
    """Python sends each signal's number through the pair at once, whatever the main thread is doing."""
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _ENDINGS)
    with writer, suppress(TimeoutError):
        while reader.recv(1)[0] not in _ENDINGS:
            pass
        _requested.set()
        reader.settimeout(_SECONDS_TO_STOP)
        # `timeout` and batch systems may signal twice, so only a second Ctrl-C means "at once".
        while reader.recv(1)[0] != signal.SIGINT:
            pass
    try:
        report()
    finally:
        os._exit(_EXIT_STATUS)


def listen() -> None:
    """Call before any thread or process starts. They inherit the mask, and leave the signals to this one."""
    if sys.platform != "win32":
        # Starting this later would unblock both.
        resource_tracker.ensure_running()
        signal.pthread_sigmask(signal.SIG_BLOCK, _ENDINGS)
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    signal.set_wakeup_fd(writer.fileno())
    for ending in _ENDINGS:
        signal.signal(ending, lambda number, frame: None)
    threading.Thread(target=_receive, args=(reader, writer), daemon=True).start()


def stop_if_requested() -> None:
    if _requested.is_set():
        raise KeyboardInterrupt


def wait_until(condition: Callable[[], object]) -> None:
    stop_if_requested()
    while not condition():
        time.sleep(_SECONDS_BETWEEN_LOOKS)
        stop_if_requested()
