import polars
import pyarrow
import pytest

import urlslice


def rewritten(url, **options):
    return urlslice.fields([url], "rewritten", **options).to_pydict()["rewritten"][0]


@pytest.mark.parametrize(
    ("options", "url", "want"),
    [
        ({"refang": True}, "hxxp://a[.]example", "http://a.example"),
        ({"default_scheme": "https"}, "a.example", "https://a.example"),
        ({"reading": "browser"}, " https:/A.example\\b\n", "https://a.example/b"),
        ({"reading": "browser"}, "a.example", None),
        ({"reading": "browser", "base": ["http://a.example/b/"]}, "..\\c", "http://a.example/c"),
        ({"unwrap": True}, "https://google.com/url?q=http://a.example", "http://a.example"),
        ({"drop_tracking": True}, "/?gclid=1", "/"),
        ({"drop_param": "a,b*"}, "/?a&bb&c", "/?c"),
        ({"redact": ["a"]}, "/?a=1", "/?a=REDACTED"),
        ({"redact": []}, "//kim:pw@h", "//kim:REDACTED@h"),
        ({"sort_params": True}, "/?b&a", "/?a&b"),
        ({"set": {"port": "1"}, "drop": ["query", "fragment"]}, "//h?q#f", "//h:1"),
    ],
)
def test_each_rewrite_has_its_keyword(options, url, want):
    assert rewritten(url, **options) == want


def test_scan_takes_rewrites_and_a_template(tmp_path):
    path = tmp_path / "links.csv"
    path.write_text("id,url\n7,http://a.example/?gclid=1\n")
    lines = urlslice.scan(path, template="{id} {rewritten}", drop_tracking=True)
    assert pyarrow.table(lines).to_pydict() == {"text": ["7 http://a.example/"]}


def test_null_stays_null_in_a_browser():
    parts = urlslice.fields([None, "x"], "valid", reading="browser", base="about:blank")
    assert parts.to_pydict() == {"valid": [None, False]}


def test_one_url_can_be_read_as_a_browser_does():
    assert urlslice.split("http://0x7f.1", reading="browser").host == "127.0.0.1"
    with pytest.raises(ValueError, match="refuses"):
        urlslice.split("http://a b/", reading="browser")


def test_redacted_views_share_no_memory_with_the_input():
    urls = polars.Series(["https://a.example/a/rather/long/path?token=SECRET"])
    table = pyarrow.table(urlslice.fields(urls, ["url", "path"], redact="token"))
    buffers = [buffer for column in table for buffer in column.chunk(0).buffers() if buffer]
    assert buffers
    assert all(b"SECRET" not in buffer.to_pybytes() for buffer in buffers)


@pytest.mark.parametrize("options", [{"set": {"host": "a/b"}}, {"drop": "domain"}])
def test_a_bad_edit_is_refused(options):
    with pytest.raises(ValueError, match="is no"):
        rewritten("/", **options)


def test_offsets_take_no_rewrite():
    with pytest.raises(ValueError, match="no rewrite"):
        urlslice.offsets(["/"], reading="browser")
