"""`scan` reads what the command reads."""

import gzip
import signal
import subprocess
import sys

import duckdb
import polars as pl
import pyarrow as pa
import pytest

import urlslice

FIELDS = ["source", "line", "url", "domain", "path"]


@pytest.mark.parametrize(
    ("name", "options", "flags"),
    [
        ("urls.txt", {"skip": 2, "comment": "ftp"}, "--skip 2 --comment ftp"),
        ("urls.txt", {"where": ["query", "scheme=https"]}, "-w query -w scheme=https"),
        ("urls.txt", {"site": "example.org"}, "--site example.org"),
        ("urls.txt", {"not_site": {"example.org"}}, "--not-site example.org"),
        ("links.csv", {"base_column": "page", "keep": "text"}, "--base-column page --keep text"),
        ("links.csv", {"column": 1, "format": "csv"}, "--column 1"),
        ("access.log", {"column": "referrer", "strict": True}, "--column referrer"),
        (
            "access.log",
            {"base": "https://example.com", "format": "auto"},
            "--base https://example.com",
        ),
        ("cdx-00000.gz", {"keep": ["status", "offset"]}, "--keep status,offset"),
    ],
)
def test_options_mirror_the_flags(name, options, flags, samples, command_rows):
    expected = command_rows("fields", samples / name, "-f", ",".join(FIELDS), *flags.split())
    assert expected
    assert pa.table(urlslice.scan(samples / name, FIELDS, **options)).to_pylist() == expected


def test_real_files_give_the_commands_rows(public_data, command_rows):
    files = [*public_data.glob("urls/*.txt"), *public_data.glob("warc/*")]
    rows = [row for it in urlslice.scan(files, FIELDS) for row in pa.record_batch(it).to_pylist()]
    assert len(rows) > 88_010
    assert rows == command_rows("fields", *files, "-f", ",".join(FIELDS))


def test_each_use_reads_the_files_anew(samples):
    shards = urlslice.scan(samples / "cdx-*.gz", "domain", unique=True)
    domains = ["example.com", "example.net", "example.org", "example.co.uk"]
    assert pl.DataFrame(shards)["domain"].to_list() == domains
    assert duckdb.sql("FROM shards ORDER BY 1").fetchall() == sorted(zip(domains))
    assert [cell for batch in shards for cell in batch.to_pydict()["domain"]] == domains


def test_an_empty_list_of_sites_passes_nothing(samples):
    assert list(urlslice.scan(samples / "urls.txt", site=[])) == []


def test_a_path_that_is_no_file_fails_at_once(samples):
    with pytest.raises(FileNotFoundError, match="none-"):
        urlslice.scan([samples / "urls.txt", samples / "none-*.gz"])


def test_a_directory_stands_for_its_data_files(tmp_path):
    (tmp_path / "_SUCCESS").write_text("done.example\n")
    with pytest.raises(FileNotFoundError, match="holds no file"):
        urlslice.scan(tmp_path)
    (tmp_path / "a").mkdir()
    (tmp_path / "b.txt").write_text("b.example\n")
    (tmp_path / "a" / "z.txt").write_text("a.example\n")
    hosts = pa.table(urlslice.scan(tmp_path, "host"))["host"]
    assert hosts.to_pylist() == ["a.example", "b.example"]


def test_a_cut_file_is_an_error_and_no_shorter_result(tmp_path):
    (tmp_path / "cut.gz").write_bytes(gzip.compress(b"http://example.org/\n" * 100_000)[:-20])
    with pytest.raises(OSError, match="cut.gz"):
        list(urlslice.scan(tmp_path / "cut.gz"))
    with pytest.raises(pa.ArrowException, match="cut.gz"):
        pa.table(urlslice.scan(tmp_path / "cut.gz"))


def test_a_malformed_record_warns_or_raises(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"url": "/a"}\n{"url": \n')
    with pytest.warns(UserWarning, match="1 of 2 records malformed.*a.jsonl: line 2"):
        assert pa.table(urlslice.scan(tmp_path / "a.jsonl"))["path"].to_pylist() == ["/a", None]
    with pytest.raises(ValueError, match="a.jsonl: line 2"):
        list(urlslice.scan(tmp_path / "a.jsonl", strict=True))


def python(program):
    run = [sys.executable, "-c", program]
    return subprocess.Popen(run, stdin=subprocess.PIPE, stdout=subprocess.PIPE)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("consume", ["list(batches)", "batches.read_all()"])
def test_ctrl_c_stops_a_scan_that_waits_for_input(consume):
    start = "iter" if consume == "list(batches)" else "pyarrow.RecordBatchReader.from_stream"
    program = f"""
import signal, time, pyarrow, urlslice
signal.signal(signal.SIGINT, signal.default_int_handler)
batches = {start}(urlslice.scan("-", format="lines"))
try:
    try:
        print(len(next(batches)), flush=True)
        {consume}
    finally:
        time.sleep(0.1)
except KeyboardInterrupt:
    print("stopped")
"""
    with python(program) as child:
        child.stdin.write(b"http://example.org/\n")
        child.stdin.flush()
        assert child.stdout.readline() == b"1\n"
        with pytest.raises(subprocess.TimeoutExpired):
            child.wait(0.3)
        child.send_signal(signal.SIGINT)
        assert (child.wait(60), child.stdout.read()) == (0, b"stopped\n")


@pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's peak memory")
def test_memory_is_flat():
    program = """
import urlslice
rows = sum(map(len, urlslice.scan("-", "url", threads=2)))
print(rows, *(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""
    with python(program) as child:
        for _ in range(400):
            child.stdin.write((b"http://example.org/" + b"a" * 980 + b"\n") * 1000)
        rows, peak_kib = map(int, child.communicate()[0].split())
    assert rows == 400_000
    assert peak_kib < 100_000


def test_messages_name_keywords_and_not_flags(samples, tmp_path):
    with pytest.warns(UserWarning, match='no host; try column="referrer", or base= '):
        list(urlslice.scan(samples / "access.log", "domain"))
    (tmp_path / "a").write_text("http://a.example/,200\nhttp://b.example/,404\n")
    with pytest.raises(ValueError, match='pass format="csv" or format="lines"'):
        list(urlslice.scan(tmp_path / "a"))


def test_skipped_lines_of_a_block_list_warn_or_with_strict_fail(tmp_path):
    urls, listed = tmp_path / "urls", tmp_path / "list"
    urls.write_text("a.com\nb.com\n")
    listed.write_text("0.0.0.0 a.com\nb.com/ads\n")
    with pytest.warns(UserWarning, match="1 such line was skipped"):
        batches = list(urlslice.scan(urls, "host", site=f"@{listed}"))
    assert batches[0].to_pydict() == {"host": ["a.com"]}
    with pytest.raises(ValueError, match="line 2"):
        urlslice.scan(urls, "host", site=f"@{listed}", strict=True)
