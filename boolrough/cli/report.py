"""An answer in words and in JSON, and the parts that all answers share."""

import shutil
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from boolrough.cli.exits import ANSWERED
from boolrough.criteria.crisp import GeneralizedDecision, PositiveRegion
from boolrough.model import Model
from boolrough.relations import Fuzzy, Multigranulation
from boolrough.relations.nominal import Equality
from boolrough.text import counted, listed, printable, shown
from boolrough.witness import Witness

STOPS = {
    "time-limit": "The time limit stopped",
    "interrupt": "Ctrl-C stopped",
    "limit": "The limit stopped",
}


@dataclass(frozen=True)
class Report:
    """Only one of `text`, `fields` and `csv` is read, and `status` afterwards: each may stream."""

    text: Iterable[str]
    fields: Mapping[str, Any] = field(default_factory=dict)
    status: Callable[[], int] = lambda: ANSWERED
    notes: Sequence[str] = ()  # for standard error
    csv: Iterable[str] | None = None


def framed(
    model: Model,
    text: Iterable[str],
    fields: Mapping[str, Any],
    status: Callable[[], int],
    engine: str | None = None,
    advise: bool = True,
) -> Report:
    """An answer together with the table and the model that it is about."""
    notes = [*model.table.notes, *(_advice(model) if advise else ())]
    context = {
        "table": model.table.summary,
        "model": model.description,
        "gamma": model.gamma,
        "notes": [*_inconsistency(model), *notes],
    }
    engine_field = {"engine": engine} if engine else {}
    lines = chain(_preface(model), text, _footer(model, engine, notes))
    return Report(lines, {**fields, **engine_field, **context}, status)


def paragraph(text: str, indent: str = "") -> list[str]:
    """A text wrapped to the terminal."""
    return textwrap.wrap(
        text,
        min(shutil.get_terminal_size((100, 0)).columns, 100),
        initial_indent=indent,
        subsequent_indent=indent,
        break_long_words=False,
        break_on_hyphens=False,
    )


def name_block(names: Iterable[str]) -> list[str]:
    """A set of attributes, indented below its heading."""
    return paragraph(listed(names), "  ")


def grid(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """Cells in aligned columns, indented."""
    sizes = widths(zip(*rows, strict=True))
    return (aligned(row, sizes) for row in rows)


def widths(columns: Iterable[Iterable[str]]) -> list[int]:
    """How wide each column is on a terminal."""
    return [max(map(_width, column)) for column in columns]


def aligned(cells: Sequence[str], sizes: Sequence[int]) -> str:
    """One line of a grid."""
    padded = (cell + " " * (size - _width(cell)) for cell, size in zip(cells, sizes, strict=True))
    return ("  " + "  ".join(padded)).rstrip()


def table_line(table: Mapping[str, Any]) -> str:
    """A table's summary in words."""
    parts = [
        counted(table["rows"], "row"),
        counted(table["attributes"], "attribute"),
        "no decision",
    ]
    if table["decision"] is not None:
        classes = counted(table["classes"], "class", "classes")
        parts[-1] = f"decision {shown(table['decision'])} with {classes}"
    if table["missing"]:
        parts.append(f"{counted(table['missing'], 'missing cell')}")
    return f"Table: {', '.join(parts)}."


def by_kind(kinds: Mapping[str, str]) -> Iterator[str]:
    """A line for each kind of column, with the columns of that kind."""
    for kind in dict.fromkeys(kinds.values()):
        names = [name for name, each in kinds.items() if each == kind]
        yield from paragraph(f"{kind.capitalize()}: {listed(names)}.")


def pair_grid(model: Model, pair: Witness) -> Iterator[str]:
    """A witness's rows side by side, with the decision last; then what changes, if it says."""
    values = list(pair.values.items())
    if model.table.decision and pair.decisions:
        values.append((model.table.decision.name, pair.decisions))
    if pair.rows:
        heading = ["", *(f"row {shown(row)}" for row in pair.rows)]
        yield from grid([heading, *([shown(name), *map(shown, both)] for name, both in values)])
    yield from (f"  {change}" for change in changes(pair))


def changes(pair: Witness) -> list[str]:
    """What a witness of class M or N says is different."""
    return [
        printable(f"{what}: was {before}; is now {after}")
        for what, (before, after) in (pair.change or {}).items()
        if before != after
    ]


def needs_grid(model: Model, needs: Mapping[str, Witness]) -> Iterator[str]:
    """For each attribute, the rows that need it, their values and their decisions."""
    rows = [["attribute", "rows", "values", "decisions", "without it"]]
    for name, pair in needs.items():
        lists = (
            listed(each) if each else ""
            for each in (pair.rows, pair.values.get(name), pair.decisions)
        )
        rows.append([shown(name), *lists, ". ".join(changes(pair))])
    return grid(without_empty_columns(rows))


def without_empty_columns(rows: Sequence[Sequence[str]]) -> list[list[str]]:
    """A grid with a heading, less the columns that have nothing below theirs."""
    used = [at for at in range(len(rows[0])) if any(row[at] for row in rows[1:])]
    return [[row[at] for at in used] for row in rows] if used else []


def pair_fields(pair: Witness | None) -> dict[str, Any] | None:
    """A witness in JSON."""
    return vars(pair) if pair else None


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _preface(model: Model) -> Iterator[str]:
    for sentence in _inconsistency(model):
        yield from paragraph(sentence)
        yield ""


def _footer(model: Model, engine: str | None, notes: list[str]) -> Iterator[str]:
    yield ""
    yield from paragraph(table_line(model.table.summary))
    relation, criterion = str(model.relation), model.criterion
    if model.table.missing and isinstance(model.relation, Equality):
        relation += " (a gap is a value of its own)"
    keeps = "apart the rows that differ in it" if model.separating else model.criterion.keeps
    method = f" Class {model.kind}." if model.kind != "H" else ""
    engine = f" Engine: {engine}." if engine else ""
    yield from paragraph(
        printable(f"Model: {relation}, {criterion} (keeps {keeps}).{method}{engine}")
    )
    yield from by_kind(model.description.get("directions", {}))
    for note in notes:
        yield from paragraph(f"Note: {printable(note)}")


def _inconsistency(model: Model) -> list[str]:
    """What a reader must know first if equal rows have different decisions."""
    rows, positive = model.table.rows, model.positive_rows
    if positive == rows or not model.criterion.needs_decision:
        return []
    text = (
        f"The table is inconsistent: {positive:,} of its {rows:,} rows lie in the positive region."
    )
    if isinstance(model.criterion, PositiveRegion) and not isinstance(
        model.relation, Fuzzy | Multigranulation
    ):
        text += (
            " The reduct protects only those."
            if positive
            else " The default protects only such rows, so the empty reduct says nothing here."
        )
        text += (
            f" With --preserve {GeneralizedDecision.name} it would also keep the set of possible "
            f"decisions of each of the other {rows - positive:,} rows."
        )
    return [text]


def _advice(model: Model) -> list[str]:
    table, notes = model.table, []
    if isinstance(model.relation, Equality) and (names := table.identifiers):
        verb = "is" if len(names) == 1 else "are"
        notes.append(
            f"{listed(names, 5)} {verb} different in every row, and such a column suffices alone. "
            "Pass an identifier to --id or --ignore; cut a continuous value with discretize."
        )
    if table.decision and table.rows > 2 and table.classes in (1, table.rows):
        how = "the same" if table.classes == 1 else "different"
        notes.append(
            f"The decision {shown(table.decision.name)} is {how} in every row. If another column "
            "is the decision, name it with --decision."
        )
    return notes
