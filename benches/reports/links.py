"""Finding URLs in pages and in text.

usage: links.py URLSLICE FOLDER_OF_INPUTS
"""

import json
import sys
from pathlib import Path

from fastwarc.warc import ArchiveIterator, WarcRecordType
from selectolax.lexbor import LexborHTMLParser

from markdown import figure, print_table
from race import HEADING, THREADS, Job, peak_bytes, process, race

GRAPH = "count --links -f page:domain,domain --where tag=a"
ALL_LINKS = "fields --links -f page,resolved,tag,rel,anchor"
IN_TEXT = "fields -f url --from text"


def anchors(path: Path) -> list[str | None]:
    """The least that a link graph needs. Nothing is resolved or written."""
    hrefs = []
    with path.open("rb") as file:
        for record in ArchiveIterator(file, record_types=WarcRecordType.response):
            page = LexborHTMLParser(record.reader.read())
            hrefs = [anchor.attrs["href"] for anchor in page.css("a[href]")]
    return hrefs


def write_prose(documents: Path, path: Path) -> None:
    with documents.open(encoding="utf-8") as source, path.open("w", encoding="utf-8") as file:
        for document in map(json.loads, source):
            file.write(f"{document['text']}(see {document['url']}).\n")


if __name__ == "__main__":
    binary, folder = sys.argv[1], Path(sys.argv[2])
    warc, prose = folder / "crawl.warc.gz", folder / "prose.txt"
    if not prose.exists():
        write_prose(folder / "documents.jsonl", prose)

    def command(args: str, path: Path) -> list[str]:
        return [binary, *args.split(), str(path), f"-j{THREADS}"]

    rows = []
    for name, args in [("a domain graph", GRAPH), ("all links", ALL_LINKS)]:
        peers: dict[str, Job] = {"FastWARC with selectolax": lambda: anchors(warc)}
        rows += race(f"{name} of `{warc.name}`", process(*command(args, warc)), peers, rounds=3)
    for path in [prose, folder / "big-long-mix.txt"]:
        ripgrep = process("rg", "-o", r"https?://\S+", path)
        rows += race(
            f"URLs in `{path.name}`", process(*command(IN_TEXT, path)), {"ripgrep": ripgrep}
        )
    print_table("Finding URLs", HEADING, rows)
    peaks = [("all links", command(ALL_LINKS, warc)), ("URLs in text", command(IN_TEXT, prose))]
    print_table(
        "Memory",
        ["job", "peak MiB"],
        ([name, figure(peak_bytes(job) / 2**20)] for name, job in peaks),
    )
