import doctest
import importlib.util
import json
import os
import re
import shutil
import subprocess
import sys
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
def native(binary):
    """The folder that `scripts/build-native --profile dev` has filled."""
    return binary.parent / "native"


@pytest.fixture(scope="session")
def jar(native, unavailable):
    path = native / "urlslice.jar"
    return path if path.exists() else unavailable("the jar needs a JDK of 17 or later")


@pytest.fixture(scope="session")
def every_field():
    """Each field's name, and its call in SQL on the column `u`."""
    from urlslice._native import field_names

    names = [name.replace("KEY", "q").replace(":N", ":-1") for name in field_names()]
    calls = {"param:q": "url_param(u, 'q')", "segment:-1": "url_segment(u, -1)"}
    return {name: calls.get(name, f"url_{name}(u)") for name in names}


@pytest.fixture(scope="session")
def public_urls(public_data, command, tmp_path_factory):
    """A Parquet file of the public lists' URLs, in the column `url`."""
    path = tmp_path_factory.mktemp("public") / "urls.parquet"
    command("fields", "-f", "url", *sorted((public_data / "urls").glob("*.txt*")), "-o", path)
    return path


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


@pytest.fixture(scope="session")
def spark(unavailable, native, tmp_path_factory):
    """Its cluster has the jar, as `--jars` ships it, but this session has not loaded it."""
    if not (importlib.util.find_spec("pyspark") and shutil.which("java")):
        unavailable("Spark needs pyspark and Java 17")
    import pyspark

    os.environ.update(
        PYSPARK_PYTHON=sys.executable,
        SPARK_HOME=os.path.dirname(pyspark.__file__),
        SPARK_LOCAL_IP="127.0.0.1",
        SPARK_SCALA_VERSION="2.13",
    )
    jars = "".join(map(str, native.glob("urlslice.jar")))
    session = (
        pyspark.sql.SparkSession.builder.master("local-cluster[2,1,1024]")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.ui.enabled", "false")
        .config("spark.jars", jars)
        .config("spark.scheduler.minRegisteredResourcesRatio", "1")
        .config("spark.scheduler.maxRegisteredResourcesWaitingTime", "120s")
        .config("spark.sql.shuffle.partitions", "2")
        .config("spark.sql.warehouse.dir", str(tmp_path_factory.mktemp("warehouse")))
        .getOrCreate()
    )
    yield session
    session.stop()
