"""Tables from delimited text, as spreadsheets, R and people save it."""

import csv
import io
import itertools
import os
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from boolrough.coding import MISSING, NUMBER
from boolrough.errors import InputError
from boolrough.files import read_text
from boolrough.table import Default, Table, numbered_names

DELIMITERS = "\t;,| "  # in order of preference; a space stands for any run of blanks
SAMPLE = 50  # lines that show the layout
ROW_NAMES = "row"  # what a first column without a name is called


class Layout(NamedTuple):
    """How a file is laid out."""

    delimiter: str
    titles: int  # records above the table
    width: int  # fields in a row
    head: list[str]  # the table's first record


def read_table(
    path: str | os.PathLike[str],
    decision: Any = Default.LAST_COLUMN,
    *,
    header: bool | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    **options: Any,
) -> Table:
    """Read a CSV or TSV file, gzipped if its name ends in `.gz`. `-` is standard input.

    Parameters
    ----------
    decision, **options
        As for `Table`.
    header
        Whether the first row names the columns. By default it does, unless it is evidently data,
        which is an error. Without a header the columns become `a1`, `a2`, ...
    encoding, delimiter
        Found from the file by default.

    Raises
    ------
    InputError
        If the file cannot be read as one table. The message names the line or the column.
    """
    text, encoding = read_text(path, encoding)
    try:
        layout = _layout(text, delimiter)
        frame = _cells(text, layout, header is not False)
    except (csv.Error, pd.errors.ParserError) as error:
        raise InputError(
            f"cannot read {os.fspath(path)!r}; is a quote left open? {error}"
        ) from error
    notes = (
        [] if encoding.replace("-", "_").lower() in ("utf_8", "ascii") else [f"Read as {encoding}."]
    )
    if layout.titles:
        notes.append(
            f"The table starts at the row with {layout.head[-1]!r}; the rows above are titles."
        )
    if header is None and _is_data(frame):
        raise InputError(
            "the first row looks like data, not column names; use --no-header if it is data, "
            "or --header if it is not"
        )
    if frame.columns[0] == "" and options.get("id") is None:
        options["id"] = ROW_NAMES + "_" * sum(
            name.rstrip("_") == ROW_NAMES for name in frame.columns
        )
        frame.columns = pd.Index([options["id"], *frame.columns[1:]])
    elif frame.columns[0] == "":
        frame = frame.iloc[:, 1:]
    if "" in frame.columns:
        raise InputError(f"column {list(frame.columns).index('') + 1} has values but no name")
    if options.get("decimal") is None:
        options["decimal"] = ".," if layout.delimiter in ";\t" else "."
    table = Table(frame, decision, **options)
    table.notes, table.header = tuple(notes), header
    return table


def _records(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each record with the line on which it ends."""
    lines = (line.group() for line in re.finditer(r"[^\r\n]*(?:\r\n|[\r\n])|[^\r\n]+", text))
    if delimiter == " ":
        lines = (line.strip().replace("\t", " ") for line in lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    return ((reader.line_num, record) for record in reader)


def _filled(record: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in record)


def _layout(text: str, delimiter: str | None) -> Layout:
    """The delimiter that gives the most rows of one width, and where those rows start."""
    if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\r\n'):
        raise InputError(f"the delimiter must be one character, and no quote, not {delimiter!r}")
    choices = []
    for mark in delimiter or [mark for mark in DELIMITERS if mark in text[:1_000_000]] or ",":
        records = [record for _, record in itertools.islice(_records(text, mark), SAMPLE)]
        widths = Counter(len(record) for record in records if _filled(record))
        if not widths:
            raise InputError("the file is empty")
        width = max(widths, key=lambda width: (width > 1 and widths[width], width))
        share = widths[width] / widths.total() * (width > 1)
        choices.append((share > 0.5 and mark != " ", share, mark, width, records))
    _, _, delimiter, width, records = max(choices, key=lambda choice: choice[:2])
    # A title fills one cell, or lies above an empty row and is narrower than the table.
    fullest = max(map(_filled, records))
    titles = 0
    for at, record in enumerate(records):
        if _filled(record) > 1 and (len(record) >= width - 1 and 2 * _filled(record) > fullest):
            break
        if len(record) == width and record[-1].strip():
            break
        if not _filled(record) or (titles == at and _filled(record) == 1):
            titles = at + 1
    return Layout(delimiter, titles, width, records[titles] if titles < len(records) else [])


def _cells(text: str, layout: Layout, has_header: bool) -> pd.DataFrame:
    """The table's cells as text, without blank rows and columns. A missing name is empty."""
    delimiter, titles, width, head = layout
    names = [name.strip() for name in head] if has_header else numbered_names(width)
    above = list(itertools.islice(_records(text, delimiter), titles + has_header))
    skipped_lines = above[-1][0] if above else 0
    body = (
        re.split(r"\r\n|[\r\n]", text, maxsplit=skipped_lines)[skipped_lines:] if above else [text]
    )
    try:
        frame = pd.read_csv(
            io.BytesIO("".join(body).encode()),
            sep=r"\s+" if delimiter == " " else delimiter,
            header=None,
            dtype=object,
            na_filter=False,
            skipinitialspace=True,
        )
    except pd.errors.EmptyDataError:
        raise InputError("the table has no rows") from None
    except pd.errors.ParserError:
        _check_widths(text, layout, skipped_lines)
        raise
    if frame.shape[1] != width or (frame.iloc[:, -1].to_numpy() == "").any():
        _check_widths(text, layout, skipped_lines)  # pandas pads short rows silently
    blank = np.arange(len(frame))
    for _, column in frame.items():
        blank = blank[column.to_numpy()[blank] == ""]
        if not len(blank):
            break
    frame = frame.drop(index=blank) if len(blank) else frame
    if len(names) == width - 1 and (frame.iloc[:, -1] != "").any():
        if not frame[0].is_unique:
            raise InputError(f"the header has {len(names)} names, but the rows have {width} fields")
        names = ["", *names]  # R gives its row names no place in the header
    names += [""] * (width - len(names))
    if any(names[width:]) or frame.shape[1] != width:
        raise InputError(f"the header has {len(names)} names, but the rows have {width} fields")
    unnamed = [at for at in range(width) if not names[at] or not has_header]
    empty = {at for at in unnamed if (frame[at].to_numpy() == "").all()}
    frame = frame.drop(columns=list(empty)) if empty else frame
    if frame.empty:
        raise InputError("the table has no rows")
    frame.columns = pd.Index([name for at, name in enumerate(names[:width]) if at not in empty])
    return frame


def _check_widths(text: str, layout: Layout, skipped_lines: int) -> None:
    for line, record in _records(text, layout.delimiter):
        if line > skipped_lines and len(record) != layout.width and _filled(record):
            raise InputError(f"line {line} has {len(record)} fields, not {layout.width}")


def _is_data(frame: pd.DataFrame) -> bool:
    """Whether the names are like the cells below them: numbers over numbers, words that recur."""
    names = [str(name) for name in frame.columns]
    if all(name.isdecimal() for name in names) and all(
        int(later) == int(earlier) + 1 for earlier, later in itertools.pairwise(names)
    ):
        return False  # columns numbered by position or year
    like_cells = 0
    for seen, (name, (_, column)) in enumerate(zip(names, frame.items(), strict=True), start=1):
        cells = {cell.strip() for cell in column.to_numpy()[:1000]}
        is_number = NUMBER.fullmatch(name.replace(",", ".")) and seen < len(names)
        like_cells += bool(name and (name in cells or name in MISSING or is_number))
        if seen == len(names) and not like_cells * (
            name in cells or NUMBER.fullmatch(name) is not None
        ):
            return like_cells > 0.8 * seen and len(set(names)) < len(names)
        if seen - like_cells > len(names) / 3:
            return False
    return True
