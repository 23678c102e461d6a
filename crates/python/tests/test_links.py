import collections
import re

import html5lib
import pyarrow
import pytest
from warcio.archiveiterator import ArchiveIterator

import urlslice

BLANKS = " \t\n\r\f"


def anchors_by_html5lib(path):
    """For each page, its links with their texts. warcio undoes chunks and compression."""
    pages = collections.defaultdict(list)
    with path.open("rb") as file:
        for record in ArchiveIterator(file, arc2warc=True):
            headers = record.http_headers
            kind = (headers and headers.get_header("Content-Type")) or ""
            if record.rec_type != "response" or not kind.lower().startswith("text/html"):
                continue
            charset = re.search(r"charset=([\w-]+)", kind, re.I)
            tree = html5lib.parse(
                record.content_stream().read(),
                namespaceHTMLElements=False,
                transport_encoding=charset and charset[1],
                useChardet=False,
            )
            for silent in [*tree.iter("script"), *tree.iter("style")]:
                silent.text = ""
            for comment in (node for node in tree.iter() if callable(node.tag)):
                comment.text = ""
            for anchor in tree.iter("a"):
                text = re.sub(f"[{BLANKS}]+", " ", "".join(anchor.itertext())).strip(BLANKS)
                if href := anchor.get("href", "").strip(BLANKS):
                    page = record.rec_headers.get_header("WARC-Target-URI")
                    pages[page].append((href, text or None))
    return pages


def anchors_by_urlslice(path):
    scan = urlslice.scan(path, ["page", "url", "anchor"], links=True, where="tag=a")
    pages = collections.defaultdict(list)
    for row in pyarrow.table(scan).to_pylist():
        pages[row["page"]].append((row["url"], row["anchor"]))
    return pages


@pytest.mark.parametrize(
    "name", ["whirlwind.warc.gz", "example.warc.gz", "example-wget-bad-target-uri.warc.gz"]
)
def test_anchors_and_their_texts_equal_those_of_an_independent_parser(public_data, name):
    want = anchors_by_html5lib(public_data / "warc" / name)
    assert want
    assert anchors_by_urlslice(public_data / "warc" / name) == want


def test_old_pages_have_the_anchors_that_an_independent_parser_finds(public_data, tmp_path):
    """A tree builder repeats and moves unclosed anchors, so order and number may differ."""
    path = public_data / "warc" / "blackbook.arc"
    # This old file has no line end between records, which warcio needs.
    mended = tmp_path / "mended.arc"
    with path.open("rb") as old, mended.open("wb") as new:
        for head in filter(bytes.strip, old):
            content = old.read(int(head.split()[-1]))
            if not head.startswith(b"filedesc:"):
                new.write(head + content + b"\n")
    found, want = (
        {page: {href for href, _ in anchors} for page, anchors in pages.items()}
        for pages in (anchors_by_urlslice(path), anchors_by_html5lib(mended))
    )
    assert want
    assert found == want


def test_scan_finds_the_urls_in_a_text(samples):
    scan = urlslice.scan(samples / "report.txt", ["domain"], format="text", refang=True)
    assert "example.net" in pyarrow.table(scan)["domain"].to_pylist()
