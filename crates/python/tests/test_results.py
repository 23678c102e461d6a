"""What results offer beside Arrow: columns by name, frames, and the fields of one URL."""

import copy
import dataclasses
import pickle
import subprocess
import sys

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import urlslice
from urlslice._native import field_names

URLS = ["https://www.example.co.uk:81/a?q=1", None, "/b"]
NAMES = ["domain", "port_number", "valid"]
COLUMNS = {
    "domain": ["example.co.uk", None, None],
    "port_number": [81, None, None],
    "valid": [True, None, True],
}


def test_a_column_is_found_by_its_name():
    table = urlslice.fields(URLS, NAMES)
    assert {name: table[name] for name in NAMES} == COLUMNS
    assert "domain" in table and "host" not in table
    with pytest.raises(KeyError, match="there are: domain, port_number, valid"):
        table["host"]


@pytest.mark.parametrize("column", [list, pa.array, pl.Series, pd.Series])
def test_a_table_becomes_each_kind_of_frame(column):
    table = urlslice.fields(column(URLS), NAMES)
    assert table.to_arrow().to_pydict() == table.to_polars().to_dict(as_series=False) == COLUMNS
    frame = table.to_pandas()
    assert list(map(str, frame.dtypes)) == ["string", "Int32", "boolean"]
    assert pa.table(frame).to_pydict() == COLUMNS


def test_to_pandas_has_the_index_of_the_column_that_was_split():
    frame = pd.DataFrame({"url": ["a.com", "b.org", "c.net"]}).iloc[::-1].query("url != 'b.org'")
    frame["tld"] = urlslice.fields(frame["url"], "tld").to_pandas()["tld"]
    assert frame.to_dict("list") == {"url": ["c.net", "a.com"], "tld": ["net", "com"]}


def test_a_scan_becomes_each_kind_of_frame_with_the_inputs_own_types(tmp_path):
    rows = {"url": ["a.com", "b.org"], "score": [0.5, None], "tags": [["x"], []]}
    pq.write_table(pa.table(rows), tmp_path / "in.parquet")
    scan = urlslice.scan(tmp_path / "in.parquet", "*")
    assert scan.to_arrow().to_pydict() == scan.to_polars().to_dict(as_series=False) == rows
    assert list(scan.to_pandas()["url"]) == rows["url"]
    assert [batch.to_pydict() for batch in scan] == [rows]
    assert urlslice.scan(tmp_path / "in.parquet", "*", where="tld=net").to_polars().shape == (0, 3)


@pytest.mark.parametrize("reading", ["web", "reference", "target", "browser"])
def test_one_url_has_every_field_of_a_column(urls, reading):
    names = [name.replace("KEY", "q").replace(":N", ":-1") for name in field_names()]
    rows = urlslice.fields(urls, names, reading=reading).to_arrow().to_pylist()
    taken = [row for row in rows if reading != "browser" or row["valid"]]
    assert len(taken) > 10 and len(names) > 40
    for row in taken:
        url = urlslice.split(row["url"], reading=reading)
        assert (url.param("q"), url.segment(-1)) == (row.pop("param:q"), row.pop("segment:-1"))
        assert {name: getattr(url, name) for name in row} == row


def test_a_url_keeps_its_fields_when_it_is_copied_or_changed():
    url = urlslice.split("www.example.com/a/\udcff.pdf?q=1")
    for same in (pickle.loads(pickle.dumps(url)), copy.deepcopy(url)):
        assert (same, same.kind, same.file) == (url, "bare-host", "\udcff.pdf")
    other = dataclasses.replace(url, host="example.org", port="81")
    assert (other.domain, other.port_number, other.param("q")) == ("example.org", 81, "1")
    assert pickle.loads(pickle.dumps(other)).domain == "example.org"
    assert dataclasses.replace(urlslice.split(b"http://a.com/\xff"), query=b"").file == b"\xff"
    assert len(dataclasses.astuple(url)) == 10


def test_the_package_imports_no_engine_until_one_is_used():
    program = (
        "import sys, urlslice; urlslice.matches(['a.com'], site='a.com');"
        "assert not {'pyarrow', 'polars', 'pandas', 'duckdb', 'fsspec'} & set(sys.modules);"
        "urlslice.polars.field; assert 'polars' in sys.modules and 'pyarrow' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
