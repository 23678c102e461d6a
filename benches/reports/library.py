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
    "surt": "field normalized",
    "canonical": "field normalized",
    "as browser": "ada-url parse",
    "links as browser": "ada-url parse with a base",
}
CALLS = ["ranges", "heads only", "separate strings", "one per call"]

# By corpus, then by contender.
Figures = dict[str, dict[str, float]]


def main(chart_path: str) -> None:
    nanos: Figures = {}
    rates: Figures = {}
    for row in csv.DictReader(sys.stdin, delimiter="\t"):
        nanos.setdefault(row["corpus"], {})[row["contender"]] = float(row["ns_per_url"])
        rates.setdefault(row["corpus"], {})[row["contender"]] = float(row["gb_per_s"])
    # Without the public files, generated corpora stand in for the mixes.
    headline = ["mix", "long-mix"] if "mix" in nanos else ["crawl", "long-crawl"]
    times = {corpus: nanos[corpus] for corpus in headline}
    first = nanos[headline[0]]
    kernels = [name for name in KERNELS if name in first]
    usual = [name for name in kernels if f"{name}, ranges" in first]

    print(machine())
    print_splitting(times, kernels)
    print_table(
        "Other calls, in ns per URL",
        ["call", *usual],
        (
            [f"{call}, {corpus}", *(figure(row[f"{name}, {call}"]) for name in usual)]
            for call in CALLS
            for corpus, row in times.items()
        ),
    )
    shown = [*usual, FASTEST_PEER]
    print_table(
        "Each corpus, in GB/s",
        ["corpus", *shown],
        (
            [corpus, *(figure(row[name]) if name in row else "" for name in shown)]
            for corpus, row in rates.items()
        ),
    )
    print_fields(times)
    Path(chart_path).write_text(chart(times, usual))


def print_splitting(times: Figures, kernels: list[str]) -> None:
    heading, rows = ["contender"], [[name] for name in [LIMIT, *kernels, *PEERS]]
    for corpus, nanos in times.items():
        heading += [f"{corpus}, ns per URL", "speed / oxiri unchecked"]
        for row in rows:
            row += [figure(nanos[row[0]]), ratio(nanos[FASTEST_PEER] / nanos[row[0]])]
    print_table("Splitting", heading, rows)


def print_fields(times: Figures) -> None:
    print_table(
        "Fields, in ns per URL",
        ["field", "urlslice", "peer", "its time", "speed-up"],
        (
            [f"{field}, {corpus}", figure(ours), peer, figure(row[peer]), ratio(row[peer] / ours)]
            for field, peer in FIELD_PEERS.items()
            for corpus, row in times.items()
            for ours in [row[f"field {field}"]]
        ),
    )


def chart(times: Figures, kernels: list[str]) -> str:
    """For each corpus a bar for each contender, the fastest first. All have one scale."""
    left, step, longest = 170, 22, 470
    names = {f"urlslice {name}": name for name in kernels} | {name: name for name in PEERS}
    least = min(nanos[name] for nanos in times.values() for name in names.values())
    shapes, y = [], 0
    for corpus, nanos in times.items():
        shapes.append(
            f'<text x="16" y="{y + 28}" font-size="15" font-weight="bold">'
            f"Millions of URLs a second, on one thread ({corpus})</text>"
        )
        y += 44
        for time, label in sorted((nanos[name], label) for label, name in names.items()):
            width = round(longest * least / time)
            colour = "#0969da" if label.startswith("urlslice") else "#8c959f"
            shapes += [
                f'<text x="{left - 8}" y="{y + 13}" text-anchor="end">{label}</text>',
                f'<rect x="{left}" y="{y}" width="{width}" height="17" fill="{colour}"/>',
                f'<text x="{left + width + 6}" y="{y + 13}">{1000 / time:.0f}</text>',
            ]
            y += step
    start = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 700 {y + 12}" width="700"'
        ' font-family="sans-serif" font-size="13" fill="#24292f">',
        '<rect width="100%" height="100%" fill="#fff"/>',
    ]
    return "\n".join([*start, *shapes, "</svg>", ""])


if __name__ == "__main__":
    main(sys.argv[1])
