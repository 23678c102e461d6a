"""The keywords, their stubs and their docs follow the one table of options."""

import inspect
import pickle

import pytest

import urlslice
from urlslice import _native, _options
from urlslice._prepared import Prepared

STUBS = {
    "offsets": _options.SplitOptions,
    "fields": _options.FieldOptions,
    "matches": _options.MatchOptions,
    "scan": _options.ScanOptions,
    "summary": _options.InputOptions,
}


@pytest.mark.parametrize("name", STUBS)
def test_the_stub_and_the_docstring_have_each_option(name):
    function, options = getattr(urlslice, name), set(_native.option_names(name))
    own = options & set(inspect.signature(function).parameters)
    assert set(STUBS[name].__annotations__) | own == options
    text = function.__doc__ + (urlslice.fields.__doc__ if "of `fields`" in function.__doc__ else "")
    assert [it for it in options - own if f"`{it}`" not in text and it != "base"] == []


def test_lists_of_keys_are_pickled_with_their_plan(tmp_path):
    (tmp_path / "keys").write_text("token")
    (tmp_path / "dropped").write_text("sid")
    options = {"redact": f"@{tmp_path}/keys", "drop_param": [f"@{tmp_path}/dropped"]}
    sent = pickle.dumps(Prepared("rewritten", options))
    for path in tmp_path.iterdir():
        path.unlink()
    assert pickle.loads(sent)(["/?token=1&sid=2"])["rewritten"] == ["/?token=REDACTED"]


def test_patterns_find_the_files_that_the_command_finds(tmp_path, command_rows):
    for name in ["a/1.txt", "a/_SUCCESS", "a/b/2.txt", "a-b/3.txt", "4.txt", ".5.txt"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("a.com")
    for pattern in ["*", "a*", "**/*.txt", "*/", "a/**"]:
        path = f"{tmp_path}/{pattern}"
        found = urlslice.scan(path, "source").to_arrow().to_pylist()
        assert found == command_rows("fields", "-f", "source", path), pattern
