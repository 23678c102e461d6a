"""The C API: from C under the address sanitizer, and with pyarrow's arrays."""

import ctypes
import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import urlslice

STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Werror"]
CUTS = [
    "scheme_end",
    "authority_start",
    "host_start",
    "host_end",
    "path_start",
    "path_end",
    "query_end",
    "length",
]


@pytest.fixture(scope="module")
def library(native):
    name = {"darwin": "liburlslice.dylib", "win32": "urlslice_c.dll"}.get(sys.platform)
    return ctypes.CDLL(str(native / (name or "liburlslice.so")))


@pytest.fixture(scope="module")
def pkg_config(native, unavailable):
    if not all(map(shutil.which, ["cc", "c++", "pkg-config"])):
        unavailable("this needs a C compiler and pkg-config")
    environment = {**os.environ, "PKG_CONFIG_PATH": str(native)}
    return lambda *flags: subprocess.check_output(
        ["pkg-config", *flags, "urlslice"], env=environment, text=True
    ).split()


def test_each_call_from_c_with_the_static_library(pkg_config, native, repository, tmp_path):
    flags = pkg_config("--cflags", "--libs", "--static")
    flags[flags.index("-lurlslice")] = native / "liburlslice.a"
    source, program = repository / "crates/c/tests/api.c", tmp_path / "api"
    sanitize = "-fsanitize=address,undefined", "-fno-sanitize-recover=all"
    subprocess.check_call(["cc", "-std=c99", *STRICT, *sanitize, source, *flags, "-o", program])
    subprocess.check_call([program])


@pytest.mark.parametrize("compiler", [["cc"], ["c++", "-x", "c++"]])
def test_the_example_with_the_shared_library(compiler, pkg_config, native, repository, tmp_path):
    flags = [*pkg_config("--cflags", "--libs"), f"-Wl,-rpath,{native}", "-o", tmp_path / "hosts"]
    subprocess.check_call([*compiler, *STRICT, repository / "examples/hosts.c", *flags])
    hosts = subprocess.check_output([tmp_path / "hosts", "https://a.example:1/", "/b", "c.example"])
    assert hosts == b"a.example\n\nc.example\n"


def test_lines_get_the_commands_offsets(library, public_urls):
    text = "\n".join(pq.read_table(public_urls)["url"].to_pylist()).encode()
    want = urlslice.offsets(text).to_arrow()
    types = {"offset": np.uint64, **dict.fromkeys(CUTS, np.uint32), "escaped": np.bool_}
    arrays = {name: np.empty(len(want), own) for name, own in types.items()}
    columns = (ctypes.c_size_t * 11)(len(want), *(it.ctypes.data for it in arrays.values()))
    rows, length = ctypes.c_size_t(), ctypes.c_size_t(len(text))
    assert library.urlslice_split_lines(text, length, 0, columns, ctypes.byref(rows), None) == 0
    assert rows.value == len(want)
    assert all((want[name].to_numpy() == array).all() for name, array in arrays.items())


@pytest.fixture
def call(library):
    def check(status):
        if status != 0:
            raise ValueError(error.value.decode())

    def run(function, options, urls):
        text, plan = json.dumps(options).encode(), ctypes.c_void_p()
        size = ctypes.c_size_t(len(text))
        check(library.urlslice_plan_new(text, size, ctypes.byref(plan), error))
        structs = [(ctypes.c_uint64 * 10)() for _ in range(4)]
        schema, array, result_schema, result = map(ctypes.addressof, structs)
        urls._export_to_c(array, schema)
        status = getattr(library, f"urlslice_plan_{function}")(plan, *structs, error)
        library.urlslice_plan_free(plan)
        # Importing the schema releases it.
        pa.DataType._import_from_c(schema)
        check(status)
        return pa.Array._import_from_c(result, result_schema)

    error = ctypes.create_string_buffer(1024)
    return run


LAYOUTS = [pa.string(), pa.large_string(), pa.string_view(), pa.binary(), pa.binary_view()]


@pytest.mark.parametrize("layout", [*LAYOUTS, pa.dictionary(pa.int8(), pa.string())], ids=str)
def test_a_plan_takes_any_layout_and_releases_it(call, layout, urls, every_field):
    many, before = [*urls, None] * 30, pa.total_allocated_bytes()
    result = call("apply", {"fields": list(every_field)}, pa.array(many, layout)[3:])
    assert pa.total_allocated_bytes() == before
    result.validate(full=True)
    want = urlslice.fields(many[3:], list(every_field)).to_arrow()
    assert pa.Table.from_struct_array(result).equals(want)
    assert len(call("apply", {"fields": ["host"]}, pa.array([], layout))) == 0


def test_tests_and_bases(call, tmp_path):
    (tmp_path / "sites").write_text("a.example")
    options = {"fields": ["resolved"], "site": [f"@{tmp_path}/sites"]}
    columns = [
        ["skipped", "x", "y", "z"],
        ["", "http://a.example/", "http://b.example/", "//a.example"],
    ]
    is_null = pa.array([False, False, False, True])
    links = pa.StructArray.from_arrays(columns, ["link", "base"], mask=is_null)[1:]
    assert call("apply", options, links).to_pylist() == [{"resolved": "http://a.example/x"}]
    assert call("matches", options, links).to_pylist() == [True, False, False]
    nothing = pa.StructArray.from_arrays([pa.nulls(4), columns[1]], ["link", "base"], mask=is_null)
    assert call("apply", {"fields": ["host"]}, nothing).to_pylist() == [{"host": None}] * 4
    del options["fields"]
    assert call("matches", options, links).to_pylist() == [True, False, False]


@pytest.mark.parametrize(
    "options, urls, cause",
    [
        ({"fields": ["hots"]}, ["a"], "host"),
        ({"fields": ["host"], "colour": 1}, ["a"], "no option 'colour'"),
        ({"fields": ["host"], "command": "count"}, ["a"], "needs files"),
        ({"fields": ["host"], "site": ["@missing"]}, ["a"], "missing"),
        ({"fields": ["host"]}, [1], "Int64"),
        ({"fields": ["host"]}, [{"a": "", "b": "", "c": ""}], "at most their bases"),
    ],
)
def test_a_message_names_the_cause(call, options, urls, cause):
    with pytest.raises(ValueError, match=cause):
        call("apply", options, pa.array(urls))
