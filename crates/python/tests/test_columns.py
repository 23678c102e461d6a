"""`fields`, `offsets` and `split`, on every kind of column."""

import gc
import os
import subprocess
import sys
import threading

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import urlslice

FIELDS = ["url", "host", "domain", "port_number", "query", "param:q", "valid"]

LAYOUTS = {
    "tuple": tuple,
    "generator": lambda cells: (cell for cell in cells),
    "bytes": lambda cells: [cell and cell.encode() for cell in cells],
    "plain": pa.array,
    "large": lambda cells: pa.array(cells, pa.large_string()),
    "view": lambda cells: pa.array(cells, pa.string_view()),
    "binary": lambda cells: pa.array(cells, pa.binary()),
    "dictionary": lambda cells: pa.array(cells).dictionary_encode(),
    "chunked": lambda cells: pa.chunked_array([cells[:7], [], cells[7:]], pa.string()),
    "sliced": lambda cells: pa.array(["before", None, *cells, "after"])[2:-1],
    "polars": pl.Series,
    "polars, sliced": lambda cells: pl.Series(["before", None, *cells])[2:],
    "polars, categorical": lambda cells: pl.Series(cells, dtype=pl.Categorical),
    "pandas": pd.Series,
    "pandas, objects": lambda cells: pd.Series(cells, dtype=object).fillna(float("nan")),
    "pandas, categorical": lambda cells: pd.Series(cells, dtype="category"),
    "pandas, Python strings": lambda cells: pd.Series(cells, dtype="string[python]"),
    "pandas, Arrow strings": lambda cells: pd.Series(cells, dtype="string[pyarrow]"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("shortest", [0, 13], ids=["all", "none inside a view"])
def test_every_layout_gives_the_commands_rows(layout, shortest, urls, samples, command_rows):
    rows = command_rows("fields", samples / "urls.txt", "-f", ",".join(FIELDS))
    rows = [row for row in rows if len(row["url"]) >= shortest] + [dict.fromkeys(FIELDS)]
    # Enough for several slices, and so for threads.
    rows *= 700
    column = LAYOUTS[layout]([row["url"] for row in rows])
    assert pa.table(urlslice.fields(column, FIELDS, threads=3)).to_pylist() == rows


def test_other_libraries_take_the_result():
    table = urlslice.fields(["http://a.example:81/", None, ""], ["host", "port_number", "valid"])
    rows = [("a.example", 81, True), (None, None, None), (None, None, True)]
    assert pl.DataFrame(table).rows() == rows
    assert duckdb.sql('SELECT * FROM "table"').fetchall() == rows
    assert list(zip(*table.to_pydict().values(), strict=True)) == rows
    assert pa.table(table).schema.types == [pa.string(), pa.int32(), pa.bool_()]
    assert pa.table(table).schema.metadata == {b"urlslice.format_version": b"1"}
    assert (len(table), table.column_names) == (3, ["host", "port_number", "valid"])


@pytest.mark.parametrize("empty", [[], pa.chunked_array([], pa.string()), pl.Series([], dtype=str)])
def test_no_urls_give_no_rows(empty):
    assert pl.DataFrame(urlslice.fields(empty, "host")).shape == (0, 1)


def test_the_result_outlives_its_input():
    table = urlslice.fields(pa.array([f"http://{n}.example/" for n in range(1000)]), "host")
    gc.collect()
    assert table.to_pydict()["host"][999] == "999.example"


def test_raw_fields_of_views_point_into_the_input():
    column = pa.array([f"http://example.org/a/long/path/{n}" for n in range(9)], pa.string_view())
    result = urlslice.fields(column[2:], ["path", "file"])
    paths, text = pa.table(result)["path"].chunk(0), column.buffers()[2]
    paths.validate(full=True)
    assert text.address < paths.buffers()[2].address < text.address + text.size
    del column, text
    assert result.to_pydict()["path"] == [f"/a/long/path/{n}" for n in range(2, 9)]
    assert duckdb.sql("SELECT max(path), max(file) FROM result").fetchall() == [
        ("/a/long/path/8", "8")
    ]


def test_offsets_count_bytes_and_trim_nothing():
    table = pa.table(urlslice.offsets(["https://kim:pw@example.com:8080/a/b?x=1#top", " é%", None]))
    rows = [list(row.values())[1:] for row in table.to_pylist()]
    assert rows == [[5, 8, 15, 26, 31, 35, 39, 43, False], [0] * 5 + [4] * 3 + [True], [None] * 9]
    assert urlslice.offsets([b"\xff"], with_url=True).to_pydict()["url"] == [b"\xff"]


def test_bytes_that_are_not_utf8_are_escaped():
    paths = urlslice.fields([b"/caf\xe9", "/caf\udce9"], "path").to_pydict()
    assert paths == {"path": ["/caf%E9"] * 2}


def test_options_mirror_the_flags(tmp_path):
    def only(url, field, **options):
        return urlslice.fields([url], field, **options).to_pydict()[field][0]

    assert only("example.org/a", "host", reading="reference") is None
    assert only("../b", "resolved", base="http://h/a/a/a") == "http://h/a/b"
    assert only("?a=1;q=2", "param:q", separators="&;", kernel="scalar") == "2"
    assert only("/%C4", "path_decoded", charset="utf8", threads=None) == "/\ufffd"
    (tmp_path / "list").write_text("com\nexample.com\n")
    assert only("a.b.example.com", "domain", suffix_list=tmp_path / "list") == "b.example.com"


def test_each_link_has_its_own_base_whatever_the_chunks():
    links = pa.chunked_array([["a"], ["b", "c", None]])
    bases = pa.chunked_array([["http://1/", "http://2/"], [], [None, "http://4/"]], pa.string())
    resolved = urlslice.fields(links, "resolved", base=bases).to_pydict()["resolved"]
    assert resolved == ["http://1/a", "http://2/b", None, None]


@pytest.mark.parametrize(
    ("column", "fields", "options", "error", "cause"),
    [
        ("http://a/", "host", {}, TypeError, "a list or a column, not str"),
        (7, "host", {}, TypeError, "not int"),
        (["a", 7], "host", {}, TypeError, r"urls\[1\] must be str, bytes or None, not int"),
        (pa.array([7]), "host", {}, TypeError, "Int64"),
        (pa.array([], pa.int64()), "host", {}, TypeError, "Int64"),
        (pl.DataFrame({"url": ["a"]}), "host", {}, TypeError, "Struct"),
        ([], "hots", {}, ValueError, "'hots'.*'host'"),
        ([], [], {}, ValueError, "at least one"),
        ([], [7], {}, TypeError, "fields must be"),
        ([], ["host", "host"], {}, ValueError, "twice"),
        ([], "host", {"thread": 1}, TypeError, "unexpected keyword argument 'thread'"),
        ([], "host", {"where": "host"}, TypeError, "'where'"),
        ([], "host", {"threads": "2"}, TypeError, "threads must be an integer"),
        ([], "host", {"threads": -1}, ValueError, "threads must be from 0"),
        ([], "host", {"kernel": "mmx"}, ValueError, "mmx"),
        ([], "host", {"base": "example.org"}, ValueError, "needs a scheme"),
        (["a"], "host", {"base": []}, ValueError, "1 URLs but 0 bases"),
        ([], "host", {"suffix_list": "missing.dat"}, FileNotFoundError, "missing.dat"),
    ],
)
def test_a_mistake_raises_an_error_that_names_it(column, fields, options, error, cause):
    with pytest.raises(error, match=cause):
        urlslice.fields(column, fields, **options)


def test_split_tells_absent_from_empty(urls):
    names = list(urlslice.Url.__dataclass_fields__)
    for row, url in zip(pa.table(urlslice.fields(urls, names)).to_pylist(), urls, strict=True):
        assert urlslice.split(url) == urlslice.Url(**row)
    url = urlslice.split(b"//kim:@h?")
    assert (url.scheme, url.user, url.password, url.query) == (None, b"kim", b"", b"")
    assert urlslice.split("//a/\udcff", reading="target").path == "//a/\udcff"
    with pytest.raises(TypeError, match="not NoneType"):
        urlslice.split(None)


def test_other_threads_run_meanwhile():
    column, go, steps = pa.array(["http://example.org/a"] * 100_000), threading.Event(), []
    helper = threading.Thread(target=lambda: go.wait() and steps.append("ran"))
    interval = sys.getswitchinterval()
    # Now the helper runs only if this thread lets go of the GIL.
    sys.setswitchinterval(1000)
    try:
        helper.start()
        go.set()
        for _ in range(1000):
            if not steps:
                urlslice.fields(column, "normalized", threads=1)
        assert steps
    finally:
        sys.setswitchinterval(interval)
        helper.join()


def test_it_needs_no_other_package_and_survives_a_fork(samples):
    if not hasattr(os, "fork"):
        pytest.skip("this system has no fork")
    program = """
import os, sys
sys.modules.update(pyarrow=None, numpy=None, pandas=None, typing_extensions=None)
import urlslice

def work():
    assert len(urlslice.fields(["example.org"] * 50_000, "domain", threads=2)) == 50_000
    assert sum(map(len, urlslice.scan(sys.argv[1], "domain", threads=2))) == 30

work()
begun = iter(urlslice.scan(sys.argv[1]))
next(begun)
if child := os.fork():
    sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
work()
try:
    next(begun)
except RuntimeError as error:
    print(error)
"""
    run = [sys.executable, "-c", program, samples / "urls.txt"]
    assert b"began before a fork" in subprocess.check_output(run, timeout=120)
