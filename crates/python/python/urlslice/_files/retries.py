"""When urllib3 asks again, and how long it waits first."""

import logging
import threading
from time import monotonic
from typing import Any
from urllib.parse import urljoin, urlsplit

import urllib3
from urllib3.exceptions import InvalidHeader

from . import background
from .secrets import Refusal

BUSY_STATUSES = (408, 429, 500, 502, 503, 504)

# All in seconds.
_LONGEST_BACKOFF = 60
_LONGEST_RETRY_AFTER = 900
_BUSY_INTERVAL = 1
_RECONNECT_PAUSES = (0.1, 0.4, 1.6)

_MOST_REDIRECTS = 10

_log = logging.getLogger("urlslice")


class Busy(Refusal):
    """The server has been waited for as long as the options allow."""


class Pace:
    """Spaces the requests of all a scan's threads while a server is busy."""

    def __init__(self) -> None:
        self.is_busy = False
        self._lock = threading.Lock()
        self._next_turn = float("-inf")

    def take_turn(self, at_least: float = 0) -> float:
        """Gives the seconds until the caller may send its request."""
        with self._lock:
            now = monotonic()
            seconds = max(at_least, self._next_turn - now)
            self._next_turn = now + seconds + _BUSY_INTERVAL
        return seconds


class Retry(urllib3.Retry):
    """urllib3 counts the attempts. Its own sleep is silent, starts at zero and is per request."""

    _name: str
    _pace: Pace

    @classmethod
    def of(cls, name: str, pace: Pace, retries: int, private_headers: list[str]) -> "Retry":
        reconnects = min(retries, len(_RECONNECT_PAUSES))
        retry = cls(
            total=None,
            connect=reconnects,
            read=reconnects,
            other=reconnects,
            redirect=_MOST_REDIRECTS,
            status=retries,
            status_forcelist=BUSY_STATUSES,
            raise_on_status=False,
            remove_headers_on_redirect=private_headers,
        )
        retry._name, retry._pace = name, pace
        return retry

    def new(self, **changes: Any) -> "Retry":
        retry = super().new(**changes)
        retry._name, retry._pace = self._name, self._pace
        if retry.history and (location := retry.history[-1].redirect_location):
            source = retry.history[-1].url or ""
            if urlsplit(urljoin(source, location)).scheme not in (urlsplit(source).scheme, "https"):
                raise Refusal("it redirects to a scheme that is not followed")
        return retry

    def sleep(self, response: urllib3.BaseHTTPResponse | None = None) -> None:
        """Called after a busy answer, or with `None` after a failed connection."""
        if response is None:
            failures = sum(attempt.error is not None for attempt in self.history)
            seconds = _RECONNECT_PAUSES[min(failures, len(_RECONNECT_PAUSES)) - 1]
            background.pause(self._pace.take_turn(seconds) if self._pace.is_busy else seconds)
            return
        self._pace.is_busy = True
        refusals = sum(attempt.status in BUSY_STATUSES for attempt in self.history)
        self._wait(response, min(2 ** (refusals - 1), _LONGEST_BACKOFF))

    def sleep_for_retry(self, response: urllib3.BaseHTTPResponse) -> bool:
        """Called before a redirect is followed."""
        if is_asked := self._retry_after(response) > 0:
            self._wait(response, 0)
        return is_asked

    def _wait(self, response: urllib3.BaseHTTPResponse, backoff: float) -> None:
        asked = self._retry_after(response)
        if asked > _LONGEST_RETRY_AFTER:
            wish = f"a wait of more than {_LONGEST_RETRY_AFTER // 60} minutes"
            raise Busy(f"the server asks for {wish} (HTTP Error {response.status})")
        seconds = self._pace.take_turn(max(asked, backoff))
        _log.warning(
            "%s: the server answered %d; waiting %.0f s to ask again",
            self._name,
            response.status,
            seconds,
        )
        background.pause(seconds)

    def _retry_after(self, response: urllib3.BaseHTTPResponse) -> float:
        try:
            return self.get_retry_after(response) or 0
        except InvalidHeader:
            return 0
