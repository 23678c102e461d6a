"""What an HTTP answer says about its file, and the bytes of its body."""

import re
from dataclasses import dataclass
from http.client import IncompleteRead

from urllib3 import BaseHTTPResponse
from urllib3.exceptions import DecodeError, ProtocolError

from .secrets import Refusal

_CONTENT_RANGE = re.compile(r"bytes (\d+)-\d+/(\d+)")
# Servers put these in `Content-Encoding` for a body that is not encoded.
_NO_ENCODINGS = ("", "identity", "none", "binary", "utf-8", "utf8", "aws-chunked")
# The native reader detects these as it does in a file. Unlike urllib3, it notices a truncated gzip
# stream, and the compressed bytes can be fetched by ranges.
_NATIVE_ENCODINGS: tuple[list[str], ...] = ([], ["gzip"], ["x-gzip"], ["zstd"])
_EXTRAS = {"br": "urlslice[brotli]", "zstd": "urllib3[zstd]"}


class Dropped(Refusal):
    """The connection was closed before the body's end."""


@dataclass(frozen=True)
class Version:
    etag: str | None
    date: str | None

    def matches(self, other: "Version", is_same_server: bool) -> bool:
        """Whether, as far as the headers tell, both are the same content."""
        has_dates = bool(self.date and other.date)
        if not (self.etag and other.etag):
            return not has_dates or self.date == other.date
        if self.etag.removeprefix("W/") == other.etag.removeprefix("W/"):
            return True
        # A weak tag may vary between a CDN's nodes, and each mirror makes its own tags.
        is_weak = self.etag.startswith("W/") or other.etag.startswith("W/")
        return (is_weak or not is_same_server) and has_dates and self.date == other.date


class Answer:
    def __init__(self, response: BaseHTTPResponse) -> None:
        self._response, headers = response, response.headers
        self.version = Version(headers.get("ETag"), headers.get("Last-Modified"))
        names = headers.get("Content-Encoding", "").lower().split(",")
        self.encodings = [name for name in map(str.strip, names) if name not in _NO_ENCODINGS]
        self.is_partial = response.status == 206
        self.has_known_end = response.chunked or response.length_remaining is not None
        # The offset in the file of the next byte, and the size of the whole file if it is told.
        self.position, self.size = 0, None if self.is_partial else response.length_remaining
        if self.is_partial and (told := _CONTENT_RANGE.fullmatch(headers.get("Content-Range", ""))):
            self.position, self.size = int(told[1]), int(told[2])
        self._is_decoded = False

    @property
    def needs_decoding(self) -> bool:
        return self.encodings not in _NATIVE_ENCODINGS

    def decode(self) -> None:
        """Makes `read` give decoded bytes. urllib3 would ignore an encoding that it lacks."""
        for name in self.encodings:
            if name not in self._response.CONTENT_DECODERS:
                shown = f"'{name}'" if re.fullmatch(r"[\w-]{1,20}", name) else "that it has"
                cure = f" without `pip install '{_EXTRAS[name]}'`" if name in _EXTRAS else ""
                raise Refusal(f"the Content-Encoding {shown} cannot be decoded{cure}")
        # In a list, urllib3 takes a name such as `identity` for `deflate`.
        self._response.headers["Content-Encoding"] = ", ".join(self.encodings)
        self._is_decoded, self.size = True, None

    def read(self, count: int) -> bytes:
        """Gives what has come without waiting for more, and nothing only at the body's end."""
        if count == 0:
            return b""
        try:
            content = self._response.read1(count, decode_content=self._is_decoded)
        except DecodeError:
            names = ", ".join(self.encodings)
            raise Refusal(f"its content is not valid for its Content-Encoding, {names}") from None
        except ProtocolError as error:
            if isinstance(error.__cause__, IncompleteRead):
                left = self._response.length_remaining or "more"
                raise Dropped(f"the connection was closed with {left} bytes to come") from None
            raise
        self.position += len(content)
        return content

    def close(self) -> None:
        """The connection stays open if the body has been read to its end."""
        self._response.close()
