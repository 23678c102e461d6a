"""The one plan behind an engine's expression, for all of its batches."""

from collections.abc import Mapping
from typing import Any

from . import _native
from ._inputs import Column, Names, as_column, listed
from ._settings import Settings


class Prepared:
    """Gives these fields of a column, or without any, whether its rows pass the options' tests.

    A wrong name or option fails here, and not when a query runs.
    """

    def __init__(self, names: Names | None, options: Mapping[str, Any]) -> None:
        self.__setstate__((None if names is None else listed(names), Settings(options)))

    def __getstate__(self) -> tuple[list[str] | None, Settings]:
        return self._state

    def __setstate__(self, state: tuple[list[str] | None, Settings]) -> None:
        self._state = names, settings = state
        with settings.options() as options:
            plans = _native.Prepared
            self._plan = plans.matches(options) if names is None else plans.fields(names, options)

    def __call__(self, urls: Column, bases: Column | None = None) -> _native.Table:
        return self._plan.apply(as_column(urls), None if bases is None else as_column(bases))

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
