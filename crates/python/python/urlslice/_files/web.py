"""Files on a web server.

This uses urllib, not fsspec, whose HTTP file system would take a page's links for a folder's
files, and a server's whole answer for the range that was asked for.
"""

import base64
import contextlib
import http.client
import re
import urllib.error
import urllib.parse
import urllib.request
import warnings
from collections.abc import Callable
from typing import Any

from . import background
from .file_object import read_stream
from .remote import CHANGED, Remote, attempts
from .secrets import Refusal, guarded, without_secrets


class _NoSuchRange(OSError):
    pass


_CONTENT_RANGE = re.compile(r"bytes (\d+)-\d+/(\d+)")
_PASSING_STATUSES = (408, 429, 500, 502, 503, 504)
_KINDS_OF_STATUS = {
    401: PermissionError,
    403: PermissionError,
    404: FileNotFoundError,
    416: _NoSuchRange,
}
_PIECE_BYTES = 1 << 20


class _Redirects(urllib.request.HTTPRedirectHandler):
    """The caller's headers may be credentials, so they go to the caller's own origin only."""

    def redirect_request(self, request: Any, *answer: Any) -> Any:
        following = super().redirect_request(request, *answer)
        if following is None or following.type not in (request.type, "https"):
            raise Refusal("it redirects to a scheme that is not followed")
        if (following.type, following.host) == (request.type, request.host):
            following.unredirected_hdrs.update(request.unredirected_hdrs)
        return following


class _Address:
    def __init__(self, url: str, headers: dict[str, str], timeout: float) -> None:
        parts = urllib.parse.urlsplit(url)
        userinfo, _, host = parts.netloc.rpartition("@")
        # urllib takes only ASCII without spaces.
        target = urllib.parse.urlunsplit(("", "", parts.path, parts.query, ""))
        target = urllib.parse.quote(target, safe="".join(map(chr, range(0x21, 0x7F))))
        self._url, self._timeout = f"{parts.scheme}://{host}{target}", timeout
        self._headers = dict(headers)
        if userinfo:
            login = urllib.parse.unquote_to_bytes(userinfo if ":" in userinfo else f"{userinfo}:")
            self._headers.setdefault("Authorization", f"Basic {base64.b64encode(login).decode()}")

    def get(self, wanted: range | None = None) -> Any:
        """Asks again after a fault that may pass."""
        failure: Exception
        for _ in attempts():
            try:
                return self._get_once(wanted)
            except urllib.error.HTTPError as error:
                if error.code not in _PASSING_STATUSES:
                    raise _KINDS_OF_STATUS.get(error.code, OSError) from error
                failure = error
            except Refusal:
                raise
            except (OSError, http.client.HTTPException) as error:
                failure = error
        raise failure

    def _get_once(self, wanted: range | None) -> Any:
        request = urllib.request.Request(self._url)
        if wanted:
            request.add_header("Range", f"bytes={wanted.start}-{wanted.stop - 1}")
        for name, value in self._headers.items():
            request.add_unredirected_header(name, value)
        return urllib.request.build_opener(_Redirects).open(request, timeout=self._timeout)


class _Ranged(Remote):
    def __init__(self, name: str, address: _Address, size: int, version: str | None) -> None:
        self.name, self.size, self._address, self._version = name, size, address, version

    def fetch_some(self, start: int, end: int) -> bytes:
        pieces = []
        with self._address.get(range(start, end)) as answer:
            if not _range_of(answer) and _version_of(answer) == self._version:
                raise Refusal("the server has stopped answering for ranges")
            if (_range_of(answer), _version_of(answer)) != ((start, self.size), self._version):
                raise Refusal(CHANGED)
            # What has come is kept, and the caller asks for the rest.
            with contextlib.suppress(OSError, http.client.HTTPException):
                while piece := answer.read1(_PIECE_BYTES):
                    pieces.append(piece)
        return b"".join(pieces)[: end - start]


class Download:
    """A file whose server knows no ranges, so it cannot resume."""

    size = None

    def __init__(self, name: str, address: _Address, version: str | None) -> None:
        self.name, self._address, self._version = name, address, version

    def open(self) -> Callable[[int, int], bytes]:
        answers: list[Any] = []

        def read(count: int) -> bytes:
            if not answers:
                answers.append(self._get())
            return read_stream(answers[0], count)

        def read_aside(_position: int, count: int) -> bytes:
            return background.start(lambda: guarded(self.name, lambda: read(count))).result()

        return read_aside

    def _get(self) -> Any:
        answer = self._address.get()
        if self._version not in (None, _version_of(answer)):
            raise Refusal(CHANGED)
        return answer


def find(url: str, options: dict[str, Any]) -> Remote | Download:
    for unknown in options.keys() - {"headers", "timeout"}:
        raise TypeError(f"storage_options for HTTP are 'headers' and 'timeout', not '{unknown}'")
    name, headers, timeout = without_secrets(url), options.get("headers"), options.get("timeout")
    file, has_known_end = guarded(
        name, lambda: _look_at(name, _Address(url, headers or {}, timeout or 60))
    )
    if not has_known_end:
        doubt = "the server tells no length, so a dropped connection would look like the end"
        warnings.warn(f"{name}: {doubt}", stacklevel=1)
    return file


def _look_at(name: str, address: _Address) -> tuple[Remote | Download, bool]:
    """Asks for one byte. A URL that is signed for GET would refuse HEAD."""
    try:
        with address.get(range(1)) as answer:
            if found := _range_of(answer):
                return _Ranged(name, address, found[1], _version_of(answer)), True
            has_known_end = answer.chunked or answer.length is not None
            return Download(name, address, _version_of(answer)), has_known_end
    except _NoSuchRange:  # An empty file has no first byte.
        return Download(name, address, None), True


def _range_of(answer: Any) -> tuple[int, int] | None:
    """Where a partial answer starts, and the whole file's size."""
    found = _CONTENT_RANGE.fullmatch(answer.headers.get("Content-Range", ""))
    is_partial = answer.status == http.HTTPStatus.PARTIAL_CONTENT
    return (int(found[1]), int(found[2])) if found and is_partial else None


def _version_of(answer: Any) -> str | None:
    version: str | None = answer.headers.get("ETag") or answer.headers.get("Last-Modified")
    return version
