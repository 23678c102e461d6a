"""Turns the columns that callers pass into what the native module takes."""

import sys
from collections.abc import Iterable
from typing import Any, Protocol

from ._native import Table


class ArrowArray(Protocol):
    def __arrow_c_array__(self, requested_schema: object = None) -> tuple[object, object]: ...


class ArrowStream(Protocol):
    def __arrow_c_stream__(self, requested_schema: object = None) -> object: ...


Column = ArrowArray | ArrowStream | Iterable[str | bytes | None]
Names = str | Iterable[str]


def listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def as_column(column: Column) -> object:
    """Neither library is imported here: a caller who has one of its columns has done so."""
    pandas, polars = sys.modules.get("pandas"), sys.modules.get("polars")
    if polars and isinstance(column, polars.Series):
        return _of_polars(column, polars)
    if pandas and isinstance(column, pandas.Series | pandas.Index):
        return _of_pandas(column, pandas)
    if pandas and isinstance(column, pandas.api.extensions.ExtensionArray):
        return _of_pandas(pandas.Series(column, dtype=column.dtype), pandas)
    if pandas and _is_array_of_objects(column):
        return _of_pandas(pandas.Series(column, dtype=object), pandas)
    return column


def index_of(column: Column) -> object | None:
    pandas = sys.modules.get("pandas")
    return column.index if pandas and isinstance(column, pandas.Series) else None


def column_like(model: Any, answers: Table) -> Any:
    """A table's one column of booleans, in the library of `model`."""
    [name], library = answers.column_names, type(model).__module__.partition(".")[0]
    if library == "polars":
        return answers.to_polars().to_series()
    if library == "pyarrow":
        column = answers.to_arrow().column(0)
        return column if hasattr(model, "chunks") else column.combine_chunks()
    if library == "pandas":
        series = sys.modules["pandas"].Series(answers[name], index_of(model), bool, name)
        # pandas would align a series by its labels, and an array or an index has none.
        return series.to_numpy() if index_of(model) is None else series
    return answers[name]


def _is_array_of_objects(column: Any) -> bool:
    """That is what the `values` of a pandas column may be, with NaN for null."""
    is_array = isinstance(column, sys.modules["numpy"].ndarray)
    return is_array and column.ndim == 1 and column.dtype == object


def _of_polars(column: Any, polars: Any) -> object:
    """Polars exports these two types in ways of its own."""
    if column.dtype == polars.Null:
        return column.cast(polars.String)
    return column.to_list() if column.dtype == polars.Object else column


def _of_pandas(column: Any, pandas: Any) -> object:
    """A column that holds Python objects exports Arrow only with pyarrow's help."""
    if isinstance(column.array, pandas.arrays.ArrowExtensionArray):
        return column.array.__arrow_array__()
    return column.astype(object).to_numpy(na_value=None)
