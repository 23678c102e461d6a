"""DuckDB and Spark: the extensions and the Python package, against each engine's own SQL.

usage: engines.py FOLDER_OF_NATIVE_FILES FOLDER_OF_INPUTS
"""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest.mock import patch

import duckdb
import pyarrow as pa
from pyspark import __version__ as spark_version
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

import urlslice.duckdb
import urlslice.spark
from markdown import print_table
from race import HEADING, THREADS, Job, race

FIVE_PARTS = ["scheme", "host", "path", "query", "fragment"]
SPARK_PARTS = ["PROTOCOL", "HOST", "PATH", "QUERY", "REF"]
HOST_GROUP = r"^[^:/?#]+://(?:[^/?#@]*@)?([^/?#:]*)"
TEXT_BYTES = 2048


def in_duckdb(native: Path, mix: Path) -> Iterator[list[str]]:
    connection = duckdb.connect(config={"threads": THREADS, "allow_unsigned_extensions": True})
    connection.load_extension(str(native / "urlslice.duckdb_extension"))
    urlslice.duckdb.register(connection, prefix="python_")
    connection.register("lines", pa.table({"url": mix.read_text().splitlines()}))
    connection.execute("CREATE TABLE urls AS FROM lines")

    def computing(text: str) -> Job:
        return lambda: connection.execute(f"SELECT sum(strlen({text})) FROM urls").fetchall()

    peers = {
        "`split_part`": computing("split_part(url, '/', 3)"),
        "`regexp_extract`": computing(f"regexp_extract(url, '{HOST_GROUP}', 1)"),
        "the Python package": computing("python_host(url)"),
        "a search for `#` alone": computing("if(contains(url, '#'), 'a', '')"),
    }
    yield from race("`url_host` in DuckDB", computing("url_host(url)"), peers, rounds=15)
    for name, call in {"domain": "domain(url)", "param": "param(url, 'id')"}.items():
        peers = {"the Python package": computing(f"python_{call}")}
        yield from race(f"`url_{name}` in DuckDB", computing(f"url_{call}"), peers)


def on_spark(native: Path, mix: Path) -> Iterator[list[str]]:
    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    settings: dict[str, Any] = {
        "spark.driver.memory": "6g",
        "spark.jars": str(native / "urlslice.jar"),
        "spark.sql.extensions": "urlslice.spark.Extension",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
    }
    spark = SparkSession.builder.master(f"local[{THREADS}]").config(map=settings).getOrCreate()
    urls = spark.read.text(str(mix))
    frames = {
        "five parts on Spark": urls,
        "the same, beside 2 KB of text": with_texts(urls, mix.with_name("spark-documents")),
    }
    for name, frame in frames.items():
        parts = [F.try_parse_url("value", F.lit(part)) for part in SPARK_PARTS]
        calls = [F.call_function(f"url_{part}", "value") for part in FIVE_PARTS]
        peers = {
            "`try_parse_url`": computing(frame.select("*", *parts)),
            "five SQL functions": computing(frame.select("*", *calls)),
            "the Python package": computing(in_python(frame)),
            "reading the frame alone": computing(frame),
        }
        added = urlslice.spark.with_fields(frame, "value", FIVE_PARTS)
        yield from race(name, computing(added), peers)


def in_python(frame: DataFrame) -> DataFrame:
    """As in a session without the extension."""
    with patch("urlslice.spark._jar.expression", return_value=None):
        return urlslice.spark.with_fields(frame, "value", FIVE_PARTS)


def computing(frame: DataFrame) -> Job:
    return lambda: frame.write.format("noop").mode("overwrite").save()


def with_texts(urls: DataFrame, folder: Path) -> DataFrame:
    """From Parquet, since Spark could put off making a text until the fields are found."""
    if not (folder / "_SUCCESS").exists():
        text = F.rpad("value", TEXT_BYTES, F.concat(F.lit(" "), "value"))
        urls.withColumn("text", text).write.mode("overwrite").parquet(str(folder))
    return urls.sparkSession.read.parquet(str(folder))


if __name__ == "__main__":
    native, mix = Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve() / "big-long-mix.txt"
    print(f"DuckDB {duckdb.__version__}, Spark {spark_version}")
    print_table("Engines", HEADING, [*in_duckdb(native, mix), *on_spark(native, mix)])
