"""`*` agrees with Python's own CSV and JSON parsers, on seeded random files."""

import csv
import json
import random

import pytest

import urlslice

# Names that look like each other, like numbers, like paths, or like urlslice's own.
NAMES = ["a", "A", "a.b", "b", "1", "2", "3", "input_a", "path", "page", "URL", "é", "x y", 'q"']
TEXTS = ["x", "1", "a,b", 'say "hi"', "two\nlines", "é\t中", "back\\slash", "{}", "a;b|c"]


def value(rng, depth=0):
    nested = [{"b": value(rng, 1)}, [value(rng, 1)]] if depth == 0 else []
    return rng.choice([*TEXTS, "", 0, -1.5, True, None, {}, *nested])


@pytest.mark.parametrize("seed", range(40))
def test_json_members_keep_their_keys_and_values(seed, tmp_path, command_rows):
    rng = random.Random(seed)
    keys = [*NAMES, "", *(f"k{number}" for number in range(rng.choice([0, 60, 200])))]

    def record():
        members = [(key, value(rng)) for key in keys if rng.random() < 0.7]
        members.append(("url", "http://a.example/"))
        if seed % 2:
            rng.shuffle(members)
        return dict(members)

    # The last has members that the first 64 KiB lack.
    records = [record() for _ in range(400)] + [{"url": "/", "late": [1], "A.b": 2}]
    lines = [json.dumps(record, ensure_ascii=seed % 3 == 0) for record in records]
    path = tmp_path / "in"
    path.write_text("\n".join(lines) if seed % 4 else f"[{','.join(lines)}]", "utf-8")

    def without_nulls(rows):
        return [{key: it for key, it in row.items() if it is not None} for row in rows]

    for kernel in ("auto", "scalar"):
        rows = command_rows("fields", "-f", "*", "--kernel", kernel, path)
        assert without_nulls(rows) == without_nulls(records)


@pytest.mark.parametrize("seed", range(60))
def test_csv_columns_keep_their_cells_in_shards_of_any_order(seed, tmp_path):
    rng = random.Random(seed)
    header = ["url", *rng.choices(NAMES, k=rng.choice([1, 5, 80]))]
    expected = []
    for shard in range(3):
        # Columns of one name keep their order, since only that tells them apart.
        ranks = {name: rng.random() * shard for name in header}
        order = sorted(range(len(header)), key=lambda index: ranks[header[index]])
        rows = [["http://a.example/", *rng.choices(TEXTS, k=len(header) - 1)] for _ in range(9)]
        with open(tmp_path / f"{shard}.csv", "w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([row[index] for index in order] for row in [header, *rows])
        expected += rows

    for kernel in ("auto", "scalar"):
        columns = urlslice.scan(tmp_path, "*", kernel=kernel).to_arrow().to_pydict()
        assert list(map(list, zip(*columns.values(), strict=True))) == expected
        for own, name in zip(header, columns, strict=True):
            assert name.replace("input_", "") == own.replace("input_", "")
