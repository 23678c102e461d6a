"""Reads that may stall, on threads that do not keep Python from exiting.

A native thread must have left Python's code before Python exits. So it does no such read itself,
but waits for a future, which the exit cancels.
"""

import atexit
import contextlib
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError

from .._native import close_gate, reset_gate

_unfinished: set[Future[bytes]] = set()


def start(read: Callable[[], bytes]) -> Future[bytes]:
    content: Future[bytes] = Future()

    def run() -> None:
        with contextlib.suppress(InvalidStateError):
            try:
                content.set_result(read())
            except BaseException as error:
                content.set_exception(error)

    _unfinished.add(content)
    content.add_done_callback(_unfinished.discard)
    threading.Thread(target=run, daemon=True).start()
    return content


@atexit.register
def _call_native_threads_back() -> None:
    while close_gate():
        for content in _unfinished.copy():
            content.cancel()
        time.sleep(0.001)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=reset_gate)
    os.register_at_fork(after_in_child=_unfinished.clear)
