"""The Java API, with nothing but the jar on the class path."""

import os
import subprocess

import pytest


@pytest.fixture
def run_java(jar, tmp_path):
    def run(source, *arguments):
        strict = "-encoding", "UTF-8", "-Xlint:all", "-Werror"
        subprocess.check_call(["javac", *strict, "-cp", jar, "-d", tmp_path, source])
        java = ["java", "-Xcheck:jni", "-cp", f"{jar}{os.pathsep}{tmp_path}"]
        return subprocess.check_output([*java, source.stem, *arguments], text=True)

    return run


def test_the_api(run_java, repository, tmp_path):
    assert run_java(repository / "crates/jvm/tests/ApiTest.java", tmp_path) == ""


def test_the_example(run_java, repository, samples):
    urls = "https://www.example.co.uk/a?q=b+c", "http://cdn.example.net/"
    printed = run_java(repository / "examples/AllowedDomain.java", samples / "blocklist.txt", *urls)
    assert printed.splitlines() == ["example.co.uk /a b c", "null / null"]
