"""Uses each public name and keyword that release 397dc74 added. A change would hide a break."""

import importlib.util
import inspect
import io
import pickle
from importlib.metadata import metadata

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from test_released import FIELD_KEYWORDS as EARLIER_FIELD_KEYWORDS
from test_released import assert_takes

import urlslice

URL = "https://kim:pw@www.example.com:81/user/42/a%20b.PDF?q=a+b#%41"
TABLE = "url,n\nhttp://a.com/x,1\nhttp://a.com/y,2\nhttp://b.org/y,4\n"

PROPERTIES = {
    "url": URL,
    "port_number": 81,
    "effective_port": 81,
    "hostname": "www.example.com",
    "hostname_unicode": "www.example.com",
    "host_reversed": "com.example.www",
    "host_type": "name",
    "tld": "com",
    "tld_type": "generic",
    "suffix": "com",
    "domain": "example.com",
    "domain_label": "example",
    "subdomain": "www",
    "private_suffix": "com",
    "private_domain": "example.com",
    "ip_scope": None,
    "directory": "/user/42/",
    "file": "a%20b.PDF",
    "extension": "PDF",
    "depth": 3,
    "route": "/user/:id/a%20b.PDF",
    "path_decoded": "/user/42/a b.PDF",
    "query_decoded": "q=a b",
    "fragment_decoded": "A",
    "kind": "absolute",
    "resolved": URL,
    "rewritten": URL,
    "origin": "https://www.example.com:81",
    "normalized": "https://kim:pw@www.example.com:81/user/42/a%20b.PDF?q=a+b#A",
    "canonical": "example.com:81/user/42/a%20b.PDF?q=a+b",
    "surt": "com,example:81)/user/42/a%20b.pdf?q=a+b",
    "valid": True,
    "problem": None,
    "problem_at": None,
}

# A keyword's value, then a URL and what it is rewritten to.
REWRITES = [
    ({"refang": True}, "hxxp://a[.]com/", "http://a.com/"),
    ({"default_scheme": "ftp"}, "a.com/b", "ftp://a.com/b"),
    ({"reading": "browser"}, "HTTP://0x7f.1", "http://127.0.0.1/"),
    ({"unwrap": True}, "https://l.facebook.com/l.php?u=http%3A%2F%2Fa.com%2F", "http://a.com/"),
    ({"drop_tracking": True}, "/?gclid=1&a", "/?a"),
    ({"drop_param": "k*"}, "/?Key=1&a", "/?a"),
    ({"drop_param": ["k", "l"]}, "/?k=1&l&a", "/?a"),
    ({"redact": "k"}, "//u:p@a/?k=1", "//u:REDACTED@a/?k=REDACTED"),
    ({"redact": ["k", "l"]}, "/?k=1&l=2", "/?k=REDACTED&l=REDACTED"),
    ({"sort_params": True}, "/?b&a", "/?a&b"),
    ({"set": {"scheme": "ftp", "port": "81"}}, "http://a.com/", "ftp://a.com:81/"),
    ({"drop": "query"}, "/a?b#c", "/a#c"),
    ({"drop": ["query", "fragment"]}, "/a?b#c", "/a"),
]
FIELD_KEYWORDS = [
    *EARLIER_FIELD_KEYWORDS,
    *((options, url, "rewritten", result) for options, url, result in REWRITES),
]

# Keywords under which a.com passes and b.org fails.
MATCH_KEYWORDS = [
    {"where": "tld=com"},
    {"where": ["host", "tld!=org"]},
    {"site": "a.com"},
    {"site": ["a.com", "c.net"], "strict": True},
    {"site": urlslice.Sites(["a.com"])},
    {"not_site": "b.org"},
    {"not_site": urlslice.Sites(["b.org"])},
]

# A keyword's value, then a file's bytes and the one URL that it gives.
INPUT_KEYWORDS = [
    ({"links": True}, b'{"text": "see http://a.com/b now"}\n', "http://a.com/b"),
    ({"log_format": "$status|$request_uri"}, b"200|/a\n", "/a"),
    ({"encoding": "windows-1252"}, b"/\x80\n", "/€"),
    ({"unescape": True}, b"id\turl\n1\t/a\\tb\n", "/a\tb"),
    ({"format": "text"}, b"see http://a.com/b now\n", "http://a.com/b"),
    ({"column": "other"}, b"url,other\n/a,/bc\n", "/bc"),
    ({"skip": 1, "comment": ";"}, b"/a\n;b\n/cd\n", "/cd"),
    ({"keep_blank": True, "strict": True, "max_line_bytes": 100}, b"/a\n", "/a"),
    ({"reading": "target", "kernel": "scalar", "threads": 2}, b"/a\n", "/a"),
]

# A keyword's value, and the column `n` of the rows of TABLE that it keeps.
ROW_KEYWORDS = [
    ({"where": "n>=2"}, ["2", "4"]),
    ({"not_site": urlslice.Sites(["a.com"])}, ["4"]),
    ({"unique_by": "host"}, ["1", "4"]),
    ({"unique_by": ["host", "path"]}, ["1", "2", "4"]),
    ({"max_per": {"scheme": 2}}, ["1", "2"]),
    ({"max_per": {("scheme", "host"): 1}}, ["1", "4"]),
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "suffixes.dat").write_text("com\nexample.com\n")
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "table.csv").write_text(TABLE)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def columns(scan):
    return pa.table(scan).to_pydict()


def test_the_names_are_exported():
    assert {"Sites", "matches", "summary"} <= set(urlslice.__all__) & set(dir(urlslice))
    assert {"field", "fields", "matches"} <= set(urlslice.polars.__all__)
    assert {"with_fields"} <= set(urlslice.pandas.__all__)
    assert {"register", "register_matches"} <= set(urlslice.duckdb.__all__)
    extras = {"polars", "pandas", "duckdb", "spark", "s3", "gcs", "hdfs"}
    assert extras <= set(metadata("urlslice").get_all("Provides-Extra"))


def test_the_functions_keep_their_signatures():
    base, prefix = {"base": None}, {"prefix": "url_", "base": None}
    assert_takes(urlslice.matches, ["urls"], base)
    assert_takes(urlslice.scan, ["paths", "fields"], {"storage_options": None})
    assert_takes(urlslice.summary, ["paths"], {"storage_options": None})
    assert_takes(urlslice.Sites, ["path_or_names"], {"strict": False})
    assert_takes(urlslice.polars.field, ["expr", "name"], base)
    assert_takes(urlslice.polars.fields, ["expr", "names"], base)
    assert_takes(urlslice.polars.matches, ["expr"], base)
    keywords = {"prefix": "", "base": None, "base_column": None}
    assert_takes(urlslice.pandas.with_fields, ["df", "column", "names"], keywords)
    assert_takes(urlslice.duckdb.register, ["connection"], prefix)
    assert_takes(urlslice.duckdb.register_matches, ["connection", "name"], base)


def test_the_spark_helpers_keep_their_signatures(unavailable):
    if not importlib.util.find_spec("pyspark"):
        unavailable("urlslice.spark needs pyspark")
    spark = urlslice.spark
    assert {"field", "fields", "matches", "register"} <= set(spark.__all__)
    of_fields = [options for options, *_ in FIELD_KEYWORDS]
    of_scans = [*MATCH_KEYWORDS, *(options for options, *_ in [*INPUT_KEYWORDS, *ROW_KEYWORDS])]
    for function, positional, keywords, more in [
        (spark.field, ["column", "name"], {"base": None}, []),
        (spark.fields, ["column", "names"], {"base": None}, []),
        (spark.matches, ["column"], {"base": None}, MATCH_KEYWORDS),
        (spark.register, ["spark"], {"prefix": "url_", "base": None}, []),
        (spark.with_fields, ["df", "column", "fields"], {}, []),
        (spark.scan, ["spark", "paths", "fields"], {"storage_options": None}, of_scans),
    ]:
        assert_takes(function, positional, keywords)
        for options in [*of_fields, *more]:
            inspect.signature(function).bind(*positional, **options)


def test_a_url_has_each_field():
    url = pickle.loads(pickle.dumps(urlslice.split(URL)))
    assert {name: getattr(url, name) for name in PROPERTIES} == PROPERTIES
    assert (url.param(key="q"), url.segment(number=-2)) == ("a b", "42")
    assert urlslice.split(b"http://10.0.0.1/").ip_scope == b"private"
    assert urlslice.split("http://0x7f.1", reading="browser").host == "127.0.0.1"
    with pytest.raises(ValueError):
        urlslice.split("http://a b/", reading="browser")


def test_tables_and_scans_become_frames():
    table, want = urlslice.fields(["a.com"], "host"), {"host": ["a.com"]}
    assert (table["host"], "host" in table, "port" in table) == (["a.com"], True, False)
    scan = urlslice.scan(io.BytesIO(b"a.com\n"), "host")
    for rows in [table, scan, *scan]:
        assert rows.to_arrow().equals(pa.table(want).cast(rows.to_arrow().schema))
        assert rows.to_polars().to_dict(as_series=False) == want
        assert rows.to_pandas().to_dict("list") == want
    assert list(urlslice.fields(pd.Series(["a.com"], index=[7])).to_pandas().index) == [7]


@pytest.mark.parametrize(("options", "url", "field", "value"), FIELD_KEYWORDS)
def test_each_function_of_fields_takes_the_keyword(options, url, field, value):
    want, test = {field: [value]}, f"{field}={value}"
    assert urlslice.fields([url], field, **options).to_pydict() == want
    file = io.BytesIO(url.encode())
    assert columns(urlslice.scan(file, field, format="lines", **options)) == want
    assert urlslice.matches([url], where=test, **options) == [True]

    assert pl.DataFrame({"u": [url]}).select(
        urlslice.polars.field("u", field, **options),
        urlslice.polars.fields(pl.col("u"), [field], **options),
        passes=urlslice.polars.matches("u", where=test, **options),
    ).to_dicts() == [{field: value, "u": {field: value}, "passes": True}]
    frame = urlslice.pandas.with_fields(pd.DataFrame({"u": [url]}), "u", field, **options)
    assert frame.to_dict("list") == {"u": [url], **want}

    connection = duckdb.connect()
    urlslice.duckdb.register(connection, **options)
    urlslice.duckdb.register_matches(connection, "passes", where=test, **options)
    call = "url_param($1, 'q')" if field == "param:q" else f"url_{field}($1)"
    assert connection.execute(f"SELECT {call}, passes($1)", [url]).fetchall() == [(value, True)]


@pytest.mark.parametrize("options", MATCH_KEYWORDS)
def test_each_function_of_tests_takes_the_keyword(options):
    urls, want = ["a.com", "b.org"], [True, False]
    assert urlslice.matches(urls, **options) == want
    passes = urlslice.polars.matches("u", **options)
    assert pl.DataFrame({"u": urls}).filter(passes)["u"].to_list() == ["a.com"]
    connection = duckdb.connect()
    urlslice.duckdb.register_matches(connection, "passes", **options)
    assert connection.sql("SELECT passes('a.com'), passes('b.org')").fetchall() == [tuple(want)]


def test_matches_gives_the_kind_of_column_that_it_takes():
    for column in [list, pa.array, pl.Series, pd.Series]:
        passes, want = (
            urlslice.matches(column(["a.com", None]), site="a.com"),
            column([True, False]),
        )
        assert (type(passes), list(passes)) == (type(want), list(want))


def test_a_base_may_be_a_column_and_names_may_have_a_prefix():
    links = {"u": ["/b"], "page": ["http://a.com/"]}
    assert urlslice.matches(links["u"], base=links["page"], site="a.com") == [True]
    assert pl.DataFrame(links).select(
        urlslice.polars.field("u", "host", base=pl.col("page")),
        urlslice.polars.fields("u", "host", base=pl.col("page")),
        passes=urlslice.polars.matches("u", base=pl.col("page"), site="a.com"),
    ).rows() == [("a.com", {"host": "a.com"}, True)]
    frame = pd.DataFrame(links)
    frame = urlslice.pandas.with_fields(frame, "u", ["host"], prefix="to_", base_column="page")
    assert list(frame["to_host"]) == ["a.com"]


def test_sql_has_a_function_for_each_field():
    connection = duckdb.connect()
    urlslice.duckdb.register(connection, prefix="my_")
    url = urlslice.split(URL)
    parts = "scheme authority userinfo user password host port path query fragment"
    want = {f"my_{name}($1)": getattr(url, name) for name in [*parts.split(), *PROPERTIES]}
    want |= {"my_param($1, 'q')": "a b", "my_segment($1, 2)": "42"}
    row = connection.execute(f"SELECT {', '.join(want)}", [URL]).fetchone()
    assert dict(zip(want, row, strict=True)) == want


def test_a_template_gives_the_column_text():
    assert urlslice.fields([URL], template="{tld}:{port}").to_pydict() == {"text": ["com:81"]}
    assert columns(urlslice.scan("in", template="{n}{tld}")) == {"text": ["1com", "2com", "4org"]}


@pytest.mark.filterwarnings("ignore:.*no whole site")
def test_sites_come_from_names_and_files(folder):
    (folder / "list").write_text("0.0.0.0 a.com\nb.org/ads/\n")
    for given in ["list", folder / "list", "@list", ["@list"]]:
        with pytest.warns(UserWarning):
            sites = urlslice.Sites(given)
        assert urlslice.matches(["a.com", "b.org"], site=sites) == [True, False]
    sites = pickle.loads(pickle.dumps(urlslice.Sites(["a.com", "192.0.2.0/24"])))
    assert urlslice.matches(["192.0.2.7", "b.org"], site=sites) == [True, False]
    with pytest.raises(ValueError):
        urlslice.Sites("list", strict=True)
    with pytest.raises(OSError):
        urlslice.Sites("no/such")


@pytest.mark.parametrize(("options", "data", "url"), INPUT_KEYWORDS)
def test_scan_and_summary_take_the_keyword(options, data, url):
    assert columns(urlslice.scan(io.BytesIO(data), "url", **options)) == {"url": [url]}
    overview = urlslice.summary(io.BytesIO(data), **options)
    assert (overview["rows"], overview["lengths"]["max"]) == (1, len(url.encode()))


@pytest.mark.parametrize(("options", "numbers"), ROW_KEYWORDS)
def test_scan_takes_the_keyword(options, numbers):
    assert columns(urlslice.scan("in/table.csv", "n", **options)) == {"n": numbers}


def test_scan_takes_directories_patterns_and_every_column():
    for paths in ["in", "in/*.csv", ["**/t*.csv"]]:
        assert urlslice.scan(paths, ["*", "tld"]).column_names == ["url", "n", "tld"]
    assert urlslice.scan("in", "tld", keep="*").column_names == ["tld", "url", "n"]


def test_scan_and_summary_take_urls_and_storage_options(web, s3):
    of_web = {"headers": {"X-Key": "k"}, "timeout": 30}
    s3.put("table.csv", TABLE.encode())
    for url, options in [
        (web.serve("table.csv", TABLE.encode()), of_web),
        (f"{s3.url}/*.csv", s3.options),
    ]:
        assert columns(urlslice.scan(url, "n", storage_options=options)) == {"n": ["1", "2", "4"]}
        assert urlslice.summary(url, storage_options=options)["rows"] == 3
    assert {headers["X-Key"] for _, headers in web.requests} == {"k"}


def test_summary_keeps_its_keys():
    overview = urlslice.summary("in")
    facts = {"format": "csv", "url_column": "url", "columns": ["url", "n"], "other_formats": []}
    counts = {"rows": 3, "null": 0, "malformed": 0, "invalid": 0, "escaped": 0}
    assert {**facts, **counts}.items() <= overview.items()
    assert {"min", "median", "mean", "p99", "max", "histogram"} <= set(overview["lengths"])
    for name in ["schemes", "domains", "extensions", "query_keys"]:
        assert {"top", "total", "estimated", "max_error"} <= set(overview[name])
    assert overview["domains"]["top"][0] == {"value": "a.com", "count": 2}
