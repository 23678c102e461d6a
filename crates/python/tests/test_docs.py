"""The manual's Python gives what it shows. Its Spark examples run in `test_spark.py`."""

import doctest

import pytest

import urlslice


def test_docstrings():
    outcome = doctest.testmod(urlslice)
    assert outcome.attempted and not outcome.failed


@pytest.mark.parametrize("page", ["docs/python.md", "docs/guide.md", "crates/python/README.md"])
def test_pages(page, run_examples):
    run_examples(page)
