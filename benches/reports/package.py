"""The Python package against what pipelines use today.

usage: package.py FOLDER_OF_INPUTS
"""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import duckdb
import polars as pl
import tldextract
from pyspark import __version__ as spark_version
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

import urlslice.duckdb
import urlslice.polars
import urlslice.spark
from markdown import print_table
from race import HEADING, THREADS, Job, race

FIVE_PARTS = ["scheme", "host", "path", "query", "fragment"]
FIVE_GROUPS = r"^(?:([^:/?#]+):)?(?://([^/?#]*))?([^?#]*)(?:\?([^#]*))?(?:#(.*))?"
HOST_GROUP = r"^[^:/?#]+://(?:[^/?#@]*@)?([^/?#:]*)"
TEXT_BYTES = 2048
SPARK_PARTS = ["PROTOCOL", "HOST", "PATH", "QUERY", "REF"]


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


def hosts_in_duckdb(frame: pl.DataFrame) -> list[list[str]]:
    connection = duckdb.connect(config={"threads": THREADS})
    urlslice.duckdb.register(connection)
    over_vectors: dict[str, Any] = {"type": "arrow", "null_handling": "special"}
    connection.create_function("idle", lambda urls: urls, ["VARCHAR"], "VARCHAR", **over_vectors)
    connection.register("frame", frame)
    connection.execute("CREATE TABLE urls AS FROM frame")

    def computing(host: str) -> Job:
        return lambda: connection.execute(f"SELECT sum(strlen({host})) FROM urls").fetchall()

    peers = {
        "`split_part`": computing("split_part(url, '/', 3)"),
        "`regexp_extract`": computing(f"regexp_extract(url, '{HOST_GROUP}', 1)"),
        "an idle Arrow function": computing("idle(url)"),
    }
    return race("`url_host` in DuckDB", computing("url_host(url)"), peers)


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


def on_spark(path: Path) -> Iterator[list[str]]:
    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    builder = SparkSession.builder.master(f"local[{THREADS}]").config("spark.ui.enabled", "false")
    builder = builder.config("spark.driver.memory", "6g")
    spark = builder.config("spark.ui.showConsoleProgress", "false").getOrCreate()
    urls = spark.read.text(str(path))

    def computing(frame: DataFrame) -> Job:
        return lambda: frame.write.format("noop").mode("overwrite").save()

    def added(frame: DataFrame) -> Job:
        return computing(urlslice.spark.with_fields(frame, "value", FIVE_PARTS))

    parts = [F.try_parse_url("value", F.lit(part)) for part in SPARK_PARTS]
    peers = {
        "`try_parse_url`": computing(urls.select("*", *parts)),
        "an idle Arrow round trip": computing(urls.mapInArrow(lambda it: it, urls.schema)),
    }
    yield from race("five parts on Spark", added(urls), peers, rounds=3)

    documents = with_texts(urls, path.with_name("spark-documents"))
    peers = {
        "`try_parse_url`": computing(documents.select("*", *parts)),
        "reading the frame alone": computing(documents),
    }
    yield from race("the same, beside 2 KB of text", added(documents), peers, rounds=3)

    spark.conf.set("spark.sql.execution.arrow.pythonUDF.columnarInput.enabled", "false")
    functions: Any = F
    idle = functions.arrow_udf(lambda urls: urls.is_null(), "boolean")
    peers = {
        "`try_parse_url`": peers["`try_parse_url`"],
        "an idle Arrow function": computing(documents.select("*", idle("value"))),
    }
    yield from race("the same, without columnar input", added(documents), peers, rounds=3)


def with_texts(urls: DataFrame, folder: Path) -> DataFrame:
    """From Parquet, since Spark could put off making a text until the fields are found."""
    if not (folder / "_SUCCESS").exists():
        text = F.rpad("value", TEXT_BYTES, F.concat(F.lit(" "), "value"))
        urls.withColumn("text", text).write.mode("overwrite").parquet(str(folder))
    return urls.sparkSession.read.parquet(str(folder))


if __name__ == "__main__":
    mix = Path(sys.argv[1]).resolve() / "big-long-mix.txt"
    column = pl.DataFrame({"url": mix.read_text().splitlines()})
    print(f"Polars {pl.__version__}, DuckDB {duckdb.__version__}")
    print(f"tldextract {tldextract.__version__}, Spark {spark_version}")
    rows = [*five_parts_in_polars(column), *domains(column), *hosts_in_duckdb(column)]
    print_table("Python", HEADING, [*rows, *on_spark(mix)])
