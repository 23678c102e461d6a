"""Fields and tests as columns. Without the jar, the URLs cross to Python."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import pyarrow as pa
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_type
from pyspark.sql.types import BinaryType, NullType, StringType

from .._frames import to_pandas
from .._inputs import Names
from .._prepared import Prepared, added_names, refuse_template, with_base
from .._sql import functions
from . import _jar

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from .._options import FieldOptions, MatchOptions

_STRUCT = "urlslice:fields"


def field(
    column: Column | str,
    name: str,
    *,
    base: Column | str | None = None,
    **options: Unpack[FieldOptions],
) -> Column:
    """One field of the URLs, as a column with the field's name.

    Args:
        column: A column, or its name, of strings or bytes.
        name: Such as "host", "domain" or "param:q".
        base: A URL to resolve links against, or a `Column` with one for each row.
        options: As for `urlslice.fields`, but `threads` is 1 unless given.

    Raises:
        ValueError: If the field is unknown, or an option's value is wrong.
    """
    refuse_template(options)
    return _column(column, [name], base, options, "column").alias(name)


def fields(
    column: Column | str,
    names: Names,
    *,
    base: Column | str | None = None,
    **options: Unpack[FieldOptions],
) -> Column:
    """Several fields in one pass, as a struct named `fields`. Arguments are as for `field`."""
    return _column(column, names, base, options, "struct").alias("fields")


def matches(
    column: Column | str,
    *,
    base: Column | str | None = None,
    **options: Unpack[MatchOptions],
) -> Column:
    """Whether each URL passes `where`, `site` and `not_site`, as in `urlslice.matches`."""
    return _column(column, None, base, options, "matches").alias("matches")


def with_fields(
    df: DataFrame,
    column: Column | str,
    fields: Names,
    *,
    prefix: str = "",
    base: str | None = None,
    base_column: Column | str | None = None,
    **options: Unpack[FieldOptions],
) -> DataFrame:
    """Appends a column for each field of the URLs in `column`.

    Args:
        df: Its other columns stay in the JVM.
        column: A column, or its name, of strings or bytes.
        fields: Names such as "host", "domain" or "param:q".
        prefix: Put before each new column's name.
        base: A URL to resolve links against.
        base_column: Or a column, or its name, with one for each row.
        options: As for `urlslice.fields`, but `threads` is 1 unless given.

    Raises:
        TypeError: If a column holds no text.
        ValueError: If a column or field is unknown, or a new column's name is taken.
    """
    if base is not None and base_column is not None:
        raise ValueError("give base or base_column, not both")
    given = (it for it in (column, base_column) if it is not None)
    texts: list[Column | str] = [_text_column(df, it) for it in given]
    prepared = Prepared(fields, {"base": base, **options})
    empty = prepared([])
    # Spark overlooks case in names.
    taken = {name.lower() for name in df.columns}
    wanted = [prefix + name for name in empty.column_names]
    names = added_names(empty, prefix, [name for name in wanted if name.lower() in taken])

    struct = _applied(df.sparkSession, prepared, "numbered", texts)
    members = [F.col(_STRUCT)[f"_{index}"].alias(name) for index, name in enumerate(names)]
    return df.select("*", struct.alias(_STRUCT)).select("*", *members).drop(_STRUCT)


def register(
    spark: SparkSession,
    *,
    prefix: str = "url_",
    base: str | None = None,
    **options: Unpack[FieldOptions],
) -> None:
    """Adds an SQL function for each field: `url_host(u)`, `url_param(u, key)` and so on.

    Args:
        spark: The session.
        prefix: Put before each field's name. With another, a second set can have other options.
        base: A URL to resolve links against.
        options: As for `urlslice.fields`, but `threads` is 1 unless given.
    """
    for function in functions(prefix, {"base": base, **options}):
        call = _of_batches(function.call, _only_column)
        spark.udf.register(function.name, _function(call, function.result))


def _column(
    urls: Column | str,
    names: Names | None,
    base: Column | str | None,
    options: Mapping[str, Any],
    shape: _jar.Shape,
) -> Column:
    options, bases = with_base(options, base)
    texts = [urls] if bases is None else [urls, bases]
    return _applied(_jar.session(), Prepared(names, options), shape, texts)


def _applied(
    spark: SparkSession | None, prepared: Prepared, shape: _jar.Shape, texts: list[Column | str]
) -> Column:
    if (native := _jar.expression(spark, prepared, shape, texts)) is not None:
        return native
    as_array = {"struct": _struct, "numbered": _numbered}.get(shape, _only_column)
    function = _function(_of_batches(prepared, as_array), as_array(pa.table(prepared([]))).type)
    column: Column = function(*texts)
    return column


def _of_batches(
    as_table: Callable[..., object], as_array: Callable[[pa.Table], pa.ChunkedArray]
) -> Callable[..., pa.ChunkedArray]:
    return lambda *arrays: as_array(pa.table(as_table(*arrays)))


def _only_column(table: pa.Table) -> pa.ChunkedArray:
    return table.column(0)


def _struct(table: pa.Table) -> pa.ChunkedArray:
    rows = pa.struct(list(table.schema))
    return pa.chunked_array([batch.to_struct_array() for batch in table.to_batches()], rows)


def _numbered(table: pa.Table) -> pa.ChunkedArray:
    """Spark could not tell the member `param:q` from `param:Q`."""
    return _struct(table.rename_columns([f"_{index}" for index in range(table.num_columns)]))


def _function(call: Callable[..., pa.ChunkedArray], result: pa.DataType) -> Any:
    """Spark reads a function's annotations to tell its kind, so it is given lambdas."""
    udfs: Any = F
    if hasattr(udfs, "arrow_udf"):
        return udfs.arrow_udf(lambda *arrays: _joined(call(*arrays)), from_arrow_type(result))
    return udfs.pandas_udf(lambda *series: _through_pandas(call, series), from_arrow_type(result))


def _joined(cells: pa.ChunkedArray) -> pa.Array:
    return cells.chunk(0) if cells.num_chunks == 1 else cells.combine_chunks()


def _through_pandas(call: Callable[..., pa.ChunkedArray], series: tuple[Any, ...]) -> Any:
    """PySpark 4.0 has no functions over Arrow."""
    cells = call(*map(pa.array, series))
    if pa.types.is_struct(cells.type):
        return to_pandas(pa.table(cells.flatten(), [member.name for member in cells.type]), None)
    return to_pandas(pa.table([cells], ["cells"]), None)["cells"]


def _text_column(df: DataFrame, column: Column | str) -> Column:
    """Like Spark, this overlooks case where no name matches exactly."""
    if isinstance(column, str):
        exact = [index for index, it in enumerate(df.columns) if it == column]
        alike = [index for index, it in enumerate(df.columns) if it.lower() == column.lower()]
        if len(exact or alike) != 1:
            raise ValueError(f"'{column}' must name one column; there are: {', '.join(df.columns)}")
        column = F.col("`" + df.columns[(exact or alike)[0]].replace("`", "``") + "`")
    [described] = df.select(column).schema
    if not isinstance(described.dataType, StringType | BinaryType | NullType):
        found = described.dataType.simpleString()
        raise TypeError(f"'{described.name}' must hold strings or bytes, not {found}")
    return column
