"""urlslice on pandas frames. Needs `pip install urlslice[pandas]`."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING

import pandas as pd

import urlslice

from ._inputs import Names
from ._prepared import added_names

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import FieldOptions

__all__ = ["with_fields"]


def with_fields(
    df: pd.DataFrame,
    column: Hashable,
    names: Names,
    *,
    prefix: str = "",
    base: str | None = None,
    base_column: Hashable | None = None,
    **options: Unpack[FieldOptions],
) -> pd.DataFrame:
    """Gives the frame, with its index, and a new column for each field of the URLs in `column`.

    >>> links = pd.DataFrame({"url": ["https://www.example.co.uk/a"]}, index=[7])
    >>> with_fields(links, "url", ["domain"]).loc[7, "domain"]
    'example.co.uk'

    Args:
        df: It stays as it is.
        column: The label of a column of strings or bytes.
        names: Such as "host", "domain" or "param:q".
        prefix: Put before each new column's name.
        base: A URL to resolve links against.
        base_column: Or the label of a column with one for each row.
        options: As for `urlslice.fields`.

    Raises:
        KeyError: If there is no such column.
        TypeError: If a column holds no text.
        ValueError: If a field is unknown, or a new column's name is taken.
    """
    if base is not None and base_column is not None:
        raise ValueError("give base or base_column, not both")
    bases = base if base_column is None else _column(df, base_column)
    found = urlslice.fields(_column(df, column), names, base=bases, **options)
    added, result = found.to_pandas(), df.copy(deep=False)
    labels = added_names(found, prefix, list(df.columns.get_level_values(0)))
    lower_levels = ("",) * (df.columns.nlevels - 1)
    for name, (_, cells) in zip(labels, added.items(), strict=True):
        # By position, since an index may have one label twice.
        result[(name, *lower_levels) if lower_levels else name] = cells.array
    return result


def _column(df: pd.DataFrame, label: Hashable) -> pd.Series:
    column = df[label]
    if not isinstance(column, pd.Series):
        raise ValueError(f"'{label}' must name one column")
    return column
