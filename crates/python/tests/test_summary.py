"""`summary` gives what the command's `--json` does."""

import pytest

import urlslice


def test_it_agrees_with_count(samples, command_rows):
    summary = urlslice.summary(samples / "cdx-*.gz", threads=2)
    counted = command_rows("count", "-f", "domain", *samples.glob("cdx-*.gz"))
    assert (summary["format"], summary["rows"], summary["invalid"]) == ("cdxj", 7, 0)
    assert not summary["domains"]["estimated"]
    assert summary["domains"]["top"] == [
        {"value": row["domain"], "count": row["count"]} for row in counted
    ]


def test_options_say_how_to_read(samples):
    summary = urlslice.summary(samples / "access.log", column="referrer")
    assert summary["url_column"] == "referrer"
    with pytest.raises(TypeError, match="summary.*'where'"):
        urlslice.summary(samples / "access.log", where="host")


def test_malformed_records_warn_or_fail(tmp_path):
    path = tmp_path / "links.jsonl"
    path.write_text('{"url": "a.example"}\n{"url\n')
    with pytest.warns(UserWarning, match="1 of 2 records malformed"):
        assert urlslice.summary(path)["null"] == 1
    with pytest.raises(ValueError, match="line 2"):
        urlslice.summary(path, strict=True)
