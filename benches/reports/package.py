"""The Python package against what pipelines use today.

usage: package.py FOLDER_OF_INPUTS
"""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

import polars as pl
import tldextract
from pyspark import __version__ as spark_version
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

import urlslice.spark
from markdown import print_table
from race import HEADING, THREADS, Job, race

FIVE_PARTS = ["scheme", "host", "path", "query", "fragment"]
FIVE_GROUPS = r"^(?:([^:/?#]+):)?(?://([^/?#]*))?([^?#]*)(?:\?([^#]*))?(?:#(.*))?"
SPARK_PARTS = ["PROTOCOL", "HOST", "PATH", "QUERY", "REF"]


def in_process(path: Path) -> Iterator[list[str]]:
    urls = path.read_text().splitlines()
    frame = pl.DataFrame({"url": urls})
    regex = frame.lazy().select(pl.col("url").str.extract_groups(FIVE_GROUPS))
    yield from race(
        "five parts of a Polars column",
        lambda: pl.DataFrame(urlslice.fields(frame["url"], FIVE_PARTS, threads=THREADS)),
        {
            "`extract_groups`": lambda: regex.collect(engine="in-memory"),
            "the same, streaming": lambda: regex.collect(engine="streaming"),
        },
    )

    # With no URL to fetch from, it uses the list that it ships with.
    extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)
    peer: dict[str, Job] = {
        "tldextract": lambda: [extract(url).top_domain_under_public_suffix for url in urls]
    }
    yield from race(
        "`domain` of a Polars column",
        lambda: pl.DataFrame(urlslice.fields(frame["url"], "domain", threads=THREADS)),
        peer,
        rounds=2,
    )
    yield from race(
        "`domain`, from list to list",
        lambda: urlslice.fields(urls, "domain", threads=THREADS).to_pydict(),
        peer,
        rounds=2,
    )


def on_spark(path: Path) -> list[list[str]]:
    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    builder = SparkSession.builder.master(f"local[{THREADS}]").config("spark.ui.enabled", "false")
    spark = builder.config("spark.ui.showConsoleProgress", "false").getOrCreate()
    urls = spark.read.text(str(path))

    def computing(frame: DataFrame) -> Job:
        return lambda: frame.write.format("noop").mode("overwrite").save()

    parts = [F.try_parse_url("value", F.lit(part)) for part in SPARK_PARTS]
    ours = computing(urlslice.spark.with_fields(urls, "value", FIVE_PARTS))
    peers = {
        "`try_parse_url`": computing(urls.select("value", *parts)),
        "an idle Arrow round trip": computing(urls.mapInArrow(lambda it: it, urls.schema)),
    }
    return race("five parts on Spark", ours, peers, rounds=3)


if __name__ == "__main__":
    big_mix = Path(sys.argv[1]).resolve() / "big-mix.txt"
    print(f"Polars {pl.__version__}, tldextract {tldextract.__version__}, Spark {spark_version}")
    print_table("Python", HEADING, [*in_process(big_mix), *on_spark(big_mix)])
