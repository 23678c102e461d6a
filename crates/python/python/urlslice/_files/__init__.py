"""Finds the files that a caller names, and opens them for the native module."""

import errno
import os
import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import IO, Any, NamedTuple

from .._native import expand
from . import background, store
from .file_object import FileObject
from .read_ahead import ReadAhead
from .remote import Remote, Streamed
from .secrets import refuse_url

Path = str | os.PathLike[str]
Paths = Path | IO[bytes] | Iterable[Path | IO[bytes]]


class LocalFile(NamedTuple):
    path: str
    # Those whose names may give it columns, as `subset=warc/` does.
    folders: str


File = LocalFile | FileObject | Remote | Streamed
Opened = str | tuple[str, int | None, Callable[[int, int], bytes]]

_URL = re.compile(r"([a-zA-Z][a-zA-Z0-9+.-]+)://")
_LOOKUPS_AT_ONCE = 16


def find(paths: Paths, storage_options: Mapping[str, Any] | None) -> list[File]:
    """The files that paths, directories, patterns and URLs name. A mistyped one fails at once."""
    is_one = isinstance(paths, str | bytes) or hasattr(paths, "read")
    given: list[Any] = list(paths) if isinstance(paths, Iterable) and not is_one else [paths]
    options, find_on_web = dict(storage_options or {}), None
    if any(map(_is_on_web, given)):
        # Importing urllib3 takes longer than many a scan of local files.
        from .web import finder

        find_on_web = finder(options)

    def find_one(path: Any) -> Iterable[File]:
        return [find_on_web(path)] if find_on_web and _is_on_web(path) else _find_one(path, options)

    if sum(map(_is_url, given)) < 2:
        return [file for path in given for file in find_one(path)]
    found = background.run_all((partial(find_one, path) for path in given), _LOOKUPS_AT_ONCE)
    return [file for files in found for file in files]


def open_all(files: list[File]) -> list[tuple[Opened, str]]:
    """For one reading: each file, and its folders.

    A file that is no path is its name, size and `read(position, count)`.
    """
    read_ahead = ReadAhead()

    def opened(file: File) -> Opened:
        if isinstance(file, LocalFile):
            return file.path
        read = partial(read_ahead.read, file) if isinstance(file, Remote) else file.open()
        return file.name, file.size, read

    return [(opened(it), it.folders if isinstance(it, LocalFile | Remote) else "") for it in files]


def _is_url(path: object) -> bool:
    return isinstance(path, str) and bool(_URL.match(path)) and not os.path.exists(path)


def _is_on_web(path: Any) -> bool:
    return _is_url(path) and path.lower().startswith(("http://", "https://"))


def _find_one(path: Any, options: dict[str, Any]) -> Iterable[File]:
    if hasattr(path, "read"):
        return [FileObject(path)]
    if not _is_url(path):
        if not isinstance(path, str | bytes | os.PathLike):
            raise TypeError(f"paths must be paths, URLs or open files, not {type(path).__name__}")
        return _find_local(os.fsdecode(path))
    return store.find(path, options)


def _find_local(path: str) -> list[LocalFile]:
    try:
        return [LocalFile(*found) for found in expand(path)]
    except FileNotFoundError:
        if os.path.exists(path):
            raise
    # The first error is left behind, since its text may be a URL with a password.
    refuse_url(path, "only a string that starts with its scheme is fetched")
    raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)
