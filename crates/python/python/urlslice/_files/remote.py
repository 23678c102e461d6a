"""The two kinds of remote file: one that is fetched by ranges, and one that is streamed."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from . import background
from .secrets import Refusal, guarded

CHANGED = "it has changed since the scan was made"

# Before each attempt in a row to resume a body that has brought no byte.
_PAUSES = (0, 0.1, 0.4, 1.6)


class Streamed(ABC):
    name: str
    size: None = None

    @abstractmethod
    def open(self) -> Callable[[int, int], bytes]:
        """Gives `read(position, count)`, which must be called in order."""


class Remote(ABC):
    name: str
    size: int
    # Those whose names may give it columns.
    folders = ""

    @abstractmethod
    def fetch_some(self, start: int, end: int) -> bytes:
        """Gives fewer bytes, or none, if another attempt may bring the rest."""

    def fetch(self, start: int, end: int) -> bytes:
        return guarded(self.name, lambda: self._fetch_all(start, end))

    def _fetch_all(self, start: int, end: int) -> bytes:
        pieces = []
        while start < end:
            pieces.append(self._fetch_any(start, end))
            start += len(pieces[-1])
        return b"".join(pieces)

    def _fetch_any(self, start: int, end: int) -> bytes:
        for seconds in _PAUSES:
            background.pause(seconds)
            if piece := self.fetch_some(start, end):
                return piece
        raise Refusal(f"the connection failed {len(_PAUSES)} times at byte {start}")
