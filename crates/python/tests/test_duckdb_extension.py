"""The loadable extension, in the Python package and in the shell."""

import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import parse_qsl

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import urlslice
import urlslice.duckdb


@pytest.fixture
def db(native):
    with duckdb.connect(config={"allow_unsigned_extensions": True, "threads": 4}) as db:
        db.load_extension(str(native / "urlslice.duckdb_extension"))
        yield db


def select(calls):
    return ", ".join(f'{call} AS "{name}"' for name, call in calls.items())


def test_it_gives_what_the_command_gives(db, public_urls, command, every_field, tmp_path):
    command("fields", "-f", ",".join(every_field), public_urls, "-o", tmp_path / "want.parquet")
    want = pq.read_table(tmp_path / "want.parquet")
    found = pa.table(db.sql(f"SELECT {select(every_field)} FROM '{public_urls}' t(u)"))
    assert len(want) > 50_000 and found.equals(want.cast(found.schema))

    as_browser = ["-f", "rewritten", "--as", "browser"]
    command("fields", *as_browser, public_urls, "-o", tmp_path / "want.parquet")
    found = pa.table(db.sql(f"SELECT url_as_browser(url) FROM '{public_urls}'"))
    assert found[0].equals(pq.read_table(tmp_path / "want.parquet")[0])


def test_its_functions_are_those_of_the_python_package(db):
    query = r"""
        SELECT function_name, parameter_types, return_type FROM duckdb_functions()
        WHERE function_name LIKE 'url\_%' ESCAPE '\' ORDER BY 1
    """
    with duckdb.connect() as other:
        urlslice.duckdb.register(other)
        released = other.sql(query).fetchall()
    own = db.sql(query).fetchall()
    assert [row for row in own if row in released] == released
    added = [row[0] for row in own if row not in released]
    assert added == ["url_as_browser", "url_params", "url_resolve"]


def test_nulls_constants_and_no_rows(db, every_field):
    query = f"SELECT {select(every_field)}, url_params(u), url_as_browser(u), url_resolve(u, u)"
    assert set(db.sql(f"{query} FROM (SELECT NULL::TEXT u)").fetchall()[0]) == {None}
    assert db.sql(f"{query} FROM (SELECT i::TEXT u FROM range(0) t(i))").fetchall() == []
    query = "SELECT url_param('?q=1', NULL), url_segment('/a', NULL), url_segment('/a', 0)"
    assert db.sql(query).fetchall() == [(None, None, None)]
    query = "SELECT url_resolve('http://a.example/a/', i::TEXT) FROM range(5000) t(i)"
    assert db.sql(query).fetchall() == [(f"http://a.example/a/{i}",) for i in range(5000)]


def test_dictionary_vectors(db, urls, every_field, tmp_path):
    many = [*urls, None] * 500
    pq.write_table(pa.table({"u": many, "n": range(len(many))}), tmp_path / "urls.parquet")
    query = f"SELECT {select(every_field)} FROM '{tmp_path}/urls.parquet' WHERE n % 3 > 0"
    want = urlslice.fields([url for n, url in enumerate(many) if n % 3], list(every_field))
    assert pa.table(db.sql(query)).equals(want.to_arrow())


def test_strings_of_each_length_compare_as_duckdbs_own(db):
    """An inlined string is compared with its padding, and a longer one by its prefix first."""
    query = """
        SELECT count(*), count(DISTINCT url_query(u)), bool_and(url_query(u) = q),
            bool_and(hash(url_query(u)) = hash(q)), bool_and(url_param(u, 'b') IS NULL)
        FROM (SELECT '?' || q || '#xyz' u, q
            FROM (SELECT repeat(['a', 'é', chr(0)][1 + i % 3], i % 20) q FROM range(6000) t(i)))
    """
    assert db.sql(query).fetchall() == [(6000, 58, True, True, True)]


def test_each_row_may_have_its_own_argument(db):
    query = """
        SELECT url_param('?k0=a&k1=b&k99=a+long+value+' || i, key), url_segment('/x/y', i % 4 - 1)
        FROM (SELECT i, CASE WHEN i % 7 > 0 THEN 'k' || i % 100 END AS key FROM range(5000) t(i))
    """
    values = [{0: "a", 1: "b", 99: f"a long value {i}"}.get(i % 100) for i in range(5000)]
    want = [(it if i % 7 else None, ["y", None, "x", "y"][i % 4]) for i, it in enumerate(values)]
    assert db.sql(query).fetchall() == want
    with pytest.raises(duckdb.InvalidInputException, match="9999999999"):
        db.sql("SELECT url_segment('/a', 9999999999)").fetchall()


def test_params_are_those_of_pythons_parser(db):
    queries = ["a=1&b=caf%C3%A9&a=a+long+one+with+blanks", "", "k", None, "x=&=y"] * 1000
    db.register("urls", pa.table({"u": [it if it is None else f"/?{it}" for it in queries]}))

    def pairs(query):
        return [{"key": key, "value": value} for key, value in parse_qsl(query, True)]

    want = [(it if it is None else pairs(it),) for it in queries]
    assert db.sql("SELECT url_params(u) FROM urls").fetchall() == want


def test_links_resolve_as_in_the_package(db):
    bases = ["http://a.example/b/c?d", None, "no base"] * 5
    links = ["../e", "//b.example", "https://c.example/./f", None, ""] * 3
    db.register("links", pa.table({"base": bases, "link": links}))
    want = urlslice.fields(links, "resolved", base=pa.array(bases)).to_arrow()
    assert pa.table(db.sql("SELECT url_resolve(base, link) resolved FROM links")).equals(want)


def test_a_vector_of_huge_strings_is_taken_in_pieces(db):
    query = """
        SELECT bool_and(url_query(u) = q AND url_params(u)[1].key = q AND url_param(u, q) = ''
            AND url_depth(u) = 1)
        FROM (SELECT '/a?' || q u, q FROM (SELECT repeat('k', 200_000) || i q FROM range(30) t(i)))
    """
    assert db.sql(query).fetchall() == [(True,)]


def test_several_threads(db):
    db.sql("""
        CREATE TABLE urls AS SELECT i, 'http://www.site' || i % 1000 || '.co.uk/?n=' || i u
        FROM range(600_000) t(i)
    """)
    query = """
        SELECT count(DISTINCT url_domain(u)), bool_and(url_param(u, 'n') = i::TEXT),
            bool_and(url_host(u) = split_part(u, '/', 3))
        FROM urls
    """
    assert db.sql(query).fetchall() == [(1000, True, True)]


def test_it_replaces_no_function(native):
    with duckdb.connect(config={"allow_unsigned_extensions": True}) as db:
        urlslice.duckdb.register(db, redact="q")
        with pytest.raises(duckdb.Error, match="already; register it with another prefix"):
            db.load_extension(str(native / "urlslice.duckdb_extension"))
        assert db.sql("SELECT url_query('/?q=1')").fetchall() == [("q=REDACTED",)]


def test_a_key_may_hold_a_nul(db):
    urlslice.duckdb.register(db, prefix="python_")
    query = "SELECT url_param(u, key), python_param(u, key) FROM (SELECT '?%00=1' u, chr(0) AS key)"
    assert db.sql(query).fetchall() == [("1", "1")]


def test_it_needs_no_access_to_files(db):
    db.sql("SET enable_external_access = false")
    assert db.sql("SELECT url_domain('a.b.co.uk')").fetchall() == [("b.co.uk",)]


def test_the_shell_runs_the_manuals_queries(native, repository, samples):
    manual = (repository / "docs/duckdb.md").read_text("utf-8")
    [(queries, shown)] = re.findall(r"```sql\n(LOAD.*?)```\s*```text\n(.*?)```", manual, re.S)
    script = queries.replace("../../target/native", str(native))
    shell = [Path(sys.executable).with_name("duckdb"), "-unsigned", "-bail"]

    listed = subprocess.check_output([*shell, "-column"], input=script, cwd=samples, text=True)
    assert listed.split() == shown.split()


def test_the_readmes_query(db, repository, samples, monkeypatch):
    monkeypatch.chdir(samples)
    [query] = re.findall(r"```sql\n(.*?)```", (repository / "README.md").read_text("utf-8"), re.S)
    assert dict(db.sql(query).fetchall()) == {"example.com": 3, "example.co.uk": 2}


def test_more_constant_keys_than_plans_are_kept(db):
    url = "?" + "&".join(f"k{n}={n}" for n in range(40))
    calls = ", ".join(f"url_param(u, 'k{n}')" for n in range(40))
    query = f"SELECT DISTINCT {calls} FROM (SELECT '{url}&i=' || i AS u FROM range(5000) t(i))"
    assert db.sql(query).fetchall() == [tuple(map(str, range(40)))]
