"""Files on a web server.

This uses urllib3, not fsspec, whose HTTP file system would take a page's links for a folder's
files, and a server's whole answer for the range that was asked for.
"""

import contextlib
import os
import threading
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

from urllib3.exceptions import HTTPError

from . import background
from .answer import Answer, Dropped
from .client import Address, Client, NoSuchRange
from .remote import CHANGED, Remote, Streamed
from .retries import Busy
from .secrets import Refusal, guarded, without_secrets

_PIECE_BYTES = 1 << 20
_MOST_KEPT_ANSWERS = 8


class _KeptAnswers:
    """Answers with a whole file that have been read in part, for all files of a scan.

    A server may send the whole file for any range. The next range then continues such an answer,
    so the file is not fetched from its start for each one.
    """

    def __init__(self) -> None:
        # By process, since a child must not use its parent's lock or sockets.
        self._kept: dict[int, tuple[threading.Lock, list[tuple[Remote, Answer]]]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return _KeptAnswers, ()

    def keep(self, file: Remote, answer: Answer) -> None:
        lock, kept = self._of_process()
        with lock:
            kept.append((file, answer))
            if len(kept) > _MOST_KEPT_ANSWERS:
                kept.pop(0)[1].close()

    def take(self, file: Remote, start: int) -> Answer | None:
        """The answer that stands closest before `start`."""
        lock, kept = self._of_process()
        with lock:
            usable = [it for owner, it in kept if owner is file and it.position <= start]
            if answer := max(usable, key=lambda it: it.position, default=None):
                kept.remove((file, answer))
        return answer

    def _of_process(self) -> tuple[threading.Lock, list[tuple[Remote, Answer]]]:
        return self._kept.setdefault(os.getpid(), (threading.Lock(), []))


class _Source:
    """A file's URL, and what the first answer has told about the file."""

    def __init__(self, name: str, client: Client, given: Address) -> None:
        self.name, self._client, self._given = name, client, given

    def probe(self) -> Answer:
        """Asks for one byte. A URL that is signed for GET would refuse HEAD."""
        # Later requests go straight to where the redirects have led, so all reach one mirror.
        try:
            answer, self._target = self._ask(self._given, range(1))
        except NoSuchRange:  # An empty file has no first byte.
            answer, self._target = self._ask(self._given, None)
        self._version, self._first_url = answer.version, without_secrets(self._target.url)
        return answer

    def get(self, wanted: range | None, check: Callable[[Answer], None]) -> Answer:
        """Gives an answer for the version that was probed, which has passed `check`."""
        if self._target != self._given:
            try:
                return self._get_from(self._target, wanted, check)
            except Busy:
                raise
            except (OSError, HTTPError):
                pass  # The mirror is gone, or the redirect's signature has expired.
        return self._get_from(self._given, wanted, check)

    def _get_from(
        self, address: Address, wanted: range | None, check: Callable[[Answer], None]
    ) -> Answer:
        answer, target = self._ask(address, wanted)
        is_same_server = without_secrets(target.url) == self._first_url
        try:
            if not self._version.matches(answer.version, is_same_server):
                mirror = ", or it now redirects to a mirror whose copy has another ETag and date"
                raise Refusal(CHANGED if is_same_server else CHANGED + mirror)
            check(answer)
        except Refusal:
            answer.close()
            raise
        self._target = target
        return answer

    def _ask(self, address: Address, wanted: range | None) -> tuple[Answer, Address]:
        response = self._client.get(self.name, address, wanted)
        return Answer(response), address.after_redirects(response)


class _Ranged(Remote):
    def __init__(
        self, source: _Source, size: int, encodings: list[str], kept: _KeptAnswers
    ) -> None:
        self.name, self.size = source.name, size
        self._source, self._encodings, self._kept = source, encodings, kept

    def fetch_some(self, start: int, end: int) -> bytes:
        answer = self._kept.take(self, start)
        answer = answer or self._source.get(range(start, end), partial(self._check, start))
        pieces, is_kept = [], False
        try:
            while answer.position < start:
                if not answer.read(min(start - answer.position, _PIECE_BYTES)):
                    return b""
            while piece := answer.read(min(end - answer.position, _PIECE_BYTES)):
                pieces.append(piece)
            is_kept = not answer.is_partial and answer.position == end < self.size
            # Reaching the body's end also frees the connection for the next request.
            if not is_kept and answer.read(1) and answer.position > self.size:
                raise Refusal(CHANGED)
        except (Dropped, HTTPError):
            pass  # What has come is kept, and the caller asks for the rest.
        finally:
            if is_kept:
                self._kept.keep(self, answer)
            else:
                answer.close()
        return b"".join(pieces)

    def _check(self, start: int, answer: Answer) -> None:
        if answer.encodings != self._encodings:
            if answer.is_partial or self._encodings:
                raise Refusal("its Content-Encoding has changed since the scan was made")
            answer.decode()
        if answer.size not in (None, self.size):
            raise Refusal(CHANGED)
        if answer.is_partial and (answer.size is None or answer.position > start):
            raise Refusal("the server has answered with another range than was asked for")


class _Download(Streamed):
    """A file that comes in one answer, so it cannot resume."""

    def __init__(self, source: _Source) -> None:
        self.name, self._source = source.name, source

    def open(self) -> Callable[[int, int], bytes]:
        answers: list[Answer] = []

        def read(count: int) -> bytes:
            if not answers:
                answers.append(self._source.get(None, self._check))
            return answers[0].read(count)

        def read_aside(_position: int, count: int) -> bytes:
            reading = background.start(lambda: guarded(self.name, lambda: read(count)))
            return background.result(reading)

        return read_aside

    def _check(self, answer: Answer) -> None:
        if answer.is_partial:
            raise Refusal("the server has answered with a part, when the whole was asked for")
        if answer.needs_decoding:
            answer.decode()


def finder(options: dict[str, Any]) -> Callable[[str], Remote | Streamed]:
    """Gives a function that finds the file at a URL. Its files belong to one scan."""
    return partial(_find, Client(options), _KeptAnswers())


def _find(client: Client, kept: _KeptAnswers, url: str) -> Remote | Streamed:
    name = without_secrets(url)
    file, has_known_end = guarded(
        name, lambda: _probe(_Source(name, client, client.address(url)), kept)
    )
    if not has_known_end:
        doubt = "the server tells no length, so a dropped connection would look like the end"
        warnings.warn(f"{name}: {doubt}", stacklevel=1)
    return file


def _probe(source: _Source, kept: _KeptAnswers) -> tuple[Remote | Streamed, bool]:
    with contextlib.closing(source.probe()) as answer:
        if answer.needs_decoding:
            answer.decode()  # An unknown encoding fails here, before any row.
        elif answer.is_partial and answer.size is not None:
            # Reaching the body's end frees the connection for the next request.
            with contextlib.suppress(Dropped, HTTPError):
                answer.read(2)
                answer.read(1)
            return _Ranged(source, answer.size, answer.encodings, kept), True
        return _Download(source), answer.has_known_end
