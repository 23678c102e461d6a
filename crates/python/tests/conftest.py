import doctest
import json
import os
import re
import subprocess
from pathlib import Path

import pytest
import s3_server
from web_server import WebServer

REPOSITORY = Path(__file__).resolve().parents[3]

# The tests reach their own servers on loopback, and no proxy or cloud.
os.environ.update(no_proxy="*", AWS_EC2_METADATA_DISABLED="true")


@pytest.fixture(scope="session")
def repository():
    return REPOSITORY


@pytest.fixture(scope="session")
def samples():
    return REPOSITORY / "datasets" / "samples"


@pytest.fixture(scope="session")
def urls(samples):
    return (samples / "urls.txt").read_text("utf-8").splitlines()


@pytest.fixture(scope="session")
def unavailable():
    """Skips a test aloud. CI sets URLSLICE_REQUIRE_ALL, and then it fails."""
    return pytest.fail if os.environ.get("URLSLICE_REQUIRE_ALL") else pytest.skip


@pytest.fixture(scope="session")
def public_data(unavailable):
    return Path(os.environ.get("URLSLICE_DATA") or unavailable("URLSLICE_DATA is not set"))


@pytest.fixture(scope="session")
def binary():
    """The command that `cargo test` built."""
    return Path(os.environ.get("CARGO_TARGET_DIR", REPOSITORY / "target")) / "debug" / "urlslice"


@pytest.fixture(scope="session")
def command(binary):
    """Runs the command, and gives its output."""
    return lambda *args: subprocess.check_output([binary, *map(str, args)])


@pytest.fixture(scope="session")
def command_rows(command):
    return lambda *args: [json.loads(row) for row in command(*args, "--to", "jsonl").splitlines()]


@pytest.fixture
def web():
    with WebServer() as server:
        yield server


@pytest.fixture(scope="session")
def s3_endpoint():
    with s3_server.running() as endpoint:
        yield endpoint


@pytest.fixture
def s3(s3_endpoint):
    return s3_server.Bucket(s3_endpoint)


@pytest.fixture
def run_examples(samples, monkeypatch):
    """Runs a page's `pycon` blocks among the samples."""

    def run(page, **names):
        monkeypatch.chdir(samples)
        blocks = re.findall(r"```pycon\n(.*?)```", (REPOSITORY / page).read_text("utf-8"), re.S)
        text = "\n".join(blocks)
        examples = doctest.DocTestParser().get_doctest(text, names, page, page, 0)
        outcome = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(examples)
        assert outcome.attempted and not outcome.failed

    return run
