"""The whole command against other programs, on files in the page cache.

usage: command.py URLSLICE FOLDER_OF_INPUTS
"""

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

import chdb
import duckdb

from markdown import figure, print_table
from race import HEADING, LIST_SETTINGS, THREADS, Job, best_times, peak_bytes, process, race

SIX_PARTS = "scheme,host,port,path,query,fragment"
SIX_FUNCTIONS = "protocol(u), domain(u), port(u), path(u), queryString(u), fragment(u)"
# DuckDB has no URL functions of its own.
HOST_REGEX = r"^[^:/?#]+://(?:[^/?#]*@)?([^/?#:]*)"
PARTS_REGEX = HOST_REGEX.replace("[^:/?#]+", "([^:/?#]+)") + r":?([^/?#]*)([^?#]*)\??([^#]*)#?(.*)"
AWK_COUNT = '{ sub(/[?#].*/, "", $7); n[$7]++ } END { for (path in n) print n[path], path }'


class Jobs:
    def __init__(self, binary: str, folder: Path) -> None:
        self.binary, self.folder = binary, folder
        self.urls, self.outputs = folder / "big-mix.txt", folder / "outputs"
        self.outputs.mkdir(exist_ok=True)
        self.duckdb = duckdb.connect(config={"threads": THREADS})
        self.duckdb.sql(
            f"CREATE VIEW urls AS FROM read_csv('{self.urls}', columns = {{u: 'VARCHAR'}},"
            " delim = '\x01', quote = '', escape = '', header = false, auto_detect = false)"
        )

    def urlslice(self, *args: str | Path, threads: int = THREADS) -> Job:
        return process(self.binary, *args, f"-j{threads}")

    def clickhouse(self, query: str) -> Job:
        source = f"file('{self.urls}', LineAsString, 'u String')"
        return lambda: chdb.query(query.format(source) + f" SETTINGS {LIST_SETTINGS}")

    def duck(self, query: str) -> Job:
        return lambda: self.duckdb.execute(query).fetchall()

    def six_parts(self, extension: str, format_name: str, duck_options: str) -> dict[str, Job]:
        path = self.outputs / f"parts.{extension}"
        insert = f"INSERT INTO FUNCTION file('{path}', {format_name})"
        select = f"SELECT unnest(regexp_extract(u, '{PARTS_REGEX}', {SIX_PARTS.split(',')}))"
        return {
            "urlslice": self.urlslice("fields", "-f", SIX_PARTS, self.urls, "-o", path),
            "ClickHouse": self.clickhouse(f"{insert} SELECT {SIX_FUNCTIONS} FROM {{}}"),
            "DuckDB": self.duck(f"COPY ({select} FROM urls) TO '{path}' ({duck_options})"),
        }

    def parquet(self) -> dict[str, Job]:
        return self.six_parts("parquet", "Parquet", "COMPRESSION zstd")

    def races(self) -> Iterator[list[str]]:
        hosts = self.urlslice("fields", "-f", "host", self.urls)
        yield from race("hosts", hosts, {"`cut -d/ -f3`": process("cut", "-d/", "-f3", self.urls)})

        tsv = self.six_parts("tsv", "TSV", "DELIMITER '\t'")
        for name, jobs in [("six parts to TSV", tsv), ("six parts to Parquet", self.parquet())]:
            yield from race(name, jobs.pop("urlslice"), jobs, clear=self.outputs)

        top = "SELECT {} AS k, count(*) AS n FROM {} GROUP BY k ORDER BY n DESC LIMIT 20"
        peers = {
            "ClickHouse": self.clickhouse(top.format("domain(u)", "{}")),
            "DuckDB": self.duck(top.format(f"regexp_extract(u, '{HOST_REGEX}', 1)", "urls")),
        }
        yield from race("top hosts", self.top("host", self.urls), peers)
        domains = self.clickhouse(top.format("cutToFirstSignificantSubdomain(u)", "{}"))
        yield from race("top domains", self.top("domain", self.urls), {"ClickHouse": domains})

        zipped, log = self.folder / "big-mix.txt.gz", self.folder / "big.log"
        peers = {"`gzip -dc` alone": process("gzip", "-dc", zipped)}
        yield from race("count hosts in gzip", self.urlslice("count", "-f", "host", zipped), peers)
        awks = [name for name in ["gawk", "mawk"] if shutil.which(name)] or ["awk"]
        peers = {name: process("env", "LC_ALL=C", name, AWK_COUNT, log) for name in awks}
        yield from race(
            "count paths in a 1 GB log", self.urlslice("count", "-f", "path", log), peers
        )

    def top(self, field: str, path: Path) -> Job:
        return self.urlslice("count", "-f", field, "--top", "20", path)

    def parquet_sizes(self) -> Iterator[list[str]]:
        for name, job in self.parquet().items():
            best_times([job], 1, self.outputs)
            yield [name, figure((self.outputs / "parts.parquet").stat().st_size / 1e6)]

    def scaling(self) -> Iterator[list[str]]:
        runs = [(self.urls, 1), (self.urls, THREADS), (self.folder / "big-mix-x10.txt", THREADS)]
        commands = [[self.binary, "fields", "-f", "host", str(it), f"-j{n}"] for it, n in runs]
        times = best_times([process(*command) for command in commands], 9)
        for (path, threads), command, millis in zip(runs, commands, times, strict=True):
            size = f"{path.stat().st_size / 1e6:,.0f} MB"
            yield [size, str(threads), figure(millis), figure(peak_bytes(command) / 2**20)]


if __name__ == "__main__":
    jobs = Jobs(sys.argv[1], Path(sys.argv[2]).resolve())
    print(f"ClickHouse {chdb.engine_version}, DuckDB {duckdb.__version__}")
    print_table("The command", HEADING, jobs.races())
    print_table("Size of the Parquet file", ["writer", "MB"], jobs.parquet_sizes())
    print_table(
        "Scaling of `fields -f host`", ["input", "threads", "ms", "peak MiB"], jobs.scaling()
    )
