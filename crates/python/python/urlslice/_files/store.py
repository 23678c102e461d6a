"""Files in an object store, or wherever else fsspec reaches."""

import fnmatch
import os
import posixpath
from typing import Any

from .remote import CHANGED, Remote
from .secrets import Refusal, guarded, without_secrets, without_userinfo

_EXTRAS = {"s3": "s3", "s3a": "s3", "gs": "gcs", "gcs": "gcs", "hdfs": "hdfs"}
# What stores call the thing that changes with a file's content.
_VERSION_KEYS = ("ETag", "etag", "generation", "mtime")


class _Store:
    """Its file system is made anew in each process, since one does not outlast a fork."""

    def __init__(self, url: str, options: dict[str, Any]) -> None:
        self.url, self._options = url, options
        self._made: tuple[int, Any, str] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return _Store, (self.url, self._options)

    def connect(self) -> tuple[Any, str]:
        """The file system, and the URL as a path in it."""
        if self._made is None or self._made[0] != os.getpid():
            system, path = self._make()
            self._made = (os.getpid(), system, path)
        return self._made[1:]

    def _make(self) -> Any:
        try:
            import fsspec

            # A remembered listing would hide new files, and changes to old ones.
            return fsspec.core.url_to_fs(self.url, **{"use_listings_cache": False, **self._options})
        except ImportError as error:
            protocol = self.url.partition(":")[0]
            package = f"urlslice[{_EXTRAS[protocol]}]" if protocol in _EXTRAS else "fsspec"
            raise ImportError(f"{protocol}:// needs `pip install '{package}'`") from error


class _Object(Remote):
    def __init__(self, store: _Store, name: str, path: str, details: dict[str, Any]) -> None:
        self._store, self._path = store, path
        self.name, self.size = name, details["size"]
        self._version = {key: details[key] for key in ("size", *_VERSION_KEYS) if key in details}

    def fetch_some(self, start: int, end: int) -> bytes:
        """The library makes its own further attempts."""
        system, _ = self._store.connect()
        with system.open(self._path, "rb", cache_type="none") as file:
            details = getattr(file, "details", None) or system.info(self._path)
            if any(details.get(key, value) != value for key, value in self._version.items()):
                raise Refusal(CHANGED)
            file.seek(start)
            return bytes(file.read(end - start))


def find(url: str, options: dict[str, Any]) -> list[Remote]:
    # Here a `?` is a wildcard, unless a token follows it.
    name = without_secrets(url) if "=" in url.partition("?")[2] else without_userinfo(url)
    return guarded(name, lambda: _find(_Store(url, options)))


def _find(store: _Store) -> list[Remote]:
    system, path = store.connect()
    path, shown = path.rstrip("/"), without_userinfo(store.url).rstrip("/")
    found = _listed(system, path)
    if not found:
        raise FileNotFoundError

    def name(own: str) -> str:
        is_as_given = shown.endswith(path)
        return shown.removesuffix(path) + own if is_as_given else system.unstrip_protocol(own)

    files: list[Remote] = []
    for own, details in found:
        files.append(_Object(store, name(own), own, details))
        # A directory gives the folders below it, and a pattern all of its own.
        files[-1].folders = posixpath.dirname(own.removeprefix(path))
    return files


def _listed(system: Any, path: str) -> list[tuple[str, Any]]:
    """The files that the command would find on a disk, in the same order."""
    if any(sign in path for sign in "*?[") and not system.exists(path):
        found: dict[str, Any] = {}
        for own, details in system.glob(path, detail=True).items():
            if _is_hidden(own, path):
                continue
            if details["type"] == "directory":
                found.update(_below(system, own))
            elif own[-1] != "/":
                found[own] = details
    else:
        details = system.info(path)
        found = _below(system, path) if details["type"] == "directory" else {path: details}
    return sorted(found.items(), key=lambda file: file[0].split("/"))


def _below(system: Any, folder: str) -> dict[str, Any]:
    files = _files(system.find(folder, detail=True))
    return {own: it for own, it in files.items() if not _is_left_out(own.removeprefix(folder))}


def _files(entries: dict[str, Any]) -> dict[str, Any]:
    """Some programs mark a folder with an empty object whose name ends in a slash."""
    return {own: it for own, it in entries.items() if it["type"] == "file" and own[-1] != "/"}


def _is_hidden(path: str, pattern: str) -> bool:
    """No wildcard matches a dot at the start of a name, and `**` matches no underscore there."""
    parts = [part for part in pattern.split("/") if part != "**"]

    def is_named(name: str) -> bool:
        fitting = (part for part in parts if fnmatch.fnmatchcase(name, part))
        return any(name[0] == "_" or part[0] == "." for part in fitting)

    return not all(is_named(name) for name in path.split("/") if name.startswith((".", "_")))


def _is_left_out(path: str) -> bool:
    """Hadoop leaves marks and checksums beside its data."""
    return path.endswith(".crc") or any(name.startswith((".", "_")) for name in path.split("/"))
