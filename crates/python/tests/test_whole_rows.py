"""Typed columns, as pyarrow writes and reads them."""

import json
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import urlslice

MOMENT = datetime(2026, 3, 4, 5, 6, 7, 890000, timezone.utc)
PAIR = pa.struct([("a", pa.string()), ("b", pa.list_(pa.int8()))])

# For each column: its type, a value, and that value in JSON Lines.
COLUMNS = {
    "small": (pa.int8(), -5, -5),
    "huge": (pa.uint64(), 2**64 - 1, 2**64 - 1),
    "real": (pa.float64(), -1e-7, -1e-7),
    "flag": (pa.bool_(), True, True),
    "price": (pa.decimal128(9, 3), Decimal("-1.250"), -1.25),
    "text": (pa.large_string(), 'a "long" text,\nof two lines', 'a "long" text,\nof two lines'),
    "image": (pa.binary(), b"\x89PNG", "%89PNG"),
    "day": (pa.date32(), date(2026, 3, 4), "2026-03-04"),
    "clock": (pa.time64("us"), time(5, 6), "05:06:00"),
    "span": (pa.duration("ms"), timedelta(seconds=2), "PT2S"),
    "zoned": (pa.timestamp("us", "Asia/Tokyo"), MOMENT, "2026-03-04T05:06:07.890Z"),
    "kind2": (pa.dictionary(pa.int16(), pa.string()), "news", "news"),
    "tags": (pa.list_(pa.string()), ["a", None], ["a", None]),
    "vector": (pa.large_list(pa.float32()), [0.5, float("inf")], [0.5, None]),
    "pair": (PAIR, {"a": None, "b": [1]}, {"a": None, "b": [1]}),
    "pairs": (pa.list_(PAIR), [{"a": "x", "b": []}], [{"a": "x", "b": []}]),
    "headers": (pa.map_(pa.string(), pa.int32()), [("k", 1)], {"k": 1}),
    "nothing": (pa.null(), None, None),
}


def shard(rows=3000):
    """Every third row is null in all but its URL."""
    urls = [f"https://www.example{row % 7}.org/{row}" for row in range(rows)]
    columns = {
        name: pa.array([None if row % 3 == 2 else value for row in range(rows)], kind)
        for name, (kind, value, _) in COLUMNS.items()
    }
    return pa.table({"url": urls, **columns}, metadata={"huggingface": "{}"})


def write(table, path):
    if path.suffix == ".parquet":
        pq.write_table(table, path, row_group_size=700)
    else:
        with pa.ipc.new_file(path, table.schema) as file:
            file.write_table(table, 700)
    return path


def read(path):
    return pq.read_table(path) if path.suffix == ".parquet" else pa.ipc.open_file(path).read_all()


@pytest.mark.parametrize("source", ["parquet", "arrow"])
@pytest.mark.parametrize("target", ["parquet", "arrow"])
def test_every_type_passes_through(command, tmp_path, source, target):
    path, kept = write(shard(), tmp_path / f"in.{source}"), tmp_path / f"out.{target}"
    command("filter", "--keep", "*", "--where", "domain!=example3.org", path, path, "-o", kept)
    want = [row for row in read(path).to_pylist() if "example3" not in row["url"]]
    found = read(kept)
    assert found.schema.types == read(path).schema.types
    assert found.schema.metadata[b"huggingface"] == b"{}"
    assert found.to_pylist() == want + want


@pytest.mark.parametrize("source", ["parquet", "arrow"])
def test_scan_keeps_types_and_limits_rows(tmp_path, source):
    path = write(shard(), tmp_path / f"in.{source}")
    scan = urlslice.scan(tmp_path, ["*", "domain"], where="small<0", max_per={"domain": 2})
    found = pa.table(scan)
    assert found.drop_columns("domain").schema.types == read(path).schema.types
    assert found.num_rows == 14 and found["pair"][0].as_py() == COLUMNS["pair"][1]
    assert pa.table(urlslice.scan(path, "line", unique_by=["small", "flag"])).num_rows == 1001
    assert pa.table(urlslice.scan(path, "line", unique_by=["pair", "headers"])).num_rows == 1001
    assert pa.table(urlslice.scan(path, "path", keep="small"))["small"][0].as_py() == "-5"


def test_text_output_has_the_usual_forms(command, tmp_path):
    path = write(shard(3), tmp_path / "in.parquet")
    first, _, third = map(
        json.loads, command("fields", "-f", "*", "--to", "jsonl", path).splitlines()
    )
    assert first == {"url": "https://www.example0.org/0"} | {
        name: shown for name, (*_, shown) in COLUMNS.items()
    }
    assert set(third.values()) == {"https://www.example2.org/2", None}
    line = command("fields", "-f", "real,price,flag,pair", "--to", "csv", path).splitlines()[1]
    assert line == b'-1e-7,-1.250,true,"{""a"":null,""b"":[1]}"'


@pytest.mark.parametrize(
    "name",
    [
        name
        for name, (kind, *_) in COLUMNS.items()
        if not pa.types.is_nested(kind) and name != "span"
    ],
)
def test_a_count_keeps_the_type_of_its_key(command, tmp_path, name):
    path, counts = write(shard(30), tmp_path / "in.arrow"), tmp_path / "counts.arrow"
    command("count", "-f", name, "--sum", "small,price", path, "-o", counts)
    found = read(counts)
    assert found.schema.types[1:] == [COLUMNS[name][0], pa.int64(), pa.decimal128(38, 3)]
    assert list(found.to_pylist()[0].values())[1:] == [COLUMNS[name][1], -100, -25]


def test_shards_may_differ_in_layout_but_not_in_kind(command, tmp_path):
    def shard_of(name, **columns):
        return write(pa.table(columns), tmp_path / f"{name}.parquet")

    first = shard_of("first", url=["/a"], n=pa.nulls(1), s=pa.array(["x"]).dictionary_encode())
    second = shard_of(
        "second",
        s=pa.array(["y"]).dictionary_encode(),
        n=[2],
        url=pa.array(["/b"], pa.large_string()),
    )
    command("fields", "-f", "*", first, second, "-o", tmp_path / "both.arrow")
    assert read(tmp_path / "both.arrow").to_pydict() == {
        "url": ["/a", "/b"],
        "n": [None, 2],
        "s": ["x", "y"],
    }

    for other in [
        shard_of("typed", url=["/c"], n=["2"], s=["z"]),
        shard_of("short", url=["/c"], s=["z"]),
    ]:
        with pytest.raises(ValueError, match="'n'") as error:
            urlslice.scan([second, other], "*")
        assert str(second) in str(error.value) and str(other) in str(error.value)


def test_old_times_keep_any_year(tmp_path):
    times = [datetime(9999, 12, 31), datetime(2026, 3, 4, 5, 6, 7, 8)]
    table = pa.table({"url": ["/a", "/b"], "at": times})
    pq.write_table(table, tmp_path / "old.parquet", use_deprecated_int96_timestamps=True)
    assert pa.table(urlslice.scan(tmp_path, "at"))["at"].to_pylist() == times


def test_adding_a_field_copies_the_other_columns_as_they_are_stored(command, tmp_path):
    path, added = write(shard(), tmp_path / "in.parquet"), tmp_path / "out.parquet"
    command("fields", "-f", "line,*,domain", path, "-o", added)
    found = read(added)
    assert found.drop_columns(["line", "domain"]).equals(read(path))
    assert found["line"].to_pylist() == list(range(1, 3001))
    assert pa.table(urlslice.scan(added, "*")).to_pylist() == found.to_pylist()
    assert duckdb.sql(f"SELECT count(*), sum(small) FROM '{added}'").fetchall() == [(3000, -10000)]

    group = pq.read_metadata(added).row_group(0)
    codecs = [group.column(leaf).compression for leaf in range(3)]
    assert (group.num_rows, codecs) == (700, ["ZSTD", "SNAPPY", "SNAPPY"])
