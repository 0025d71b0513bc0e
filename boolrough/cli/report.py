"""An answer in words and in JSON, and the parts that all answers share."""

import shutil
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from boolrough.cli.exits import ANSWERED
from boolrough.criteria import GeneralizedDecision, PositiveRegion
from boolrough.model import Model
from boolrough.text import counted, listed, printable, shown
from boolrough.witness import Witness

STOPS = {
    "time-limit": "The time limit stopped",
    "interrupt": "Ctrl-C stopped",
    "limit": "The limit stopped",
}


@dataclass(frozen=True)
class Report:
    """Only one of `text` and `fields` is read, and `status` only afterwards: both may stream."""

    text: Iterable[str]
    fields: Mapping[str, Any] = field(default_factory=dict)
    status: Callable[[], int] = lambda: ANSWERED
    notes: Sequence[str] = ()  # for standard error


def framed(
    model: Model,
    text: Iterable[str],
    fields: Mapping[str, Any],
    status: Callable[[], int],
    engine: str | None = None,
) -> Report:
    """An answer together with the table and the model that it is about."""
    table = model.table
    context = {
        "table": {
            "rows": table.rows,
            "attributes": len(table.attributes),
            "decision": table.decision.name if table.decision else None,
            "classes": table.classes,
            "missing": table.missing,
        },
        "model": {"relation": model.relation.name, "preserve": model.criterion.name},
        "gamma": model.gamma,
        "notes": [*_inconsistency(model), *_advice(model)],
    }
    engine_field = {"engine": engine} if engine else {}
    lines = chain(_preface(model), text, _footer(model, engine))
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
    from rich.cells import cell_len

    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (
            cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)
        )
        yield ("  " + "  ".join(cells)).rstrip()


def pair_grid(model: Model, pair: Witness) -> Iterator[str]:
    """Two rows side by side, with a line for each attribute and the decision last."""
    values = list(pair.values.items())
    if model.table.decision and pair.decisions:
        values.append((model.table.decision.name, pair.decisions))
    heading = ["", *(f"row {shown(row)}" for row in pair.rows)]
    return grid([heading, *([shown(name), *map(shown, both)] for name, both in values)])


def needs_grid(model: Model, needs: Mapping[str, Witness]) -> Iterator[str]:
    """For each attribute, the two rows that need it, their values and their decisions."""
    heading = ["attribute", "rows", "values"] + ["decisions"] * bool(model.table.decision)
    rows = [
        [shown(name), *map(listed, filter(None, [pair.rows, pair.values[name], pair.decisions]))]
        for name, pair in needs.items()
    ]
    return grid([heading, *rows])


def pair_fields(pair: Witness | None) -> dict[str, Any] | None:
    """A witness in JSON."""
    return vars(pair) if pair else None


def _preface(model: Model) -> Iterator[str]:
    for sentence in _inconsistency(model):
        yield from paragraph(sentence)
        yield ""


def _footer(model: Model, engine: str | None) -> Iterator[str]:
    table = model.table
    parts = [counted(table.rows, "row"), counted(len(table.attributes), "attribute")]
    if table.decision:
        classes = counted(table.classes, "class", "classes")
        parts.append(f"decision {shown(table.decision.name)} with {classes}")
    else:
        parts.append("no decision")
    if table.missing:
        parts.append(f"{counted(table.missing, 'missing cell')} (a value of their own)")
    yield ""
    yield from paragraph(f"Table: {', '.join(parts)}.")
    yield from paragraph(
        f"Model: {model.relation.name}, {model.criterion.name} (keeps {model.criterion.keeps})."
        + (f" Engine: {engine}." if engine else "")
    )
    for note in _advice(model):
        yield from paragraph(f"Note: {printable(note)}")


def _inconsistency(model: Model) -> list[str]:
    """What a reader must know first if equal rows have different decisions."""
    rows, positive = model.table.rows, model.positive_rows
    if positive == rows or not model.criterion.needs_decision:
        return []
    text = (
        f"The table is inconsistent: {positive:,} of its {rows:,} rows lie in the positive region."
    )
    if isinstance(model.criterion, PositiveRegion):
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
    table = model.table
    notes = list(table.notes)
    if names := table.identifiers:
        verb = "is" if len(names) == 1 else "are"
        notes.append(
            f"{listed(names, 5)} {verb} different in every row, and such a column suffices alone. "
            "Pass an identifier to --id or --ignore; cut a continuous value into intervals first."
        )
    if table.decision and table.rows > 2 and table.classes in (1, table.rows):
        how = "the same" if table.classes == 1 else "different"
        notes.append(
            f"The decision {shown(table.decision.name)} is {how} in every row. If another column "
            "is the decision, name it with --decision."
        )
    return notes
