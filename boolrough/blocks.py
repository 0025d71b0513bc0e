"""Partitions of the rows, and how the decision classes spread over their blocks."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from boolrough.coding import Codes


@dataclass(frozen=True, eq=False)
class Blocks:
    """A partition: `of[row]` is the row's block, numbered in order of first appearance."""

    of: NDArray[np.intp]
    count: int

    @classmethod
    def whole(cls, rows: int) -> "Blocks":
        """All rows in one block."""
        return cls(np.zeros(rows, np.intp), 1)

    def refine(self, columns: Iterable[Codes]) -> "Blocks":
        """The finer partition in which a block's rows also agree on the columns. Linear time."""
        keys, span = self.of.astype(np.int64), self.count
        for codes in columns:
            values = int(codes.max()) + 1
            if span * values >= 1 << 63:
                keys, distinct = pd.factorize(keys)
                span = len(distinct)
                if span == len(keys):
                    break
            keys *= values
            keys += codes
            span *= values
        keys, distinct = pd.factorize(keys)
        return Blocks(keys, len(distinct))

    @cached_property
    def first(self) -> NDArray[np.intp]:
        """The first row of each block."""
        return np.flatnonzero(np.diff(np.maximum.accumulate(self.of), prepend=-1))

    @cached_property
    def sizes(self) -> NDArray[np.intp]:
        """How many rows each block has."""
        return np.bincount(self.of)


class Shares(NamedTuple):
    """How many rows of each class some blocks hold, ordered by block and then by class."""

    block: NDArray[np.intp]
    decision: NDArray[np.intp]
    rows: NDArray[np.intp]

    def per_block(self, combine: np.ufunc) -> NDArray[np.intp]:
        """For each entry, the counts of its block combined: their maximum, say."""
        is_start = np.diff(self.block, prepend=-1) != 0
        combined: NDArray[np.intp] = combine.reduceat(self.rows, np.flatnonzero(is_start))
        return np.repeat(combined, np.diff(np.flatnonzero(is_start), append=len(is_start)))


@dataclass(frozen=True, eq=False)
class Census:
    """The decisions within each block of a partition."""

    blocks: Blocks
    decisions: Codes

    @cached_property
    def pure(self) -> NDArray[np.bool_]:
        """Which blocks have one decision. Their rows are the positive region."""
        pure = np.ones(self.blocks.count, np.bool_)
        pure[self.blocks.of[self.decisions != self.first_decision[self.blocks.of]]] = False
        return pure

    @cached_property
    def first_decision(self) -> NDArray[np.intp]:
        """The decision of each block's first row."""
        return self.decisions[self.blocks.first].astype(np.intp)

    @cached_property
    def cells(self) -> Blocks:
        """The blocks split by decision."""
        return self.blocks.refine([self.decisions])

    @cached_property
    def mixed(self) -> Shares:
        """The classes within the blocks that are not pure."""
        block, decision = self.blocks.of[self.cells.first], self.decisions[self.cells.first]
        kept = np.flatnonzero(~self.pure[block])
        kept = kept[np.lexsort((decision[kept], block[kept]))]
        return Shares(block[kept], decision[kept].astype(np.intp), self.cells.sizes[kept])

    def holds(self, block: Codes, decision: Codes) -> NDArray[np.bool_]:
        """Whether each block has a row of the matching class."""
        span = int(self.decisions.max()) + 1
        present = self.mixed.block * span + self.mixed.decision
        is_first: NDArray[np.bool_] = self.first_decision[block] == decision
        return is_first | np.isin(block * span + decision, present)
