"""What rewrites cost, beside the same job without them, on one thread.

usage: rewrites.py URLSLICE FOLDER_OF_INPUTS
"""

import sys
from pathlib import Path

from markdown import print_table
from race import HEADING, process, race

# For each job: its file, its arguments, and those of the job beside it.
JOBS = [
    ("big-long-mix.txt", "fields -f host --as browser", "fields -f host"),
    ("big-long-mix.txt", "fields -f canonical", "fields -f normalized"),
    ("big-long-mix.txt", "edit --drop-tracking", "filter"),
    ("big.log", "edit --drop-tracking", "filter"),
]

if __name__ == "__main__":
    binary, folder = sys.argv[1], Path(sys.argv[2])
    rows = []
    for name, ours, other in JOBS:
        job, peer = (process(binary, *args.split(), folder / name, "-j1") for args in (ours, other))
        rows += race(f"`{ours}` on `{name}`", job, {f"`{other}`": peer}, rounds=9)
    print_table("Rewrites", HEADING, rows)
