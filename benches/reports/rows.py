"""Jobs on whole rows, and logs that are read by their template.

usage: rows.py URLSLICE FOLDER_OF_INPUTS
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import chdb
import polars as pl
import pyarrow.parquet as pq

from markdown import figure, print_table
from race import HEADING, THREADS, Job, peak_bytes, process, race

SHARDS = 8
# Of every four rows, the last repeats an earlier URL.
REPEATS = 4
BLOCKED_DOMAINS = 500
PER_DOMAIN = 1000
HOST = r"^[^:/?#]+://(?:[^/?#]*@)?([^/?#:]*)"
COMBINED = '%h %l %u %t "%r" %>s %b "%{Referer}i" "%{User-Agent}i"'


def domain_of(url: pl.Expr) -> pl.Expr:
    """Polars has no suffix list, so this is the host's last two labels."""
    return url.str.extract(HOST).str.to_lowercase().str.extract(r"([^.]+\.[^.]+)$")


class Jobs:
    def __init__(self, binary: str, folder: Path) -> None:
        self.binary, self.folder = binary, folder
        self.shards, self.blocklist = folder / "shards", folder / "blocklist.txt"
        self.outputs = folder / "outputs"
        self.outputs.mkdir(exist_ok=True)
        if not self.blocklist.exists():
            self.write_shards()

    def write_shards(self) -> None:
        row = pl.int_range(pl.len())
        earlier = pl.when(row % REPEATS == REPEATS - 1).then(row // 2).otherwise(row)
        rows = pl.read_parquet(self.folder / "distinct.parquet")
        rows = rows.with_columns(pl.col("url").gather(earlier))
        self.shards.mkdir(exist_ok=True)
        for index, shard in enumerate(rows.iter_slices(len(rows) // SHARDS)):
            path = self.shards / f"part-{index}.parquet"
            pq.write_table(shard.to_arrow(), path, row_group_size=100_000)
        domains = rows.select(domain_of(pl.col("url")).drop_nulls().unique().sort()).to_series()
        # Two labels may be a public suffix, which would block far more for urlslice.
        domains = domains.filter(domains.str.contains(r"^[a-z0-9-]{5,}\.[a-z]+$"))
        self.blocklist.write_text("\n".join(domains.sample(BLOCKED_DOMAINS, seed=1)) + "\n")

    def command(self, *args: str | Path) -> list[str]:
        return [self.binary, *map(str, args), f"-j{THREADS}"]

    def curate(self) -> list[str]:
        tests = ["--not-site", f"@{self.blocklist}"]
        limits = ["--unique-by", "surt", "--max-per", f"domain={PER_DOMAIN}"]
        return self.command(
            "filter", "--keep", "*", *tests, *limits, self.shards, "-o", self.outputs
        )

    def curate_in_polars(self, key: pl.Expr, engine: Literal["in-memory", "streaming"]) -> Job:
        def job() -> None:
            blocked = self.blocklist.read_text().split()
            domain = pl.col("domain")
            kept = (
                pl.scan_parquet(self.shards / "*.parquet", include_file_paths="shard")
                .with_columns(domain=domain_of(pl.col("url")), key=key)
                .filter(domain.is_in(blocked).not_().fill_null(True))
                .unique("key", keep="first", maintain_order=True)
                .filter(domain.is_null() | (pl.int_range(pl.len()).over(domain) < PER_DOMAIN))
                .drop("domain", "key")
                .collect(engine=engine)
            )
            for (path,), rows in kept.partition_by(
                "shard", as_dict=True, include_key=False
            ).items():
                rows.write_parquet(self.outputs / Path(path).name, compression_level=1)

        return job

    def add_domain(self) -> list[str]:
        source, target = self.folder / "table.parquet", self.outputs / "with-domain.parquet"
        return self.command("fields", "-f", "*,domain", source, "-o", target)

    def add_domain_in_clickhouse(self) -> Job:
        query = (
            f"INSERT INTO FUNCTION file('{self.outputs / 'with-domain.parquet'}', Parquet)"
            " SELECT *, cutToFirstSignificantSubdomain(url) AS domain"
            f" FROM file('{self.folder / 'table.parquet'}', Parquet)"
            f" SETTINGS max_threads = {THREADS}, max_parsing_threads = {THREADS}"
        )
        return lambda: chdb.query(query)

    def races(self) -> Iterator[list[str]]:
        peers = {"ClickHouse": self.add_domain_in_clickhouse()}
        yield from race(
            "add `domain` to `table.parquet`",
            process(*self.add_domain()),
            peers,
            clear=self.outputs,
        )
        url = pl.col("url")
        # Polars has no SURT. This is the cheaper part of one: it neither decodes nor sorts pairs.
        like_surt = url.str.to_lowercase().str.extract(r"^(?:https?://(?:www\d*\.)?)?([^#]*)")
        peers = {
            "Polars": self.curate_in_polars(like_surt, "in-memory"),
            "Polars, streaming": self.curate_in_polars(like_surt, "streaming"),
            "the same, by URL as written": self.curate_in_polars(url, "streaming"),
        }
        yield from race("curate `shards/`", process(*self.curate()), peers, clear=self.outputs)

        count = self.command("count", "-f", "path", self.folder / "big.log")
        by_template = process(*count, "--log-format", COMBINED)
        yield from race(
            "count paths by `--log-format`", by_template, {"the built-in parser": process(*count)}
        )

    def memory(self) -> Iterator[list[str]]:
        yield ["add `domain`", figure(peak_bytes(self.add_domain()) / 2**20)]
        yield ["curate", figure(peak_bytes(self.curate()) / 2**20)]


if __name__ == "__main__":
    jobs = Jobs(sys.argv[1], Path(sys.argv[2]).resolve())
    print(f"ClickHouse {chdb.engine_version}, Polars {pl.__version__}")
    print_table("Whole rows", HEADING, jobs.races())
    print_table("Memory", ["job", "peak MiB"], jobs.memory())
