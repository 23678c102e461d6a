"""The main job and single fields, each beside the fastest way that a peer has.

usage: fields.py URLSLICE FOLDER_OF_INPUTS
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from random import Random

import chdb
import duckdb
import polars as pl
import pyarrow.parquet as pq

from markdown import print_table
from race import HEADING, LIST_SETTINGS, THREADS, Job, process, race

ROUNDS = 9
TEXT_BYTES = 2500
GROUP_ROWS = 1000
# Of the shard's 200,000 rows.
MOST_KEPT = 100

IN_CLICKHOUSE = {
    "fields -f param:id": "extractURLParameter(u, 'id')",
    "fields -f domain": "cutToFirstSignificantSubdomain(u)",
    "params": "arrayJoin(extractURLParameters(u))",
}


def write_wide_shard(documents: Path, path: Path) -> None:
    rows, random = pl.read_ndjson(documents), Random(23)
    prose = "".join(rows["text"].head(20_000)).encode()
    starts = (random.randrange(len(prose) - TEXT_BYTES) for _ in range(len(rows)))
    texts = [prose[start : start + TEXT_BYTES].decode(errors="ignore") for start in starts]
    table = rows.with_columns(text=pl.Series(texts)).to_arrow()
    pq.write_table(table, path, row_group_size=GROUP_ROWS)


def rare_site(shard: Path) -> str:
    """The commonest host that has no subdomain in the shard and few enough rows."""
    hosts = pl.read_parquet(shard, columns=["url"])["url"].str.extract(r"://([^/?#:]*)")
    counts = hosts.value_counts(name="rows").filter(pl.col("rows") <= MOST_KEPT)
    names = counts.sort("rows", "url", descending=True)["url"]
    return next(str(name) for name in names if not hosts.str.ends_with(f".{name}").any())


def filter_wide_shard(binary: str, folder: Path) -> list[list[str]]:
    shard, outputs = folder / "wide.parquet", folder / "outputs"
    outputs.mkdir(exist_ok=True)
    if not shard.exists():
        write_wide_shard(folder / "documents.jsonl", shard)
    site, kept = rare_site(shard), outputs / "kept.parquet"
    ours = process(
        binary, "filter", "--keep", "*", "--site", site, shard, "-o", kept, f"-j{THREADS}"
    )
    connection = duckdb.connect(config={"threads": THREADS})
    # A search for the text is less than a test of the host, and the quickest that DuckDB has.
    query = f"COPY (FROM '{shard}' WHERE contains(url, '//{site}')) TO '{kept}'"
    peers: dict[str, Job] = {"DuckDB": lambda: connection.execute(query)}
    return race("keep one site of `wide.parquet`", ours, peers, ROUNDS, outputs)


def races(binary: str, folder: Path) -> Iterator[list[str]]:
    urls = folder / "big-long-mix.txt"

    def clickhouse(expression: str) -> Job:
        query = (
            f"INSERT INTO FUNCTION file('/dev/null', TSVRaw) SELECT {expression}"
            f" FROM file('{urls}', LineAsString, 'u String') SETTINGS {LIST_SETTINGS}"
        )
        return lambda: chdb.query(query)

    main_job = "offsets --to arrow -j1"
    counting = {"`wc -l`": process("wc", "-l", urls)}
    yield from race(f"`{main_job}`", process(binary, *main_job.split(), urls), counting, ROUNDS)
    for job, expression in IN_CLICKHOUSE.items():
        ours = process(binary, *job.split(), urls, f"-j{THREADS}")
        yield from race(f"`{job}`", ours, {"ClickHouse": clickhouse(expression)}, ROUNDS)
    yield from filter_wide_shard(binary, folder)


if __name__ == "__main__":
    print(f"ClickHouse {chdb.engine_version}, DuckDB {duckdb.__version__}")
    print_table("Fields", HEADING, races(sys.argv[1], Path(sys.argv[2]).resolve()))
