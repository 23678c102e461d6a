"""One URL, with its parts and fields."""

from __future__ import annotations

from dataclasses import astuple, dataclass
from typing import TYPE_CHECKING, Any, AnyStr, Generic, TypeVar

from . import _native

if TYPE_CHECKING:
    from ._options import Reading

T = TypeVar("T")


class _Written:
    """Holds the text and reading of a URL, outside of what its dataclass compares and lists."""

    __slots__ = ("_written",)


class _Field:
    """A property that gives the field of its own name."""

    def __set_name__(self, _: type, name: str) -> None:
        self._name = name

    def _of(self, url: Url[Any] | None) -> Any:
        return self if url is None else url._field(self._name)


class _Text(_Field):
    def __get__(self, url: Url[AnyStr], _: type) -> AnyStr | None:
        text: AnyStr | None = self._of(url)
        return text


class _Other(_Field, Generic[T]):
    def __get__(self, url: Url[Any], _: type) -> T:
        value: T = self._of(url)
        return value


@dataclass(frozen=True, slots=True)
class Url(_Written, Generic[AnyStr]):
    """The parts of a URL as written, without delimiters. None means absent, which is not empty.

    Every other field is a property, which is worked out when it is asked for.
    """

    scheme: AnyStr | None
    userinfo: AnyStr | None
    host: AnyStr | None
    port: AnyStr | None
    path: AnyStr
    query: AnyStr | None
    fragment: AnyStr | None
    authority: AnyStr | None
    user: AnyStr | None
    password: AnyStr | None

    url = _Text()
    port_number = _Other[int | None]()
    effective_port = _Other[int | None]()
    hostname = _Text()
    hostname_unicode = _Text()
    host_reversed = _Text()
    host_type = _Text()
    tld = _Text()
    tld_type = _Text()
    suffix = _Text()
    domain = _Text()
    domain_label = _Text()
    subdomain = _Text()
    private_suffix = _Text()
    private_domain = _Text()
    ip_scope = _Text()
    directory = _Text()
    file = _Text()
    extension = _Text()
    depth = _Other[int | None]()
    route = _Text()
    path_decoded = _Text()
    query_decoded = _Text()
    fragment_decoded = _Text()
    query_keys = _Text()
    kind = _Text()
    resolved = _Text()
    rewritten = _Text()
    origin = _Text()
    normalized = _Text()
    canonical = _Text()
    surt = _Text()
    valid = _Other[bool]()
    problem = _Text()
    problem_at = _Other[int | None]()

    def param(self, key: str) -> AnyStr | None:
        """The first value of this key in the query, decoded."""
        value: AnyStr | None = self._field(f"param:{key}")
        return value

    def segment(self, number: int) -> AnyStr | None:
        """A segment of the path, counted from 1, or from the end if negative."""
        value: AnyStr | None = self._field(f"segment:{number}")
        return value

    def __reduce__(self) -> tuple[Any, ...]:
        return (_split, self._written) if hasattr(self, "_written") else (Url, astuple(self))

    def _field(self, name: str) -> Any:
        text, reading = getattr(self, "_written", None) or (self._joined(), "reference")
        return _native.field_of(text, reading, name)

    def _joined(self) -> AnyStr:
        """The text of a URL that was made of parts, as by `dataclasses.replace`."""
        layout = [
            ("", self.scheme, ":"),
            ("//", None if self.host is None else self.path[:0], ""),
            ("", self.userinfo, "@"),
            ("", self.host, ""),
            (":", self.port, ""),
            ("", self.path, ""),
            ("?", self.query, ""),
            ("#", self.fragment, ""),
        ]
        like: Any = str if isinstance(self.path, str) else str.encode
        written = (
            like(before) + it + like(after) for before, it, after in layout if it is not None
        )
        return self.path[:0].join(written)


def split(url: AnyStr, *, reading: Reading = "web") -> Url[AnyStr]:
    """Gives the parts of one URL. Every string splits. For many URLs, `fields` is far faster.

    With `reading="browser"`, they are the parts of what a browser makes of the URL, and one that
    it refuses raises `ValueError`.

    >>> url = split("https://www.example.org:8080/a?b=c")
    >>> url.port, url.domain, url.param("b")
    ('8080', 'example.org', 'c')
    """
    return _split(url, reading)


def _split(text: AnyStr, reading: str) -> Url[AnyStr]:
    url: Url[AnyStr] = Url(*_native.split(text, reading))
    object.__setattr__(url, "_written", (text, reading))
    return url
