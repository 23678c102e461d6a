"""A file that the caller has opened."""

import http.client
import io
import threading
from collections.abc import Callable
from typing import Any

from .secrets import Refusal, without_secrets

# Their files say that they can seek, but go back by decompressing from the start.
_DECOMPRESSORS = {"bz2", "compression", "gzip", "lzma", "zipfile"}

# Two scans may share a file, so its lock is chosen by the file.
_LOCKS = [threading.Lock() for _ in range(31)]


class FileObject:
    """From where the file stands now. One that can seek is left standing there."""

    def __init__(self, file: Any, name: str | None = None) -> None:
        if not isinstance(file.read(0), bytes):
            raise TypeError('a file must be opened in binary mode, with "rb"')
        self._file, self._is_used = file, False
        self.name = name or _name_of(file)
        self.size: int | None = None
        if _can_seek(file):
            with self._lock():
                self._start = file.tell()
                file.seek(0, io.SEEK_END)
                self.size = max(file.tell() - self._start, 0)
                file.seek(self._start)

    def open(self) -> Callable[[int, int], bytes]:
        if self.size is not None:
            return self._read_at
        if self._is_used:
            raise OSError(f"{self.name}: this file cannot seek, so it can be read only once")
        self._is_used = True
        return lambda _, count: read_stream(self._file, count)

    def in_memory(self) -> "FileObject":
        """A copy that pickles."""
        read, content = self.open(), io.BytesIO()
        while piece := read(content.tell(), 1 << 20):
            content.write(piece)
        content.seek(0)
        return FileObject(content, self.name)

    def _lock(self) -> threading.Lock:
        return _LOCKS[id(self._file) % len(_LOCKS)]

    def _read_at(self, position: int, count: int) -> bytes:
        with self._lock():
            self._file.seek(self._start + position)
            content = bytes(self._file.read(count))
            self._file.seek(self._start)
        return content


def read_stream(file: Any, count: int) -> bytes:
    """Gives what is there without waiting for more, and nothing only at the true end."""
    has_buffer = isinstance(file, io.BufferedReader | http.client.HTTPResponse)
    content = file.read1(count) if has_buffer else file.read(count)
    if content is None:
        raise Refusal("a file must not be in non-blocking mode")
    if not content and isinstance(file, http.client.HTTPResponse) and file.length:
        raise Refusal(f"the connection was closed with {file.length} bytes to come")
    return bytes(content)


def _can_seek(file: Any) -> bool:
    is_decompressor = type(file).__module__.partition(".")[0] in _DECOMPRESSORS
    return not is_decompressor and hasattr(file, "seekable") and bool(file.seekable())


def _name_of(file: Any) -> str:
    names = (getattr(file, key, None) for key in ("name", "path", "url"))
    name = next((name for name in names if isinstance(name, str) and name), "<file>")
    return without_secrets(name) if "://" in name else name
