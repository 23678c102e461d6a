"""One list of URLs in each kind of file that is read in a way of its own."""

import gzip
import io
import random
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import urlslice

URLS = [f"https://h{row}.example/{random.Random(row).getrandbits(99)}" for row in range(20_000)]
LIST = "\n".join(URLS).encode()


def written(write):
    out = io.BytesIO()
    write(out)
    return out.getvalue()


def as_zip(out):
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("urls.txt", LIST)


def as_arrow(out):
    with pa.ipc.new_file(out, pa.schema({"url": pa.string()})) as writer:
        writer.write_table(pa.table({"url": URLS}), 5000)


def as_warc(url):
    head = f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: {url}\r\nContent-Length: 0\r\n"
    return head.encode() + b"\r\n\r\n\r\n"


FILES = {
    "list": LIST,
    "gzip": gzip.compress(LIST),
    "members": b"".join(gzip.compress(LIST[at : at + 9999]) for at in range(0, len(LIST), 9999)),
    "warc": b"".join(map(as_warc, URLS)),
    "zip": written(as_zip),
    "arrow": written(as_arrow),
    "parquet": written(lambda out: pq.write_table(pa.table({"url": URLS}), out, 5000)),
}
each_format = pytest.mark.parametrize("content", FILES.values(), ids=FILES)


def column(files, name="url", **options):
    return urlslice.scan(files, name, **options).to_arrow()[name].to_pylist()
