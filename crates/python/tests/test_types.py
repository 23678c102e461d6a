"""The library that wrote a column reads the same type and values after a pass.

Each library writes shards with a column of each of its types. They are copied, filtered, merged
and converted, and the same library compares the result with what it reads from the shards.
"""

import base64
import shutil
import subprocess
import uuid
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import duckdb
import pandas as pd
import polars as pl
import polars.testing
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

ROWS = 300
GROUP_ROWS = 100
FORMATS = ["parquet", "arrow"]

# For each pass: the command, the number of shards, and the rows of a shard that remain.
PASSES = {
    "copied": (["fields", "-f", "*,host"], 1, range(ROWS)),
    "filtered": (["filter", "--keep", "*", "--where", "host=a1.example"], 1, range(1, ROWS, 4)),
    "merged": (["fields", "-f", "*,host"], 2, range(ROWS)),
}
each_pass = pytest.mark.parametrize("name", PASSES)
each_source = pytest.mark.parametrize("source", FORMATS)
each_target = pytest.mark.parametrize("target", FORMATS)

URLS = [f"https://a{row % 4}.example/{row}" for row in range(ROWS)]


def cycled(*values):
    """A column of the values and a null, in turn."""
    return [[*values, None][row % (len(values) + 1)] for row in range(ROWS)]


def labels(shard):
    """Each shard's fit in keys of one byte, and those of both do not."""
    return [f"label {shard}.{row * 7 % 90}" for row in range(ROWS)]


@pytest.fixture
def run(command, tmp_path):
    """Makes a pass, and gives the output with the inputs and the rows that it should have."""

    def run(name, write, source, target):
        arguments, shards, rows = PASSES[name]
        paths = [tmp_path / f"{shard}.{source}" for shard in range(shards)]
        for shard, path in enumerate(paths):
            write(shard, path)
        command(*arguments, *paths, "-o", tmp_path / f"out.{target}")
        return tmp_path / f"out.{target}", paths, list(rows)

    return run


@pytest.fixture
def refused(command, capfd):
    """Checks that a command fails before any output, and gives its message."""

    def refused(*arguments):
        with pytest.raises(subprocess.CalledProcessError) as failure:
            command(*arguments)
        assert (failure.value.returncode, failure.value.output) == (1, b"")
        return capfd.readouterr().err

    return refused


def write_arrow(table, path, **options):
    if path.suffix == ".parquet":
        pq.write_table(table, path, row_group_size=GROUP_ROWS, **options)
    else:
        with pa.ipc.new_file(path, table.schema) as file:
            file.write_table(table, GROUP_ROWS)
    return path


def read_arrow(path):
    return pq.read_table(path) if path.suffix == ".parquet" else pa.ipc.open_file(path).read_all()


def pyarrow_table(shard):
    moment, word = datetime(2026, 3, 4, 5, 6, 7), "more than twelve bytes"
    label, seconds = pa.dictionary(pa.int8(), pa.string()), pa.timestamp("s", "Asia/Tokyo")
    plain = [
        *[(kind, 100) for kind in [pa.int8(), pa.uint16(), pa.uint32(), pa.int64()]],
        *[(kind, 1.5) for kind in [pa.float16(), pa.float32(), pa.float64()]],
        *[(kind, word) for kind in [pa.string(), pa.large_string(), pa.string_view()]],
        *[(kind, b"\xff" * 13) for kind in [pa.binary(), pa.binary(13), pa.binary_view()]],
        *[(kind, date(1960, 3, 4)) for kind in [pa.date32(), pa.date64()]],
        *[(pa.time32(unit), time(5, 6, 7)) for unit in ["s", "ms"]],
        *[(pa.time64(unit), time(5, 6, 7, 8)) for unit in ["us", "ns"]],
        *[(pa.timestamp(unit), moment) for unit in ["s", "ms", "us", "ns"]],
        *[(pa.duration(unit), timedelta(days=-2)) for unit in ["s", "ns"]],
        *[(kind(9, 2), Decimal("-1.25")) for kind in [pa.decimal32, pa.decimal64, pa.decimal128]],
        (pa.decimal256(60, 2), Decimal(10) ** 50),
        (pa.uint64(), 2**64 - 1),
        (pa.bool_(), True),
        (pa.null(), None),
        (seconds, moment),
        *[(kind(pa.string()), [word, None]) for kind in [pa.list_, pa.large_list, pa.list_view]],
        (pa.list_(pa.date64()), [date(2026, 3, 4)]),
        (pa.list_(pa.string_view()), [word]),
        (pa.struct({"at": seconds, "time": pa.time32("s")}), {"at": moment, "time": time(1)}),
        (pa.map_(pa.string(), seconds), [("k", moment)]),
    ]
    columns = {str(kind): pa.array(cycled(value), kind) for kind, value in plain}
    ids = pa.array(cycled(uuid.UUID(int=7).bytes), pa.uuid())
    pairs = pa.array([[row, 1.5] for row in range(ROWS)], pa.list_(pa.float32(), 2))
    return pa.table(
        {
            "url": URLS,
            **columns,
            "uuid": ids,
            "uuid in a struct": pa.StructArray.from_arrays([ids], ["id"]),
            "json": pa.array(cycled('{"a": 1}'), pa.json_()),
            "bool8": pa.array(cycled(1, 0), pa.int8()).cast(pa.bool8()),
            "pair": pairs,
            "tensor": pa.fixed_shape_tensor(pa.float32(), [2]).wrap_array(pairs),
            "label": pa.array(cycled(f"b{shard}", "a"), label),
            "labels": pa.array(cycled([f"b{shard}", "a"], []), pa.list_(label)),
            "coded": pa.array(cycled(5 + shard, 3)).dictionary_encode(),
        }
    )


def assert_same_columns(found, want, rows=None):
    found.validate(full=True)
    for name in want[0].column_names:
        values = [table[name].to_pylist() for table in want]
        values = [shard[row] for shard in values for row in rows or range(len(shard))]
        assert (found[name].type, found[name].to_pylist()) == (want[0][name].type, values), name


@each_pass
@each_source
@each_target
def test_pyarrow(run, tmp_path, name, source, target):
    out, paths, rows = run(
        name, lambda n, path: write_arrow(pyarrow_table(n), path), source, target
    )
    if (source, target) == ("arrow", "parquet"):
        # Parquet has no seconds, so the judge is what pyarrow itself makes of the conversion.
        paths = [write_arrow(read_arrow(path), path.with_suffix(".parquet")) for path in paths]
    assert_same_columns(read_arrow(out), [read_arrow(path) for path in paths], rows)


@each_target
def test_int96_keeps_the_nanoseconds_of_pyarrow(run, target):
    table = pa.table({"url": URLS, "at": pa.array(cycled(123_456_789), pa.timestamp("ns"))})

    def write(_, path):
        write_arrow(table, path, use_deprecated_int96_timestamps=True)

    assert_same_columns(read_arrow(run("copied", write, "parquet", target)[0]), [table])


def only_in_arrow():
    ids = pa.array([row % 2 for row in range(ROWS)], pa.int8())
    members = [pa.array(cycled(1)), pa.array(cycled("a", "b"))]
    return {
        "sparse": pa.UnionArray.from_sparse(ids, members),
        "dense": pa.UnionArray.from_dense(ids, pa.array(range(ROWS), pa.int32()), members),
        "inner": pa.StructArray.from_arrays([pa.UnionArray.from_sparse(ids, members)], ["u"]),
        "interval": pa.array(cycled((3, -1, 5)), pa.month_day_nano_interval()),
        "hollow": pa.array(cycled({}), pa.struct([])),
        "hundreds": pa.array(cycled(Decimal("1E+2")), pa.decimal128(5, -2)),
    }


@each_pass
def test_arrow_holds_more_types_than_parquet(run, name):
    runs = pa.RunEndEncodedArray.from_arrays([150, 200, ROWS], ["a", None, "b"])
    table = pa.table({"url": URLS, "runs": runs, **only_in_arrow()})
    out, paths, rows = run(name, lambda _, path: write_arrow(table, path), "arrow", "arrow")
    assert_same_columns(read_arrow(out), [table] * len(paths), rows)


@pytest.mark.parametrize("column", only_in_arrow())
def test_parquet_refuses_what_it_cannot_hold(command, command_rows, refused, tmp_path, column):
    table = pa.table({"url": URLS, "n": range(ROWS), column: only_in_arrow()[column]})
    path = write_arrow(table, tmp_path / "in.arrow")
    assert f"the column '{column}'" in refused("fields", "-f", "*", path, "--to", "parquet")
    command("fields", "-f", "host,n", path, "--to", "parquet")
    assert len(command_rows("fields", "-f", "*", path)) == ROWS


def test_unions_and_runs_show_their_values(command, command_rows, tmp_path):
    runs = pa.RunEndEncodedArray.from_arrays([1, ROWS], pa.array([0, None], pa.date64()))
    table = pa.table({"url": URLS, "u": only_in_arrow()["dense"], "r": runs})
    path = write_arrow(table, tmp_path / "in.arrow")
    found = command_rows("fields", "-f", "u,r", path)[:2]
    assert found == [{"u": 1, "r": "1970-01-01T00:00:00"}, {"u": "b", "r": None}]
    command("fields", "-f", "r", path, "-o", tmp_path / "out.parquet")
    assert read_arrow(tmp_path / "out.parquet")["r"].to_pylist()[:2] == [date(1970, 1, 1), None]


def pandas_frame(shard):
    moments = pd.date_range("2026-03-04", periods=ROWS, freq="h")
    frame = pd.DataFrame(
        {
            "url": URLS,
            "Int64": pd.array(cycled(2**62 + 1), "Int64"),
            "UInt8": pd.array(cycled(200), "UInt8"),
            "Float32": pd.array(cycled(1.5), "Float32"),
            "boolean": pd.array(cycled(True), "boolean"),
            "string": pd.array(cycled("a"), "string"),
            "backed": pd.array(cycled(1), "int32[pyarrow]"),
            "naive": moments.as_unit("ns"),
            "zoned": moments.tz_localize("Asia/Tokyo"),
            "span": moments - moments[5],
            "period": moments.to_period("D"),
            "interval": pd.interval_range(0, ROWS),
            "day": cycled(date(2026, 3, 4)),
            "level": pd.Categorical(cycled("high", "low"), ["low", "unused", "high"], ordered=True),
            "label": pd.Categorical(labels(shard)),
        }
    )
    return frame.set_axis(pd.Index([f"{shard}.{row}" for row in range(ROWS)], name="id"))


@each_pass
@each_source
@each_target
def test_pandas(run, name, source, target):
    def write(shard, path):
        if source == "parquet":
            pandas_frame(shard).to_parquet(path, row_group_size=GROUP_ROWS)
        else:
            pandas_frame(shard).to_feather(path, chunksize=GROUP_ROWS)

    def read(path):
        return pd.read_parquet(path) if path.suffix == ".parquet" else pd.read_feather(path)

    out, paths, rows = run(name, write, source, target)
    shards = [read(path).iloc[rows] for path in paths]
    want = pd.concat(shards)
    want["label"] = pd.api.types.union_categoricals([shard["label"] for shard in shards])
    pd.testing.assert_frame_equal(read(out).drop(columns="host", errors="ignore"), want)


@each_target
def test_the_row_groups_of_one_file_may_differ_in_categories(command, tmp_path, target):
    frames = [pd.DataFrame({"url": URLS, "label": pd.Categorical(labels(n))}) for n in range(2)]
    tables = [pa.Table.from_pandas(frame) for frame in frames]
    with pq.ParquetWriter(tmp_path / "in.parquet", tables[0].schema) as file:
        for table in tables:
            file.write_table(table)
    command("fields", "-f", "*", tmp_path / "in.parquet", "-o", tmp_path / f"out.{target}")
    assert list(read_arrow(tmp_path / f"out.{target}").to_pandas()["label"]) == labels(0) + labels(
        1
    )


@each_source
@each_target
def test_a_large_dictionary_loses_only_its_unused_values(command, tmp_path, source, target):
    urls = pa.array([f"https://a{row % 2}.example/{row}" for row in range(80_000)])
    path, out = tmp_path / f"in.{source}", tmp_path / f"out.{target}"
    frame = pl.DataFrame({"url": urls}).cast(pl.Categorical(pl.Categories.random()))
    frame.write_parquet(path) if source == "parquet" else frame.write_ipc(path)
    command("filter", "--keep", "*", "--where", "host=a1.example", path, "-o", out)
    found = read_arrow(out)["url"]
    assert found.to_pylist() == urls.to_pylist()[1::2]
    assert len(found.chunks[-1].dictionary) < len(urls)


def test_pandas_keeps_the_type_of_a_named_or_renamed_column(command, tmp_path):
    path, out = tmp_path / "in.parquet", tmp_path / "out.parquet"
    numbers = pd.array(cycled(1), "Int64")
    pd.DataFrame({"url": URLS, "host": numbers, "n": numbers}).to_parquet(path)
    for fields, column in [("host,*", "input_host"), ("host,n", "n")]:
        command("fields", "-f", fields, path, "-o", out)
        found = pd.read_parquet(out)
        assert (found[column].dtype, found["host"][0]) == ("Int64", "a0.example")


def polars_frame(shard):
    level, moment = pl.Enum(["low", "unused", "high"]), datetime(2026, 3, 4, 5, 6, 7)
    columns = [
        (pl.Int8, [-1]),
        (pl.UInt64, [2**64 - 1]),
        (pl.Int128, [-(2**127), 2**127 - 1, 258]),
        (pl.UInt128, [2**128 - 1, 258]),
        (pl.Float16, [1.5]),
        (pl.Decimal(38, 2), [Decimal("-1.25")]),
        (pl.String, ["more than twelve bytes"]),
        (pl.Binary, [b"\xff"]),
        (pl.Date, [moment.date()]),
        (pl.Time, [moment.time()]),
        (pl.Datetime("ms", "Asia/Tokyo"), [moment]),
        (pl.Duration("ns"), [timedelta(days=-2)]),
        (pl.Null, []),
        (level, ["high", "low"]),
        (pl.List(level), [["high"], ["low", None]]),
        (pl.List(pl.Int128), [[-5, None]]),
        (pl.Array(pl.String, 2), [["a", None]]),
        (pl.Struct({"n": pl.Int128, "c": pl.Categorical}), [{"n": 1, "c": f"c{shard}"}]),
    ]
    frame = pl.DataFrame([pl.Series(str(kind), cycled(*values), kind) for kind, values in columns])
    # Each row group has other categories.
    label = pl.Series([f"{shard}.{row // 30}" for row in range(ROWS)], dtype=pl.Categorical)
    return frame.with_columns(url=pl.Series(URLS), label=label).with_columns(
        labels=pl.concat_list("label", "label")
    )


def write_polars(frame, path):
    if path.suffix == ".parquet":
        frame.write_parquet(path, row_group_size=GROUP_ROWS)
    else:
        frame.write_ipc(path, record_batch_size=GROUP_ROWS)
    return path


@each_pass
@each_source
@each_target
def test_polars(run, name, source, target):
    out, paths, rows = run(
        name, lambda n, path: write_polars(polars_frame(n), path), source, target
    )
    want = pl.concat([polars_frame(shard)[rows] for shard in range(len(paths))])
    found = (pl.scan_parquet if target == "parquet" else pl.scan_ipc)(out).collect()
    pl.testing.assert_frame_equal(found.drop("host", strict=False), want)


@pytest.mark.parametrize("source", ["parquet", "arrow", "arrows"])
def test_wide_integers_are_numbers_in_text(command, command_rows, tmp_path, source):
    frame, path = polars_frame(0), tmp_path / f"in.{source}"
    frame.write_ipc_stream(path) if source == "arrows" else write_polars(frame, path)
    assert command("fields", "-f", "host", path).startswith(b"a0.example\n")
    names = ["Int128", "UInt128"]
    assert command_rows("fields", "-f", ",".join(names), path) == frame.select(names).to_dicts()
    assert len(command_rows("fields", "-f", "url", "--where", "Int128=258", path)) == ROWS // 4


@each_target
def test_an_output_without_rows_keeps_its_types(command, tmp_path, target):
    path, out = write_polars(polars_frame(0), tmp_path / "in.parquet"), tmp_path / f"out.{target}"
    command("fields", "-f", "*", "--where", "host=none.example", path, "-o", out)
    found = (pl.read_parquet if target == "parquet" else pl.read_ipc)(out)
    pl.testing.assert_frame_equal(found, polars_frame(0).clear())


def test_shards_must_agree_in_what_their_values_mean(command, refused, tmp_path):
    pairs = [
        [pl.Series(["a"], dtype=pl.Enum(values)) for values in [["a"], ["b", "a"]]],
        [pa.array(["1"], pa.json_()), pa.array(["no JSON"])],
    ]
    for pair in pairs:
        paths = [tmp_path / "0.parquet", tmp_path / "1.parquet"]
        for column, path in zip(pair, paths, strict=True):
            if isinstance(column, pl.Series):
                write_polars(pl.DataFrame({"url": ["/"], "c": column}), path)
            else:
                write_arrow(pa.table({"url": ["/"], "c": column}), path)
        assert "the column 'c'" in refused("fields", "-f", "*", *paths, "--to", "parquet")
        assert len(command("fields", "-f", "*", *paths).splitlines()) == 3


def test_dates_of_both_formats_merge(command, tmp_path):
    table = pa.table({"url": ["/"], "day": pa.array([date(2026, 3, 4)], pa.date64())})
    paths = [write_arrow(table, tmp_path / f"in.{source}") for source in FORMATS]
    command("fields", "-f", "*", *paths, "-o", tmp_path / "out.arrow")
    assert_same_columns(read_arrow(tmp_path / "out.arrow"), [table, table])


DUCKDB_COLUMNS = {
    "tiny": "n::UTINYINT",
    "huge": "n::HUGEINT",
    "price": "(n / 4)::DECIMAL(30, 2)",
    "months": "INTERVAL '3 months 1 day 2.5 seconds' * n",
    "spans": "[{'span': INTERVAL 14 MONTH}, NULL]",
    "id": "'00000000-0000-0000-0000-000000000007'::UUID",
    "ids": "MAP {'a': '80000000-0000-0000-0000-000000000007'::UUID}",
    "document": "json_object('n', n)",
    "variant": "{'n': n, 'list': [1, 2]}::VARIANT",
    "place": "'POINT (1 2)'::GEOMETRY",
    "clock": "'12:00:00+02'::TIMETZ",
    "midnight": "'24:00:00'::TIME",
    "never": "['infinity', '-infinity', '290000-01-01'][n % 3 + 1]::TIMESTAMP",
    "never_zoned": "'infinity'::TIMESTAMPTZ",
    "no_day": "'-infinity'::DATE",
    "fine": "'2026-03-04 05:06:07.123456789'::TIMESTAMP_NS",
    "mood": "'sad'::ENUM('sad', 'glad')",
    "choice": "union_value(n := n)",
    "pair": "[n, 1]::INT[2]",
    "bytes": "'\\xFF'::BLOB",
}


def write_duckdb(path, names=DUCKDB_COLUMNS, options=""):
    columns = [f"CASE WHEN n % 5 < 4 THEN {DUCKDB_COLUMNS[name]} END AS {name}" for name in names]
    url = "'https://a' || n % 4 || '.example/' || n AS url"
    rows = f"SELECT {url}, {', '.join(columns)} FROM (SELECT range % 200 AS n FROM range({ROWS}))"
    duckdb.sql(f"COPY ({rows}) TO '{path}' (FORMAT parquet {options})")
    return path


def assert_same_in_duckdb(found, paths, rows, left_out=None):
    names = [name for name in duckdb.read_parquet(str(paths[0])).columns if name != left_out]
    found, want = found.select(*names), [duckdb.read_parquet(str(p)).select(*names) for p in paths]
    assert list(map(str, found.types)) == list(map(str, want[0].types))
    texts = [relation.select("COLUMNS(*)::VARCHAR").fetchall() for relation in [found, *want]]
    assert texts[0] == [shard[row] for shard in texts[1:] for row in rows]


# A geometry is described in the file's metadata, or has a logical type.
each_geometry = pytest.mark.parametrize("options", ["", ", GEOPARQUET_VERSION 'NONE'"])


@each_pass
@each_geometry
def test_duckdb(run, name, options):
    def write(_, path):
        write_duckdb(path, options=options)

    out, paths, rows = run(name, write, "parquet", "parquet")
    assert_same_in_duckdb(duckdb.read_parquet(str(out)), paths, rows)


@each_pass
@each_geometry
def test_duckdb_through_arrow(run, command, tmp_path, name, options):
    def write(_, path):
        write_duckdb(path, [name for name in DUCKDB_COLUMNS if name != "clock"], options)

    out, paths, rows = run(name, write, "parquet", "arrow")
    # DuckDB reads no shredded variant from Arrow, but gets it back from Parquet.
    table = read_arrow(out).drop_columns("variant")
    assert_same_in_duckdb(duckdb.from_arrow(table), paths, rows, "variant")
    command("fields", "-f", "*", out, "-o", tmp_path / "back.parquet")
    assert_same_in_duckdb(duckdb.read_parquet(str(tmp_path / "back.parquet")), paths, rows)


def test_arrow_has_no_time_with_a_zone(refused, tmp_path):
    path = write_duckdb(tmp_path / "in.parquet")
    assert "the column 'clock'" in refused("fields", "-f", "*", path, "--to", "arrow")


def test_extreme_times_are_text_and_keys(command, command_rows, tmp_path):
    path, names = write_duckdb(tmp_path / "in.parquet"), "never,never_zoned,no_day,midnight"
    want = ["infinity", "-infinity", "+290000-01-01T00:00:00"]
    rows = command_rows("fields", "-f", "*", path)
    assert [row["never"] for row in rows[:3]] == want
    first = ["infinity", "infinity", "-infinity", "24:00:00"]
    assert [rows[0][name] for name in names.split(",")] == first
    assert rows[1]["months"].startswith("3 mons 1 days 2.5")
    assert list(command_rows("fields", "-f", "url", "--keep", names, path)[0].values())[1:] == first
    assert {row["never"] for row in command_rows("count", "-f", names, path)} == {*want, None}


def test_every_column_is_copied_as_it_is_stored(command, tmp_path):
    path, out = write_duckdb(tmp_path / "in.parquet"), tmp_path / "out.parquet"
    command("fields", "-f", "*,host", path, "-o", out)
    codecs = f"SELECT path_in_schema FROM parquet_metadata('{out}') WHERE compression != 'SNAPPY'"
    assert duckdb.sql(codecs).fetchall() == [("host",)]


def test_an_arrow_schema_that_does_not_fit_is_ignored(command_rows, tmp_path):
    other = pa.schema({"url": pa.string(), "n": pa.struct({"a": pa.int8()})})
    for hint in [base64.b64encode(other.serialize()), b"no schema"]:
        table = pa.table({"url": ["/a"], "n": [[1]]})
        with pq.ParquetWriter(tmp_path / "in.parquet", table.schema, store_schema=False) as file:
            file.write_table(table)
            file.add_key_value_metadata({"ARROW:schema": hint})
        assert command_rows("fields", "-f", "*", tmp_path / "in.parquet") == table.to_pylist()


def test_a_type_of_the_future_fails_only_where_it_is_asked_for(command, refused, tmp_path):
    path = tmp_path / "in.parquet"
    write_arrow(pa.table({"url": ["/a"], "odd": pa.nulls(1)}), path, store_schema=False)
    # In the footer, the logical type UNKNOWN, which is number 11, becomes number 30.
    stored, known = path.read_bytes(), b"odd\x6c\xbc\x00"
    assert stored.count(known) == 1
    stored = stored.replace(known, b"odd\x6c\x0c\x3c\x00")
    length = int.from_bytes(stored[-8:-4], "little") + 1
    path.write_bytes(stored[:-8] + length.to_bytes(4, "little") + b"PAR1")
    assert command("fields", "-f", "path", path) == b"/a\n"
    assert "the column 'odd'" in refused("fields", "-f", "*", path)
    assert "the column 'odd'" in refused("fields", "-f", "path", "--where", "odd=1", path)


SPARK_COLUMNS = {
    "tiny": "CAST(id % 100 AS TINYINT)",
    "price": "CAST(id / 4 AS DECIMAL(30, 2))",
    "day": "DATE'1500-03-04'",
    "instant": "TIMESTAMP'9999-03-04 05:06:07.123456'",
    "local": "TIMESTAMP_NTZ'2026-03-04 05:06:07'",
    "months": "INTERVAL '1-3' YEAR TO MONTH",
    "span": "INTERVAL '-1 02:03:04.5' DAY TO SECOND",
    "caseless": "'a' COLLATE UTF8_LCASE",
    "bytes": "X'FF'",
    "variant": "parse_json(concat('{\"n\": ', id, '}'))",
    "nested": "array(named_struct('at', TIMESTAMP'2026-03-04', 'span', INTERVAL '2' MONTH))",
    "pairs": "map(id, array('a'))",
}


@pytest.fixture(scope="module")
def spark(spark):
    session = spark.newSession()
    session.conf.set("spark.sql.session.timeZone", "Asia/Tokyo")
    session.conf.set("spark.sql.parquet.datetimeRebaseModeInWrite", "CORRECTED")
    return session


def read_spark(spark, path):
    frame = spark.read.parquet(str(path)).drop("host")
    return frame.schema, frame.selectExpr("CAST(struct(*) AS STRING)").collect()


@pytest.fixture(scope="module")
def spark_shard(spark, tmp_path_factory):
    """A file, with the schema and the rows that Spark reads from it."""
    folder = tmp_path_factory.mktemp("spark") / "shards"
    columns = [f"IF(id % 5 < 4, {value}, NULL) AS {name}" for name, value in SPARK_COLUMNS.items()]
    url = "concat('https://a', id % 4, '.example/', id) AS url"
    spark.range(ROWS, numPartitions=1).selectExpr(url, *columns).write.parquet(str(folder))
    [path] = folder.glob("*.parquet")
    return path, *read_spark(spark, path)


@each_pass
@each_target
def test_spark(run, command, spark, spark_shard, name, target):
    shard, schema, texts = spark_shard
    out, paths, rows = run(name, lambda _, path: shutil.copy(shard, path), "parquet", target)
    if target == "arrow":
        # Spark reads no Arrow files.
        assert read_arrow(out)["instant"].type == pa.timestamp("us", "UTC")
        command("fields", "-f", "*", out, "-o", out.with_suffix(".parquet"))
    found = read_spark(spark, out.with_suffix(".parquet"))
    assert found == (schema, [texts[row] for _ in paths for row in rows])
