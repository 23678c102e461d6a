"""Reads files on the executors."""

from __future__ import annotations

import itertools
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_schema

from .. import _native
from .._files import File, LocalFile, Paths, find, open_all
from .._files.file_object import FileObject
from .._inputs import Names
from .._jobs import portable_job
from ._types import fitted, for_spark

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from .._options import ScanOptions


def scan(
    spark: SparkSession,
    paths: Paths,
    fields: Names,
    *,
    storage_options: Mapping[str, Any] | None = None,
    **options: Unpack[ScanOptions],
) -> DataFrame:
    """Reads files on the executors. A large file is one task, and small ones share a task.

    Args:
        spark: The session.
        paths: As for `urlslice.scan`. Local files must be at the same paths on the driver and
            the executors. A file object is read into the driver's memory, and sent.
        fields: Names such as "host", "domain" or "source", or of the input's columns.
        storage_options: As for `urlslice.scan`. They are sent to the executors.
        options: As for `urlslice.scan`, but `threads` is 1 unless given.

    Raises:
        OSError: If a path matches no file.
        ValueError: If a field or option is wrong.
    """
    if options.get("unique"):
        raise ValueError("unique would see one task at a time; use the result's distinct()")
    if options.get("unique_by") or options.get("max_per"):
        raise ValueError("unique_by and max_per would see one task at a time; use a window")
    job = portable_job("scan", fields, options)

    def scanned(files: list[File], is_continuation: bool) -> _native.Scan:
        return _native.scan(lambda: open_all(files), job, is_continuation)

    files = list(map(_for_executors, find(paths, storage_options)))
    schema, tasks = for_spark(pa.schema(scanned(files, False))), _tasks(spark, files)

    def read(numbers: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for number in itertools.chain.from_iterable(it.column(0).to_pylist() for it in numbers):
            for batch in map(pa.record_batch, scanned(tasks[number], True)):
                yield fitted(batch, schema)

    numbers = spark.range(len(tasks), numPartitions=max(len(tasks), 1))
    return numbers.mapInArrow(read, from_arrow_schema(schema, prefer_timestamp_ntz=True))


def _for_executors(file: File) -> File:
    if isinstance(file, FileObject):
        return file.in_memory()
    return file._replace(path=os.path.abspath(file.path)) if isinstance(file, LocalFile) else file


def _tasks(spark: SparkSession, files: list[File]) -> list[list[File]]:
    """Fills tasks in the files' order, as far as Spark's own readers would."""
    opening = _bytes_of(spark, "spark.sql.files.openCostInBytes")
    most = _bytes_of(spark, "spark.sql.files.maxPartitionBytes")
    sizes = [os.path.getsize(it.path) if isinstance(it, LocalFile) else it.size for it in files]
    costs = [opening + (most if size is None else size) for size in sizes]
    # Spark Connect does not tell how many cores there are.
    cores = getattr(getattr(spark, "sparkContext", None), "defaultParallelism", 200)
    limit, filled = min(most, sum(costs) / cores), 0
    tasks: list[list[File]] = []
    for file, cost in zip(files, costs, strict=True):
        if not tasks or filled + cost - opening > limit:
            tasks.append([])
            filled = 0
        tasks[-1].append(file)
        filled += cost
    return tasks


def _bytes_of(spark: SparkSession, setting: str) -> int:
    """Spark writes a size as `4194304b`, `128m` or `1GB`."""
    number, unit = re.findall(r"(\d+)([kmgtp]?)", str(spark.conf.get(setting)).lower())[0]
    return int(number) << 10 * " kmgtp".index(unit or " ")
