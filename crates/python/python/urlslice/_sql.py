"""The SQL functions of DuckDB and Spark: one for each field, over Arrow arrays."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from . import _native
from ._jobs import portable_job
from ._prepared import Prepared, refuse_template

# For the fields that take an argument: its type, and one that will do for learning the result's.
_ARGUMENTS = {"KEY": (pa.string(), "q"), "N": (pa.int64(), 1)}
_PLANS_KEPT = 64


@dataclass(frozen=True)
class Function:
    name: str
    parameters: list[pa.DataType]
    result: pa.DataType
    # It gives one column. DuckDB would put an array into a table first, for every vector.
    call: Callable[..., pa.Table]


def functions(prefix: str, options: Mapping[str, Any]) -> Iterator[Function]:
    refuse_template(options)
    job = portable_job("fields", "url", options)
    for name, _, placeholder in (name.partition(":") for name in _native.field_names()):
        if placeholder:
            argument, example = _ARGUMENTS[placeholder]
            varying = _WithArgument(name, job)
            result = varying.column(pa.nulls(0), example).type
            yield Function(prefix + name, [pa.string(), argument], result, varying.call)
        else:
            yield of_plan(prefix + name, Prepared.of_job(job.with_fields([name])))


def of_plan(name: str, prepared: Prepared) -> Function:
    """`prepared` gives one column."""

    def call(urls: pa.Array) -> pa.Table:
        return pa.table(prepared.of_arrow(urls))

    return Function(name, [pa.string()], call(pa.nulls(0)).column(0).type, call)


class _WithArgument:
    """The argument is nearly always a constant, but SQL lets each row have its own."""

    def __init__(self, field: str, job: _native.Job) -> None:
        self._field, self._job = field, job
        self._plans: dict[object, _native.Prepared] = {}

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_plans": {}}

    def column(self, urls: pa.Array, argument: object) -> pa.ChunkedArray:
        # There is no segment 0, which `url_depth` gives for an empty path.
        if argument in (None, 0):
            return pa.chunked_array([pa.nulls(len(urls), pa.string())])
        if (plan := self._plans.get(argument)) is None:
            if len(self._plans) >= _PLANS_KEPT:
                self._plans = {}
            job = self._job.with_fields([f"{self._field}:{argument}"])
            plan = self._plans[argument] = _native.Prepared(job)
        return pa.table(plan.apply(urls, None)).column(0)

    def call(self, urls: pa.Array, arguments: pa.Array) -> pa.Table:
        return pa.table([self._by_arguments(urls, arguments)], [self._field])

    def _by_arguments(self, urls: pa.Array, arguments: pa.Array) -> pa.ChunkedArray:
        distinct = pc.unique(arguments)
        if len(distinct) <= 1:
            return self.column(urls, distinct[0].as_py() if len(distinct) else None)
        urls, arguments = _without_views(urls), _without_views(arguments)
        order = pc.sort_indices(arguments)
        urls, chunks, start = pc.take(urls, order), [], 0
        # The counts come in the order of first appearance, which is the sorted one here.
        for group in pc.value_counts(pc.take(arguments, order)).to_pylist():
            chunks += self.column(urls.slice(start, group["counts"]), group["values"]).chunks
            start += group["counts"]
        return pa.chunked_array(chunks).take(pc.sort_indices(order))


def _without_views(cells: pa.Array) -> pa.Array:
    """pyarrow cannot sort those."""
    return cells.cast(pa.large_string()) if cells.type == pa.string_view() else cells
