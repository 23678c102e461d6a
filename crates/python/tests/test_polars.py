"""The Polars expressions, on each of its engines."""

import pickle

import polars as pl
import pytest

import urlslice
from urlslice._prepared import Prepared
from urlslice.polars import field, fields, matches

NAMES = ["host", "domain", "port_number", "param:q", "valid"]


@pytest.fixture(params=["in-memory", "streaming"])
def collect(request):
    return lambda query: query.collect(engine=request.param)


def test_expressions_give_what_a_column_gives(collect, urls):
    many = [*urls, None] * (250_000 // len(urls))
    query = pl.LazyFrame({"url": many}).select(
        field("url", "tld"),
        fields(pl.col("url"), NAMES),
        matches("url", site="example.com").alias("listed"),
    )
    want = urlslice.fields(many, ["tld", *NAMES]).to_polars()
    want = want.with_columns(listed=pl.Series(urlslice.matches(many, site="example.com")))
    assert query.unnest("url").collect_schema() == want.schema
    assert collect(query.unnest("url")).equals(want)


@pytest.mark.parametrize(
    "column",
    [
        pl.Series([None, None]),
        pl.Series([]),
        pl.Series([], dtype=pl.String),
        pl.Series([None], dtype=pl.Categorical),
        pl.Series([None], dtype=pl.Binary),
    ],
    ids=lambda column: f"{len(column)} of {column.dtype}",
)
def test_columns_without_a_url_work(collect, column):
    nulls = [None] * len(column)
    assert urlslice.fields(column, "host")["host"] == nulls
    assert urlslice.fields(["/a"] * len(column), "host", base=column)["host"] == nulls
    query = pl.LazyFrame({"url": column}).select(
        field("url", "host"), fields("url", ["depth"]), listed=matches("url", site="a.com")
    )
    result = collect(query.unnest("url"))
    assert result.schema == {"host": pl.String, "depth": pl.Int32, "listed": pl.Boolean}
    assert result.rows() == [(None, None, False)] * len(column)


@pytest.mark.parametrize("dtype", [pl.Categorical, pl.Enum(["b.org", "a.com/x"]), pl.Binary])
def test_other_kinds_of_text_work(collect, dtype):
    frame = pl.LazyFrame({"url": ["a.com/x", None, "b.org"]}).cast(dtype)
    assert collect(frame.select(field("url", "tld"))).rows() == [("com",), (None,), ("org",)]


def test_a_base_is_a_url_or_an_expression(collect):
    frame = pl.LazyFrame({"link": ["x", "../y"], "page": ["http://a.com/1/2", "http://b.org/3/"]})
    bases = {"own": pl.col("page"), "literal": pl.lit("http://c.net/"), "text": "http://c.net/"}
    query = frame.select(**{key: field("link", "resolved", base=it) for key, it in bases.items()})
    assert collect(query).rows() == [
        ("http://a.com/1/x", "http://c.net/x", "http://c.net/x"),
        ("http://b.org/y", "http://c.net/y", "http://c.net/y"),
    ]


def test_they_work_in_groups_and_lists(collect):
    frame = pl.LazyFrame({"key": [1, 2, 1], "url": ["a.com", "b.org", "c.net"]})
    groups = frame.group_by("key", maintain_order=True)
    want = [(1, ["com", "net"]), (2, ["org"])]
    assert collect(groups.agg(field("url", "tld"))).rows() == want
    in_lists = groups.agg("url").with_columns(pl.col("url").list.eval(field(pl.element(), "tld")))
    assert collect(in_lists).rows() == want


def test_filters_and_projections_are_pushed_past_them(collect, tmp_path, monkeypatch):
    rows = {"url": ["a.com", "b.org", "c.net"], "status": [200, 404, 404], "text": ["x"] * 3}
    pl.DataFrame(rows).write_parquet(tmp_path / "in.parquet")
    query = (
        pl.scan_parquet(tmp_path / "in.parquet")
        .with_columns(fields("url", ["tld", "host"]).struct.unnest(), unused=field("text", "path"))
        .filter(pl.col("status") == 200)
        .select("tld", "host")
    )
    plan = query.explain()
    assert "PROJECT 2/3 COLUMNS" in plan and "SELECTION" in plan.partition("SCAN")[2]

    split, call = [], Prepared.__call__
    monkeypatch.setattr(Prepared, "__call__", lambda it, urls: split.extend(urls) or call(it, urls))
    assert collect(query).rows() == [("com", "a.com")]
    assert split == ["a.com"]


def test_the_plan_is_made_once_with_the_expression(collect, tmp_path):
    for name, text in {"sites": "a.com", "paths": "/x", "suffixes": "com\na.com"}.items():
        (tmp_path / name).write_text(text)
    options = {"site": f"@{tmp_path}/sites", "where": [f"path@{tmp_path}/paths", "suffix=a.com"]}
    options["suffix_list"] = tmp_path / "suffixes"
    test, sent = matches("url", **options), pickle.dumps(Prepared(None, options))
    for path in tmp_path.iterdir():
        path.unlink()
    urls = ["b.a.com/x", "b.a.com/y", "b.com/x"]
    assert collect(pl.LazyFrame({"url": urls}).filter(test)).rows() == [("b.a.com/x",)]
    assert pickle.loads(pickle.dumps(pickle.loads(sent)))(urls)["matches"] == [True, False, False]


def test_mistakes_are_told_clearly(collect):
    with pytest.raises(ValueError, match="hots"):
        field("url", "hots")
    with pytest.raises(Exception, match="Int64"):
        collect(pl.LazyFrame({"url": [1]}).select(field("url", "host")))
    with pytest.raises(TypeError):
        urlslice.fields(pl.Series([[None]]), "host")


def test_what_would_give_another_column_than_the_named_one_is_refused():
    with pytest.raises(TypeError, match="no template"):
        urlslice.polars.field("url", "host", template="{path}")
    with pytest.raises(TypeError, match="URL or an expression, not list"):
        urlslice.polars.field("url", "host", base=["http://a.com/"])
    with pytest.raises(ValueError, match="one column"):
        urlslice.polars.fields(pl.col("a", "b"), "host", base=pl.col("page"))
