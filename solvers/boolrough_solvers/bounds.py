"""Quick answers that bracket the optimum: a greedy cover above it, disjoint clauses below it."""

from collections.abc import Generator, Sequence

import numpy as np

from boolrough_solvers import bits
from boolrough_solvers.budget import GRACE, Budget
from boolrough_solvers.pool import Pool

SAMPLE = 2048  # clauses that a quick method looks at


class Bounds:
    """The best set of a pool's free variables so far, and the least that any can cost."""

    def __init__(self, pool: Pool, costs: Sequence[int], best: int, budget: Budget) -> None:
        self.pool, self.costs, self.budget = pool, costs, budget
        self.best, self.upper, self.lower = best, self.cost(best), 0
        self._report()

    @property
    def met(self) -> bool:
        """Whether `best` is proved optimal."""
        return self.lower >= self.upper

    def cost(self, mask: int) -> int:
        """The total cost of a set."""
        return bits.weight(mask, self.costs)

    def offer(self, candidate: int) -> bool:
        """Test a candidate, and keep it, made minimal, if it is sufficient and cheaper."""
        if not self.pool.sufficient(candidate):
            return False
        candidate = shrink(self.pool, candidate, self.costs, self.budget)
        if self.cost(candidate) < self.upper:
            self.best, self.upper = candidate, self.cost(candidate)
            self._report()
        return True

    def prove(self, lower: int) -> None:
        """Record that no sufficient set costs less than `lower`."""
        self.lower = min(max(self.lower, lower), self.upper)
        self._report()

    def _report(self) -> None:
        paid = self.cost(self.pool.fixed)
        self.budget.report(lower=paid + self.lower, upper=paid + self.upper)


def cover_greedily(pool: Pool, costs: Sequence[int], budget: Budget, chosen: int = 0) -> int:
    """Extend `chosen` to a sufficient set, each time by the best value for its cost."""
    dearest = max([*costs, 1])
    prices = np.array([cost / dearest for cost in costs]) + 1e-30
    while not pool.sufficient(chosen):
        unmet = bits.to_flags(pool.missed(chosen)[:SAMPLE], pool.variables)
        while len(unmet):
            budget.check(GRACE)
            weights = 1 / unmet.sum(axis=1)  # short clauses have fewer other ways to be met
            variable = int((np.einsum("c,cv->v", weights, unmet) / prices).argmax())
            chosen |= 1 << variable
            unmet = unmet[~unmet[:, variable]]
    return chosen


def shrink(pool: Pool, sufficient: int, costs: Sequence[int], budget: Budget) -> int:
    """A minimal subset of a sufficient set. The dearest and the last variables go first."""
    suspects = sufficient & ~_sole_hitters(pool, sufficient)
    groups = [sorted(bits.members(suspects), key=costs.__getitem__)]
    while groups:
        budget.check(GRACE)
        group = groups.pop()
        if group and pool.sufficient(smaller := sufficient & ~bits.mask_of(group)):
            sufficient = smaller
        else:
            groups += _halves(group)
    return sufficient


def essential(
    pool: Pool, suspects: int, budget: Budget, within: int | None = None
) -> Generator[int]:
    """The suspects, each as a mask, without which `within` (by default all) is not sufficient.

    A group that can be left out whole clears all its members in one test.
    """
    within = pool.free if within is None else within
    known = suspects & _sole_hitters(pool, within)
    yield from (1 << variable for variable in bits.members(known))
    groups = [bits.members(suspects & ~known)]
    while groups:
        group = groups.pop()
        if group:
            budget.check(GRACE)
        if group and not pool.sufficient(within & ~bits.mask_of(group)):
            groups += _halves(group)
            if len(group) == 1:
                yield 1 << group[0]


def packing_bound(pool: Pool, costs: Sequence[int]) -> int:
    """A lower bound: disjoint clauses need a variable each."""
    used = total = 0
    for clause in bits.unpack(bits.shortest_first(pool.clauses[:SAMPLE])):
        if not clause & used:
            used |= clause
            total += min(costs[variable] for variable in bits.members(clause))
    return total


def _sole_hitters(pool: Pool, chosen: int) -> int:
    """The chosen variables that alone meet some known clause."""
    hits = pool.clauses & bits.pack([chosen], pool.words)
    return bits.union(hits[bits.sizes(hits) == 1])


def _halves(group: list[int]) -> list[list[int]]:
    middle = len(group) // 2
    return [group[:middle], group[middle:]] if middle else []
