"""Wraps the big long mix in the records that users have. datasets/README.md lists the files.

usage: inputs.py FOLDER_OF_INPUTS FOLDER_OF_PUBLIC_DATA
"""

import base64
import gzip
import json
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random
from uuid import UUID

import pyarrow as pa
import pyarrow.parquet as pq

INDEX_RECORDS = 1_000_000
LINES_PER_MEMBER = 3000
DOCUMENTS = 200_000
ROW_GROUPS = 20
CAPTURES = 5000
HOST_COUNTS = [1_000_000, 10_000_000]

random = Random(3986)


def digest() -> str:
    return base64.b32encode(random.randbytes(20)).decode()


def index_line(url: str) -> str:
    host, _, rest = url.partition("://")[2].lower().partition("/")
    key = f"{','.join(reversed(host.removeprefix('www.').split('.')))})/{rest.replace(' ', '%20')}"
    time = f"202603{random.randint(10, 23)}{random.randint(10, 23)}{random.randint(1000, 5959)}"
    record = {
        "url": url,
        "mime": "text/html",
        "mime-detected": random.choice(["text/html", "text/html", "application/xhtml+xml"]),
        "status": random.choice(["200", "200", "200", "301", "404"]),
        "digest": digest(),
        "length": str(random.randint(500, 90_000)),
        "offset": str(random.randrange(10**9)),
        "filename": f"crawl-data/CC-MAIN-2026-12/segments/17{random.randint(100, 199)}47474440.42"
        f"/warc/CC-MAIN-{time}-{time}-{random.randrange(900):05}.warc.gz",
        "charset": "UTF-8",
        "languages": random.choice(["eng", "eng", "deu", "fra,eng"]),
    }
    return f"{key} {time} {json.dumps(record)}\n"


def csv_rows(urls: list[str], words: list[str]) -> Iterator[str]:
    def quoted(cell: str) -> str:
        return '"' + cell.replace('"', '""') + '"'

    yield "id,title,url,status,fetched\n"
    for number, url in enumerate(urls):
        gap = random.choices([" ", ", ", ' "new" ', "\n"], [70, 24, 5, 1])[0]
        title = gap.join(" ".join(random.choices(words, k=count)) for count in [4, 3])
        yield f"{number},{quoted(title)},{quoted(url)},200,2026-03-{random.randint(10, 23)}\n"


def documents(urls: list[str], words: list[str]) -> Iterator[str]:
    ends = [". ", ". ", ", ", ".\n", ' "so" ']
    sentences = [" ".join(random.choices(words, k=14)) + random.choice(ends) for _ in range(50_000)]
    for url in urls:
        text = "".join(random.choices(sentences, k=random.randint(3, 40)))
        document = {"text": text, "id": digest(), "url": url, "score": random.random()}
        yield json.dumps(document, ensure_ascii=False) + "\n"


def warc_record(kind: str, url: str, content: bytes) -> bytes:
    headers = [
        "WARC/1.0",
        f"WARC-Type: {kind}",
        "WARC-Date: 2026-03-14T09:26:53Z",
        f"WARC-Record-ID: <{UUID(bytes=random.randbytes(16)).urn}>",
        f"Content-Length: {len(content)}",
        f"Content-Type: application/http; msgtype={kind}",
        "WARC-IP-Address: 192.0.2.7",
        f"WARC-Target-URI: {url}",
        f"WARC-Block-Digest: sha1:{digest()}",
    ]
    return "\r\n".join([*headers, "", ""]).encode() + content + b"\r\n\r\n"


def captures(urls: list[str], page: bytes) -> Iterator[bytes]:
    for url in urls:
        yield warc_record("request", url, b"GET / HTTP/1.1\r\nAccept: text/html\r\n\r\n")
        yield warc_record("response", url, b"HTTP/1.1 200 OK\r\n\r\n" + page)
        yield warc_record("metadata", url, b"fetchTimeMs: %d\r\n" % random.randrange(900))


def distinct_hosts(count: int) -> Iterator[str]:
    syllables = ["an", "ber", "co", "del", "es", "for", "gi", "ka", "lo", "mar", "net", "pro"]
    for number in range(count):
        suffix = random.choice(["com", "org", "net", "co.uk"])
        yield f"{''.join(random.choices(syllables, k=4))}{number}.{suffix}\n"


def write_text(path: Path, lines: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(lines)


def write_members(path: Path, members: Iterable[bytes]) -> None:
    with path.open("wb") as file:
        file.writelines(gzip.compress(member, 6, mtime=0) for member in members)


def write_parquet(path: Path, urls: list[str]) -> None:
    lengths = [random.randint(500, 90_000) for _ in urls]
    table = pa.table({"id": range(len(urls)), "url": urls, "length": lengths})
    pq.write_table(table, path, row_group_size=len(urls) // ROW_GROUPS)


def main(folder: Path, data: Path) -> None:
    urls = (folder / "big-long-mix.txt").read_text().split("\n")[:-1]
    warc = gzip.decompress((data / "warc/whirlwind.warc.gz").read_bytes())
    page = warc[warc.index(b"<!DOCTYPE html>") : warc.rindex(b"</html>")]
    extract = gzip.decompress((data / "warc/whirlwind.warc.wet.gz").read_bytes()).decode()
    words = re.findall(r"[^\W\d]+", extract)

    index = [index_line(url) for url in urls[:INDEX_RECORDS]]
    write_text(folder / "index.cdxj", index)
    starts = range(0, len(index), LINES_PER_MEMBER)
    members = ("".join(index[start : start + LINES_PER_MEMBER]).encode() for start in starts)
    write_members(folder / "index.cdxj.gz", members)
    write_text(folder / "table.csv", csv_rows(urls, words))
    write_text(folder / "documents.jsonl", documents(urls[:DOCUMENTS], words))
    write_parquet(folder / "table.parquet", urls)
    write_parquet(folder / "distinct.parquet", [f"{url}/{row}" for row, url in enumerate(urls)])
    write_members(folder / "crawl.warc.gz", captures(urls[:CAPTURES], page))
    for count in HOST_COUNTS:
        write_text(folder / f"hosts-{count}.txt", distinct_hosts(count))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
