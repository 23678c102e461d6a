"""Finds the parts of URLs in bulk, with SIMD, as Arrow columns.

>>> import urlslice
>>> urlslice.fields(["https://www.example.co.uk/?q=a+b", None], ["domain", "param:q"]).to_pydict()
{'domain': ['example.co.uk', None], 'param:q': ['a b', None]}
"""

from __future__ import annotations

import importlib
import json
import mmap
from collections.abc import Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from . import _native
from ._files import Paths, find, open_all
from ._inputs import Column, as_column, column_like, index_of
from ._native import Batch, Scan, Table
from ._prepared import with_base
from ._sites import Sites
from ._url import Url, split

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import FieldOptions, InputOptions, MatchOptions, ScanOptions, SplitOptions

__all__ = [
    "Batch",
    "Scan",
    "Sites",
    "Table",
    "Url",
    "fields",
    "matches",
    "offsets",
    "scan",
    "split",
    "summary",
]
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
    settings, bases = with_base(options, base)
    return _apply(_native.Job("fields", fields, settings), urls, bases)


def matches(
    urls: Column, *, base: str | Column | None = None, **options: Unpack[MatchOptions]
) -> Any:
    """Tells of each URL whether it passes all tests, as the rows of a `scan` must.

    The booleans come in the kind of column that `urls` is, so they can filter it: a Polars or
    pandas series, a pyarrow array, a NumPy array for an array or index of pandas, or else a list.
    No answer is null: a null URL passes only negated tests.

    >>> matches(["https://example.org/a.pdf", "https://example.net/", None], where="extension=pdf")
    [True, False, False]

    Args:
        urls: As for `fields`.
        base: As for `fields`.
        options: `where`, such as "extension=pdf"; `site` and `not_site`, which take names, "@FILE"
            or `Sites`; `shard`, such as "canonical=0/100"; `strict`;
            and those of `fields`, whose rewrites come before the tests.

    Raises:
        TypeError: If `urls` holds no text, or an option is unknown or of the wrong type.
        ValueError: If a test or an option's value is wrong.
    """
    settings, bases = with_base(options, base)
    return column_like(urls, _apply(_native.Job("matches", "url", settings), urls, bases))


def offsets(
    urls: Column | bytes | bytearray | memoryview | mmap.mmap,
    *,
    with_url: bool = False,
    **options: Unpack[SplitOptions],
) -> Table:
    """Gives a table with the eight cuts of each URL, in bytes of its UTF-8, and `escaped`.

    >>> offsets(b"https://a.example/\\n/b\\n")["offset"]
    [0, 19]

    Args:
        urls: As for `fields`; or a buffer with a file's bytes, such as `bytes` or an `mmap`. That
            is read in blocks as the command reads the file, and `offset` counts from its start.
        with_url: Whether to append the URL, as bytes.
        options: `reading`, `kernel` and `threads`.
    """
    job = _native.Job("offsets", (), {"with_url": with_url, **options})
    if not isinstance(urls, bytes | bytearray | memoryview | mmap.mmap):
        return _apply(job, urls, None)
    # The views are released at the end, or an mmap could not be closed.
    with memoryview(urls) as whole, whole.cast("B") as view:
        file = ("<buffer>", len(view), lambda start, count: view[start : start + count].tobytes())
        return _native.scan(lambda: [(file, "")], job)._read_all()


def scan(
    paths: Paths,
    fields: str | Iterable[str] = _PARTS,
    *,
    storage_options: Mapping[str, Any] | None = None,
    **options: Unpack[ScanOptions],
) -> Scan:
    """Streams the fields of files as record batches, in order and in flat memory.

    Compression and format are detected. Malformed records give rows of nulls and one warning.
    Once it has been read, the result's `stats` has the rows that each rule dropped.

    Args:
        paths: One or more files, directories, glob patterns or binary file objects. A string such
            as "s3://bucket/cdx-*.gz" or "https://example.org/urls.parquet" is fetched.
        fields: Names such as "host", "domain" or "source", or of the input's columns, which keep
            their types. "*" is every column.
        storage_options: For the file system of fsspec; for HTTP, `headers`, `timeout` and
            `retries`. By default a busy server is waited for, for about five minutes.
        options: Those of `fields`, and `format`, `column`, `links`, `log_format`, `encoding`,
            `unescape`, `skip`, `comment`, `keep_blank`, `strict`, `max_line_bytes`, `base_column`,
            `keep`, `where`, `site`, `not_site`, `shard`, `unique`, `unique_by` and `max_per`.

    Raises:
        OSError: If a path matches no file; while reading, if a file is unreadable or corrupt.
        ValueError: If a field or option is wrong; while reading, if a file does not fit them.
    """
    job = _native.Job("scan", fields, options)
    return _native.scan(partial(open_all, find(paths, storage_options)), job)


def summary(
    paths: Paths,
    *,
    storage_options: Mapping[str, Any] | None = None,
    **options: Unpack[InputOptions],
) -> dict[str, Any]:
    """Takes a first look at files, in one pass, and gives what `urlslice summary --json` writes.

    That is `format`, `url_column`, `columns` and `other_formats`; the numbers of `rows`, and of
    `null`, `malformed`, `invalid` and `escaped` ones; `lengths`; and the most frequent `schemes`,
    `domains`, `extensions` and `query_keys`, each of which says whether it is `estimated`.

    Args:
        paths: As for `scan`.
        storage_options: As for `scan`.
        options: `reading`, `kernel`, `threads`, `format`, `column`, `links`, `log_format`,
            `encoding`, `unescape`, `skip`, `comment`, `keep_blank`, `strict` and `max_line_bytes`.

    Raises:
        OSError: If a path matches no file, or a file is unreadable or corrupt.
        ValueError: If an option is wrong, or a file does not fit the options.
    """
    job, files = _native.Job("summary", (), options), find(paths, storage_options)
    overview: dict[str, Any] = json.loads(_native.summary(partial(open_all, files), job))
    return overview


def _apply(job: _native.Job, urls: Column, bases: Column | None) -> Table:
    table = _native.Prepared(job).apply(
        as_column(urls), None if bases is None else as_column(bases)
    )
    index = index_of(urls)
    return table if index is None else table._with_index(index)


def __getattr__(name: str) -> Any:
    """An engine's module is imported when it is first used, since it imports its engine."""
    if name not in ("duckdb", "pandas", "polars", "spark"):
        raise AttributeError(f"module 'urlslice' has no attribute '{name}'")
    return importlib.import_module(f"urlslice.{name}")
