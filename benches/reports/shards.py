"""Jobs of many shards: long lists, rejects, partitions, and resuming.

usage: shards.py URLSLICE FOLDER_OF_INPUTS
"""

import re
import shutil
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random

import pyarrow as pa
import pyarrow.parquet as pq

from markdown import figure, print_table, ratio
from race import THREADS, peak_bytes

SHARDS = 20
CATEGORIES = 10
ENTRIES = 1_000_000
WORDS = 10_000
ROUNDS = 3

random = Random(3986)


class Jobs:
    def __init__(self, binary: str, inputs: Path) -> None:
        self.binary, self.inputs = binary, inputs
        self.folder, self.output = inputs / "curating", inputs / "curating" / "output"
        if not (self.folder / "words-10.txt").exists():
            urls = (inputs / "big-long-mix.txt").read_text().split("\n")[:-1]
            self.write_shards(urls)
            self.write_lists(urls)
            self.write_words(urls)

    def write_shards(self, urls: list[str]) -> None:
        """Five passes over the mix, in which three URLs in four get a query pair of their own."""
        for kind in ["lines", "parquet"]:
            (self.folder / kind).mkdir(parents=True, exist_ok=True)
        rows = 5 * len(urls) // SHARDS
        for shard in range(SHARDS):
            numbers = range(shard * rows, (shard + 1) * rows)
            own = [with_pair(urls[number % len(urls)], number) for number in numbers]
            (self.folder / f"lines/{shard:02}.txt").write_text("\n".join(own) + "\n")
            table = pa.table({"id": numbers, "url": own})
            pq.write_table(table, self.folder / f"parquet/{shard:02}.parquet", 100_000)

    def write_lists(self, urls: list[str]) -> None:
        """One prefix in ten is on a host of the mix: most rows are looked up, few are dropped."""
        names = (self.inputs / f"hosts-{ENTRIES}.txt").read_text().split()
        hosts = [url.split("/")[2] for url in random.sample(urls, ENTRIES // 10) if "://" in url]
        prefixes = [f"{host}/~user{number}/" for number, host in enumerate(hosts + names)][:ENTRIES]
        for category in range(CATEGORIES):
            folder = self.folder / f"ut1/{category}"
            folder.mkdir(parents=True, exist_ok=True)
            (folder / "domains").write_text("\n".join(names[category::CATEGORIES]) + "\n")
            (folder / "urls").write_text("\n".join(prefixes[category::CATEGORIES]) + "\n")
        (self.folder / "urls-10.txt").write_text("\n".join(prefixes[:10]) + "\n")

    def write_words(self, urls: list[str]) -> None:
        """The mix's most frequent words with another end: searches get far, but seldom succeed."""
        counts = Counter(re.findall("[a-z]{5,12}", " ".join(urls[:300_000]).lower()))
        words = [f"{word[:-1]}qz" for word, _ in counts.most_common(WORDS)]
        for count in [WORDS, 10]:
            (self.folder / f"words-{count}.txt").write_text("\n".join(words[:count]) + "\n")

    def command(self, *args: str | Path) -> list[str]:
        return [self.binary, *map(str, args), "-q", f"-j{THREADS}"]

    def curate(self, kind: str, *more: str | Path) -> list[str]:
        limits = ["--unique-by", "canonical", "--max-per", "domain=1000"]
        sites = ["--not-site", f"@{self.folder}/ut1/*/domains"]
        places = [str(self.folder / kind), "-o", f"{self.output}/kept/"]
        return self.command("filter", "--keep", "*", *sites, *limits, *more, *places)

    def under(self, name: str) -> list[str]:
        return ["-w", f"url not under @{self.folder / name}"]

    def contains(self, count: int) -> list[str]:
        return ["-w", f"url not contains @{self.folder}/words-{count}.txt"]

    def best_times(self, commands: list[list[str]]) -> list[float]:
        """In milliseconds. The commands take turns, and each starts without an earlier output."""
        best = [float("inf")] * len(commands)
        for _ in range(ROUNDS):
            for index, command in enumerate(commands):
                shutil.rmtree(self.output, ignore_errors=True)
                start = time.perf_counter()
                subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
                best[index] = min(best[index], 1000 * (time.perf_counter() - start))
        return best

    def curating(self) -> Iterator[list[str]]:
        lists = [*self.under("ut1/*/urls"), *self.contains(WORDS)]
        for kind in ["lines", "parquet"]:
            rejects = ["--rejects", f"{self.output}/dropped/"]
            jobs = [self.curate(kind, *more) for more in [[], lists, [*lists, *rejects]]]
            sites, all_lists, with_rejects = self.best_times(jobs)
            yield [
                kind,
                *map(figure, [sites, all_lists]),
                ratio(all_lists / sites),
                figure(with_rejects),
            ]

    def lists(self) -> Iterator[list[str]]:
        """A row's time is that of a run, less its loading and a run without the test."""
        tests = {
            "10 prefixes": self.under("urls-10.txt"),
            "1,000,000 prefixes": self.under("ut1/*/urls"),
            "10 words": self.contains(10),
            "10,000 words": self.contains(WORDS),
        }
        count, rows = ["count", "-f", "scheme"], self.folder / "lines"
        total = sum(path.read_bytes().count(b"\n") for path in rows.iterdir())
        for name, test in tests.items():
            inputs = [[*test, "/dev/null"], [*test, str(rows)], [str(rows)]]
            load, run, bare = self.best_times([self.command(*count, *args) for args in inputs])
            yield [name, figure(load), figure(1e6 * (run - load - bare) / total)]

    def partitions(self) -> Iterator[list[str]]:
        for to in ["tsv", "parquet"]:
            job = ["fields", "-f", "url,domain", "--to", to, str(self.folder / "lines")]
            places = ["-o", f"{self.output}/"]
            jobs = [
                self.command(*job, "--partition", f"canonical={n}", *places) for n in [16, 1024]
            ]
            times = self.best_times([self.command(*job, *places), *jobs])
            shutil.rmtree(self.output)
            yield [to, *map(figure, times), figure(peak_bytes(jobs[1]) / 2**20)]


def with_pair(url: str, number: int) -> str:
    if number % 4 == 0 or "#" in url:
        return url
    return f"{url}{'&' if '?' in url else '?'}n={number}"


if __name__ == "__main__":
    jobs = Jobs(sys.argv[1], Path(sys.argv[2]).resolve())
    heading = ["shards", "sites only, ms", "all three lists, ms", "ratio", "with `--rejects`, ms"]
    print_table("Curating", heading, jobs.curating())
    print_table("Lists", ["list", "loading, ms", "ns a row"], jobs.lists())
    heading = ["format", "not divided, ms", "16 parts, ms", "1,024 parts, ms", "their peak MiB"]
    print_table("Partitions", heading, jobs.partitions())
