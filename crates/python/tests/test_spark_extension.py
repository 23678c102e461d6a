"""The jar's extension, on a cluster of two executor processes."""

import gzip
import os
import subprocess
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import urlslice

EXTENSION = "urlslice.spark.Extension"
FIELDS = ["host", "domain", "port_number", "param:q", "valid", "line"]
ODD = [b"http://a.com/\xe9?q=\xff", b"", b"/" + b"%41" * 5000, None]


@pytest.fixture(scope="module")
def loaded(spark, jar):
    """A second session on the cluster, made as Scala makes one."""
    sessions = spark._jvm.org.apache.spark.sql.classic.SparkSession
    sessions.clearActiveSession(), sessions.clearDefaultSession()
    builder = sessions.builder().withExtensions(spark._jvm.urlslice.spark.Extension())
    session = type(spark)(spark.sparkContext, builder.getOrCreate())
    # Without this, Spark would quietly interpret code that does not compile.
    session.conf.set("spark.sql.codegen.factoryMode", "CODEGEN_ONLY")
    session.conf.set("spark.sql.codegen.fallback", "false")
    yield session
    type(spark)(spark.sparkContext, spark._jsparkSession)
    sessions.setDefaultSession(spark._jsparkSession)
    sessions.setActiveSession(spark._jsparkSession)


@pytest.fixture
def helpers(loaded):
    import urlslice.spark

    return urlslice.spark


def plan_of(frame):
    return frame._jdf.queryExecution().executedPlan().toString()


def rows_in_the_jvm(frame):
    assert "Python" not in plan_of(frame)
    return [row.asDict(recursive=True) for row in frame.collect()]


def test_sql_gives_the_packages_fields(loaded, public_urls, every_field):
    columns = [f"{call} `{name}`" for name, call in every_field.items()]
    frame = loaded.read.parquet(str(public_urls)).toDF("u").selectExpr(*columns)
    found = frame.toArrow()
    assert "*(1) Project [url_url(" in plan_of(frame)
    assert found.equals(
        urlslice.fields(pq.read_table(public_urls)[0], list(every_field)).to_arrow()
    )


@pytest.mark.parametrize("source", ["range(1)", "VALUES (0) t(id)"])
def test_the_other_functions_in_generated_code_and_interpreted(loaded, source):
    query = f"""
        SELECT url_params(u), url_params('/' || id), url_params(nothing), url_resolve(u, '../c'),
            url_resolve(nothing, u), url_as_browser(u), url_segment(u, id), url_segment(u, id - 1),
            url_param(u, 'k' || id), url_param(u, nothing), url_host(nothing), url_valid(NULL)
        FROM (SELECT id, 'HTTP://a.com/a/b?k0=%C3%A9&x#' || id u, if(id = 0, NULL, 'a') nothing
            FROM {source})
    """
    url, pairs = "://a.com/a/b?k0=%C3%A9&x#0", [("k0", "é"), ("x", "")]
    assert list(loaded.sql(query).first()) == [
        *(pairs, [], None, "HTTP://a.com/c", f"HTTP{url}", f"http{url}", None, "b", "é"),
        *[None] * 3,
    ]


def test_a_function_can_group_join_and_filter(loaded):
    query = """
        WITH urls AS (SELECT 'http://w' || id || '.s' || id % 3 || '.com/' u FROM range(3000))
        SELECT url_domain(u), count(*), max(url_host(u)) FROM urls
        JOIN VALUES ('s1.com'), ('s2.com') listed(name) ON url_domain(u) = url_domain(name)
        WHERE url_valid(u) GROUP BY url_domain(u) ORDER BY 1
    """
    frame = loaded.sql(query)
    assert frame.columns[0] == "url_domain(u)"
    assert frame.collect() == [("s1.com", 1000, "w997.s1.com"), ("s2.com", 1000, "w998.s2.com")]


@pytest.mark.parametrize(
    "call, cause",
    [
        ("url_host(1)", "strings or bytes, not int"),
        ("url_host('a', 'b')", "one argument"),
        ("url_segment('a', 1.5)", "a whole number"),
        ("url_segment('a', 9999999999)", "9999999999"),
    ],
)
def test_a_wrong_call_names_the_cause(loaded, call, cause):
    with pytest.raises(Exception, match=cause):
        loaded.sql(f"SELECT {call}").collect()


@pytest.mark.parametrize(
    "options",
    [{}, {"reading": "browser"}, {"base": "http://b.org/", "redact": "q", "charset": "utf8"}],
    ids=str,
)
def test_the_helpers_give_what_they_give_in_python(loaded, helpers, urls, options):
    cells = [*(url.encode() for url in urls), *ODD]
    want = urlslice.fields(pa.array(cells), FIELDS, **options).to_arrow()
    frame = loaded.createDataFrame([(cell,) for cell in cells], "u binary")

    added = helpers.with_fields(frame, "u", FIELDS, **options).drop("u")
    assert plan_of(added).count("url_fields(") == 1
    assert rows_in_the_jvm(added) == want.to_pylist()
    assert added.schema == loaded.createDataFrame(want).schema

    columns = helpers.fields("u", FIELDS, **options), helpers.field("u", "domain", **options)
    rows = [{"fields": row, "domain": row["domain"]} for row in want.to_pylist()]
    assert rows_in_the_jvm(frame.select(*columns)) == rows


def test_bases_templates_and_keys_that_differ_in_case(loaded, helpers):
    frame = loaded.sql("SELECT 'b?q=1&Q=2' link, 'http://h/' || id || '/' page FROM range(1)")
    added = helpers.with_fields(frame, "link", ["path", "param:q", "param:Q"], base_column="page")
    assert added.first()[2:] == ("/0/b", "1", "2")
    text = helpers.fields("link", [], base=frame.page, template="{host}!")
    passes = helpers.matches("link", base=frame.page, where="host=h")
    assert frame.select(text, passes).first() == (("h!",), True)


def test_lists_reach_the_executors_without_their_files(loaded, helpers, tmp_path):
    (tmp_path / "sites").write_text("\n".join(f"s{n}.com" for n in range(0, 4000, 2)))
    frame = loaded.sql("SELECT if(id > 0, 'w.s' || id || '.com', NULL) u FROM range(0, 100, 1, 4)")
    lists = f"@{tmp_path}/sites", urlslice.Sites(tmp_path / "sites")
    frames = [frame.where(helpers.matches("u", not_site=sites)) for sites in lists]
    (tmp_path / "sites").unlink()
    want = [{"u": None}, *({"u": f"w.s{n}.com"} for n in range(1, 100, 2))]
    for kept in frames:
        assert rows_in_the_jvm(kept) == want and len(plan_of(kept)) < 1000


def test_a_compressed_list_is_left_to_python(loaded, helpers, tmp_path):
    (tmp_path / "sites.gz").write_bytes(gzip.compress(b"a.com"))
    with pytest.warns(UserWarning, match="runs in Python.*compress"):
        listed = helpers.matches("u", site=f"@{tmp_path}/sites.gz")
    assert loaded.sql("SELECT 'w.a.com' u").select(listed).first() == (True,)


def test_scala_on_a_cluster_with_the_flags_of_the_manual(spark, jar, tmp_path):
    script = """
        val urls = spark.range(99).select(concat(lit("http://w.s"), $"id" % 7, lit(".com")) as "u")
        println("domains: " + urls.select(call_function("url_domain", $"u")).distinct.count)
    """
    shell = [Path(os.environ["SPARK_HOME"], "bin/spark-shell"), "--jars", jar]
    settings = [f"spark.sql.extensions={EXTENSION}", "spark.driver.host=127.0.0.1"]
    settings += ["spark.ui.enabled=false", "spark.sql.catalogImplementation=in-memory"]
    shell += ["--master", "local-cluster[1,1,1024]", *(f"--conf={it}" for it in settings)]
    run = subprocess.run(shell, input=script, cwd=tmp_path, text=True, capture_output=True)
    assert "domains: 7" in run.stdout, run.stdout + run.stderr
