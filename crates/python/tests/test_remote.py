"""Scans of a web server and of an S3 server, both on loopback."""

import multiprocessing
import os
import random
import traceback
import urllib.request
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from each_format import LIST, URLS, column, each_format, written
from web_server import WebServer

import urlslice
from urlslice._files import background


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(background, "pause", lambda seconds: None)


def story_of(error):
    """All that a traceback or a debugger would show of an error, but for lines of source."""
    assert error.value.__cause__ is None and error.value.__context__ is None
    return "".join(traceback.format_exception_only(error.value))


@each_format
@pytest.mark.parametrize("has_ranges", [True, False])
def test_a_web_server_gives_each_format(web, content, has_ranges):
    web.has_ranges = has_ranges
    assert column([web.serve("a", content), web.serve("empty", b"")]) == URLS


def test_a_long_file_takes_few_requests_and_comes_once(web):
    content = (LIST + b"\n") * 60
    assert urlslice.summary(web.serve("a", content), threads=2)["rows"] == 60 * len(URLS)
    assert len(web.requests) < 40 and web.sent < 1.05 * len(content)


def test_only_the_needed_columns_of_parquet_are_fetched(web):
    texts = [random.Random(row).randbytes(1500) for row in range(len(URLS))]
    table = pa.table({"text": texts, "url": URLS, "more": texts})
    content = written(lambda out: pq.write_table(table, out, 5000))
    assert column(web.serve("wide", content)) == URLS
    assert web.sent < len(content) / 20


@each_format
def test_a_dropped_connection_resumes(web, content):
    web.cut = lambda start, end: min(end, start + 30_000)
    assert column(web.serve("a", content)) == URLS


@each_format
@pytest.mark.parametrize("has_ranges", [True, False])
def test_a_connection_that_stays_down_is_an_error(web, content, has_ranges):
    middle, web.has_ranges = len(content) // 2, has_ranges
    web.cut = lambda start, end: middle if start <= middle < end else end
    with pytest.raises(OSError, match=f"{web.url}/a: the connection"):
        column(web.serve("a", content))


def test_a_dropped_connection_of_the_callers_own_is_an_error(web):
    web.cut = lambda start, end: end // 2
    answer = urllib.request.urlopen(web.serve("a", LIST))
    with answer, pytest.raises(OSError, match="closed with"):
        column(answer)


def test_a_server_that_tells_no_length_gets_a_warning(web):
    web.has_ranges = web.tells_length = False
    with pytest.warns(UserWarning, match="tells no length"):
        assert column(web.serve("a", LIST)) == URLS


@pytest.mark.parametrize("has_ranges", [True, False])
def test_a_passing_fault_is_outlasted_and_a_lasting_one_is_named(web, has_ranges):
    web.has_ranges, web.statuses = has_ranges, [503, 0, 429]
    scan = urlslice.scan(web.serve("a", b"a.com"), "url")
    web.statuses = [0, 500, 0]
    assert scan.to_arrow()["url"].to_pylist() == ["a.com"]
    web.statuses = [503] * 11
    with pytest.raises(OSError, match="HTTP Error 503"):
        list(scan)


@pytest.mark.parametrize("has_ranges", [True, False])
def test_a_file_that_changes_is_an_error(web, has_ranges):
    web.has_ranges = has_ranges
    scan = urlslice.scan(web.serve("a", LIST))
    web.serve("a", LIST.upper())
    with pytest.raises(OSError, match="has changed"):
        list(scan)


def test_credentials_reach_their_own_server_and_no_message(web):
    web.serve("a", b"a.com")
    signed = web.url.replace("//", "//kim:SECRET@") + "/a?signature=SECRET"
    assert column(signed, "source") == [f"{web.url}/a"]
    path, headers = web.requests[-1]
    assert (path, headers["Authorization"]) == ("/a?signature=SECRET", "Basic a2ltOlNFQ1JFVA==")

    options = {"headers": {"X-Token": "SECRET"}}
    with WebServer() as other:
        web.redirects = {"/near": "/a", "/far": other.serve("b", b"b.org")}
        assert column(f"{web.url}/near", storage_options=options) == ["a.com"]
        assert web.requests[-1][1]["X-Token"] == "SECRET"
        assert column(f"{web.url}/far", storage_options=options) == ["b.org"]
        assert not any("X-Token" in headers for _, headers in other.requests)

    for url, headers, told in [
        (signed.replace("/a?", "/b?"), {}, f"{web.url}/b: there is no such file"),
        (signed, {"X-Token": "SECRET\n\n"}, "ValueError"),
        (f"{other.url}/b?SECRET", {}, "Connection refused"),
    ]:
        with pytest.raises(OSError, match=told) as error:
            urlslice.scan(url, storage_options={"headers": headers})
        assert "SECRET" not in story_of(error)


def test_a_url_that_is_not_fetched_says_so_and_shows_no_secret(web):
    url = web.url.replace("//", "//kim:SECRET@") + "/a?signature=SECRET"
    for call, given in [(column, f" {url}"), (column, Path(url)), (urlslice.Sites, url)]:
        with pytest.raises(FileNotFoundError, match=f"^{web.url}/a: .* fetched") as error:
            call(given)
        assert "SECRET" not in story_of(error)


@pytest.mark.parametrize(
    "option", ["site", "not_site", "where", "redact", "drop_param", "suffix_list", "Sites"]
)
def test_the_url_of_a_list_shows_no_secret(web, option):
    url = web.url.replace("//", "//kim:SECRET@") + "/list?signature=SECRET"
    value = {"where": f"host@{url}", "suffix_list": url}.get(option, f"@{url}")
    with pytest.raises(OSError, match=f"{web.url}/list") as error:
        if option == "Sites":
            urlslice.Sites(value)
        else:
            urlslice.matches(["a.com"], **{option: value})
    assert "SECRET" not in story_of(error)


def test_nothing_but_a_path_is_fetched(web, tmp_path):
    url = web.serve("a", b"a.com")
    page = web.serve("page", f'<html><a href="{url}">a</a></html>'.encode())
    (tmp_path / "urls").write_text(url)
    assert column(tmp_path / "urls", base=url) == urlslice.fields([url], "url")["url"] == [url]
    for options in ({"site": f"@{url}"}, {"where": f"host@{url}"}, {"suffix_list": url}):
        with pytest.raises(OSError):
            urlslice.scan(tmp_path / "urls", **options)
    with pytest.raises(OSError):
        urlslice.Sites(url)
    assert web.requests == []
    assert column(page) == [url]
    assert {path for path, _ in web.requests} == {"/page"}


@each_format
def test_s3_gives_each_format(s3, content):
    assert column(s3.put("a", content), storage_options=s3.options) == URLS


def test_s3_lists_folders_and_patterns_as_a_disk_does(s3, tmp_path):
    keys = "b.gz a.gz _SUCCESS .d.gz a.crc _tmp/e.gz .git/f.gz x[1].gz x1.gz s/c.gz s-1/c.gz s.gz"
    s3.put("crawl/mark/", b"")
    for key in keys.split():
        s3.put(f"crawl/{key}", b"a.com")
        (tmp_path / "crawl" / key).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "crawl" / key).write_text("a.com")

    def names(root, path):
        found = column(f"{root}/crawl{path}", "source", storage_options=s3.options)
        return [Path(name[len(f"{root}/") :]).as_posix() for name in found]

    assert names(s3.url, "/[ab].gz") == ["crawl/a.gz", "crawl/b.gz"]
    for path in ["", "/", "/*.gz", "/**/*.gz", "/.*", "/.git/*", "/*/?.gz", "/x[1].gz", "/*/"]:
        assert names(s3.url, path) == names(tmp_path, path), path
    for missing in ["/z", "/z*", "/z?.gz"]:
        for root in (s3.url, tmp_path):
            with pytest.raises(FileNotFoundError) as error:
                names(root, missing)
            assert missing in str(error.value)


def test_s3_takes_its_settings_from_the_environment_and_works_after_a_fork(s3, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL", s3.options["endpoint_url"])
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "key")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "secret")
    scan = urlslice.scan(s3.put("a", LIST), "url")
    assert len(scan.to_arrow()) == len(URLS)
    if hasattr(os, "fork"):
        count = multiprocessing.get_context("fork").Process(
            target=lambda: os._exit(sum(map(len, scan)) != len(URLS)), daemon=True
        )
        count.start()
        count.join(60)
        assert count.exitcode == 0


def test_an_s3_object_that_changes_is_an_error(s3):
    scan = urlslice.scan(s3.put("a", LIST), storage_options=s3.options)
    s3.put("a", LIST.upper())
    with pytest.raises(OSError, match="has changed"):
        list(scan)


def test_s3_credentials_are_in_no_message(s3):
    for url, options in [
        (s3.url.replace("//", "//key:SEC/RET@") + "/a", {}),
        (f"{s3.url}/a", {"token": "SEC\nRET"}),
        (f"{s3.url}/a", {"mistyped": "SECRET"}),
    ]:
        with pytest.raises(OSError, match=f"^{s3.url}/a: ") as error:
            urlslice.scan(url, storage_options={**s3.options, **options})
        assert "SEC" not in story_of(error)
