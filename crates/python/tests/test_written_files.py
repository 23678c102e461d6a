"""pyarrow, Polars and DuckDB read the command's files, with the right types and nulls."""

import re

import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

HOST = rb"\w+://(?:[^/?#]*@)?([^/?#:]*)"
FIELDS = "line,host,query,port_number,valid"
ROWS = [(1, "a.example", "", 81, True), (2, None, None, None, False), (3, "", "é%FF", None, False)]


@pytest.fixture
def written(tmp_path, command):
    def write(name):
        (tmp_path / "urls").write_bytes(b"http://a.example:81/?\n/a b\nfile:///?\xc3\xa9\xff\n")
        command("fields", tmp_path / "urls", "-f", FIELDS, "-o", tmp_path / name)
        return str(tmp_path / name)

    return write


@pytest.mark.parametrize("name", ["out.arrow", "out.parquet"])
def test_pyarrow(written, name):
    path = written(name)
    table = pq.read_table(path) if "parquet" in name else pa.ipc.open_file(path).read_all()
    table.validate(full=True)
    assert table.schema.types == [pa.int64(), pa.string(), pa.string(), pa.int32(), pa.bool_()]
    assert table.schema.metadata[b"urlslice.format_version"] == b"1"
    assert [tuple(row.values()) for row in table.to_pylist()] == ROWS


@pytest.mark.parametrize(
    ("name", "read"), [("a.arrow", pl.read_ipc), ("a.parquet", pl.read_parquet)]
)
def test_polars(written, name, read):
    frame = read(written(name))
    assert frame.dtypes == [pl.Int64, pl.String, pl.String, pl.Int32, pl.Boolean]
    assert frame.rows() == ROWS


def test_duckdb(written):
    relation = duckdb.read_parquet(written("out.parquet"))
    assert list(map(str, relation.types)) == ["BIGINT", "VARCHAR", "VARCHAR", "INTEGER", "BOOLEAN"]
    assert relation.fetchall() == ROWS
    assert duckdb.read_json(written("out.jsonl.zst")).fetchall() == ROWS


def test_csv_has_the_same_cells(written):
    # In CSV, absent and empty look alike.
    rows = [tuple(None if cell == "" else cell for cell in row) for row in ROWS]
    assert duckdb.read_csv(written("out.csv.gz")).fetchall() == rows
    assert pl.read_csv(written("out.csv")).rows() == rows


def test_the_offsets_of_a_crawl_find_its_hosts(public_data, command, tmp_path):
    crawl = public_data / "urls" / "crawl-10k.txt"
    command("offsets", crawl, "-o", tmp_path / "offsets.arrow")
    rows, text = pa.ipc.open_file(tmp_path / "offsets.arrow").read_all(), crawl.read_bytes()
    for row, line in zip(rows.to_pylist(), text.split(b"\n"), strict=True):
        url = text[row["offset"] : row["offset"] + row["length"]]
        assert url == line.strip(b" \t\r")
        assert url[row["host_start"] : row["host_end"]] == re.match(HOST, url)[1]
