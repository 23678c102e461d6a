"""Shards and parts have the rows that the hash says, in every format and engine."""

import gzip
import itertools
import mmap
import pickle
import subprocess
import sys

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.dataset as ds
import pytest
from xxhash import xxh3_64_intdigest

import urlslice
from urlslice._prepared import Prepared

URLS = [f"http://H{n % 997}.example:{n % 7}/{n}" if n % 50 else f"/{n}" for n in range(20_000)]


def shard_of(key, count):
    return xxh3_64_intdigest(("" if key is None else str(key).lower()).encode()) % count


@pytest.mark.parametrize("field", ["host", "port_number"])
def test_a_shard_is_the_same_in_every_engine(field, command, tmp_path):
    want = [shard_of(key, 3) == 1 for key in urlslice.fields(URLS, field)[field]]
    shard, urls = f"{field}=1/3", pa.table({"url": URLS})
    assert urlslice.matches(URLS, shard=shard) == want
    assert (
        pl.DataFrame(urls).select(urlslice.polars.matches("url", shard=shard)).to_series().to_list()
        == want
    )
    connection = duckdb.connect()
    urlslice.duckdb.register_matches(connection, "sampled", shard=shard)
    assert [own for (own,) in connection.sql("SELECT sampled(url) FROM urls").fetchall()] == want
    (tmp_path / "urls").write_text("\n".join(URLS))
    kept = command("filter", "--shard", shard, tmp_path / "urls").decode().split()
    assert kept == [url for url, passes in zip(URLS, want, strict=True) if passes]


def test_the_lists_of_a_pattern_travel_with_an_expression(tmp_path):
    for name, text in [("a", "h1.example/1\n"), ("b", "h2.example/2\n")]:
        (tmp_path / name).write_text(text)
    pickled = pickle.dumps(Prepared(None, {"where": f"url under @{tmp_path}/*"}))
    for name in "ab":
        (tmp_path / name).unlink()
    assert list(itertools.compress(URLS, pickle.loads(pickled)(URLS)["matches"])) == URLS[1:3]


@pytest.mark.parametrize("name", ["in.txt", "in.csv.gz"])
def test_each_part_of_text_is_its_shard(command, tmp_path, name):
    text = (
        "\n".join(URLS) if name == "in.txt" else "n,url\n" + "".join(f"1,{url}\n" for url in URLS)
    )
    (tmp_path / name).write_bytes(
        gzip.compress(text.encode()) if "gz" in name else text.encode() * 20
    )
    command("filter", "--partition", "host=3", tmp_path / name, "-o", f"{tmp_path}/parts/")
    for part in range(3):
        written = (tmp_path / "parts" / name.replace("in", f"part-{part:05}")).read_bytes()
        shard = command("filter", "--shard", f"host={part}/3", tmp_path / name)
        assert (gzip.decompress(written) if "gz" in name else written) == shard


@pytest.mark.parametrize("to", ["parquet", "arrow"])
def test_parts_keep_their_types(command, tmp_path, to):
    numbers = range(len(URLS))
    frame = pd.DataFrame(
        {"url": URLS, "n": numbers, "items": [[n, None][: n % 3] for n in numbers]}
    )
    frame["size"] = pd.Categorical(
        [["s", "l", None][n % 3] for n in numbers], ["s", "m", "l"], True
    )
    frame.to_parquet(tmp_path / "in.parquet", row_group_size=3000)
    frame = pd.read_parquet(tmp_path / "in.parquet")
    job = ["fields", "-f", "*", "--to", to, "--partition", "host=5", "--max-per", "host=10"]
    command(
        *job, tmp_path / "in.parquet", "-o", f"{tmp_path}/parts/", "--rejects", f"{tmp_path}/r/"
    )
    read = pd.read_parquet if to == "parquet" else pd.read_feather
    rejects = read(tmp_path / f"r/rejects.{to}")
    kept = frame[~frame["n"].isin(rejects["n"])]
    hosts = urlslice.fields(kept["url"], "host")["host"]
    for part in range(5):
        want = kept[[shard_of(host, 5) == part for host in hosts]].reset_index(drop=True)
        pd.testing.assert_frame_equal(read(tmp_path / f"parts/part-{part:05}.{to}"), want)
    assert len(rejects) > 5000


@pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux's limits")
@pytest.mark.parametrize("to", ["tsv", "parquet"])
def test_the_most_parts_need_little_memory_and_few_open_files(binary, command, tmp_path, to):
    urls = f"seq -f 'http://a.example/{'long/' * 120}%.0f' 1000000"
    job = f"{binary} fields -f url,line --partition url=1024 --to {to} -j 2 -o {tmp_path}/"
    subprocess.run(["bash", "-c", f"{urls} | (ulimit -d {500 << 10} -n 64; {job})"], check=True)
    assert len(list(tmp_path.iterdir())) == 1024
    query = f"SELECT count(*), count(DISTINCT line) FROM '{tmp_path}/*.{to}'"
    assert duckdb.sql(query).fetchall() == [(1_000_000, 1_000_000)]


def test_folders_give_what_pyarrow_reads(tmp_path, s3):
    table = pa.table({"url": URLS[:4], "day": ["a b", "1/2", None, "é=+"], "subset": list("xxxy")})
    ds.write_dataset(
        table,
        tmp_path,
        format="parquet",
        partitioning=["day", "subset"],
        partitioning_flavor="hive",
    )
    for path in tmp_path.rglob("*.parquet"):
        s3.put(f"index/{path.relative_to(tmp_path)}", path.read_bytes())
    for place, options in [
        (tmp_path, None),
        (f"{s3.url}/index", s3.options),
        (f"{s3.url}/index/*/*/*", s3.options),
    ]:
        scan = urlslice.scan(
            place, ["url", "day", "subset"], where="subset=x", storage_options=options
        )
        assert scan.to_arrow().sort_by("url") == table.slice(0, 3).sort_by("url")
        assert scan.stats["unopened"] == 1


@pytest.mark.parametrize("name", ["urls.txt", "links.csv", "access.log"])
def test_offsets_of_a_buffer_are_those_of_its_file(samples, command_rows, name):
    want = command_rows("offsets", "-q", samples / name)
    with (
        open(samples / name, "rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as text,
    ):
        for buffer in [text, text[:], bytearray(text)]:
            assert urlslice.offsets(buffer).to_arrow().to_pylist() == want
    assert len(urlslice.offsets(b"")) == 0
