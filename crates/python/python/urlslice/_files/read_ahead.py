"""Turns a reader's many small reads into few requests.

Reads are served from *windows*. One that starts where another ends is twice as long, so a file or a
Parquet column that is read through soon comes in large requests, while a jump fetches little.
"""

import threading
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial

from . import background
from .remote import Remote

_SHORTEST = 64 << 10
_LONGEST = 8 << 20
# Once windows are that long, so many are fetched before they are needed.
_AHEAD = 2
_HELD_BYTES = 96 << 20


@dataclass(eq=False)
class _Window:
    file: Remote
    start: int
    end: int
    content: Future[bytes]


class ReadAhead:
    """For all files and threads of one reading."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        # The one that was used last comes first.
        self._windows: list[_Window] = []

    def read(self, file: Remote, position: int, count: int) -> bytes:
        """At least one byte, and at most `count`."""
        with self._lock:
            window = self._at(file, position) or self._add(file, position, count)
            self._windows.remove(window)
            self._windows.insert(0, window)
            self._add_ahead(window)
        offset = position - window.start
        return background.result(window.content)[offset : offset + count]

    def _at(self, file: Remote, position: int) -> _Window | None:
        holding = (it for it in self._windows if it.file is file and it.start <= position < it.end)
        return next(holding, None)

    def _add(self, file: Remote, start: int, count: int) -> _Window:
        before = self._at(file, start - 1)
        length = max(count, _SHORTEST, 2 * (before.end - before.start) if before else 0)
        later_starts = [it.start for it in self._windows if it.file is file and it.start > start]
        end = min(start + min(length, _LONGEST), file.size, *later_starts)
        window = _Window(file, start, end, background.start(partial(file.fetch, start, end)))
        self._windows.insert(0, window)
        held = sum(it.end - it.start for it in self._windows)
        while held > _HELD_BYTES:
            oldest = self._windows.pop()
            held -= oldest.end - oldest.start
        return window

    def _add_ahead(self, window: _Window) -> None:
        file = window.file
        for _ in range(_AHEAD):
            if window.end - window.start < _LONGEST or window.end == file.size:
                break
            window = self._at(file, window.end) or self._add(file, window.end, _LONGEST)
