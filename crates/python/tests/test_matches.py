"""Tests on a column, and lists of sites."""

import pickle

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import urlslice

URLS = ["https://www.a.com/x.pdf", "http://b.org/", None, "http://192.0.2.7/", "http://[::1]/"]


@pytest.mark.parametrize(
    "options",
    [
        {"where": "extension=pdf"},
        {"where": ["!query", "tld~^(com|org)$"]},
        {"site": "example.com"},
        {"not_site": ["example.com", "example.org"], "where": "valid"},
        {"site": "example.com", "reading": "browser", "default_scheme": "http"},
    ],
)
def test_the_rows_that_match_are_those_that_a_scan_keeps(urls, samples, options):
    kept = urlslice.scan(samples / "urls.txt", "url", **options).to_arrow()["url"].to_pylist()
    many = urls * (1 + 20_000 // len(urls))
    answers = urlslice.matches(many, **options)
    assert 0 < len(kept) < len(urls)
    passing = [url for url, passes in zip(many, answers, strict=True) if passes]
    assert passing == kept * (len(many) // len(urls))


def test_null_passes_only_negated_tests():
    assert urlslice.matches([None], site="a.com") == [False]
    assert urlslice.matches([None], not_site="a.com") == [True]
    assert urlslice.matches([], site="a.com") == []


def test_links_are_tested_after_they_are_resolved():
    assert urlslice.matches(["/x"] * 2, base=URLS[:2], site="b.org") == [False, True]
    assert urlslice.matches(["/x"], base=URLS[1], site="b.org") == [True]


def test_the_answers_filter_the_column_that_was_given():
    for column in (pa.array(URLS), pa.chunked_array([URLS[:1], URLS[1:]]), pl.Series(URLS)):
        answers = urlslice.matches(column, site="b.org")
        assert isinstance(answers, pa.Array if isinstance(column, pa.Array) else type(column))
        assert pa.chunked_array(column.filter(answers)).to_pylist() == ["http://b.org/"]
    frame = pd.DataFrame({"url": URLS}, index=[9, 7, 7, 3, 1])
    assert list(frame[~urlslice.matches(frame["url"], site="a.com")].index) == [7, 7, 3, 1]


def test_a_wrong_test_is_refused_and_a_doubtful_one_warns():
    with pytest.raises(ValueError, match="status"):
        urlslice.matches(URLS, where="status=200")
    with pytest.raises(TypeError, match="unique"):
        urlslice.matches(URLS, unique=True)
    with pytest.warns(UserWarning, match="no extension will be"):
        urlslice.matches(URLS, where="extension=.pdf")


def test_sites_are_loaded_once_and_pickle_without_their_file(tmp_path):
    path = tmp_path / "hosts"
    path.write_text("0.0.0.0 a.com bücher.example\n192.0.2.0/24\n::1\n", "utf-8")
    loaded = [urlslice.Sites(it) for it in (path, str(path), f"@{path}", [f"@{path}"])]
    path.unlink()
    (tmp_path / "urls").write_text("a.com\nb.org\n")
    for sites in [*loaded, pickle.loads(pickle.dumps(loaded[0]))]:
        answers = urlslice.matches([*URLS, "xn--bcher-kva.example"], site=sites)
        assert answers == [True, False, False, True, True, True]
        scan = urlslice.scan(tmp_path / "urls", "host", not_site=sites)
        assert scan.to_arrow().to_pydict() == {"host": ["b.org"]}
    assert not any(urlslice.matches(URLS, site=pickle.loads(pickle.dumps(urlslice.Sites([])))))


def test_sites_tell_of_what_they_cannot_use(tmp_path):
    with pytest.raises(FileNotFoundError, match="give names in a list"):
        urlslice.Sites("blocklist.txt")
    (tmp_path / "list").write_text("a.com\nb.org\nc.net/ads\n")
    with pytest.warns(UserWarning, match="line 3"):
        urlslice.Sites(tmp_path / "list")
    with pytest.raises(ValueError, match="line 3"):
        urlslice.Sites(tmp_path / "list", strict=True)
