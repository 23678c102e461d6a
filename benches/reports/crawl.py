"""The command on files in the shapes that users have, in the page cache.

usage: crawl.py URLSLICE FOLDER_OF_INPUTS [ANOTHER_URLSLICE]

With another build of urlslice, it only times the two against each other.
"""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import chdb

from inputs import HOST_COUNTS
from markdown import figure, print_table, ratio
from race import HEADING, THREADS, Job, best_times, peak_bytes, process, race

CDXJ = ("LineAsString, 'line String'", "simpleJSONExtractString(line, 'url')")

# For each file: how ClickHouse reads it, and where it finds the URL.
FILES = {
    "big-long-mix.txt": ("LineAsString, 'url String'", "url"),
    "index.cdxj": CDXJ,
    "index.cdxj.gz": CDXJ,
    "table.csv": ("CSVWithNames", "url"),
    "documents.jsonl": ("JSONEachRow, 'url String'", "url"),
    "table.parquet": ("Parquet", "url"),
}
WARC = "crawl.warc.gz"
# These jobs are short, so a noisy moment can cover several rounds.
ROUNDS = 15
TOP_HOSTS = ["count", "-f", "host", "--top", "20"]


class Jobs:
    def __init__(self, binary: str, folder: Path) -> None:
        self.binary, self.folder = binary, folder

    def urlslice(self, args: list[str], file: str, threads: int = THREADS) -> Job:
        return process(self.binary, *args, self.folder / file, f"-j{threads}")

    def clickhouse(self, key: str, file: str, reading: str, limit: str = "LIMIT 20") -> Job:
        query = (
            f"SELECT count(*) AS n, {key} AS k FROM file('{self.folder / file}', {reading})"
            f" GROUP BY k ORDER BY n DESC, k {limit}"
            f" SETTINGS max_threads = {THREADS}, max_parsing_threads = {THREADS}"
        )
        return lambda: chdb.query(query, "TSV")

    def races(self) -> Iterator[list[str]]:
        for file, (reading, url) in FILES.items():
            peers = {"ClickHouse": self.clickhouse(f"domain({url})", file, reading)}
            yield from race(f"top hosts of `{file}`", self.urlslice(TOP_HOSTS, file), peers, ROUNDS)
        peers = {"`igzip -dc` alone": process("igzip", "-dc", self.folder / WARC)}
        yield from race(f"top hosts of `{WARC}`", self.urlslice(TOP_HOSTS, WARC), peers, ROUNDS)
        for name, flags, limit in [("top", ["--top", "20"], "LIMIT 20"), ("all", [], "")]:
            ours = self.urlslice(["count", "-f", "url", *flags], "distinct.parquet")
            peers = {"ClickHouse": self.clickhouse("url", "distinct.parquet", "Parquet", limit)}
            yield from race(f"{name} URLs of `distinct.parquet`", ours, peers)

    def threads(self) -> Iterator[list[str]]:
        for file in [*FILES, WARC]:
            jobs = [self.urlslice(TOP_HOSTS, file, threads) for threads in [1, THREADS, 256]]
            one, two, many = best_times(jobs, ROUNDS)
            peak = peak_bytes([self.binary, *TOP_HOSTS, str(self.folder / file), f"-j{THREADS}"])
            times = [figure(one), figure(two), ratio(one / two), figure(many)]
            yield [f"`{file}`", *times, figure(peak / 2**20)]

    def kept_columns(self) -> list[list[str]]:
        hosts = ["fields", "-f", "host"]
        with_columns = self.urlslice([*hosts, "--keep", "filename,offset,length"], "index.cdxj")
        peers = {"without them": self.urlslice(hosts, "index.cdxj")}
        return race("hosts and three members of `index.cdxj`", with_columns, peers, ROUNDS)

    def summary(self) -> list[list[str]]:
        file = "big-long-mix.txt"
        peers = {"`count -f domain`": self.urlslice(["count", "-f", "domain"], file)}
        return race(f"`summary` of `{file}`", self.urlslice(["summary"], file), peers, ROUNDS)

    def keys(self) -> Iterator[list[str]]:
        """Every key is distinct, which is the worst case."""
        jobs: dict[str, Callable[[str], list[str]]] = {
            "`count --top 20`": lambda file: [*TOP_HOSTS, file],
            "`count`": lambda file: ["count", "-f", "host", file],
            "`--unique`": lambda file: ["fields", "-f", "host", "--unique", file],
            "`--max-per`": lambda file: ["filter", "--max-per", "host=2", file],
            "`count --distinct`": lambda file: ["count", "-f", "tld", "--distinct", "host", file],
            "loading `--site`": lambda file: ["filter", "--site", f"@{file}", "/dev/null"],
        }
        files = {keys: self.folder / f"hosts-{keys}.txt" for keys in HOST_COUNTS}
        for name, args in jobs.items():
            commands = [[self.binary, *args(str(file)), f"-j{THREADS}"] for file in files.values()]
            few, many = best_times([process(*command) for command in commands], 3)
            keys = max(files)
            whole = peak_bytes(commands[-1]) / keys
            yield [name, figure(few), figure(many), ratio(many / few), figure(whole)]

    def against(self, other: "Jobs") -> Iterator[list[str]]:
        for file in ["big-mix.txt", "big-mix.txt.gz", "big.log", *FILES, WARC]:
            ours, theirs = (jobs.urlslice([*TOP_HOSTS, "-q"], file) for jobs in [self, other])
            yield from race(f"top hosts of `{file}`", ours, {other.binary: theirs})


if __name__ == "__main__":
    jobs = Jobs(sys.argv[1], Path(sys.argv[2]).resolve())
    if sys.argv[3:]:
        print_table("Two builds", HEADING, jobs.against(Jobs(sys.argv[3], jobs.folder)))
    else:
        print(f"ClickHouse {chdb.engine_version}")
        print_table("Crawl files", HEADING, [*jobs.races(), *jobs.kept_columns(), *jobs.summary()])
        heading = ["top hosts of", "`-j 1`, ms", "`-j 2`, ms", "speed-up", "`-j 256`, ms", "MiB"]
        print_table("Threads", heading, jobs.threads())
        heading = ["job", "1M keys, ms", "10M keys, ms", "ratio", "bytes a key"]
        print_table("Distinct keys", heading, jobs.keys())
