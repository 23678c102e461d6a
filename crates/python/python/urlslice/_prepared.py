"""The one plan behind an engine's expression, for all of its batches."""

from collections.abc import Mapping
from typing import Any

from . import _native
from ._inputs import Column, Names, as_column
from ._jobs import portable_job


class Prepared:
    """Gives these fields of a column, or without any, whether its rows pass the options' tests.

    A wrong name or option fails here, and not when a query runs.
    """

    def __init__(self, names: Names | None, options: Mapping[str, Any]) -> None:
        function = "matches" if names is None else "fields"
        self.__setstate__(portable_job(function, "url" if names is None else names, options))

    @classmethod
    def of_job(cls, job: _native.Job) -> "Prepared":
        prepared = cls.__new__(cls)
        prepared.__setstate__(job)
        return prepared

    def __getstate__(self) -> _native.Job:
        return self._job

    def __setstate__(self, job: _native.Job) -> None:
        self._job, self._plan = job, _native.Prepared(job)

    def __call__(self, urls: Column, bases: Column | None = None) -> _native.Table:
        return self._plan.apply(as_column(urls), None if bases is None else as_column(bases))

    def serialized(self) -> str:
        """As the jar and the C API take it, with its lists inside."""
        return self._job.serialized()

    def of_arrow(self, urls: Column) -> _native.Table:
        """Skips the search for other libraries' columns, which shows in DuckDB's small batches."""
        return self._plan.apply(urls, None)


def with_base(options: Mapping[str, Any], base: object) -> tuple[dict[str, Any], Any]:
    """A base that is a string is an option. Any other is a column, and comes second."""
    return ({**options, "base": base}, None) if isinstance(base, str) else (dict(options), base)


def refuse_template(options: Mapping[str, Any]) -> None:
    if options.get("template") is not None:
        raise TypeError("this gives the field that it names, so it takes no template")


def added_names(result: _native.Table, prefix: str, taken: list[str]) -> list[str]:
    """The names of a result's columns in a frame that has others."""
    names = [prefix + name for name in result.column_names]
    for name in names:
        if name in taken:
            raise ValueError(f"there is a column '{name}' already; prefix= renames the new ones")
    return names
