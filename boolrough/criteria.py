"""Criteria: what a reduct must preserve, and so which rows it must tell apart.

Each criterion is stated twice. `disturbed` is its definition, which the checkers use. `labels` is
the theorem that the compiler uses: under an equivalence relation, a set of attributes preserves
the criterion exactly when it keeps apart any two blocks with different labels.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from boolrough.blocks import Blocks, Census, Shares
from boolrough.coding import Codes


@dataclass(frozen=True)
class Criterion(ABC):
    """Something about the table that a set of attributes may or may not preserve."""

    name: ClassVar[str]
    keeps: ClassVar[str]  # completes the sentence "A reduct keeps ..."
    needs_decision: ClassVar[bool] = True

    @abstractmethod
    def labels(self, full: Census) -> NDArray[np.intp]:
        """A label for each block under all the attributes."""

    def disturbed(self, full: Census, reduced: Census) -> NDArray[np.bool_]:
        """The rows for which fewer attributes change what is preserved: by default, the label."""
        side_by_side = np.concatenate([full.blocks.of, reduced.blocks.of + full.blocks.count])
        both = Blocks(side_by_side, full.blocks.count + reduced.blocks.count)
        before, after = np.split(self.labels(Census(both, np.tile(full.decisions, 2)))[both.of], 2)
        return np.asarray(before != after)

    def obliges(self, full: Census, xs: Codes, ys: Codes) -> NDArray[np.bool_]:
        """Of pairs from blocks with different labels, those where `y` would disturb `x`."""
        return np.ones(np.broadcast(xs, ys).shape, np.bool_)


class PositiveRegion(Criterion):
    """Rows whose decision is certain stay certain (Pawlak)."""

    name = "positive-region"
    keeps = "every certain decision certain"

    def labels(self, full: Census) -> NDArray[np.intp]:
        return np.where(full.pure, full.first_decision, -1)

    def disturbed(self, full: Census, reduced: Census) -> NDArray[np.bool_]:
        return full.pure[full.blocks.of] & ~reduced.pure[reduced.blocks.of]

    def obliges(self, full: Census, xs: Codes, ys: Codes) -> NDArray[np.bool_]:
        return np.asarray(
            full.pure[full.blocks.of[xs]] & (full.decisions[xs] != full.decisions[ys])
        )


class GeneralizedDecision(Criterion):
    """Each row keeps its set of possible decisions."""

    name = "generalized-decision"
    keeps = "each row's set of possible decisions"

    def labels(self, full: Census) -> NDArray[np.intp]:
        return _label_by(full, full.mixed._replace(rows=np.ones_like(full.mixed.rows)))

    def obliges(self, full: Census, xs: Codes, ys: Codes) -> NDArray[np.bool_]:
        return ~full.holds(full.blocks.of[xs], full.decisions[ys])


class Distribution(Criterion):
    """Each row keeps the share of every class among the rows like it."""

    name = "distribution"
    keeps = "the share of each class among the rows like a row"

    def labels(self, full: Census) -> NDArray[np.intp]:
        in_lowest_terms = full.mixed.rows // full.mixed.per_block(np.gcd)
        return _label_by(full, full.mixed._replace(rows=in_lowest_terms))


class MaxDistribution(Criterion):
    """Each row keeps its most frequent classes, ties included."""

    name = "max-distribution"
    keeps = "the most frequent classes among the rows like a row"

    def labels(self, full: Census) -> NDArray[np.intp]:
        block, decision, rows = full.mixed
        top = rows == full.mixed.per_block(np.maximum)
        return _label_by(full, Shares(block[top], decision[top], np.ones_like(rows[top])))


class DecisionPairs(Criterion):
    """Any two rows with different decisions stay apart if they can (as in Rseslib)."""

    name = "decision-pairs"
    keeps = "apart any two different rows with different decisions"

    def labels(self, full: Census) -> NDArray[np.intp]:
        return np.where(full.pure, full.first_decision, -1 - np.arange(full.blocks.count))

    def disturbed(self, full: Census, reduced: Census) -> NDArray[np.bool_]:
        before, after = (
            census.blocks.sizes[census.blocks.of] - census.cells.sizes[census.cells.of]
            for census in (full, reduced)
        )
        return after > before  # the rows like a row that are of another class

    def obliges(self, full: Census, xs: Codes, ys: Codes) -> NDArray[np.bool_]:
        return np.asarray(full.decisions[xs] != full.decisions[ys])


class Indiscernibility(Criterion):
    """Any two different rows stay apart, whatever their decisions."""

    name = "indiscernibility"
    keeps = "apart any two different rows"
    needs_decision = False

    def labels(self, full: Census) -> NDArray[np.intp]:
        return np.arange(full.blocks.count)

    def disturbed(self, full: Census, reduced: Census) -> NDArray[np.bool_]:
        return reduced.blocks.sizes[reduced.blocks.of] > full.blocks.sizes[full.blocks.of]


CRITERIA: dict[str, Criterion] = {
    criterion.name: criterion
    for criterion in (
        PositiveRegion(),
        GeneralizedDecision(),
        Distribution(),
        MaxDistribution(),
        DecisionPairs(),
        Indiscernibility(),
    )
}


def _label_by(census: Census, shares: Shares) -> NDArray[np.intp]:
    """Blocks share a label when their entries agree. A block of one class has that as its label."""
    labels = census.first_decision.copy()
    blocks, starts, lengths = np.unique(shares.block, return_index=True, return_counts=True)
    entries = np.column_stack([shares.decision, shares.rows]).astype(np.int64).tobytes()
    seen: dict[bytes, int] = {}
    mixtures = [
        seen.setdefault(entries[16 * start : 16 * end], -1 - len(seen))
        for start, end in zip(starts.tolist(), (starts + lengths).tolist(), strict=True)
    ]
    labels[blocks] = np.where(lengths == 1, shares.decision[starts], mixtures)
    return labels
