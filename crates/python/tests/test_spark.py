"""The Spark helpers, on a cluster of two executor processes, against the command."""

import datetime
import decimal
import importlib
import runpy
import shutil

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from web_server import WebServer

import urlslice

FIELDS = ["host", "domain", "port_number", "param:q", "valid"]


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


@pytest.fixture(params=["arrow", "pandas"])
def either_kind_of_function(request, monkeypatch):
    """PySpark 4.0 has only those over pandas."""
    if request.param == "pandas":
        monkeypatch.delattr("pyspark.sql.functions.arrow_udf", raising=False)


def test_fields_and_tests_are_columns(spark, helpers, urls, either_kind_of_function):
    urls = [*urls, None]
    frame = spark.createDataFrame([(url,) for url in urls], "url string")
    result = frame.select(
        helpers.fields("url", FIELDS),
        helpers.field(frame.url.cast("binary"), "depth"),
        helpers.matches("url", not_site="example.com"),
    ).select("fields.*", "depth", "matches")
    want = urlslice.fields(urls, [*FIELDS, "depth"]).to_arrow()
    want = want.append_column("matches", [urlslice.matches(urls, not_site="example.com")])
    assert rows_of(result) == want.to_pylist()

    links = spark.sql("SELECT 'b' link, 'http://h/a/' page, NULL nothing")
    resolved = helpers.field("link", "resolved", base=links.page)
    assert links.select(resolved, helpers.field("nothing", "host")).first() == (
        "http://h/a/b",
        None,
    )


def test_only_the_url_crosses_to_python_and_only_once(spark, helpers, capsys):
    frame = spark.sql("SELECT named_struct('url', 'a.com/' || id) link, id, id FROM range(2)")
    result = helpers.with_fields(frame, frame.link.url, ["host", "path", "param:a.b"])
    assert [row[1:] for row in result.collect()] == [(n, n, "a.com", f"/{n}", None) for n in (0, 1)]
    result.explain()
    plan = capsys.readouterr().out.partition("Initial Plan")[0]
    assert plan.count("ArrowEvalPython") == plan.count("<lambda>(") == 1 and "MapIn" not in plan


def test_sql_has_a_function_for_each_field(spark, helpers):
    helpers.register(spark)
    query = """
        SELECT url_domain(u), url_param(u, key), url_segment(u, 1), url_valid(u) FROM VALUES
        ('http://www.a.com/x?p=1&q=2', 'q'), ('b.org?p=3', 'p'), (NULL, 'p') AS links(u, key)
    """
    want = [("a.com", "2", "x", True), ("b.org", "3", None, True), (None,) * 4]
    assert spark.sql(query).collect() == want


def test_lists_reach_the_executors_without_their_files(spark, helpers, tmp_path):
    lists = tmp_path / "lists"
    lists.mkdir()
    for name, text in {"sites": "a.com", "paths": "/x", "suffixes": "com\na.com"}.items():
        (lists / name).write_text(text)
    (tmp_path / "urls").write_text("c.b.a.com/x\nb.a.com/y\nb.com/x\n")
    tests = {"site": f"@{lists}/sites", "where": f"path@{lists}/paths"}
    suffixes = {"suffix_list": lists / "suffixes"}
    urls = spark.read.text(str(tmp_path / "urls")).where(helpers.matches("value", **tests))
    frames = [
        urls.select(helpers.field("value", "domain", **suffixes)),
        helpers.scan(spark, tmp_path / "urls", "domain", **tests, **suffixes),
    ]
    shutil.rmtree(lists)
    assert [frame.collect() for frame in frames] == [[("b.a.com",)]] * 2


def test_small_files_share_a_task_and_keep_their_order(
    spark, helpers, samples, public_data, command_rows
):
    files = [*sorted(samples.glob("cdx-*.gz")), *sorted(public_data.glob("warc/whirlwind*"))]
    files = [*files, samples / "access.log"] * 5
    frame = helpers.scan(spark, files, ["source", "url", "domain"])
    assert frame.rdd.getNumPartitions() <= 3
    assert rows_of(frame) == command_rows("fields", *files, "-f", "source,url,domain")
    spark.conf.set("spark.sql.files.maxPartitionBytes", "1m")
    try:
        assert helpers.scan(spark, files, "url").rdd.getNumPartitions() == len(files)
    finally:
        spark.conf.unset("spark.sql.files.maxPartitionBytes")


def test_each_task_gives_the_types_of_the_whole(spark, helpers, tmp_path):
    first = {"url": ["a.com"], "n": pa.array([None], pa.null()), "u": pa.array([255], pa.uint8())}
    second = {"u": pa.array([1], pa.uint8()), "url": ["b.org"], "n": [2**40]}
    for name, columns in {"1": first, "2": second}.items():
        pq.write_table(pa.table(columns), tmp_path / name)
    assert helpers.scan(spark, tmp_path, "*").collect() == [
        ("a.com", None, 255),
        ("b.org", 2**40, 1),
    ]


def test_types_that_spark_lacks_get_the_nearest(spark, helpers, tmp_path):
    start, number = datetime.datetime(1970, 1, 1), decimal.Decimal("1.5")
    cases = [
        (1001, pa.timestamp("ns"), start.replace(microsecond=1)),
        (1, pa.timestamp("ms"), start.replace(microsecond=1000)),
        (1, pa.duration("ms"), datetime.timedelta(milliseconds=1)),
        (1, pa.time32("ms"), "00:00:00.001"),
        (b"ab", pa.binary(2), b"ab"),
        (number, pa.decimal256(5, 1), number),
        (number, pa.decimal256(50, 1), "1.5"),
        ([2**32 - 1], pa.list_(pa.uint32(), 1), [2**32 - 1]),
        ({"n": [255]}, pa.struct({"n": pa.large_list(pa.uint8())}), ([255],)),
        ([("k", 255)], pa.map_(pa.string(), pa.uint8()), {"k": 255}),
    ]
    columns = {f"c{n}": pa.array([cell], own) for n, (cell, own, _) in enumerate(cases)}
    pq.write_table(pa.table({"url": ["a.com"], **columns}), tmp_path / "typed")
    found = helpers.scan(spark, tmp_path / "typed", list(columns)).first()
    assert list(found) == [want for *_, want in cases]


def test_a_task_may_lack_a_member_that_the_first_file_has(spark, helpers, tmp_path):
    (tmp_path / "1.jsonl").write_text('{"url": "a.com", "b": "x"}\n')
    (tmp_path / "2.jsonl").write_text('{"url": "b.org"}\n')
    frame = helpers.scan(spark, tmp_path, ["tld", "b"])
    assert frame.rdd.getNumPartitions() == 2
    assert frame.collect() == [("com", "x"), ("org", None)]
    with pytest.raises(ValueError, match="no field 'c'"):
        helpers.scan(spark, tmp_path, "c")


def test_keys_that_differ_in_case_are_two_columns(spark, helpers):
    frame = helpers.with_fields(spark.sql("SELECT '?q=1&Q=2' url"), "url", ["param:q", "param:Q"])
    assert frame.first() == ("?q=1&Q=2", "1", "2")


def test_scan_reads_file_objects_and_web_servers(spark, helpers, samples, urls):
    with WebServer() as web, (samples / "urls.txt").open("rb") as file:
        frame = helpers.scan(spark, [file, web.serve("a", b"a.com")], "url")
        assert [url for (url,) in frame.collect()] == [*urls, "a.com"]


def test_the_example_job(spark, s3, repository, samples, tmp_path, command_rows):
    shards = sorted(samples.glob("cdx-*.gz"))
    for copy in "ab":
        for shard in shards:
            s3.put(f"{copy}/{shard.name}", shard.read_bytes())
    (tmp_path / "blocked").write_text("example.net\n")
    job = runpy.run_path(repository / "examples" / "spark_index_job.py")["curate"]
    job(spark, [f"{s3.url}/*/cdx-*.gz"], tmp_path / "blocked", str(tmp_path / "out"), s3.options)

    flags = ["-f", "canonical", "--not-site", "example.net", "--unique"]
    want = sorted(row["canonical"] for row in command_rows("fields", *shards, *flags))
    assert sorted(pq.read_table(tmp_path / "out")["canonical"].to_pylist()) == want
    folders = sorted(folder.name for folder in (tmp_path / "out").glob("tld=*"))
    assert folders == ["tld=com", "tld=org", "tld=uk"]


def test_the_manuals_examples(spark, run_examples):
    run_examples("docs/spark.md", spark=spark)


def test_a_list_of_keys_reaches_the_executors(spark, tmp_path):
    (tmp_path / "keys").write_text("token")
    (tmp_path / "urls.txt").write_text("/?token=1")
    redact = f"@{tmp_path}/keys"
    frame = urlslice.spark.scan(spark, tmp_path / "urls.txt", "url", redact=redact)
    column = urlslice.spark.field("u", "url", redact=redact)
    (tmp_path / "keys").unlink()
    rows = frame.union(spark.createDataFrame([("/?token=2",)], "u string").select(column))
    assert [row.url for row in rows.collect()] == ["/?token=REDACTED"] * 2
