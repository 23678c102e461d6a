"""urlslice as functions of DuckDB's SQL. Needs `pip install urlslice[duckdb]`."""

from __future__ import annotations

import contextlib
from typing import TYPE_CHECKING, Any

import duckdb
import pyarrow as pa

from ._prepared import Prepared
from ._sql import Function, functions, of_plan

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import FieldOptions, MatchOptions

__all__ = ["register", "register_matches"]

_SQL_TYPES = {
    pa.string(): "VARCHAR",
    pa.int32(): "INTEGER",
    pa.int64(): "BIGINT",
    pa.bool_(): "BOOLEAN",
}


def register(
    connection: duckdb.DuckDBPyConnection,
    *,
    prefix: str = "url_",
    base: str | None = None,
    **options: Unpack[FieldOptions],
) -> None:
    """Adds a function for each field: `url_host(u)`, `url_param(u, key)`, `url_segment(u, n)`...

    >>> connection = duckdb.connect()
    >>> register(connection)
    >>> connection.sql("SELECT url_domain('https://www.example.co.uk/'), url_port(NULL)").fetchall()
    [('example.co.uk', None)]

    Args:
        connection: Functions that an earlier call gave it under the same names are replaced. Other
            connections to its database have them too, and need no call.
        prefix: Put before each field's name. With another, a second set can have other options.
        base: A URL to resolve links against.
        options: As for `urlslice.fields`, but `threads` is 1 unless given.
    """
    for function in list(functions(prefix, {"base": base, **options})):
        _add(connection, function)


def register_matches(
    connection: duckdb.DuckDBPyConnection,
    name: str,
    *,
    base: str | None = None,
    **options: Unpack[MatchOptions],
) -> None:
    """Adds the function `name(u)`: whether a URL passes `where`, `site`, `not_site`, `shard`."""
    _add(connection, of_plan(name, Prepared(None, {"base": base, **options})))


def _add(connection: duckdb.DuckDBPyConnection, function: Function) -> None:
    with contextlib.suppress(duckdb.InvalidInputException):
        connection.remove_function(function.name)
    # Without "special", a function may not give null, as most fields can.
    over_vectors: dict[str, Any] = {"type": "arrow", "null_handling": "special"}
    parameters: list[Any] = [_SQL_TYPES[parameter] for parameter in function.parameters]
    result = _SQL_TYPES[function.result]
    try:
        connection.create_function(function.name, function.call, parameters, result, **over_vectors)
    except duckdb.CatalogException as error:
        cause = "all its connections share a function, and only the first can replace it"
        raise ValueError(f"this database has '{function.name}' already; {cause}") from error
