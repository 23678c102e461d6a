"""A list of sites that is loaded once."""

from __future__ import annotations

import functools
import glob
import os
from collections.abc import Iterable
from typing import Any

from . import _native
from ._files.secrets import refuse_url


class Sites(_native.Sites):
    """A list of sites for `site=` and `not_site=`. It pickles with its names.

    >>> from urlslice import Sites, matches
    >>> ads = Sites(["ads.example", "192.0.2.0/24"])
    >>> list(matches(["http://cdn.ads.example/", "http://192.0.2.7/", "example.org"], site=ads))
    [True, True, False]

    Args:
        path_or_names: The path of a block list, a pattern of such paths, or a list of names,
            address ranges and "@FILE"s.
        strict: Whether a line that is no whole site is an error. Otherwise it is skipped, with a
            warning.

    Raises:
        OSError: If a file cannot be read.
        ValueError: If a name is no site, or a file has none.
    """

    def __new__(
        cls, path_or_names: str | os.PathLike[str] | Iterable[str], *, strict: bool = False
    ) -> Sites:
        if isinstance(path_or_names, str | os.PathLike):
            path = os.fspath(path_or_names)
            is_marked = path.startswith("@") and not os.path.exists(path)
            if not is_marked and not os.path.exists(path):
                refuse_url(path, "a list is never fetched")
                if not glob.glob(path, recursive=True):
                    raise FileNotFoundError(f"there is no file '{path}'; give names in a list")
            path_or_names = [path if is_marked else f"@{path}"]
        return super().__new__(cls, path_or_names, strict)

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, (self._joined(),)


# Spark unpickles a function for each task.
@functools.lru_cache(maxsize=2)
def _restored(joined: str) -> Sites:
    return Sites(joined.split(",")[:-1])
