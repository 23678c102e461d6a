import duckdb
import pyarrow as pa
import pytest

import urlslice
from urlslice.duckdb import register, register_matches


@pytest.fixture
def connection():
    with duckdb.connect() as connection:
        register(connection)
        yield connection


def test_each_field_has_a_function(connection, urls, every_field):
    many = [*urls, None] * (5000 // len(urls))
    columns = ", ".join(f'{call} AS "{name}"' for name, call in every_field.items())
    connection.register("urls", pa.table({"u": many}))
    result = pa.table(connection.sql(f"SELECT {columns} FROM urls"))
    assert result.equals(urlslice.fields(many, list(every_field)).to_arrow())


def test_null_and_no_rows_work(connection):
    query = "SELECT url_host(NULL), url_param(NULL, 'q'), url_param('?q=1', NULL), url_valid(NULL)"
    assert connection.sql(query).fetchall() == [(None,) * 4]
    assert connection.sql("SELECT url_host(i::TEXT) FROM range(0) t(i)").fetchall() == []


def test_each_row_may_have_its_own_argument(connection):
    query = """
        SELECT url_param('?k0=a&k1=b&k99=' || i, key), url_segment('/x/y', (i % 3) + 1)
        FROM (SELECT i, CASE WHEN i % 7 > 0 THEN 'k' || i % 100 END AS key FROM range(5000) t(i))
    """
    values = [{0: "a", 1: "b", 99: str(i)}.get(i % 100) if i % 7 else None for i in range(5000)]
    want = [(value, ["x", "y", None][i % 3]) for i, value in enumerate(values)]
    assert connection.sql(query).fetchall() == want


@pytest.mark.parametrize("has_views", [False, True])
def test_the_last_segment_of_an_empty_path_is_null(connection, has_views):
    connection.sql(f"SET arrow_output_version = '1.4'; SET produce_arrow_string_view = {has_views}")
    query = """
        SELECT url_segment(u, url_depth(u)), url_param(u, key)
        FROM (VALUES ('/a/b?p=1', 'p'), ('/?q=2', 'q')) t(u, key)
    """
    assert connection.sql(query).fetchall() == [("b", "1"), (None, "2")]


def test_a_suffix_list_may_go_once_the_functions_are_made(connection, tmp_path):
    (tmp_path / "suffixes").write_text("a.com")
    register(connection, suffix_list=tmp_path / "suffixes")
    (tmp_path / "suffixes").unlink()
    query = "SELECT url_domain('c.b.a.com'), url_param('?z=1', 'z')"
    assert connection.sql(query).fetchall() == [("b.a.com", "1")]


def test_other_connections_share_the_functions(connection):
    other = connection.cursor()
    assert other.sql("SELECT url_tld('a.com')").fetchall() == [("com",)]
    with pytest.raises(ValueError, match="connections share"):
        register(other)


def test_options_apply_and_a_second_call_replaces_the_first(connection):
    register(connection, prefix="browser_", reading="browser")
    register(connection, base="http://a.com/")
    query = "SELECT url_host('x/y/../z'), browser_host('https:/B.org')"
    assert connection.sql(query).fetchall() == [("a.com", "b.org")]


def test_a_block_list_becomes_a_function(connection):
    register_matches(connection, "is_ad", site=urlslice.Sites(["a.com"]))
    query = "SELECT is_ad('http://www.a.com/'), is_ad('b.org'), is_ad(NULL)"
    assert connection.sql(query).fetchall() == [(True, False, False)]
