"""Jobs that outlast a call, and reach other machines with the lists that they name."""

import copyreg
import functools
from collections.abc import Mapping
from typing import Any

from ._inputs import Names
from ._native import Job, Sites


def portable_job(function: str, names: Names, options: Mapping[str, Any]) -> Job:
    """For the batches of an engine, which runs one on each core. So `threads` is 1 unless given."""
    threads = 1 if options.get("threads") is None else options["threads"]
    return Job(function, names, {**options, "threads": threads}, is_portable=True)


# Spark unpickles a function for each task.
@functools.lru_cache(maxsize=4)
def _restored(function: str, spec: str, site: Sites | None, not_site: Sites | None) -> Job:
    return Job._restored(function, spec, site, not_site)


copyreg.pickle(Job, lambda job: (_restored, job._state()))
