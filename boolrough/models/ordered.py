"""The dominance-based model (DRSA): classes are ordered, and each row has two neighborhoods.

A row's *floor* is the worst class among the rows that dominate it, and its *ceiling* the best class
among those that it dominates. It is consistent when the two are equal.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boolrough.coding import Codes
from boolrough.criteria.crisp import DownwardUnions, PositiveRegion, UpwardUnions
from boolrough.errors import InputError
from boolrough.model import Approximation
from boolrough.models.spreads import NeighborModel, Side
from boolrough.neighborhoods import Neighborhoods
from boolrough.relations import Mixed
from boolrough.relations.dominance import Dominance


class DominanceModel(NeighborModel):
    """A dominance relation, with any criterion. Those about the unions of classes are its own."""

    @cached_property
    def is_own(self) -> bool:
        """Whether the criterion is about floors and ceilings."""
        names = "positive-region", "generalized-decision", "approximations"
        return self.criterion.name in (*names, UpwardUnions.name, DownwardUnions.name)

    @property
    def kind(self) -> str:
        return "H" if self.is_own else super().kind

    @cached_property
    def ranks(self) -> Codes:
        """Each class's rank: higher is better."""
        decision, relation = self.table.decision, self.relation
        if decision is None:
            return np.zeros(1, np.intp)
        parts = relation.parts if isinstance(relation, Mixed) else [relation]
        orders = [part for part in parts if isinstance(part, Dominance)]
        for order in orders:
            if order.direction(self.table, decision) != "nominal":
                return order.ranks(self.table, decision)
        raise InputError(
            f"dominance needs ordered classes; list them worst first in --order {decision.name}=..."
        )

    @cached_property
    def below(self) -> Neighborhoods:
        """The rows that each row dominates."""
        return Neighborhoods(
            self.relation.comparisons(self.table, mirrored=True), self.table.decisions
        )

    @cached_property
    def full_range(self) -> NDArray[np.intp]:
        """Each row's floor and ceiling under all the attributes."""
        return self._range(self.everything, self.all_rows)

    @cached_property
    def full_view(self) -> NDArray[Any]:
        return self._kept(self.full_range) if self.is_own else super().full_view

    @cached_property
    def sides(self) -> list[Side]:
        if not self.is_own:
            return super().sides
        (floor, ceiling), rank = self.full_range.T, self.ranks[self.table.decisions]
        counts = (floor == ceiling) | (not isinstance(self.criterion, PositiveRegion))
        upward = Side(self.near, lambda xs, ys: counts[xs] & (rank[ys] < floor[xs]))
        downward = Side(self.below, lambda xs, ys: counts[xs] & (rank[ys] > ceiling[xs]))
        only = {UpwardUnions.name: [upward], DownwardUnions.name: [downward]}
        return only.get(self.criterion.name, [upward, downward])

    @property
    def description(self) -> dict[str, Any]:
        relation, table, directions = self.relation, self.table, {}
        for column in table.columns:
            own = relation.of(table, column) if isinstance(relation, Mixed) else relation
            directions[column.name] = (
                own.direction(table, column) if isinstance(own, Dominance) else own.name
            )
        return super().description | {"directions": directions}

    def view(self, scope: Any, rows: Codes) -> NDArray[Any]:
        return self._kept(self._range(scope, rows)) if self.is_own else super().view(scope, rows)

    def certain(self, scope: Any) -> NDArray[Any]:
        floor, ceiling = self._range_of(scope).T
        return np.asarray(floor == ceiling)

    def approximations(self, scope: Any) -> Iterator[Approximation]:
        floor, ceiling = self._range_of(scope).T
        names = self.table.decision.values if self.table.decision else [None]
        classes = sorted(zip(self.ranks.tolist(), names, strict=True))
        for rank, name in classes[1:]:
            yield Approximation(f"at least {name}", floor >= rank, ceiling >= rank)
        for rank, name in classes[:-1]:
            yield Approximation(f"at most {name}", ceiling <= rank, floor <= rank)

    def _range_of(self, scope: Any) -> NDArray[np.intp]:
        return self.full_range if scope is self.everything else self._range(scope, self.all_rows)

    def _range(self, scope: Any, rows: Codes) -> NDArray[np.intp]:
        ends = []
        for near, pick in (self.near, np.minimum), (self.below, np.maximum):
            row, decision, _ = near.census(scope, rows).shares
            ends.append(
                pick.reduceat(self.ranks[decision], np.flatnonzero(np.diff(row, prepend=-1)))
            )
        return np.column_stack(ends)

    def _kept(self, ranges: NDArray[np.intp]) -> NDArray[Any]:
        floor, ceiling = ranges.T
        only = {
            PositiveRegion.name: floor == ceiling,
            UpwardUnions.name: floor,
            DownwardUnions.name: ceiling,
        }
        return np.asarray(only.get(self.criterion.name, ranges))
