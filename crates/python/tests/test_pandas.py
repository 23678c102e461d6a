import pandas as pd
import pytest

import urlslice
from urlslice.pandas import with_fields


@pytest.mark.parametrize("dtype", [object, "string[python]", "string[pyarrow]", "category"])
@pytest.mark.parametrize(
    "index", [[5, 3, 9, 1], [2, 2, 2, 2], pd.MultiIndex.from_product([["b", "a"], [1, 0]])]
)
def test_each_value_lands_on_its_own_row(dtype, index):
    urls = pd.Series(["c.net:3", "skipped", None, "a.com:1"], index, dtype)
    frame = pd.DataFrame({"url": urls})[[True, False, True, True]]
    result = with_fields(frame, "url", ["tld", "port_number"])
    assert result.index.equals(frame.index) and list(frame) == ["url"]
    assert result["tld"].tolist() == ["net", pd.NA, "com"]
    assert result["port_number"].tolist() == [3, pd.NA, 1]


@pytest.mark.parametrize("urls", [[], [None], [float("nan")]])
def test_a_column_without_a_url_works(urls):
    result = with_fields(pd.DataFrame({"url": urls}), "url", "host")
    assert result["host"].tolist() == [pd.NA] * len(urls)
    assert urlslice.matches(result["url"], site="a.com").tolist() == [False] * len(urls)


def test_names_and_bases():
    frame = pd.DataFrame({0: ["../b"], "page": ["http://h/a/a/a"], "path": [1]})
    result = with_fields(frame, 0, "path", base_column="page", prefix="link_")
    assert result.iloc[0].tolist() == ["../b", "http://h/a/a/a", 1, "/a/b"]
    with pytest.raises(ValueError, match="'path' already; prefix="):
        with_fields(frame, 0, "path")
    with pytest.raises(ValueError, match="not both"):
        with_fields(frame, 0, "host", base="http://h/", base_column="page")
    with pytest.raises(TypeError, match="not int"):
        with_fields(frame, "path", "host")


def test_a_name_of_the_first_level_of_columns_is_taken():
    frame = pd.DataFrame({("link", "url"): ["a.com"], ("host", "kind"): ["own"]})
    assert with_fields(frame, ("link", "url"), "tld").iloc[0].tolist() == ["a.com", "own", "com"]
    with pytest.raises(ValueError, match="'host' already"):
        with_fields(frame, ("link", "url"), "host")


@pytest.mark.parametrize("dtype", [object, "str", "string[python]", "category"])
def test_arrays_and_indexes_go_by_position_and_keep_their_nulls(dtype):
    urls = pd.Series(["c.net", float("nan"), "a.com"], [2, 1, 0], dtype)
    for column in (urls.values, urls.array, urls.unique(), pd.Index(urls)):
        assert urlslice.fields(column, "tld")["tld"] == ["net", None, "com"]
        assert urls[urlslice.matches(column, site="a.com")].tolist() == ["a.com"]
