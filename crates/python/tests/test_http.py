"""How a scan treats a web server: waiting, redirects, versions, encodings and proxies."""

import gzip
import itertools
import logging
import multiprocessing
import os
import pickle
import re
import signal
import socket
import subprocess
import sys
import threading
import zlib
from concurrent.futures import CancelledError

import brotli
import pyarrow as pa
import pytest
import urllib3
from each_format import LIST, URLS, column, each_format
from web_server import WebServer

import urlslice
from urlslice._files import background, find, read_ahead, retries

DATE, LATER = "Mon, 05 Jan 2026 10:00:00 GMT", "Tue, 06 Jan 2026 10:00:00 GMT"
real_pause = background.pause


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """Records pauses, and moves the clock by them, in the place of sleeping."""
    recorded = []
    monkeypatch.setattr(background, "pause", lambda seconds: seconds and recorded.append(seconds))
    monkeypatch.setattr(retries, "monotonic", lambda: sum(recorded))
    return recorded


@pytest.fixture
def other():
    with WebServer() as server:
        yield server


def urls_of(scan):
    return scan.to_arrow()["url"].to_pylist()


@pytest.mark.parametrize("status", [202, 204])
def test_a_success_without_the_file_is_an_error(web, status):
    scan = urlslice.scan(url := web.serve("a", LIST))
    for read in (lambda: column(url), scan.to_arrow):
        web.statuses = [status]
        with pytest.raises(OSError, match=f"^{url}: .* status {status}, not with the file"):
            read()


@pytest.mark.parametrize(
    ("status", "kind"),
    [(401, PermissionError), (403, PermissionError), (404, FileNotFoundError), (400, OSError)],
)
def test_a_lasting_status_fails_at_once(web, status, kind):
    web.statuses = [status]
    with pytest.raises(OSError, match=f"HTTP Error {status}") as error:
        column(web.serve("a", LIST))
    assert (error.type, len(web.requests)) == (kind, 1)


def test_five_minutes_of_503_are_outlasted_aloud(web, pauses, caplog):
    web.statuses = [503] * 10
    assert column(web.serve("a", b"a.com") + "?signature=SECRET") == ["a.com"]
    assert pauses == [1, 2, 4, 8, 16, 32, 60, 60, 60, 60]
    told = f"{web.url}/a: the server answered 503; waiting %d s to ask again"
    assert caplog.record_tuples == [("urlslice", logging.WARNING, told % it) for it in pauses]


@pytest.mark.parametrize("count", [0, 2, 500])
def test_retries_can_be_set(web, count):
    web.statuses = [503] * 600
    with pytest.raises(OSError, match=rf"after {count} retries \(HTTP Error 503\)"):
        column(web.serve("a", LIST), storage_options={"retries": count})
    assert len(web.requests) == count + 1


@pytest.mark.parametrize(
    ("options", "kind"),
    [({"retry": 1}, TypeError), ({"retries": "1"}, TypeError), ({"retries": -1}, ValueError)],
)
def test_wrong_options_are_refused(web, options, kind):
    with pytest.raises(kind, match="'retries'"):
        column(web.serve("a", LIST), storage_options=options)


@pytest.mark.parametrize(("value", "want"), [("90", 90), ("0", 1), (DATE, 1), ("soon", 1)])
def test_retry_after_is_obeyed(web, pauses, value, want):
    web.statuses, web.status_headers = [429], {"Retry-After": value}
    assert column(web.serve("a", b"a.com")) == ["a.com"]
    assert pauses == [want]


def test_a_very_long_retry_after_is_an_error(web, pauses):
    web.statuses, web.status_headers = [503], {"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}
    with pytest.raises(OSError, match="a wait of more than 15 minutes"):
        column(web.serve("a", LIST))
    assert pauses == []


def test_all_threads_together_retry_once_a_second(web, pauses, monkeypatch):
    # With the clock stopped, a pause is the time of the request that follows it.
    monkeypatch.setattr(retries, "monotonic", lambda: 0)
    web.statuses = [503] * 30
    files = [web.serve(f"{number}", b"a.com") for number in range(20)]
    assert column(files, storage_options={"retries": 30}) == ["a.com"] * 20
    assert len(pauses) >= 30
    assert all(later - earlier >= 1 for earlier, later in itertools.pairwise(sorted(pauses)))


def test_a_server_that_has_recovered_is_not_waited_for(web, pauses):
    web.statuses = [503]
    assert column(web.serve("a", LIST)) == URLS
    assert pauses == [1]


def test_a_refused_connection_fails_soon(pauses):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(ConnectionError, match="refused"):
            column(f"http://127.0.0.1:{closed.getsockname()[1]}/a")
    assert pauses == [0.1, 0.4, 1.6]


def test_a_silent_server_is_a_timeout():
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(TimeoutError):
        url = f"http://127.0.0.1:{silent.getsockname()[1]}/a"
        column(url, storage_options={"timeout": 0.01})


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize(
    ("healthy", "call"),
    [
        (0, "urlslice.scan(url)"),
        (0, "urlslice.scan([url] * 40)"),
        (1, "urlslice.scan(url, '*')"),
        (1, "list(urlslice.scan(url))"),
        (1, "urlslice.summary(url)"),
    ],
)
def test_ctrl_c_ends_a_wait(web, healthy, call):
    url = web.serve("a", LIST)
    web.status_headers = {"Retry-After": 600}

    def turn_busy(_start, end):
        web.statuses = [503] * 99
        return end

    web.statuses, web.cut = ([], turn_busy) if healthy else ([503] * 99, web.cut)
    program = f"""
import signal, sys, urlslice
signal.signal(signal.SIGINT, signal.default_int_handler)
url = {url!r}
try:
    {call}
except KeyboardInterrupt:
    sys.exit(7)
"""
    with subprocess.Popen([sys.executable, "-c", program], stderr=subprocess.PIPE) as child:
        try:
            assert b"answered 503; waiting 600 s" in child.stderr.readline()
            child.send_signal(signal.SIGINT)
            assert child.wait(30) == 7
        finally:
            child.kill()


def test_a_failed_lookup_stops_the_waits_of_the_others():
    stopped = threading.Event()

    def wait():
        with pytest.raises(CancelledError):
            real_pause(600)
        stopped.set()

    with pytest.raises(ZeroDivisionError):
        background.run_all([lambda: 1 / 0, wait], 2)
    assert stopped.wait(30)


def test_the_agent_is_urlslice_unless_another_is_given(web, other):
    web.redirects = {"/a": other.serve("a", b"a.com")}
    for headers, want in [({}, f"urlslice/{urlslice.__version__}"), ({"user-agent": "me"}, "me")]:
        web.requests, other.requests = [], []
        assert column(f"{web.url}/a", storage_options={"headers": headers}) == ["a.com"]
        assert all(it.get_all("User-Agent") == [want] for _, it in web.requests + other.requests)


def test_one_connection_serves_many_requests(web):
    web.statuses = [503]
    for name in "abc":
        assert column(web.serve(name, b"a.com")) == ["a.com"]
    assert len(web.clients) == 7 and len(set(web.clients)) == 1


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_opens_its_own_connection(web):
    scan = urlslice.scan(web.serve("a", b"a.com"), "url")
    child = multiprocessing.get_context("fork").Process(target=lambda: list(scan), daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0 and urls_of(scan) == ["a.com"]
    parent, in_child, parent_again = web.clients
    assert parent == parent_again != in_child


def test_a_file_pickles_after_it_was_read(web):
    (file,) = find(web.serve("a", LIST), {"headers": {"X-Key": "k"}})
    web.has_ranges = False
    assert file.fetch(0, 9) == LIST[:9]
    assert pickle.loads(pickle.dumps(file)).fetch(9, 20) == LIST[9:20]
    assert [headers["X-Key"] for _, headers in web.requests] == ["k"] * 3


@each_format
@pytest.mark.parametrize("tells_length", [True, False])
def test_whole_answers_may_follow_a_partial_one(web, content, tells_length):
    scan = urlslice.scan(web.serve("a", content), "url")
    web.has_ranges, web.tells_length = False, tells_length
    assert urls_of(scan) == URLS


def test_a_whole_answer_serves_the_ranges_that_follow(web):
    (file,) = find(web.serve("a", LIST), None)
    web.has_ranges, reader, content = False, read_ahead.ReadAhead(), b""
    while len(content) < len(LIST):
        content += reader.read(file, len(content), 1000)
    assert content == LIST and len(web.requests) == 2


def test_a_whole_answer_may_be_compressed_when_ranges_were_not(web):
    web.headers = {"ETag": '"a"'}
    scan = urlslice.scan(web.serve("a", LIST), "url")
    web.serve("a", gzip.compress(LIST))
    web.has_ranges, web.headers = False, {"ETag": 'W/"a"', "Content-Encoding": "gzip"}
    assert urls_of(scan) == URLS


@pytest.mark.parametrize("tells_length", [True, False])
def test_a_whole_answer_of_another_size_is_an_error(web, tells_length):
    scan = urlslice.scan(web.serve("a", LIST))
    web.serve("a", LIST + b"\na.com")
    web.has_ranges, web.tells_length = False, tells_length
    with pytest.raises(OSError, match="has changed"):
        list(scan)


@pytest.mark.parametrize("has_ranges", [True, False])
@pytest.mark.parametrize(
    ("first", "second", "date", "is_same"),
    [
        ('"a"', 'W/"a"', LATER, True),
        ('W/"a"', 'W/"b"', DATE, True),
        ('"a"', "", DATE, True),
        ('W/"a"', 'W/"b"', LATER, False),
        ('"a"', '"b"', DATE, False),
        ("", "", LATER, False),
    ],
)
def test_versions_are_compared_by_etag_and_date(web, has_ranges, first, second, date, is_same):
    web.has_ranges, web.headers = has_ranges, {"ETag": first, "Last-Modified": DATE}
    scan = urlslice.scan(web.serve("a", LIST), "url")
    web.headers = {"ETag": second, "Last-Modified": date}
    if is_same:
        assert urls_of(scan) == URLS
    else:
        with pytest.raises(OSError, match="has changed"):
            list(scan)


@pytest.mark.parametrize("has_ranges", [True, False])
def test_a_scan_stays_with_one_mirror(web, other, has_ranges):
    web.has_ranges = other.has_ranges = has_ranges
    other.headers = {"ETag": "other"}
    web.redirects = {"/a": itertools.cycle([other.serve("b", LIST), web.serve("b", LIST)]).__next__}
    assert column(web.url.replace("//", "//kim:SECRET@") + "/a") == URLS
    assert len(web.requests) == 1
    assert not any("Authorization" in headers for _, headers in other.requests)


@pytest.mark.parametrize("date", [DATE, LATER])
def test_another_mirror_takes_over_if_its_copy_has_the_same_date(web, other, date):
    other.headers = {"ETag": "other", "Last-Modified": DATE}
    web.headers = {"Last-Modified": date}
    web.redirects = {"/a": iter([other.serve("b", LIST), web.serve("b", LIST)]).__next__}
    scan = urlslice.scan(f"{web.url}/a", "url")
    other.files.clear()
    if date == DATE:
        assert urls_of(scan) == URLS
    else:
        with pytest.raises(OSError, match="redirects to a mirror"):
            list(scan)


def test_an_expired_redirect_is_renewed(web, other):
    signed = (f"{other.url}/b?signature={number}" for number in itertools.count())
    other.serve("b", LIST)
    web.redirects = {"/a": signed.__next__}
    scan = urlslice.scan(f"{web.url}/a", "url")
    other.statuses = [403]
    assert urls_of(scan) == URLS
    assert len(web.requests) == 2 and other.requests[-1][0] == "/b?signature=1"


def test_names_beyond_ascii_are_requested_as_utf8(web):
    web.serve("%C3%A4%20b", b"a.com")
    web.redirects = {"/a": "/ä b".encode().decode("latin-1")}
    assert column([f"{web.url}/ä b", f"{web.url}/a"]) == ["a.com"] * 2


@pytest.mark.parametrize(
    ("target", "told"), [("/a?SECRET", "too many redirects"), ("file:///a?SECRET", "a scheme")]
)
def test_a_bad_redirect_is_an_error(web, target, told):
    web.redirects = {"/a": target}
    with pytest.raises(OSError, match=told) as error:
        column(f"{web.url}/a")
    assert "SECRET" not in str(error.value)


def test_https_does_not_redirect_to_http():
    retry = retries.Retry.of("a", retries.Pace(), 1, [])
    answer = urllib3.HTTPResponse(status=302, headers={"Location": "http://127.0.0.1/b"})
    assert retry.increment("GET", "http://127.0.0.1/a", answer).history
    with pytest.raises(OSError, match="a scheme"):
        retry.increment("GET", "https://127.0.0.1/a", answer)


def test_no_log_record_shows_a_query(web, caplog):
    caplog.set_level(logging.DEBUG)
    web.statuses, web.redirects = [0, 503], {"/a": web.serve("b", b"a.com") + "?SECRET"}
    assert column(f"{web.url}/a?SECRET") == ["a.com"]
    assert "waiting" in caplog.text and "SECRET" not in caplog.text
    urllib3.request("GET", f"{web.url}/b?not-ours")
    assert "not-ours" in caplog.text


ENCODED = {
    "gzip": gzip.compress(LIST),
    "deflate": zlib.compress(LIST),
    "Deflate": zlib.compress(LIST)[2:-4],
    "br": brotli.compress(LIST, quality=1),
    "zstd": pa.compress(LIST, "zstd", asbytes=True),
    "deflate, identity, gzip": gzip.compress(zlib.compress(LIST)),
    "identity": LIST,
    "aws-chunked": LIST,
}


@pytest.mark.parametrize("has_ranges", [True, False])
@pytest.mark.parametrize("encoding", ENCODED)
def test_a_content_encoding_is_decoded(web, encoding, has_ranges):
    web.has_ranges, web.headers = has_ranges, {"Content-Encoding": encoding}
    assert column(web.serve("a", ENCODED[encoding])) == URLS


@pytest.mark.parametrize(
    ("encoding", "told"),
    [
        ("compress", "'compress' cannot be decoded"),
        ("gzip, dcb", "'dcb' cannot be decoded"),
        ("br", "without `pip install 'urlslice[brotli]'`"),
        ("deflate", "not valid for its Content-Encoding, deflate"),
    ],
)
def test_what_cannot_be_decoded_is_an_error(web, monkeypatch, encoding, told):
    monkeypatch.setattr(urllib3.BaseHTTPResponse, "CONTENT_DECODERS", ["gzip", "deflate"])
    web.headers = {"Content-Encoding": encoding}
    with pytest.raises(OSError, match=re.escape(told)):
        column(web.serve("a", b"\xff" * 99))


@pytest.mark.parametrize("encoding", ["deflate", "br"])
def test_an_encoded_body_that_is_cut_off_is_an_error(web, encoding):
    web.headers, web.cut = {"Content-Encoding": encoding}, lambda start, end: end // 2
    with pytest.raises(OSError, match="closed with"):
        column(web.serve("a", ENCODED[encoding]))


@pytest.fixture
def proxy(monkeypatch):
    with WebServer() as server:
        monkeypatch.setenv("no_proxy", "")
        for name in ("http_proxy", "https_proxy"):
            monkeypatch.setenv(name, server.url.replace("//", "//kim:SECRET@"))
        yield server


def test_the_proxy_variables_are_heeded(web, proxy):
    proxy.serve("a", b"a.com")
    assert column(f"{web.url}/a") == ["a.com"]
    with pytest.raises(OSError, match="Tunnel connection failed: 407") as error:
        column(web.url.replace("http", "https") + "/a")
    assert "SECRET" not in str(error.value) and web.requests == []
    assert {path for path, _ in proxy.requests} == {f"{web.url}/a", web.url[len("http://") :]}
    assert {it["Proxy-Authorization"] for _, it in proxy.requests} == {"Basic a2ltOlNFQ1JFVA=="}


def test_a_proxy_login_among_the_headers_goes_to_the_proxy(web, proxy, monkeypatch):
    monkeypatch.setenv("https_proxy", proxy.url)
    options = {"headers": {"proxy-authorization": "Basic abc"}}
    with pytest.raises(OSError, match="Tunnel connection failed: 407"):
        urlslice.scan(web.url.replace("http", "https") + "/a", storage_options=options)
    assert {it["Proxy-Authorization"] for _, it in proxy.requests} == {"Basic abc"}


def test_no_proxy_applies_to_each_redirect(web, other, proxy, monkeypatch):
    monkeypatch.setenv("no_proxy", web.url[len("http://") :])
    web.redirects = {"/a": f"{other.url}/b"}
    proxy.redirects = {"/b": web.serve("c", b"a.com")}
    assert column(f"{web.url}/a") == ["a.com"]
    assert [path for path, _ in proxy.requests] == [f"{other.url}/b"] and other.requests == []
    for _, headers in web.requests:
        assert "Proxy-Authorization" not in headers and headers["Host"] in web.url


def test_the_manual_scans_a_crawl_from_its_paths(web, repository, samples):
    shards = sorted(samples.glob("cdx-*.gz"))
    paths = [f"cc-index/collections/CC-MAIN-2025-18/indexes/{shard.name}" for shard in shards]
    for path, shard in zip(paths, shards, strict=True):
        web.serve(path, shard.read_bytes())
    listing = "\n".join([*paths, "cc-index/cluster.idx", ""]).encode()
    web.serve("crawl-data/CC-MAIN-2025-18/cc-index.paths.gz", gzip.compress(listing))
    page = (repository / "docs/remote.md").read_text("utf-8")
    program = page.split("## A whole crawl")[1].split("```python")[1].split("```")[0]
    program = program.replace("https://data.commoncrawl.org", web.url)
    assert program.count("://") == 1 and web.url in program
    exec(program, names := {})
    assert sorted(names["domains"].elements(), key=str) == sorted(column(shards, "domain"), key=str)
