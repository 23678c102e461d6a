"""Turns the rows of the `compare` program, on standard input, into tables and a chart.

usage: library.py CHART.svg
"""

import csv
import sys
from pathlib import Path

from markdown import figure, machine, print_table, ratio

KERNELS = ["avx512", "avx512 without VBMI2", "avx2", "sse2", "neon", "scalar"]
LIMIT, FASTEST_PEER = "memchr line count", "oxiri parse_unchecked"
PEERS = [
    FASTEST_PEER,
    "oxiri parse",
    "ada-url can_parse",
    "fluent-uri parse",
    "http::Uri",
    "ada-url parse",
    "url parse",
]
FIELD_PEERS = {
    "domain": "psl domain",
    "valid": "fluent-uri parse",
    "normalized": "ada-url parse",
    "param:id": "url query_pairs",
}

# By corpus, then by contender.
Figures = dict[str, dict[str, float]]


def main(chart_path: str) -> None:
    nanos: Figures = {}
    rates: Figures = {}
    for row in csv.DictReader(sys.stdin, delimiter="\t"):
        nanos.setdefault(row["corpus"], {})[row["contender"]] = float(row["ns_per_url"])
        rates.setdefault(row["corpus"], {})[row["contender"]] = float(row["gb_per_s"])
    corpus = next(iter(nanos))
    times = nanos[corpus]
    kernels = [name for name in KERNELS if name in times]

    print(machine())
    print_table(
        f"Splitting: {corpus}",
        [
            "contender",
            "ns per URL",
            "GB/s",
            "speed / oxiri unchecked",
            f"time / {kernels[0]}",
        ],
        (
            [
                name,
                figure(times[name]),
                figure(rates[corpus][name]),
                ratio(times[FASTEST_PEER] / times[name]),
                ratio(times[name] / times[kernels[0]]),
            ]
            for name in [LIMIT, *kernels, *PEERS]
        ),
    )
    usual = [name for name in kernels if f"{name}, ranges" in times]
    print_table(
        "Other calls, in ns per URL",
        ["call", *usual],
        (
            [call, *(figure(times[f"{name}, {call}"]) for name in usual)]
            for call in ["ranges", "one per call"]
        ),
    )
    shown = [*usual, FASTEST_PEER]
    print_table(
        "Each corpus, in GB/s",
        ["corpus", *shown],
        (
            [name, *(figure(row[it]) if it in row else "" for it in shown)]
            for name, row in rates.items()
        ),
    )
    print_table(
        "Fields, in ns per URL",
        ["field", "urlslice", "peer", "its time", "speed-up"],
        (
            [field, figure(ours), peer, figure(times[peer]), ratio(times[peer] / ours)]
            for field, peer in FIELD_PEERS.items()
            for ours in [times[f"field {field}"]]
        ),
    )
    bars = {f"urlslice {name}": times[name] for name in usual} | {it: times[it] for it in PEERS}
    Path(chart_path).write_text(chart(corpus, {name: 1000 / it for name, it in bars.items()}))


def chart(corpus: str, speeds: dict[str, float]) -> str:
    """A bar for each contender, the fastest first."""
    left, top, step, longest = 170, 48, 24, 470
    height = top + step * len(speeds) + 12
    shapes = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 700 {height}" width="700"'
        ' font-family="sans-serif" font-size="13" fill="#24292f">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        '<text x="16" y="28" font-size="15" font-weight="bold">'
        f"Millions of URLs a second, on one thread ({corpus})</text>",
    ]
    for index, (name, speed) in enumerate(sorted(speeds.items(), key=lambda bar: -bar[1])):
        y, width = top + step * index, round(longest * speed / max(speeds.values()))
        colour = "#0969da" if name.startswith("urlslice") else "#8c959f"
        shapes += [
            f'<text x="{left - 8}" y="{y + 13}" text-anchor="end">{name}</text>',
            f'<rect x="{left}" y="{y}" width="{width}" height="17" fill="{colour}"/>',
            f'<text x="{left + width + 6}" y="{y + 13}">{speed:.0f}</text>',
        ]
    return "\n".join([*shapes, "</svg>", ""])


if __name__ == "__main__":
    main(sys.argv[1])
