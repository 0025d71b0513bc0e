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

from boolrough.coding import NUMBER
from boolrough.errors import InputError
from boolrough.files import read_text
from boolrough.frames import numbered_names
from boolrough.table import Default, Table
from boolrough.text import counted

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
        []
        if encoding.replace("-", "_").lower() in ("utf_8", "ascii")
        else [f"Read as {encoding}; if that is wrong, use --encoding."]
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
    table.notes, table.header = (*notes, *table.notes), header
    return table


def _lines(text: str) -> Iterator[str]:
    return (line[0] for line in re.finditer(r"[^\r\n]*+(?:\r\n|[\r\n])|[^\r\n]+", text))


def _records(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each record with the line on which it ends."""
    lines = _lines(text)
    if delimiter == " ":
        lines = (line.strip().replace("\t", " ") for line in lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    return ((reader.line_num, record) for record in reader)


def _filled(record: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in record)


def _layout(text: str, delimiter: str | None) -> Layout:
    """The delimiter that gives the most records of one width, and where those start."""
    if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\r\n'):
        raise InputError(f"the delimiter must be one character, and no quote, not {delimiter!r}")
    if declared := re.match(r'"?sep=(.)"?[\r\n]', text):  # Excel's own first line
        delimiter = delimiter or declared[1]
    best = None
    for mark in delimiter or [mark for mark in DELIMITERS if mark in text[:1_000_000]] or ",":
        records = [record for _, record in itertools.islice(_records(text, mark), SAMPLE)]
        widths = Counter(len(record) for record in records if _filled(record))
        if not widths:
            continue
        width = max(widths, key=lambda width: (width > 1 and widths[width], width))
        share = widths[width] / widths.total() * (width > 1)
        score = (share > 0.5 and mark != " ", share)  # spaces split values too, so they come last
        if best is None or score > best[0]:
            best = score, mark, width, records
    if best is None:
        raise InputError("the file is empty")
    _, delimiter, width, records = best
    titles = _count_titles(records, width)
    return Layout(delimiter, titles, width, records[titles])


def _count_titles(records: list[list[str]], width: int) -> int:
    """The leading records that are comments, hold one cell, or are narrow and above a blank one."""
    titles, fullest = 0, max(map(_filled, records))
    for at, record in enumerate(records[:-1]):
        is_comment = "".join(record[:1]).startswith("#") and len(record) != width
        is_lone = _filled(record) == 1 < fullest and not "".join(record[1:]).strip()
        if not _filled(record) or (at == titles and (is_comment or is_lone)):
            titles = at + 1
        elif 2 * _filled(record) > fullest or at > titles + 5:
            break
    return titles


def _cells(text: str, layout: Layout, has_header: bool) -> pd.DataFrame:
    """The table's cells as text, without blank rows and columns. A missing name is empty."""
    frame, width = _body(text, layout, layout.titles + has_header), layout.width
    blank = _rows_like(frame, [""] * width)
    if len(blank) == len(frame):
        raise InputError("the table has no rows")
    frame = frame.drop(index=blank) if blank else frame
    again = _rows_like(frame, layout.head) if has_header and len(layout.head) == width > 2 else []
    if again and not _is_data(frame.drop(index=frame.index[again]).set_axis(layout.head, axis=1)):
        raise InputError(f"row {again[0] + 1} repeats the header")
    names = [name.strip() for name in layout.head] if has_header else []
    if len(names) == width - 1 and _has_values(frame[width - 1]) and frame[0].is_unique:
        names = ["", *names]  # R gives its row names no place in the header
    used = [at for at in range(width) if any(names[at : at + 1]) or _has_values(frame[at])]
    if has_header and (any(names[width:]) or used[-1] >= len(names)):
        raise InputError(f"the header has {len(names)} names, but the rows have {width} fields")
    if not has_header:
        used = list(range(used[-1] + 1))
    frame = frame[used] if len(used) < width else frame
    frame.columns = pd.Index(
        [names[at] for at in used] if has_header else numbered_names(len(used))
    )
    return frame


def _body(text: str, layout: Layout, skipped: int) -> pd.DataFrame:
    """The records after the first `skipped`, all of the table's width."""
    above = [0, *(line for line, _ in itertools.islice(_records(text, layout.delimiter), skipped))]
    start = sum(map(len, itertools.islice(_lines(text), above[-1])))

    def check_widths() -> None:
        for line, record in _records(text, layout.delimiter):
            if line > above[-1] and len(record) != layout.width and _filled(record):
                raise InputError(
                    f"line {line} has {counted(len(record), 'field')}, not {layout.width}"
                )

    try:
        frame = pd.read_csv(
            io.BytesIO(text[start:].encode()),
            sep=r"\s+" if layout.delimiter == " " else layout.delimiter,
            names=range(layout.width),
            dtype=object,
            na_filter=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError:
        check_widths()
        raise
    # pandas pads short rows, and takes the first cells of long ones for an index.
    if not isinstance(frame.index, pd.RangeIndex) or "" in np.asarray(frame.iloc[:, -1].array):
        check_widths()
    return frame.reset_index(drop=True)


def _rows_like(frame: pd.DataFrame, record: list[str]) -> list[int]:
    """The rows that hold exactly these cells."""
    rows = np.arange(len(frame))
    for (_, column), cell in zip(frame.items(), record, strict=True):
        rows = rows[np.asarray(column.array)[rows] == cell]
        if not len(rows):
            break
    return [int(row) for row in rows]


def _has_values(column: "pd.Series[Any]") -> bool:
    return any(cell.strip() for cell in column.array)


def _is_data(frame: pd.DataFrame) -> bool:
    """Whether the names are like the cells below them: numbers over numbers, words that recur.

    The last name must be, as `class` over numbered attributes is a header. So are 0, 1, 2, ...
    """
    names = [str(name) for name in frame.columns]
    if all(re.fullmatch("[0-9]{1,9}", name) for name in names):
        steps = {int(later) - int(earlier) for earlier, later in itertools.pairwise(names)}
        if steps == {1}:
            return False

    def is_like_cells(at: int) -> bool:
        cells = {cell.strip() for cell in np.asarray(frame.iloc[:1000, at].array)}
        return (
            names[at] in cells - {""} or NUMBER.fullmatch(names[at].replace(",", ".")) is not None
        )

    sample = range(len(names))[-30:]
    return is_like_cells(sample[-1]) and 2 * sum(map(is_like_cells, sample)) > len(sample)
