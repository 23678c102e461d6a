"""The way from Arrow to pandas."""

from typing import Any

import pandas
import pyarrow as pa

# Without these, one null would turn whole numbers into floats, and booleans into objects.
_TYPES = {
    pa.bool_(): pandas.BooleanDtype(),
    pa.string(): pandas.StringDtype("pyarrow"),
    pa.large_string(): pandas.StringDtype("pyarrow"),
    **{
        getattr(pa, f"{sign.lower()}{bits}")(): pandas.api.types.pandas_dtype(f"{sign}{bits}")
        for sign in ("Int", "UInt")
        for bits in (8, 16, 32, 64)
    },
}


def to_pandas(table: pa.Table, index: Any) -> pandas.DataFrame:
    plain = [
        field.with_type(pa.large_string()) if field.type == pa.string_view() else field
        for field in table.schema
    ]
    frame: pandas.DataFrame = table.cast(pa.schema(plain)).to_pandas(types_mapper=_TYPES.get)
    if index is not None:
        frame.index = index
    return frame
