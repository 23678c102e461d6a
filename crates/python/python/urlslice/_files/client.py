"""A scan's HTTP requests: their options and headers, and the statuses that are errors."""

import os
from dataclasses import dataclass
from typing import Any
from urllib.parse import urljoin

from urllib3 import BaseHTTPResponse
from urllib3.util import parse_url

from .._native import VERSION
from . import background, connections
from .retries import BUSY_STATUSES, Busy, Pace, Retry
from .secrets import Refusal

_DEFAULT_TIMEOUT = 60
# Their pauses add up to five minutes.
_DEFAULT_RETRIES = 10
# urllib3 recurses once for each retry.
_MOST_RETRIES = 500

_FILE_STATUSES = (200, 203, 206)
_KINDS_OF_STATUS = {401: PermissionError, 403: PermissionError, 404: FileNotFoundError}


class NoSuchRange(OSError):
    pass


@dataclass(frozen=True, repr=False)
class Address:
    url: str
    # The caller's headers and login. They may be credentials, so they go to one origin only.
    private_headers: dict[str, Any]

    def after_redirects(self, answer: BaseHTTPResponse) -> "Address":
        """Where `answer` came from, with the headers that were sent there."""
        url, headers = self.url, self.private_headers
        for attempt in answer.retries.history if answer.retries else ():
            if attempt.redirect_location:
                url = urljoin(url, attempt.redirect_location)
                headers = headers if _origin(url) == _origin(self.url) else {}
        return Address(url, headers)


class Client:
    """For all files of one scan."""

    def __init__(self, options: dict[str, Any]) -> None:
        for unknown in options.keys() - {"headers", "retries", "timeout"}:
            known = "'headers', 'retries' and 'timeout'"
            raise TypeError(f"storage_options for HTTP are {known}, not '{unknown}'")
        retries = _DEFAULT_RETRIES if options.get("retries") is None else options["retries"]
        if not isinstance(retries, int) or isinstance(retries, bool):
            raise TypeError(f"'retries' must be an int, not {type(retries).__name__}")
        if not 0 <= retries <= _MOST_RETRIES:
            raise ValueError(f"'retries' must be from 0 to {_MOST_RETRIES}, not {retries}")
        self._options, self._retries = options, retries
        self._timeout = options.get("timeout") or _DEFAULT_TIMEOUT
        self._headers = {key.title(): it for key, it in dict(options.get("headers") or {}).items()}
        self._agent = self._headers.pop("User-Agent", f"urlslice/{VERSION}")
        # By process, since a thread that a fork has left behind may hold the parent's lock.
        self._paces: dict[int, Pace] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Client, (self._options,)

    def address(self, url: str) -> Address:
        url, login = connections.split_login(url)
        return Address(url, {"Authorization": login, **self._headers} if login else self._headers)

    def get(self, name: str, address: Address, wanted: range | None = None) -> BaseHTTPResponse:
        """Gives an answer that holds the file or a part of it. The caller closes it."""
        headers = {"User-Agent": self._agent, **address.private_headers}
        if wanted:
            headers["Range"] = f"bytes={wanted.start}-{wanted.stop - 1}"
        pace = self._paces.setdefault(os.getpid(), Pace())
        if pace.is_busy:
            background.pause(pace.take_turn())
        private = [key for key in address.private_headers if key != "Range"]
        retry = Retry.of(name, pace, self._retries, private)
        answer = connections.get(address.url, headers=headers, retries=retry, timeout=self._timeout)
        pace.is_busy = answer.status in BUSY_STATUSES
        if answer.status not in _FILE_STATUSES:
            answer.close()
            raise self._error_of(answer.status)
        return answer

    def _error_of(self, status: int) -> OSError:
        told = f"HTTP Error {status}"
        if status in BUSY_STATUSES:
            advice = "'retries' in storage_options allows more"
            return Busy(f"the server still fails after {self._retries} retries ({told}); {advice}")
        if status == 416:
            return NoSuchRange(told)
        if status < 300:
            return Refusal(f"the server answered with status {status}, not with the file")
        return _KINDS_OF_STATUS.get(status, OSError)(told)


def _origin(url: str) -> tuple[str | None, str | None, int]:
    parts = parse_url(url)
    default_port = 443 if parts.scheme == "https" else 80
    return parts.scheme, parts.host, default_port if parts.port is None else parts.port
