"""Reads that may stall, on threads that do not keep Python from exiting.

A native thread must have left Python's code before Python exits. So it does no such read itself,
but waits for a future, which the exit cancels.
"""

import atexit
import contextlib
import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import CancelledError, Future, InvalidStateError
from contextvars import ContextVar
from typing import Any, TypeVar

from .._native import close_gate, reset_gate

T = TypeVar("T")

_unfinished: set[Future[Any]] = set()
# Set once the future that the current thread works for is done or cancelled.
_is_done: ContextVar[threading.Event] = ContextVar("is_done")


def start(read: Callable[[], T]) -> Future[T]:
    content: Future[T] = Future()
    is_done = threading.Event()

    def run() -> None:
        _is_done.set(is_done)
        with contextlib.suppress(InvalidStateError):
            try:
                content.set_result(read())
            except BaseException as error:
                content.set_exception(error)

    _unfinished.add(content)
    content.add_done_callback(_unfinished.discard)
    content.add_done_callback(lambda _: is_done.set())
    threading.Thread(target=run, daemon=True).start()
    return content


def result(content: Future[T]) -> T:
    """Waits for a read. If Ctrl-C ends the wait, the read stops at its next `pause`."""
    try:
        return content.result()
    finally:
        content.cancel()


def run_all(reads: Iterable[Callable[[], T]], at_once: int) -> list[T]:
    """Gives the results in order. An error or Ctrl-C cancels the rest, and waits for none."""
    results: list[T] = []
    running: deque[Future[T]] = deque()
    try:
        for read in reads:
            if len(running) == at_once:
                results.append(result(running.popleft()))
            running.append(start(read))
        return results + [content.result() for content in running]
    finally:
        for content in running:
            content.cancel()


def pause(seconds: float) -> None:
    """Sleeps, but raises `CancelledError` as soon as the current thread's read is cancelled."""
    if _is_done.get(threading.Event()).wait(seconds):
        raise CancelledError


@atexit.register
def _call_native_threads_back() -> None:
    while close_gate():
        for content in _unfinished.copy():
            content.cancel()
        time.sleep(0.001)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=reset_gate)
    os.register_at_fork(after_in_child=_unfinished.clear)
