"""The manual's Python gives what it shows. Its Spark examples run in `test_spark.py`."""

import doctest
import importlib
import subprocess

import duckdb
import pytest


@pytest.mark.parametrize("name", ["", "._sites", "._url", ".duckdb", ".pandas", ".polars"])
def test_docstrings(name):
    outcome = doctest.testmod(importlib.import_module(f"urlslice{name}"))
    assert outcome.attempted and not outcome.failed


@pytest.mark.parametrize(
    "page",
    ["README.md", "docs/python.md", "docs/frames.md", "docs/guide.md", "crates/python/README.md"],
)
def test_pages(page, run_examples):
    run_examples(page)


def test_the_guides_query_runs_in_duckdb(repository, samples, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command("fields", "-f", "*,domain", samples / "cdx-00000.gz", "-o", "with-domain.parquet")
    guide = (repository / "docs/guide.md").read_text("utf-8")
    [write_ranks] = [line for line in guide.splitlines() if line.endswith("> ranks.csv")]
    subprocess.run(["bash", "-c", write_ranks.removeprefix("$ ")], check=True)
    query = guide.split("```sql")[1].split("```")[0]
    domain, rank, last_seen = duckdb.sql(query).fetchall()[0]
    assert (domain, rank, last_seen.year) == ("example.com", 7, 2026)
