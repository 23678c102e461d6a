"""Finds the parts of URLs in bulk, with SIMD, as Arrow columns.

>>> import urlslice
>>> urlslice.fields(["https://www.example.co.uk/?q=a+b", None], ["domain", "param:q"]).to_pydict()
{'domain': ['example.co.uk', None], 'param:q': ['a b', None]}
"""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, AnyStr, Generic

from . import _native
from ._inputs import Column, Paths, as_column, expand
from ._native import Batch, Scan, Table

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import FieldOptions, InputOptions, Reading, ScanOptions, SplitOptions

__all__ = ["Batch", "Scan", "Table", "Url", "fields", "offsets", "scan", "split", "summary"]
__version__: str = _native.VERSION

_PARTS = ("scheme", "userinfo", "host", "port", "path", "query", "fragment")


def fields(
    urls: Column,
    fields: str | Iterable[str] = _PARTS,
    *,
    base: str | Column | None = None,
    **options: Unpack[FieldOptions],
) -> Table:
    """Gives a table with one row for each URL and one column for each field.

    Args:
        urls: A list, or a pyarrow, Polars or pandas column, of strings or bytes. Nothing is
            trimmed, and null stays null.
        fields: Names such as "host", "domain" or "param:q".
        base: A URL to resolve links against, or a column with one for each row.
        options: `reading`, `charset`, `separators`, `suffix_list`, `kernel` and `threads`;
            `template`, which gives one column, "text", in place of the fields; and the rewrites
            `refang`, `default_scheme`, `unwrap`, `drop_tracking`, `drop_param`, `redact`,
            `sort_params`, `set` and `drop`.

    Raises:
        TypeError: If `urls` holds anything else, or an option is unknown or of the wrong type.
        ValueError: If a field is unknown, or an option's value is wrong.
    """
    if base is None or isinstance(base, str):
        return _native.fields(as_column(urls), fields, None, {"base": base, **options})
    return _native.fields(as_column(urls), fields, as_column(base), options)


def offsets(urls: Column, *, with_url: bool = False, **options: Unpack[SplitOptions]) -> Table:
    """Gives a table with the eight cuts of each URL, in bytes of its UTF-8, and `escaped`.

    Args:
        urls: As for `fields`.
        with_url: Whether to append the URL, as bytes.
        options: `reading`, `kernel` and `threads`.
    """
    return _native.offsets(as_column(urls), {"with_url": with_url, **options})


def scan(
    paths: Paths,
    fields: str | Iterable[str] = _PARTS,
    **options: Unpack[ScanOptions],
) -> Scan:
    """Streams the fields of files as record batches, in order and in flat memory.

    Compression and format are detected. Malformed records give rows of nulls and one warning.

    Args:
        paths: One or more files, directories or glob patterns.
        fields: Names such as "host", "domain" or "source", or of the input's columns, which keep
            their types. "*" is every column.
        options: Those of `fields`, and `format`, `column`, `links`, `log_format`, `encoding`,
            `unescape`, `skip`, `comment`, `keep_blank`, `strict`, `max_line_bytes`, `base_column`,
            `keep`, `where`, `site`, `not_site`, `unique`, `unique_by` and `max_per`.

    Raises:
        OSError: If a path matches no file; while reading, if a file is unreadable or corrupt.
        ValueError: If a field or option is wrong; while reading, if a file does not fit them.
    """
    return _native.scan(expand(paths), fields, options)


def summary(paths: Paths, **options: Unpack[InputOptions]) -> dict[str, Any]:
    """Takes a first look at files, in one pass, and gives what `urlslice summary --json` writes.

    That is `format`, `url_column`, `columns` and `other_formats`; the numbers of `rows`, and of
    `null`, `malformed`, `invalid` and `escaped` ones; `lengths`; and the most frequent `schemes`,
    `domains`, `extensions` and `query_keys`, each of which says whether it is `estimated`.

    Args:
        paths: One or more files, directories or glob patterns.
        options: `reading`, `kernel`, `threads`, `format`, `column`, `links`, `log_format`,
            `encoding`, `unescape`, `skip`, `comment`, `keep_blank`, `strict` and `max_line_bytes`.

    Raises:
        OSError: If a path matches no file, or a file is unreadable or corrupt.
        ValueError: If an option is wrong, or a file does not fit the options.
    """
    overview: dict[str, Any] = json.loads(_native.summary(expand(paths), options))
    return overview


@dataclass(frozen=True, slots=True)
class Url(Generic[AnyStr]):
    """The parts of a URL as written, without delimiters. None means absent, which is not empty."""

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


def split(url: AnyStr, *, reading: Reading = "web") -> Url[AnyStr]:
    """Gives the parts of one URL. Every string splits. For many URLs, `fields` is far faster.

    With `reading="browser"`, they are the parts of what a browser makes of the URL, and one that
    it refuses raises `ValueError`.

    >>> split("https://example.org:8080/a?b").port
    '8080'
    """
    return Url(*_native.split(url, reading))
