"""The keyword options, for type checkers. A test compares them with the table of options."""

from collections.abc import Iterable
from os import PathLike
from typing import Literal, TypedDict

from ._sites import Sites

Reading = Literal["web", "reference", "target", "browser"]


class SplitOptions(TypedDict, total=False):
    reading: Reading | None
    kernel: str | None
    threads: int | None


class _MeaningOptions(SplitOptions, total=False):
    charset: Literal["auto", "utf8", "latin1"] | None
    separators: str | None
    suffix_list: str | PathLike[str] | None
    refang: bool
    default_scheme: str | None
    unwrap: bool
    drop_tracking: bool
    drop_param: str | Iterable[str] | None
    redact: str | Iterable[str] | None
    sort_params: bool
    set: dict[str, str] | None
    drop: str | Iterable[str] | None


class FieldOptions(_MeaningOptions, total=False):
    template: str | None


class MatchOptions(_MeaningOptions, total=False):
    where: str | Iterable[str] | None
    site: str | Iterable[str] | Sites | None
    not_site: str | Iterable[str] | Sites | None
    shard: str | Iterable[str] | None
    strict: bool


class InputOptions(SplitOptions, total=False):
    format: str | None
    column: str | int | None
    links: bool
    log_format: str | None
    encoding: str | None
    unescape: bool
    skip: int | None
    comment: str | None
    keep_blank: bool
    strict: bool
    max_line_bytes: int | None


class ScanOptions(FieldOptions, MatchOptions, InputOptions, total=False):
    base: str | None
    base_column: str | None
    keep: str | Iterable[str] | None
    unique: bool
    unique_by: str | Iterable[str] | None
    max_per: dict[str, int] | dict[tuple[str, ...], int] | None
