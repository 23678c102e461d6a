"""urlslice as Polars expressions, eager, lazy or streaming. Needs `pip install urlslice[polars]`.

>>> import polars as pl
>>> import urlslice.polars
>>> links = pl.LazyFrame({"url": ["https://www.example.co.uk/a", None]})
>>> links.select(urlslice.polars.field("url", "domain")).collect().rows()
[('example.co.uk',), (None,)]
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import polars as pl

from ._inputs import Names
from ._native import Table
from ._prepared import Prepared, refuse_template, with_base

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import FieldOptions, MatchOptions

__all__ = ["field", "fields", "matches"]


def field(
    expr: pl.Expr | str,
    name: str,
    *,
    base: pl.Expr | str | None = None,
    **options: Unpack[FieldOptions],
) -> pl.Expr:
    """One field of the URLs, as a column with the field's name.

    Args:
        expr: An expression, or a column's name, of strings or bytes.
        name: Such as "host", "domain" or "param:q".
        base: A URL to resolve links against, or an expression with one for each row.
        options: As for `urlslice.fields`, but `threads` is 1 unless given.

    Raises:
        ValueError: If the field is unknown, or an option's value is wrong.
    """
    refuse_template(options)
    return _expression(expr, [name], base, options, _only_column).alias(name)


def fields(
    expr: pl.Expr | str,
    names: Names,
    *,
    base: pl.Expr | str | None = None,
    **options: Unpack[FieldOptions],
) -> pl.Expr:
    """Several fields in one pass, as a struct with the name of `expr`. Otherwise as `field`."""
    return _expression(expr, names, base, options, _struct)


def matches(
    expr: pl.Expr | str,
    *,
    base: pl.Expr | str | None = None,
    **options: Unpack[MatchOptions],
) -> pl.Expr:
    """Whether each URL passes `where`, `site` and `not_site`, as in `urlslice.matches`."""
    return _expression(expr, None, base, options, _only_column)


def _expression(
    expr: pl.Expr | str,
    names: Names | None,
    base: pl.Expr | str | None,
    options: Mapping[str, Any],
    as_series: Callable[[Table], pl.Series],
) -> pl.Expr:
    if not isinstance(base, pl.Expr | str | None):
        raise TypeError(f"base must be a URL or an expression, not {type(base).__name__}")
    options, bases = with_base(options, base)
    prepared, urls = Prepared(names, options), pl.col(expr) if isinstance(expr, str) else expr

    def of_urls(batch: pl.Series) -> pl.Series:
        return as_series(prepared(batch))

    def of_pairs(batch: pl.Series) -> pl.Series:
        return as_series(prepared(*batch.struct.unnest()))

    # A struct keeps the name of its first member, and repeats one that is a literal.
    source, function = (urls, of_urls)
    if bases is not None:
        if urls.meta.has_multiple_outputs():
            raise ValueError("with an expression as base, expr must be one column")
        source, function = pl.struct(urls, bases.alias("urlslice:base")), of_pairs
    # Being typed and elementwise lets Polars stream it, and push filters past it.
    return source.map_batches(function, as_series(prepared([])).dtype, is_elementwise=True)


def _only_column(table: Table) -> pl.Series:
    return _struct(table).struct[0]


def _struct(table: Table) -> pl.Series:
    return pl.Series(values=table)
