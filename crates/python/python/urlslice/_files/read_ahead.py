"""Turns a reader's many small reads into few requests.

Reads are served from *windows*. One that starts where another ends is twice as long, so a file or a
Parquet column that is read through soon comes in large requests, while a jump fetches little.
"""

import threading
from concurrent.futures import Future
from dataclasses import dataclass, field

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
    content: Future[bytes] = field(default_factory=Future)

    def fetch(self) -> None:
        try:
            self.content.set_result(self.file.fetch(self.start, self.end))
        except BaseException as error:
            self.content.set_exception(error)


class ReadAhead:
    """For all files and threads of one reading."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        # The one that was used last comes first.
        self._windows: list[_Window] = []

    def read(self, file: Remote, position: int, count: int) -> bytes:
        """At least one byte, and at most `count`."""
        with self._lock:
            known = self._at(file, position)
            window = known or self._add(file, position, count)
            self._windows.remove(window)
            self._windows.insert(0, window)
            ahead = self._add_ahead(window)
        for later in ahead:
            threading.Thread(target=later.fetch, daemon=True).start()
        if not known:
            window.fetch()
        offset = position - window.start
        return window.content.result()[offset : offset + count]

    def _at(self, file: Remote, position: int) -> _Window | None:
        holding = (it for it in self._windows if it.file is file and it.start <= position < it.end)
        return next(holding, None)

    def _add(self, file: Remote, start: int, count: int) -> _Window:
        before = self._at(file, start - 1)
        length = max(count, _SHORTEST, 2 * (before.end - before.start) if before else 0)
        later_starts = [it.start for it in self._windows if it.file is file and it.start > start]
        window = _Window(file, start, min(start + min(length, _LONGEST), file.size, *later_starts))
        self._windows.insert(0, window)
        held = sum(it.end - it.start for it in self._windows)
        while held > _HELD_BYTES:
            oldest = self._windows.pop()
            held -= oldest.end - oldest.start
        return window

    def _add_ahead(self, window: _Window) -> list[_Window]:
        added: list[_Window] = []
        for _ in range(_AHEAD):
            if window.end - window.start < _LONGEST or window.end == window.file.size:
                break
            known = self._at(window.file, window.end)
            window = known or self._add(window.file, window.end, _LONGEST)
            if not known:
                added.append(window)
        return added
