"""Relations: which attributes tell one row from another."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from boolrough.blocks import Blocks
from boolrough.coding import Codes
from boolrough.table import Table


@dataclass(frozen=True)
class Equality:
    """Pawlak's relation: an attribute tells two rows apart when their values differ.

    A missing value is a value of its own.
    """

    name = "equality"

    def discerning(self, table: Table, x: int, ys: Codes) -> NDArray[np.bool_]:
        """For each of some rows, which attributes tell it from row `x`. Padded as `cells` is."""
        return np.asarray(table.cells.take(ys, axis=0) != table.cells[x])

    def alike(self, values: Codes, cells: Codes) -> NDArray[np.bool_]:
        """For each of some values of one attribute, which cells it cannot be told from."""
        return np.asarray(values[:, None] == cells)

    def blocks(
        self, table: Table, attributes: Iterable[int], within: Blocks | None = None
    ) -> Blocks:
        """The groups of rows that the attributes cannot tell apart."""
        within = within or Blocks.whole(table.rows)
        return within.refine(table.columns[position].codes for position in attributes)


Relation: TypeAlias = Equality
RELATIONS = {relation.name: relation for relation in [Equality()]}
