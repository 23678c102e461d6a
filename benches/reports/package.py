"""The Python package against what pipelines use today.

usage: package.py FOLDER_OF_INPUTS
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import polars as pl
import tldextract

import urlslice.polars
from markdown import print_table
from race import HEADING, THREADS, Job, race

FIVE_PARTS = ["scheme", "host", "path", "query", "fragment"]
FIVE_GROUPS = r"^(?:([^:/?#]+):)?(?://([^/?#]*))?([^?#]*)(?:\?([^#]*))?(?:#(.*))?"


def five_parts_in_polars(frame: pl.DataFrame) -> Iterator[list[str]]:
    regex = frame.lazy().select(pl.col("url").str.extract_groups(FIVE_GROUPS))
    yield from race(
        "five parts of a Polars column",
        lambda: urlslice.fields(frame["url"], FIVE_PARTS, threads=THREADS).to_polars(),
        {"`extract_groups`": lambda: regex.collect(engine="in-memory")},
    )
    ours = frame.lazy().select(urlslice.polars.fields("url", FIVE_PARTS))
    yield from race(
        "five parts in a lazy, streaming query",
        lambda: ours.collect(engine="streaming"),
        {"`extract_groups`": lambda: regex.collect(engine="streaming")},
    )


def domains(frame: pl.DataFrame) -> Iterator[list[str]]:
    urls = frame["url"].to_list()
    # With no URL to fetch from, it uses the list that it ships with.
    extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)
    peer: dict[str, Job] = {
        "tldextract": lambda: [extract(url).top_domain_under_public_suffix for url in urls]
    }
    yield from race(
        "`domain` of a Polars column",
        lambda: urlslice.fields(frame["url"], "domain", threads=THREADS).to_polars(),
        peer,
        rounds=2,
    )
    yield from race(
        "`domain`, from list to list",
        lambda: urlslice.fields(urls, "domain", threads=THREADS).to_pydict(),
        peer,
        rounds=2,
    )


if __name__ == "__main__":
    mix = Path(sys.argv[1]).resolve() / "big-long-mix.txt"
    column = pl.DataFrame({"url": mix.read_text().splitlines()})
    print(f"Polars {pl.__version__}, tldextract {tldextract.__version__}")
    print_table("Python", HEADING, [*five_parts_in_polars(column), *domains(column)])
