"""Every row is kept or rejected, and each rule is counted. A model in plain Python is the judge."""

import csv
import gzip
import json
import subprocess
from collections import Counter
from random import Random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from xxhash import xxh3_64_intdigest

import urlslice

RULES = [
    "url not under @lists/a/urls",
    "url not under @lists/b/urls",
    "url not contains @words",
    "not-site @lists/a/domains",
    "not-site @lists/b/domains",
    "shard id=0/2",
    "unique-by url",
    "max-per domain=300",
]
FLAGS = [
    *["-w", "url not under @lists/*/urls", "-w", "url not contains @words"],
    *["--not-site", "@lists/*/domains", "--shard", "id=0/2"],
    *["--unique-by", "url", "--max-per", "domain=300"],
]
LISTS = {
    "lists/a/urls": "s1.example/d1\n",
    "lists/b/urls": "s1.example/d1/p1\ns2.example/d2\n",
    "lists/a/domains": "www.s3.example\n",
    "lists/b/domains": "s3.example\ns4.example\n",
    "words": "P77\nd9/p1\n",
}


def judged(rows):
    """Each row's rule, or None."""
    seen, taken = set(), Counter()
    for row in rows:
        url = row["url"]
        host, folder, _ = url.split("/")[2:]
        domain = host.removeprefix("www.")
        tests = [
            (domain, folder) == ("s1.example", "d1"),
            (domain, folder) == ("s2.example", "d2"),
            "p77" in url or "d9/p1" in url,
            host == "www.s3.example",
            domain in ("s3.example", "s4.example"),
            xxh3_64_intdigest(row["id"].encode()) % 2 != 0,
            url in seen,
            taken[domain] >= 300,
        ]
        rule = next((rule for rule, drops in zip(RULES, tests, strict=True) if drops), None)
        if rule in (None, RULES[-1]):
            seen.add(url)
        taken[domain] += rule is None
        yield rule


def write(path, rows):
    if path.suffix == ".parquet":
        return pq.write_table(pa.Table.from_pylist(rows), path, row_group_size=3000)
    with (gzip.open if path.suffix == ".gz" else open)(path, "wt", newline="") as file:
        if ".jsonl" in path.suffixes:
            return file.writelines(json.dumps(row) + "\n" for row in rows)
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        return writer.writerows(rows)


def read(path):
    if path.suffix == ".parquet":
        return pq.read_table(path).to_pylist()
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", newline="") as file:
        return list(map(json.loads, file) if ".jsonl" in path.suffixes else csv.DictReader(file))


@pytest.fixture
def rows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in LISTS.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    pick = Random(1).randrange
    urls = (
        f"http://{'www.' * pick(2)}s{pick(20)}.example/d{pick(10)}/p{pick(99)}"
        for _ in range(24_000)
    )
    return [{"id": str(n), "url": url, "text": f'a,"{n}"\n' * 9} for n, url in enumerate(urls)]


@pytest.mark.parametrize("ending", ["csv", "jsonl.gz", "parquet"])
@pytest.mark.parametrize("job", [["filter", "--keep", "*"], ["edit"], ["fields", "-f", "*"]])
def test_kept_and_rejected_rows_add_up(rows, binary, tmp_path, ending, job):
    (tmp_path / "shards").mkdir()
    for shard in range(3):
        write(tmp_path / f"shards/{shard}.{ending}", rows[shard * 8000 :][:8000])
    fates = list(zip(rows, judged(rows), strict=True))
    counts = Counter(rule for _, rule in fates)
    assert set(counts) == {None, *RULES}
    for threads in ["1", "4"]:
        outputs = ["-o", "kept/", "--rejects", "dropped/", "--stats", "-j", threads]
        run = subprocess.run(
            [binary, *job, *FLAGS, "shards", *outputs], capture_output=True, text=True, check=True
        )
        kept, dropped = (
            [row for path in sorted((tmp_path / folder).iterdir()) for row in read(path)]
            for folder in ["kept", "dropped"]
        )
        assert kept == [row for row, rule in fates if rule is None]
        assert dropped == [{**row, "rule": rule} for row, rule in fates if rule]
        told = [f"{counts[rule]} dropped by {rule}" for rule in RULES] + [f"{counts[None]} written"]
        assert "".join(f"urlslice: {line}\n" for line in told) in run.stderr


def test_a_scan_has_the_same_counts(rows, tmp_path):
    write(tmp_path / "all.parquet", rows)
    scan = urlslice.scan(
        "all.parquet",
        "*",
        where=["url not under @lists/*/urls", "url not contains @words"],
        not_site="@lists/*/domains",
        shard="id=0/2",
        unique_by="url",
        max_per={"domain": 300},
    )
    assert scan.stats is None
    counts, written = Counter(judged(rows)), len(scan.to_arrow())
    assert written == counts.pop(None)
    whole = {"rows": len(rows), "malformed": 0, "written": written, "unopened": 0}
    assert scan.stats == {**whole, "dropped": counts}


def test_rejects_are_whole_whatever_the_result_has(command, tmp_path):
    late = [{"url": "http://a.example/", "rule": n} for n in range(5000)]
    late.append({"url": "http://b.example/?t=1", "rule": 1, "late": [1]})
    write(tmp_path / "in.jsonl", late)
    want = {"url": late[-1]["url"], "input_rule": 1, "late": [1], "rule": "site a.example"}
    for job in [["fields", "-f", "host"], ["filter"], ["edit", "--drop", "query"]]:
        command(
            *job, "--site", "a.example", tmp_path / "in.jsonl", "--rejects", tmp_path / "r.jsonl"
        )
        assert read(tmp_path / "r.jsonl") == [want]


def test_documents_add_up_where_their_links_are_tested(command, tmp_path):
    texts = [
        "no link",
        "http://a.example/ and http://spam.example/",
        "http://a.example/ http://b.example/",
    ]
    documents = [{"url": f"http://d.example/{n}", "text": text} for n, text in enumerate(texts)]
    write(tmp_path / "in.jsonl", documents)
    job = [
        "--links",
        "--site",
        "spam.example",
        tmp_path / "in.jsonl",
        "--rejects",
        tmp_path / "r.jsonl",
    ]
    assert json.loads(command("filter", *job)) == documents[1]
    rules = [{**documents[0], "rule": "no link"}, {**documents[2], "rule": "site spam.example"}]
    assert read(tmp_path / "r.jsonl") == rules

    command("fields", "-f", "host", *job)
    links = [(row["url"], row["page"][-1]) for row in read(tmp_path / "r.jsonl")]
    assert links == [
        ("http://a.example/", "1"),
        ("http://a.example/", "2"),
        ("http://b.example/", "2"),
    ]


@pytest.mark.parametrize("job", [["edit"], ["fields", "-f", "path"]])
def test_rejects_are_redacted(command, tmp_path, job):
    line = '192.0.2.1 - - [02/Jan/2026:03:04:05 +0000] "GET /{}?token=hush1 HTTP/1.1" 200 5 '
    line += '"http://r.example/?token=hush2" "x"\n'
    (tmp_path / "log").write_text(line.format("a") + line.format("b") + "garbage token=hush3\n")
    command(
        *job,
        "--redact",
        "token",
        "-w",
        "path!=/b",
        tmp_path / "log",
        "--rejects",
        tmp_path / "r.jsonl",
    )
    rejects = read(tmp_path / "r.jsonl")
    assert [row["rule"] for row in rejects] == ["path!=/b", "redact"][: 1 + (job == ["edit"])]
    assert rejects[0]["referrer"] == "http://r.example/?token=REDACTED"
    assert "hush" not in (tmp_path / "r.jsonl").read_text()
