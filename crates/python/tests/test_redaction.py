"""Once `--redact`'s output is decoded it holds no secret, and every other cell is as it was.

Python's and pyarrow's own writers make the inputs, and their readers judge the outputs.
"""

import csv
import io
import json
import random
import subprocess

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

TAILS = ["", "é", "%2F", "=", "+x", "'", "<", "中"]
# Some are near a secret, or equal a part of a URL.
HARMLESS = ["21", "1", "a,b", 'say "hi"', "é", "token", "a.example", "x=1", "u:1@h"]


def records(rng):
    """Each record, and what it is without its secrets."""
    for number in range(60):
        token, password = (f"SECRET{number}{kind}{rng.choice(TAILS)}" for kind in "tp")
        login, pair = rng.choice(["", "u:{password}@"]), rng.choice(["", "token={token}"])
        url = f"http://{login}a.example/{number}{rng.choice('?#')}x=1&{pair}"
        copies = [url, f"see {url} now", f"failed\n{pair}!", f'"{pair}",1', f"ftp://{login}b/"]
        cells = {"id": str(number), "url": url, "copy": rng.choice(copies)}
        cells["other"] = rng.choice(HARMLESS)
        yield tuple(
            {name: cell.format(token=one, password=other) for name, cell in cells.items()}
            for one, other in [(token, password), ("REDACTED", "REDACTED")]
        )


def as_gson(text):
    return text.replace("=", "\\u003d").replace("&", "\\u0026").replace("'", "\\u0027")


def json_lines(spell):
    return lambda rows: "".join(spell(row) + "\n" for row in rows).encode()


def table(**dialect):
    def write(rows):
        writer = csv.DictWriter(text := io.StringIO(), rows[0], **dialect)
        writer.writeheader()
        writer.writerows(rows)
        return text.getvalue().encode()

    return write


def columnar(write_file):
    def write(rows):
        write_file(pa.Table.from_pylist(rows), file := io.BytesIO())
        return file.getvalue()

    return write


def write_arrow(rows, file):
    with pa.ipc.new_file(file, rows.schema) as writer:
        writer.write(rows)


INPUTS = {
    "plain.jsonl": json_lines(lambda row: json.dumps(row, ensure_ascii=False)),
    "ascii.jsonl": json_lines(json.dumps),
    "gson.jsonl": json_lines(lambda row: as_gson(json.dumps(row))),
    "php.jsonl": json_lines(lambda row: json.dumps(row).replace("/", "\\/")),
    "gson.json": lambda rows: as_gson(json.dumps(rows, indent=1)).encode(),
    "minimal.csv": table(),
    "quoted.csv": table(quoting=csv.QUOTE_ALL),
    "excel.tsv": table(delimiter="\t"),
    "in.parquet": columnar(pq.write_table),
    "in.arrow": columnar(write_arrow),
}

OUTPUTS = {
    "jsonl": lambda data: [json.loads(line) for line in data.splitlines()],
    "csv": lambda data: list(csv.DictReader(io.StringIO(data.decode(), newline=""))),
    "parquet": lambda data: pq.read_table(io.BytesIO(data)).to_pylist(),
    "arrow": lambda data: pa.ipc.open_file(data).read_all().to_pylist(),
}


@pytest.mark.parametrize("name", INPUTS)
@pytest.mark.parametrize("seed", range(3))
def test_tables_lose_their_secrets_and_nothing_else(name, seed, tmp_path, command):
    rows, expected = map(list, zip(*records(random.Random(seed)), strict=True))
    (path := tmp_path / name).write_bytes(INPUTS[name](rows))
    for job in (["edit"], ["fields", "-f", "*"], ["fields", "-f", "id,url,copy,other"]):
        for output, read in OUTPUTS.items():
            written = command(*job, "--redact", "token", "-q", "--to", output, path)
            assert read(written) == expected, (job, output)
            assert b"SECRET" not in written
    assert b"SECRET" not in command("edit", "--redact", "token", "-q", path)


LOGS = {
    "combined": (
        "",
        '192.0.2.1 - - [02/Jan/2026:03:04:05 +0000] "GET /a?{0} HTTP/1.1" 200 1'
        ' "http://r.example/?{1}" "agent {0} {1}"',
    ),
    "w3c": (
        "#Fields: date cs-uri-stem cs-uri-query cs(Referer) cs(Cookie)\n",
        "2026-01-02 /a {0} http://r.example/?{1} a=1;{0};{1}",
    ),
    "zeek": (
        "#separator \\x09\n#path\thttp\n#fields\tts\thost\turi\treferrer\tnote\n",
        "1.5\ta.example\t/a?{0}\thttp://r.example/?{1}\t{0},{1}",
    ),
    "caddy": (
        "",
        '{{"request":{{"host":"a.example","uri":"/a?{0}","headers":'
        '{{"Referer":["http://r.example/?{1}"],"Cookie":["{0}; {1}"]}}}},"status":200}}',
    ),
}


@pytest.mark.parametrize("name", LOGS)
def test_logs_lose_the_secrets_of_url_and_referrer_in_every_field(name, tmp_path, command):
    head, line = LOGS[name]

    def log(secret):
        pairs = [(f"token={secret(n, 'a')}", f"token={secret(n, 'b')}") for n in range(30)]
        return head + "".join(line.format(*pair) + "\n" for pair in pairs)

    (path := tmp_path / "in.log").write_text(log(lambda number, kind: f"SECRET{number}{kind}"))
    assert command("edit", "--redact", "token", path).decode() == log(lambda *_: "REDACTED")


@pytest.mark.parametrize("name", ["gson.jsonl", "quoted.csv", "in.parquet"])
def test_a_page_loses_its_own_secrets_and_those_of_all_its_links(name, tmp_path, command):
    def page(*secrets):
        html = '<a href="/a?x=1&amp;y=2#token={}">x</a><img src="//u:{}@b.example/">'
        return {"url": f"http://p.example/?token={secrets[0]}", "html": html.format(*secrets[1:])}

    (path := tmp_path / name).write_bytes(INPUTS[name]([page("SECRET1", "SECRET2", "SECRET3")]))
    clean = page(*["REDACTED"] * 3)
    for output, read in OUTPUTS.items():
        flags = ["--links", "--redact", "token", "-f", "url,page,*", "--to", output, "-q"]
        rows = read(command("fields", *flags, path))
        assert "SECRET" not in str(rows)
        assert [(row["page"], row["html"]) for row in rows] == [tuple(clean.values())] * 2


SECRET_URL = "http://a.example/?token=SECRET"


@pytest.mark.parametrize("output", ["parquet", "arrow"])
def test_an_enum_does_not_list_its_old_values(output, tmp_path, command):
    column = pl.Series([SECRET_URL], dtype=pl.Enum([SECRET_URL, f"{SECRET_URL}2"]))
    pl.DataFrame({"url": column, "copy": column}).write_parquet(path := tmp_path / "in.parquet")
    for job in (["edit"], ["fields", "-f", "*"]):
        written = command(*job, "--redact", "token", "--to", output, path)
        rows = (pl.read_parquet if output == "parquet" else pl.read_ipc)(io.BytesIO(written))
        assert rows.rows() == [("http://a.example/?token=REDACTED",) * 2]
        assert "SECRET" not in str(rows.schema) and b"SECRET" not in written


@pytest.mark.parametrize(
    "copy",
    [[SECRET_URL], {"a": SECRET_URL}, pa.scalar(SECRET_URL.encode(), pa.binary(len(SECRET_URL)))],
)
def test_a_type_that_cannot_be_redacted_is_refused_if_it_has_a_secret(
    copy, tmp_path, command, capfd
):
    path = tmp_path / "in.parquet"
    pq.write_table(pa.table({"url": ["/", SECRET_URL], "copy": [copy, copy]}), path)
    with pytest.raises(subprocess.CalledProcessError):
        command("edit", "--redact", "token", path)
    assert "row 2: the column 'copy' repeats a secret" in capfd.readouterr().err
    assert b"SECRET" not in command(
        "fields", "-f", "url", "--keep", "copy", "-w", "host", "--redact", "token", path
    )
