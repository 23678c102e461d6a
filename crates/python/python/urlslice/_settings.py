"""Options that outlast a call, and reach other machines with the lists that they name."""

import contextlib
import os
import re
import tempfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from ._inputs import listed
from ._sites import Sites

# A test's first sign is its operator.
_TEST_OF_LIST = re.compile(r"([^=~@]*@)(.*)", re.S)


class Settings:
    """For the batches of an engine, which runs one on each core. So `threads` is 1 unless given."""

    def __init__(self, options: Mapping[str, Any]) -> None:
        self._options: dict[str, Any] = {"threads": 1}
        # After pickling, the bytes of each file that the options name.
        self._contents: dict[str, bytes] | None = None
        for name, value in options.items():
            if name in ("site", "not_site") and not isinstance(value, Sites | None):
                value = Sites(listed(value), strict=bool(options.get("strict")))
            if value is not None:
                self._options[name] = list(value) if isinstance(value, Iterator) else value

    def __getstate__(self) -> dict[str, Any]:
        contents: dict[str, bytes] = {}

        def take(path: str) -> str:
            if not os.path.isfile(path):
                raise OSError(f"'{path}' must be a regular file, to be sent to other processes")
            contents[path] = Path(path).read_bytes()
            return path

        if self._contents is None:
            self._with_paths(take)
        return {"_options": self._options, "_contents": self._contents or contents}

    @contextlib.contextmanager
    def options(self) -> Iterator[dict[str, Any]]:
        """The files that they name exist until the block ends."""
        contents = self._contents
        if not contents:
            yield self._options
            return
        with tempfile.TemporaryDirectory() as folder:

            def write(path: str) -> str:
                copy = Path(tempfile.mkdtemp(dir=folder), os.path.basename(path))
                copy.write_bytes(contents[path])
                return str(copy)

            yield self._with_paths(write)

    def _with_paths(self, replace: Callable[[str], str]) -> dict[str, Any]:
        def replaced(test: str) -> str:
            found = _TEST_OF_LIST.fullmatch(test)
            return found[1] + replace(found[2]) if found else test

        options = dict(self._options)
        if "suffix_list" in options:
            options["suffix_list"] = replace(os.fspath(options["suffix_list"]))
        if "where" in options:
            options["where"] = list(map(replaced, listed(options["where"])))
        return options
