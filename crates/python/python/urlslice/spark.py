"""urlslice on Spark's executors, through Arrow. Needs `pip install urlslice[spark]`."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_schema
from pyspark.sql.types import BinaryType, NullType, StringType, StructField, StructType

import urlslice

from ._inputs import Paths, expand

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import FieldOptions, ScanOptions

__all__ = ["scan", "with_fields"]


def with_fields(
    df: DataFrame,
    column: str,
    fields: str | Iterable[str],
    *,
    prefix: str = "",
    base: str | None = None,
    base_column: str | None = None,
    **options: Unpack[FieldOptions],
) -> DataFrame:
    """Appends a column for each field of the URLs in `column`.

    Args:
        df: Every column of it travels to Python and back, so select first.
        column: The name of a string or binary column.
        fields: Names such as "host", "domain" or "param:q".
        prefix: Put before each new column's name.
        base: A URL to resolve links against.
        base_column: Or the name of a column with one for each row.
        options: As for `urlslice.fields`, but `threads` is 1 unless given.

    Raises:
        TypeError: If a column holds no text.
        ValueError: If a column or field is unknown, or a new column's name is taken.
    """
    if base is not None and base_column is not None:
        raise ValueError("give base or base_column, not both")
    urls_at = _text_column(df, column)
    bases_at = None if base_column is None else _text_column(df, base_column)
    names, settings = _listed(fields), _for_one_task(options)

    added = _schema(urlslice.fields([], names, base=base, **settings), prefix)
    taken = {name.lower() for name in df.columns}
    for name in added.names:
        if name.lower() in taken:
            raise ValueError(f"there is a column '{name}' already; prefix= renames the new ones")

    def append(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            bases = base if bases_at is None else batch.column(bases_at)
            found = urlslice.fields(batch.column(urls_at), names, base=bases, **settings)
            columns = batch.columns + pa.table(found).columns
            yield from pa.table(columns, batch.schema.names + added.names).to_batches()

    return df.mapInArrow(append, StructType(df.schema.fields + added.fields))


def scan(
    spark: SparkSession,
    paths: Paths,
    fields: str | Iterable[str],
    **options: Unpack[ScanOptions],
) -> DataFrame:
    """Reads files on the executors, one task for each.

    Args:
        spark: The session.
        paths: Files, directories or glob patterns, at the same paths on driver and executors.
        fields: Names such as "host", "domain" or "source".
        options: As for `urlslice.scan`, but `threads` is 1 unless given.

    Raises:
        OSError: If a path matches no file.
        ValueError: If a field or option is wrong.
    """
    if options.get("unique"):
        raise ValueError("unique would see one file at a time; use the result's distinct()")
    if options.get("unique_by") or options.get("max_per"):
        raise ValueError("unique_by and max_per would see one file at a time; use a window")
    files = [os.path.abspath(path) for path in expand(paths)]
    names, settings = _listed(fields), _for_one_task(options)
    schema = _schema(urlslice.scan(files, names, **settings))

    def read(tasks: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for task in tasks:
            mine = [files[index] for index in task.column(0).to_pylist()]
            yield from map(pa.record_batch, urlslice.scan(mine, names, **settings))

    return spark.range(len(files), numPartitions=max(len(files), 1)).mapInArrow(read, schema)


def _text_column(df: DataFrame, name: str) -> int:
    """Like Spark, this overlooks case where no name matches exactly."""
    exact = [index for index, it in enumerate(df.columns) if it == name]
    found = exact or [index for index, it in enumerate(df.columns) if it.lower() == name.lower()]
    if len(found) != 1:
        raise ValueError(f"'{name}' must name one column; there are: {', '.join(df.columns)}")
    cell_type = df.schema[found[0]].dataType
    if not isinstance(cell_type, StringType | BinaryType | NullType):
        raise TypeError(f"'{name}' must hold strings or bytes, not {cell_type.simpleString()}")
    return found[0]


def _listed(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _for_one_task(options: FieldOptions) -> dict[str, Any]:
    """Spark runs a task on each core, and needs values that it can send to every task."""
    settings: dict[str, Any] = {"threads": 1}
    for name, value in options.items():
        if value is not None:
            settings[name] = _listed(value) if isinstance(value, Iterator) else value
    return settings


def _schema(result: urlslice.Table | urlslice.Scan, prefix: str = "") -> StructType:
    columns = from_arrow_schema(pa.schema(result))
    return StructType([StructField(prefix + it.name, it.dataType) for it in columns])
