"""Witnesses: two rows that show, to the eye, why some attributes are not enough."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from boolrough.model import Model
from boolrough.table import RowName, Table


@dataclass(frozen=True)
class Witness:
    """Two rows that must be told apart, with their values on the attributes in question."""

    rows: tuple[RowName, RowName]
    values: Mapping[str, tuple[Any, Any]]
    decisions: tuple[Any, Any] | None


def witness(table: Table, rows: tuple[int, int], attributes: Iterable[int]) -> Witness:
    """The witness made of the rows at two indices."""
    x, y = sorted(rows)
    columns = [table.columns[position] for position in attributes]
    return Witness(
        (table.row_name(x), table.row_name(y)),
        {column.name: (column[x], column[y]) for column in columns},
        (table.decision[x], table.decision[y]) if table.decision else None,
    )


def telling_pair(model: Model, rows: tuple[int, int]) -> tuple[int, int]:
    """From the blocks of two rows with different labels, two rows that must be told apart.

    Rows with different decisions are preferred.
    """
    block, decisions = model.full.blocks.of, model.table.decisions
    xs, ys = (np.flatnonzero(block == block[row]) for row in rows)
    xs, ys = (side[np.unique(decisions[side], return_index=True)[1]] for side in (xs, ys))
    needed = model.must_discern(xs[:, None], ys) | model.must_discern(ys, xs[:, None])
    score = needed * (1 + (decisions[xs, None] != decisions[ys]))
    x, y = np.unravel_index(score.argmax(), score.shape)
    return int(xs[x]), int(ys[y])
