"""Turns what callers pass into what the native module takes."""

import errno
import glob
import os
import sys
from collections.abc import Iterable
from typing import Protocol

from ._native import files_below


class ArrowArray(Protocol):
    def __arrow_c_array__(self, requested_schema: object = None) -> tuple[object, object]: ...


class ArrowStream(Protocol):
    def __arrow_c_stream__(self, requested_schema: object = None) -> object: ...


Column = ArrowArray | ArrowStream | Iterable[str | bytes | None]
Path = str | os.PathLike[str]
Paths = Path | Iterable[Path]


def as_column(column: Column) -> object:
    """A pandas column that holds Python objects exports Arrow only with pyarrow's help."""
    pandas = sys.modules.get("pandas")
    if pandas is None or not isinstance(column, (pandas.Series, pandas.Index)):
        return column
    if isinstance(column.array, pandas.arrays.ArrowExtensionArray):
        return column.array.__arrow_array__()
    return column.astype(object).to_numpy(na_value=None)


def expand(paths: Paths) -> list[str]:
    """The files that paths, directories and patterns name. A mistyped one fails at once."""
    files: list[str] = []
    for path in map(os.fsdecode, [paths] if isinstance(paths, str | os.PathLike) else paths):
        if os.path.isdir(path):
            files += files_below(path)
            continue
        is_literal = path == "-" or os.path.exists(path)
        matches = [path] if is_literal else sorted(glob.glob(path, recursive=True))
        matches = [match for match in matches if not os.path.isdir(match)]
        if not matches:
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)
        files += matches
    return files
