"""A file that the caller has opened."""

import http.client
import io
import os
import threading
from collections.abc import Callable
from typing import Any

from . import background
from .secrets import Refusal, without_secrets

# Their files say that they can seek, but go back by decompressing from the start.
_DECOMPRESSORS = {"bz2", "compression", "gzip", "lzma", "zipfile"}

# Two scans may share a file, so its lock is chosen by the file.
_LOCK_COUNT = 31
_locks: dict[tuple[int, int], threading.Lock] = {}


class FileObject:
    """From where the file stands now. One that can seek is not moved."""

    def __init__(self, file: Any, name: str | None = None) -> None:
        if not isinstance(file.read(0), bytes):
            raise TypeError('a file must be opened in binary mode, with "rb"')
        self._file, self._is_used, self._process = file, False, os.getpid()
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
        return self._read_on

    def in_memory(self) -> "FileObject":
        """A copy that pickles."""
        read, content = self.open(), io.BytesIO()
        while piece := read(content.tell(), 1 << 20):
            content.write(piece)
        content.seek(0)
        return FileObject(content, self.name)

    def _lock(self) -> threading.Lock:
        # After a fork, a thread that is gone may hold one of the parent's.
        return _locks.setdefault((os.getpid(), id(self._file) % _LOCK_COUNT), threading.Lock())

    def _read_at(self, position: int, count: int) -> bytes:
        file = self._open_file()
        if _is_on_disk(file):
            return os.pread(file.fileno(), count, self._start + position)
        # Each process would move the place that the others read from.
        if self._process != os.getpid() and not isinstance(file, io.BytesIO):
            raise OSError(f"{self.name}: it was opened before a fork; open it in this process")
        with self._lock():
            stood = file.tell()
            file.seek(self._start + position)
            content = bytes(file.read(count))
            file.seek(stood)
        return content

    def _read_on(self, _position: int, count: int) -> bytes:
        file = self._open_file()
        return background.start(lambda: read_stream(file, count)).result()

    def _open_file(self) -> Any:
        if getattr(self._file, "closed", False):
            raise OSError(f"{self.name}: it was closed before the scan had read it")
        return self._file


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
    try:
        return not is_decompressor and bool(file.seekable())
    except AttributeError:  # A member of a tar stream has the method, but fails in it.
        return False


def _is_on_disk(file: Any) -> bool:
    """Whether its bytes are those of its descriptor. A subclass may change them."""
    raw = file.raw if type(file) in (io.BufferedReader, io.BufferedRandom) else file
    return type(raw) is io.FileIO and hasattr(os, "pread")


def _name_of(file: Any) -> str:
    names = (getattr(file, key, None) for key in ("name", "path", "url"))
    name = next((name for name in names if isinstance(name, str) and name), "<file>")
    return without_secrets(name) if "://" in name else name
