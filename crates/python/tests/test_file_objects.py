"""Scans of files that the caller has opened."""

import gzip
import io
import tarfile

import pytest
from each_format import FILES, LIST, URLS, column, each_format

import urlslice


class Pipe(io.RawIOBase):
    def __init__(self, content):
        self.read = io.BytesIO(content).read


@each_format
def test_a_file_object_is_read_from_where_it_stands_and_left_there(content):
    file = io.BytesIO(b"skip" + content)
    file.seek(4)
    scan = urlslice.scan(file, "url")
    assert scan.to_polars()["url"].to_list() == scan.to_polars()["url"].to_list() == URLS
    assert column([file, file]) == URLS * 2


@each_format
def test_a_file_object_that_cannot_seek_is_read_once(content):
    scan = urlslice.scan(Pipe(content), "url")
    assert scan.to_polars()["url"].to_list() == URLS
    with pytest.raises(OSError, match="only once"):
        list(scan)


def test_file_objects_of_the_standard_library(tmp_path):
    path = tmp_path / "urls.gz"
    path.write_bytes(FILES["gzip"])
    with path.open("rb") as plain, gzip.open(path) as unpacked, path.open() as text:
        assert column([plain, unpacked, path], "source") == [str(path)] * len(URLS) * 3
        with pytest.raises(TypeError, match="binary mode"):
            urlslice.scan(text)
    assert urlslice.summary(io.BytesIO(LIST))["rows"] == len(URLS)


@each_format
def test_the_error_of_a_file_object_is_raised_as_it_is(content):
    class Failing(io.BytesIO):
        def read(self, count):
            if self.tell() <= len(content) // 2 < self.tell() + count:
                raise ZeroDivisionError
            return super().read(count)

    with pytest.raises(ZeroDivisionError):
        column(Failing(content))


@pytest.mark.parametrize("mode", ["r", "r|"])
def test_a_member_of_a_tar_file(tmp_path, mode):
    (tmp_path / "urls").write_bytes(LIST)
    with tarfile.open(tmp_path / "tar", "w") as archive:
        archive.add(tmp_path / "urls", "urls")
    with tarfile.open(tmp_path / "tar", mode) as archive:
        assert column(archive.extractfile(archive.next())) == URLS


def test_a_scan_moves_no_file_and_tells_of_a_closed_one(tmp_path):
    (tmp_path / "urls").write_bytes(LIST)
    for opened in (io.BytesIO(LIST), (tmp_path / "urls").open("rb")):
        with opened as file:
            scan = urlslice.scan(file, "url")
            file.read(7)
            assert (len(scan.to_arrow()), file.tell()) == (len(URLS), 7)
        with pytest.raises(OSError, match="was closed before"):
            list(scan)


def test_what_is_no_file_is_refused_by_its_type():
    with pytest.raises(TypeError, match="paths, URLs or open files, not object"):
        urlslice.scan(object())
