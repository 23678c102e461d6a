"""The Spark helpers, on a cluster of two executor processes, against the command."""

import importlib.util
import os
import runpy
import shutil
import sys

import pytest

FIELDS = ["host", "domain", "port_number", "param:q", "valid"]


@pytest.fixture(scope="module")
def spark(unavailable, tmp_path_factory):
    if not (importlib.util.find_spec("pyspark") and shutil.which("java")):
        unavailable("Spark needs pyspark and Java 17")
    import pyspark

    os.environ.update(
        PYSPARK_PYTHON=sys.executable,
        SPARK_HOME=os.path.dirname(pyspark.__file__),
        SPARK_LOCAL_IP="127.0.0.1",
        SPARK_SCALA_VERSION="2.13",
    )
    session = (
        pyspark.sql.SparkSession.builder.master("local-cluster[2,1,1024]")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.ui.enabled", "false")
        .config("spark.scheduler.minRegisteredResourcesRatio", "1")
        .config("spark.scheduler.maxRegisteredResourcesWaitingTime", "120s")
        .config("spark.sql.shuffle.partitions", "2")
        .config("spark.sql.warehouse.dir", str(tmp_path_factory.mktemp("warehouse")))
        .getOrCreate()
    )
    yield session
    session.stop()


@pytest.fixture
def helpers(spark):
    return importlib.import_module("urlslice.spark")


def rows_of(frame):
    return [row.asDict() for row in frame.collect()]


def test_there_are_two_executors_besides_the_driver(spark):
    # The first job waits for both.
    assert spark.range(2).count() == 2
    assert spark.sparkContext._jsc.sc().getExecutorMemoryStatus().size() == 3


@pytest.mark.parametrize("large_strings", ["false", "true"])
def test_with_fields_appends_the_commands_columns(
    spark, helpers, large_strings, urls, samples, command_rows
):
    expected = command_rows("fields", samples / "urls.txt", "-f", ",".join(["url", *FIELDS]))
    expected.append(dict.fromkeys(["url", *FIELDS]))
    frame = spark.createDataFrame([(url,) for url in [*urls, None]], "url string")
    spark.conf.set("spark.sql.execution.arrow.useLargeVarTypes", large_strings)
    try:
        assert rows_of(helpers.with_fields(frame, "URL", FIELDS)) == expected
        scanned = helpers.scan(spark, samples / "urls.txt", ["url", *FIELDS])
        assert rows_of(scanned) == expected[:-1]
    finally:
        spark.conf.unset("spark.sql.execution.arrow.useLargeVarTypes")


def test_other_columns_pass_through(spark, helpers):
    frame = spark.sql(
        "SELECT '../b' link, 'http://h/a/a/a' page, timestamp'2026-03-03 09:14:02' seen,"
        " map('k', array(1.5)) tags, named_struct('n', 1) path"
    )
    result = helpers.with_fields(frame, "link", "path", base_column="page", prefix="link_")
    assert rows_of(result) == [{**rows_of(frame)[0], "link_path": "/a/b"}]
    with pytest.raises(ValueError, match="'path' already; prefix="):
        helpers.with_fields(frame, "link", "path")
    with pytest.raises(ValueError, match="there are: link, page"):
        helpers.with_fields(frame, "url", "host")
    with pytest.raises(TypeError, match="not timestamp"):
        helpers.with_fields(frame, "seen", "host")


def test_scan_gives_each_file_a_task(spark, helpers, samples, public_data, command_rows):
    files = [*sorted(samples.glob("cdx-*.gz")), *sorted(public_data.glob("warc/whirlwind*"))]
    files.append(samples / "access.log")
    frame = helpers.scan(spark, files, ["source", "url", "domain"])
    assert frame.rdd.getNumPartitions() == len(files)
    assert rows_of(frame) == command_rows("fields", *files, "-f", "source,url,domain")


def test_the_example_job(spark, repository, samples, tmp_path, command_rows):
    job = runpy.run_path(repository / "examples" / "spark_index_job.py")["index_to_parquet"]
    top = job(spark, [str(samples / "cdx-*.gz")], str(tmp_path / "out"))
    assert rows_of(top) == command_rows("count", "-f", "domain", *samples.glob("cdx-*.gz"))
    folders = sorted(folder.name for folder in (tmp_path / "out").glob("tld=*"))
    assert folders == ["tld=com", "tld=net", "tld=org", "tld=uk"]


def test_the_manuals_examples(spark, run_examples):
    run_examples("docs/python.md", spark=spark)
