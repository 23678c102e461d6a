"""A filter on a wide Parquet file decodes the other columns only where a URL passes.

An Arrow file is always decoded whole, so it shows what the same rows should give.
"""

import subprocess
import sys
from random import Random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from test_types import ROWS, assert_same_columns, pyarrow_table, read_arrow

MANY_ROWS = 6000


def long_texts(rows):
    random = Random(23)
    return [None if row % 11 == 0 else random.randbytes(300).hex() for row in range(rows)]


@pytest.mark.parametrize("target", ["parquet", "arrow"])
@pytest.mark.parametrize("rows", [[0], [99, 100], [7, 8, 60, 299], range(100, 203)])
def test_each_type_keeps_its_values(command, tmp_path, target, rows):
    table = pyarrow_table(0).append_column("text", [long_texts(ROWS)])
    source, out = tmp_path / "wide.parquet", tmp_path / f"out.{target}"
    pq.write_table(table, source, row_group_size=100)
    wanted = f"path~^/({'|'.join(map(str, rows))})$"
    command("filter", "--keep", "*", "--where", wanted, source, "-o", out)
    assert_same_columns(read_arrow(out), [read_arrow(source)], rows)


@pytest.fixture(scope="module")
def same_rows(tmp_path_factory):
    random, folder = Random(1), tmp_path_factory.mktemp("late")
    usual = ["https://a.example/?q=1", "b.example/x", "HTTP://C.example\\y", None]
    rare = ["https://www.rare.example/?token=1", "rare.example:80/a", "hxxp://rare[.]example"]
    # A run of rare rows, a long stretch with none, and then a few here and there.
    shares = [0.9] * 200 + [0] * 2800 + [0.02] * 3000
    table = pa.table(
        {
            "id": range(MANY_ROWS),
            "text": long_texts(MANY_ROWS),
            "url": [random.choice(rare if random.random() < it else usual) for it in shares],
            "meta": [{"page": f"https://p{row % 3}.example/"} for row in range(MANY_ROWS)],
            "at": pa.array(range(MANY_ROWS), pa.timestamp("us")),
        }
    )
    for group_rows in [1000, MANY_ROWS]:
        small_pages = {"data_page_size": 20_000, "write_batch_size": 16, "use_dictionary": False}
        path = folder / f"{group_rows}.parquet"
        pq.write_table(table, path, row_group_size=group_rows, **small_pages)
    with pa.ipc.new_file(folder / "whole.arrow", table.schema) as file:
        file.write_table(table)
    return folder


@pytest.mark.parametrize(
    "job",
    [
        "fields -f *,line,domain",
        "fields -f text,id --where id>3500 --where line<5900",
        "fields -f text,at --as browser",
        "fields -f text --as reference",
        "fields -f text,rewritten --refang --default-scheme http",
        "fields -f * --redact token",
        "fields -f text,resolved --base-column meta.page",
        "fields -f text --base https://rare.example/ --where path=/b.example/x",
        "filter --keep text --to jsonl --max-per meta.page=70",
        "count -f meta.page --sum id --distinct text",
        "params --keep text",
    ],
)
def test_the_result_is_that_of_decoding_all(command, same_rows, job):
    def result(name):
        return command(*job.split(), "--site", "rare.example", same_rows / name)

    want = result("whole.arrow")
    assert want.count(b"\n") > 3
    assert result("1000.parquet") == result(f"{MANY_ROWS}.parquet") == want


def test_a_group_in_which_no_row_passes_is_not_decoded(command, same_rows, tmp_path):
    stored = bytearray((same_rows / "1000.parquet").read_bytes())
    start = pq.read_metadata(same_rows / "1000.parquet").row_group(1).column(1).data_page_offset
    stored[start : start + 64] = b"\xff" * 64
    (tmp_path / "holed.parquet").write_bytes(stored)

    job = ["fields", "-f", "*", "--site", "rare.example"]
    assert command(*job, tmp_path / "holed.parquet") == command(*job, same_rows / "whole.arrow")
    with pytest.raises(subprocess.CalledProcessError):
        command("fields", "-f", "*", tmp_path / "holed.parquet")


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limit on a process's data")
def test_rows_that_fail_take_no_room_in_a_column_of_images(binary, tmp_path):
    image, urls = bytes(100_000), ["http://a.example/"] * 8192
    urls[777] = "http://rare.example/"
    images = pa.chunked_array([pa.array([image] * 64, pa.binary(len(image)))] * 128)
    source, out = tmp_path / "images.parquet", tmp_path / "out.parquet"
    small_pages = {"use_dictionary": False, "write_batch_size": 4, "compression": "zstd"}
    pq.write_table(pa.table({"url": urls, "image": images}), source, **small_pages)

    job = [binary, "fields", "-j1", "-f", "*", "--site", "rare.example", source, "-o", out]
    subprocess.check_call(["sh", "-c", 'ulimit -d 300000; exec "$@"', "sh", *job])
    assert pq.read_table(out).to_pylist() == [{"url": urls[777], "image": image}]
