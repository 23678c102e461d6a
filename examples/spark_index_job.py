"""Turns crawl index shards into Parquet, partitioned by TLD, and prints the top domains.

usage: spark-submit spark_index_job.py OUTPUT SHARD_OR_PATTERN...
"""

import sys

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

import urlslice.spark


def index_to_parquet(spark: SparkSession, shards: list[str], output: str) -> DataFrame:
    """Writes the captures, and gives each domain with its count, largest first."""
    captures = urlslice.spark.scan(
        spark,
        shards,
        ["url", "tld", "domain", "hostname", "path", "query"],
        keep=["timestamp", "status", "mime", "filename", "offset", "length"],
    )
    captures.write.partitionBy("tld").parquet(output)

    # Reading one column back costs less than decompressing the shards again.
    written = spark.read.schema(captures.schema).parquet(output)
    counts = written.where(F.col("domain").isNotNull()).groupBy("domain").count()
    return counts.orderBy(F.desc("count"), "domain")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    session = SparkSession.builder.appName("crawl index to Parquet").getOrCreate()
    index_to_parquet(session, sys.argv[2:], sys.argv[1]).show(20, truncate=False)
