"""Turns crawl index shards into Parquet: the latest capture of each page that is not blocked.

usage: spark-submit spark_index_job.py BLOCK_LIST OUTPUT SHARD_OR_PATTERN...

A shard may be in an object store, as in 's3://bucket/indexes/cdx-*.gz'. The block list is a file on
the driver, and the output is a folder that Spark can write, partitioned by TLD.
"""

import sys
from pathlib import Path
from typing import Any

from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

import urlslice.spark


def curate(
    spark: SparkSession,
    shards: list[str],
    block_list: Path,
    output: str,
    storage_options: dict[str, Any] | None = None,
) -> None:
    captures = urlslice.spark.scan(
        spark,
        shards,
        ["url", "canonical", "tld", "domain"],
        keep=["timestamp", "status", "mime", "filename", "offset", "length"],
        where="canonical",
        not_site=urlslice.Sites(block_list),
        storage_options=storage_options,
    )
    latest_first = Window.partitionBy("canonical").orderBy(F.desc("timestamp"), "url")
    ranked = captures.withColumn("rank", F.row_number().over(latest_first))
    ranked.where("rank = 1").drop("rank").write.partitionBy("tld").parquet(output)


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    session = SparkSession.builder.appName("curate a crawl index").getOrCreate()
    curate(session, sys.argv[3:], Path(sys.argv[1]), sys.argv[2])
