"""Uses each public name and keyword of release 0b3d024. A change here would hide a break."""

import dataclasses
import importlib
import importlib.util
import inspect

import pyarrow as pa
import pytest

import urlslice

URL = "https://kim:pw@www.example.com:81/a?q=1#top"
PARTS = ["scheme", "userinfo", "host", "port", "path", "query", "fragment"]
CUTS = {
    "scheme_end": 5,
    "authority_start": 8,
    "host_start": 15,
    "host_end": 30,
    "path_start": 33,
    "path_end": 35,
    "query_end": 39,
    "length": 43,
    "escaped": False,
}

# A keyword's value, then a URL, a field and what that field is under it.
FIELD_KEYWORDS = [
    ({"reading": "web"}, "a.com/b", "path", "/b"),
    ({"reading": "reference"}, "a.com/b", "path", "a.com/b"),
    ({"reading": "target"}, "//a/b", "path", "//a/b"),
    ({"kernel": "auto"}, URL, "port", "81"),
    ({"kernel": "scalar"}, URL, "port", "81"),
    ({"threads": 2}, URL, "port", "81"),
    ({"charset": "auto"}, "/?q=%E9", "param:q", "é"),
    ({"charset": "utf8"}, "/?q=%E9", "param:q", "\ufffd"),
    ({"charset": "latin1"}, "/?q=%C3%A9", "param:q", "Ã©"),
    ({"separators": ";"}, "/?a=1;q=2", "param:q", "2"),
    ({"suffix_list": "suffixes.dat"}, URL, "suffix", "example.com"),
    ({"base": "http://a.com/b/c"}, "../d", "resolved", "http://a.com/d"),
]

# A keyword's value, then a file's text and the hosts that it gives.
SCAN_KEYWORDS = [
    ({"format": "auto"}, "a.com\n", ["a.com"]),
    ({"format": "jsonl"}, '{"url": "a.com"}\n', ["a.com"]),
    ({"column": "other"}, "url,other\na.com,b.com\n", ["b.com"]),
    ({"column": 2}, "url,other\na.com,b.com\n", ["b.com"]),
    ({"skip": 1}, "a.com\nb.com\n", ["b.com"]),
    ({"comment": ";"}, ";a.com\nb.com\n", ["b.com"]),
    ({"keep_blank": True}, "a.com\n\nb.com\n", ["a.com", None, "b.com"]),
    ({"strict": True}, "a.com\n", ["a.com"]),
    ({"max_line_bytes": 100}, "a.com\n", ["a.com"]),
    ({"base_column": "page"}, "url,page\n/b,http://a.com/\n", ["a.com"]),
    ({"where": "tld=org"}, "a.com\nb.org\n", ["b.org"]),
    ({"where": ["tld=org", "port"]}, "a.org\nb.org:1\n", ["b.org"]),
    ({"site": "a.com"}, "www.a.com\nb.com\n", ["www.a.com"]),
    ({"not_site": ["a.com"]}, "www.a.com\nb.com\n", ["b.com"]),
    ({"unique": True}, "a.com\na.com/b\n", ["a.com"]),
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "suffixes.dat").write_text("com\nexample.com\n")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def file_of(folder):
    def write(text):
        (folder / "input").write_bytes(text.encode())
        return folder / "input"

    return write


def assert_takes(function, positional, keywords):
    """`positional` lead the parameters, `keywords` keep their defaults, and no more is required."""
    signature = inspect.signature(function)
    assert list(signature.parameters)[: len(positional)] == positional
    signature.bind(*positional)
    signature.bind(**dict.fromkeys(positional), **keywords)
    assert {name: signature.parameters[name].default for name in keywords} == keywords


def test_the_names_are_exported():
    names = {"Batch", "Scan", "Table", "Url", "fields", "offsets", "scan", "split"}
    assert names <= set(urlslice.__all__) & set(dir(urlslice))
    assert isinstance(urlslice.__version__, str)


def test_the_functions_keep_their_signatures():
    assert_takes(urlslice.fields, ["urls", "fields"], {"base": None})
    assert_takes(urlslice.offsets, ["urls"], {"with_url": False})
    assert_takes(urlslice.scan, ["paths", "fields"], {})
    assert_takes(urlslice.split, ["url"], {"reading": "web"})


def test_the_spark_helpers_keep_their_signatures(unavailable):
    if not importlib.util.find_spec("pyspark"):
        unavailable("urlslice.spark needs pyspark")
    spark = importlib.import_module("urlslice.spark")
    assert {"scan", "with_fields"} <= set(spark.__all__)
    keywords = {"prefix": "", "base": None, "base_column": None}
    assert_takes(spark.with_fields, ["df", "column", "fields"], keywords)
    assert_takes(spark.scan, ["spark", "paths", "fields"], {})
    for options, *_ in FIELD_KEYWORDS:
        inspect.signature(spark.with_fields).bind("df", "column", "fields", **options)
    for options, *_ in [*FIELD_KEYWORDS, *SCAN_KEYWORDS, [{"keep": "text"}]]:
        inspect.signature(spark.scan).bind("spark", "paths", "fields", **options)


def test_split_gives_each_attribute():
    parts = {
        "scheme": "https",
        "userinfo": "kim:pw",
        "host": "www.example.com",
        "port": "81",
        "path": "/a",
        "query": "q=1",
        "fragment": "top",
        "authority": "kim:pw@www.example.com:81",
        "user": "kim",
        "password": "pw",
    }
    assert parts.items() <= dataclasses.asdict(urlslice.split(URL)).items()
    assert urlslice.split(URL) == urlslice.Url(*parts.values()) == urlslice.Url(**parts)
    assert urlslice.split(b"//a/b", reading="target").path == b"//a/b"


def test_offsets_gives_each_cut():
    table = urlslice.offsets([URL], with_url=True, reading="web", kernel="scalar", threads=1)
    assert pa.table(table).to_pylist() == [{"offset": None, **CUTS, "url": URL.encode()}]


def test_a_table_has_its_methods():
    table = urlslice.fields([URL, None])
    assert isinstance(table, urlslice.Table)
    assert (len(table), table.column_names, pa.schema(table).names) == (2, PARTS, PARTS)
    assert table.to_pydict() == pa.table(table).to_pydict()
    assert table.__arrow_c_stream__(requested_schema=None)


def test_a_scan_and_its_batches_have_their_methods(file_of):
    scan = urlslice.scan(file_of(URL))
    assert isinstance(scan, urlslice.Scan)
    assert scan.column_names == pa.schema(scan).names == PARTS
    assert scan.__arrow_c_stream__(requested_schema=None)
    [batch] = scan
    assert isinstance(batch, urlslice.Batch) and isinstance(batch, urlslice.Table)
    assert batch.to_pydict() == pa.record_batch(batch).to_pydict() == pa.table(scan).to_pydict()
    assert len(batch.__arrow_c_array__(requested_schema=None)) == 2


@pytest.mark.parametrize(("options", "url", "field", "value"), FIELD_KEYWORDS)
def test_fields_and_scan_take_the_keyword(file_of, options, url, field, value):
    assert urlslice.fields([url], field, **options).to_pydict() == {field: [value]}
    scan = urlslice.scan(file_of(url), [field], format="lines", **options)
    assert pa.table(scan).to_pydict() == {field: [value]}


@pytest.mark.parametrize(("options", "text", "hosts"), SCAN_KEYWORDS)
def test_scan_takes_the_keyword(file_of, options, text, hosts):
    assert pa.table(urlslice.scan(file_of(text), "host", **options)).to_pydict() == {"host": hosts}


def test_scan_keeps_other_columns(file_of):
    scan = urlslice.scan([file_of("url,text\na.com,b\n")], "host", keep="text")
    assert pa.table(scan).to_pydict() == {"host": ["a.com"], "text": ["b"]}


def test_a_base_may_be_a_column():
    table = urlslice.fields(["/a", "/b"], "host", base=["http://a.com", "http://b.com"])
    assert table.to_pydict() == {"host": ["a.com", "b.com"]}


def test_the_variable_chooses_the_kernel(monkeypatch):
    monkeypatch.setenv("URLSLICE_KERNEL", "scalar")
    assert len(urlslice.fields([URL])) == 1
    monkeypatch.setenv("URLSLICE_KERNEL", "unheard-of")
    with pytest.raises(ValueError, match="unheard-of"):
        urlslice.fields([URL])
