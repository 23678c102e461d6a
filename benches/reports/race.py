"""Times jobs side by side."""

import subprocess
import time
from collections.abc import Callable
from pathlib import Path

from markdown import figure, ratio

THREADS = 2
HEADING = ["job", "urlslice, ms", "peer", "its time, ms", "speed-up"]

# On two cores, ClickHouse reads a plain list faster without threads of its own for parsing.
LIST_SETTINGS = f"max_threads = {THREADS}, input_format_parallel_parsing = 0"

Job = Callable[[], object]


def best_times(jobs: list[Job], rounds: int, clear: Path | None = None) -> list[float]:
    """In milliseconds. Jobs take turns, so that a noisy moment costs each one round at most.

    `clear` is emptied before each, so that nobody pays for deleting an earlier output.
    """
    best = [float("inf")] * len(jobs)
    for _ in range(rounds):
        for index, job in enumerate(jobs):
            for output in clear.iterdir() if clear else []:
                output.unlink()
            start = time.perf_counter()
            job()
            best[index] = min(best[index], 1000 * (time.perf_counter() - start))
    return best


def race(
    name: str, ours: Job, peers: dict[str, Job], rounds: int = 5, clear: Path | None = None
) -> list[list[str]]:
    """A row under `HEADING` for each peer."""
    mine, *theirs = best_times([ours, *peers.values()], rounds, clear)
    return [
        [name, figure(mine), peer, figure(its), ratio(its / mine)]
        for peer, its in zip(peers, theirs, strict=True)
    ]


def process(*command: str | Path) -> Job:
    return lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True)


def peak_bytes(command: list[str]) -> int:
    # A child of this large process would inherit its peak.
    timed = ["/usr/bin/time", "-f", "%M", *command]
    run = subprocess.run(timed, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    return 1024 * int(run.stderr.split()[-1])
