"""Set cover with very many sets: narrow it down by Lagrangian relaxation, then solve it exactly.

Give each item a price. The prices, less what each set earns above its cost, add up to a lower
bound. Subgradient steps raise that bound and guide a greedy cover (Caprara, Fischetti and Toth,
1999), and the bound rules out most sets. What is left is a hitting-set problem for the engines.
"""

import math
from collections.abc import Generator, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from boolrough_solvers import bits, solve
from boolrough_solvers.absorption import absorb_sorted
from boolrough_solvers.bits import BitSets
from boolrough_solvers.budget import Budget
from boolrough_solvers.pool import ListedClauses
from boolrough_solvers.problem import Problem, Solution

Indices: TypeAlias = NDArray[np.intp]
Prices: TypeAlias = NDArray[np.float64]

GRID = 2.0**20  # prices are multiples of 1 / GRID, so that their sums are exact
ROUNDS, STEPS = 60, 30
JOINING = 400  # sets that join the working ones in each round
MOST_WORKING = 3000
MOST_CELLS = 100_000_000  # sets times items, for the exact step


class Incidence(NamedTuple):
    """Non-empty sets as runs of their items."""

    items: Indices
    sizes: Indices
    starts: Indices

    @classmethod
    def of(cls, sets: BitSets) -> "Incidence":
        """The sparse form of some bit sets."""
        items = [bits.occurrences(sets[part])[1] for part in bits.slices(len(sets), 4096)]
        sizes = bits.sizes(sets).astype(np.intp)
        return cls(np.concatenate(items), sizes, sizes.cumsum() - sizes)

    def totals(self, values: Prices) -> Prices:
        """For each set, the sum of its items' values."""
        return np.add.reduceat(values.take(self.items), self.starts)

    def members(self, at: int) -> Indices:
        """One set's items."""
        return self.items[self.starts[at] : self.starts[at] + self.sizes[at]]


@dataclass
class Cover:
    """A cover problem, the best cover so far, and a proved bound on any cover by these sets."""

    sets: BitSets
    costs: Indices
    items: int
    chosen: Indices
    lower: int
    places: Indices = field(init=False)  # where each set stood at first

    def __post_init__(self) -> None:
        self.places = np.arange(len(self.sets))

    @property
    def answer(self) -> Indices:
        """The chosen sets, by their first places."""
        return self.places[self.chosen]

    @property
    def upper(self) -> int:
        """What the chosen sets cost."""
        return int(self.costs[self.chosen].sum())

    def keep_only(self, kept: Indices) -> None:
        """Drop all but these sets and the chosen ones."""
        kept = np.union1d(kept, self.chosen)
        self.sets, self.costs, self.places = self.sets[kept], self.costs[kept], self.places[kept]
        self.chosen = np.searchsorted(kept, self.chosen)


def narrow(cover: Cover) -> Generator[int]:
    """Tighten both bounds, and drop the sets that no better cover needs. Yields its effort."""
    for step in relax, undominated:
        if cover.lower < cover.upper:
            cover.keep_only((yield from step(cover)))
    yield 0


def relax(cover: Cover) -> Generator[int, None, Indices]:
    """Tighten both bounds. Yields its effort, and returns the sets that a better cover may use."""
    every = Incidence.of(cover.sets)
    prices = np.full(cover.items, np.inf)
    np.minimum.at(prices, every.items, np.repeat(cover.costs / every.sizes, every.sizes))
    working, useful = np.zeros(len(cover.sets), np.bool_), np.ones(len(cover.sets), np.bool_)
    stride = 1.0
    for _ in range(ROUNDS):
        prices = np.floor(prices * GRID) / GRID
        slack = cover.costs - every.totals(prices)
        bound = prices.sum() + np.minimum(slack, 0).sum()
        cover.lower = max(cover.lower, math.ceil(bound))
        useful &= bound + np.maximum(slack, 0) <= cover.upper - 1
        if cover.lower >= cover.upper:
            break
        if working.sum() > MOST_WORKING:
            working &= slack <= np.sort(slack[working])[MOST_WORKING]
        working[np.argsort(np.where(working, np.inf, slack), kind="stable")[:JOINING]] = True
        working[cover.chosen] = True
        places = np.flatnonzero(working)
        few, costs = Incidence.of(cover.sets[places]), cover.costs[places]
        prices, gained = _ascend(few, costs, prices, cover.upper, stride)
        stride *= 0.95 if gained else 0.6
        picks = places[_greedy(few, costs, prices)]
        if cover.costs[picks].sum() < cover.upper:
            cover.chosen = picks
        steps = len(every.items) + len(few.items) * 3 * STEPS + len(places) * len(picks) * 4
        yield steps // 600 + 4 * cover.items + 2000
    return np.flatnonzero(useful)


def undominated(cover: Cover) -> Generator[int, None, Indices]:
    """The sets that no other holds at the same cost or less. Yields its effort."""
    # One set beats another when its gaps and its units of cost are both among the other's.
    units = bits.from_flags(cover.costs[:, None] > np.arange(cover.costs.max()))
    everything = bits.pack([bits.everything(cover.items)], cover.sets.shape[1])
    keys = np.hstack([cover.sets ^ everything, units])
    place = dict(zip(bits.unpack(keys), range(len(keys)), strict=True))
    best = yield from absorb_sorted(bits.shortest_first(keys))
    return np.array([place[key] for key in bits.unpack(best)], np.intp)


def finish_exactly(cover: Cover, engine: str, budget: Budget) -> Generator[int]:
    """Close the bounds with an engine: a variable for each set, and a clause for each item."""
    if cover.lower >= cover.upper or len(cover.sets) * cover.items > MOST_CELLS:
        return
    clauses = bits.from_flags(bits.to_flags(cover.sets, cover.items).T)
    problem = Problem(ListedClauses(clauses, len(cover.sets)), tuple(cover.costs.tolist()))
    known = Solution(bits.mask_of(cover.chosen), False, 0, None, None, engine)
    for solution in solve.solutions(problem, known, budget):
        if problem.cost(solution.chosen) < cover.upper:
            cover.chosen = np.array(bits.members(solution.chosen), np.intp)
        cover.lower = max(cover.lower, solution.lower_bound)
        yield solution.effort
        if cover.lower >= cover.upper:
            return


def _ascend(
    sets: Incidence, costs: Indices, prices: Prices, upper: int, stride: float
) -> tuple[Prices, bool]:
    """The best prices of some subgradient steps, and whether they beat the first."""
    best, best_bound = prices, -np.inf
    start, direction = prices, np.zeros_like(prices)
    for _ in range(STEPS):
        slack = costs - sets.totals(prices)
        bound = prices.sum() + slack[slack < 0].sum()
        if bound > best_bound:
            best, best_bound = prices, bound
        taken = sets.items[np.repeat(slack < 0, sets.sizes)]
        shortfall = 1.0 - np.bincount(taken, minlength=len(prices))
        shortfall[(prices == 0) & (shortfall < 0)] = 0
        direction = shortfall + 0.7 * direction  # some memory damps the zigzag
        step = stride * max(upper - bound, 0.1) / max((direction * direction).sum(), 1)
        prices = np.clip(prices + step * direction, 0, costs.max())
    return best, best is not start


def _greedy(sets: Incidence, costs: Indices, prices: Prices) -> Indices:
    """A cover with no spare set, each pick the best bargain at these prices."""
    holders = np.repeat(np.arange(len(costs)), sets.sizes)[np.argsort(sets.items, kind="stable")]
    holders_of = np.split(holders, np.bincount(sets.items).cumsum())
    uncovered, picks = np.ones(len(prices), np.bool_), []
    gains, slack = sets.sizes.copy(), costs - sets.totals(prices)  # both over what is uncovered
    while uncovered.any():
        scores = np.where(slack > 0, slack / np.maximum(gains, 1), slack * gains)
        picks.append(int(np.where(gains > 0, scores, np.inf).argmin()))
        fresh = sets.members(picks[-1])
        for item in fresh[uncovered[fresh]].tolist():
            gains[holders_of[item]] -= 1
            slack[holders_of[item]] += prices[item]
        uncovered[fresh] = False
    dearest_first = sorted(range(len(picks)), key=lambda at: -costs[picks[at]])
    return np.array(picks, np.intp)[drop_spare(list(map(sets.members, picks)), dearest_first)]


def drop_spare(cover: list[Indices], order: Iterable[int]) -> list[int]:
    """The places of the sets that stay, when each in turn goes if the others hold its items."""
    times, kept = np.bincount(np.concatenate(cover)), []
    for at in order:
        if times[cover[at]].min() > 1:
            times[cover[at]] -= 1
        else:
            kept.append(at)
    return sorted(kept)
