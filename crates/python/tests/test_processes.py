"""Scans whose bytes come from Python code, when their process forks or exits."""

import gzip
import io
import multiprocessing
import os
import subprocess
import sys

import pytest
from each_format import FILES, LIST, URLS

import urlslice

needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")


def outcomes_in_children(scan):
    context = multiprocessing.get_context("fork")
    outcomes = context.Queue()

    def read():
        try:
            outcomes.put([url for batch in scan for url in batch["url"]] == URLS * 10)
        except OSError as error:
            outcomes.put(str(error))

    for _ in range(3):
        context.Process(target=read, daemon=True).start()
    return [outcomes.get(timeout=60) for _ in range(3)]


@needs_fork
def test_children_share_a_file_on_disk_or_on_a_server(tmp_path, web):
    content = (LIST + b"\n") * 10
    (tmp_path / "urls").write_bytes(content)
    with (tmp_path / "urls").open("rb") as file:
        for source in (file, web.serve("a", content)):
            assert outcomes_in_children(urlslice.scan(source, "*")) == [True] * 3


@needs_fork
def test_children_refuse_a_stream_that_their_parent_has_begun(tmp_path, web):
    web.has_ranges = False
    (tmp_path / "urls").write_bytes(FILES["gzip"])
    with gzip.open(tmp_path / "urls") as file:
        for source in (file, web.serve("a", LIST)):
            outcomes = outcomes_in_children(urlslice.scan(source, "*"))
            assert all("before a fork" in outcome for outcome in outcomes)


@needs_fork
def test_children_refuse_a_file_whose_position_they_would_share(tmp_path):
    class Wrapped(io.FileIO):
        pass

    (tmp_path / "urls").write_bytes(LIST)
    with Wrapped(tmp_path / "urls") as file:
        assert all("before a fork" in it for it in outcomes_in_children(urlslice.scan(file)))


@pytest.mark.parametrize("source", ["Slow()", "Endless()", "Stalled()", "sys.argv[1]"])
def test_python_exits_cleanly_while_a_scan_reads_ahead(web, source):
    program = f"""
import io, sys, time, urlslice
LINES = b"http://example.org/\\n" * 10_000

class Slow(io.BytesIO):
    def __init__(self):
        super().__init__(LINES * 100)

    def read(self, count):
        time.sleep(0.01)
        return super().read(count)

class Endless(Slow):
    def seekable(self):
        return False

    def read(self, count):
        self.seek(0)
        return super().read(min(count, 100_000) // 20 * 20)

class Stalled(Endless):
    pauses = [0] * 5

    def read(self, count):
        time.sleep(self.pauses.pop() if self.pauses else 1000)
        return super().read(count)

class Lingering:
    def __del__(self, sleep=time.sleep):
        sleep(0.1)

keeps_the_exit_busy = Lingering()
batches = iter(urlslice.scan({source}, "host", threads=2))
print(next(batches)["host"][0])
"""
    url = web.serve("a", b"http://example.org/\n" * 1_000_000)
    run = subprocess.run([sys.executable, "-c", program, url], capture_output=True, timeout=60)
    assert (run.returncode, run.stdout.strip(), run.stderr) == (0, b"example.org", b"")
