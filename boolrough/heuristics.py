"""The standard heuristics, as published, for `audit` to measure. None proves anything.

Each returns attribute positions, and breaks ties in favour of the first attribute.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

import numpy as np

from boolrough.blocks import Blocks, Census
from boolrough.coding import Codes
from boolrough.criteria import Criterion, Distribution
from boolrough.model import Model
from boolrough.question import Question
from boolrough_solvers import bits

Score: TypeAlias = Callable[[Census], float]

ORDERS = 10


def johnson(question: Question, seed: int) -> list[int]:
    """Johnson's greedy cover (1974): take the attribute in the most matrix entries not yet met.

    The entries are those of all pairs of rows with different labels, counted without being built.
    The result suffices and is within a logarithmic factor of the minimum. It may be a superreduct.
    """

    def unmet_entries(census: Census) -> float:
        return int(
            census.blocks.sizes @ census.blocks.sizes - census.cells.sizes @ census.cells.sizes
        )

    labels = np.unique(question.model.labels, return_inverse=True)[1][question.model.full.blocks.of]
    steps = _forward(question, labels, unmet_entries)
    return next(chosen for chosen, census in steps if census.pure.all())


def quickreduct(question: Question, seed: int) -> list[int]:
    """QuickReduct (Chouchoulas and Shen, 2001): take the attribute that raises gamma the most.

    Only a strict rise counts. Where no single attribute gives one the published loop never ends;
    this one stops, with a set that does not suffice.
    """

    def uncertain_rows(census: Census) -> float:
        return int(census.blocks.sizes[~census.pure].sum())

    full = _full_census(question.model)
    best: list[int] = []
    least, goal = np.inf, uncertain_rows(full)
    for chosen, census in _forward(question, full.decisions, uncertain_rows):
        if uncertain_rows(census) >= least:
            break
        best, least = chosen, uncertain_rows(census)
        if least == goal:
            break
    return best


def entropy(question: Question, seed: int) -> list[int]:
    """Entropy-based reduction (Jensen and Shen, 2001): take the attribute that lowers H(d|B) most.

    It ends when H(d|B) is that of all the attributes, which is tested exactly: that is so when the
    distribution is preserved. The result may be a superreduct.
    """

    def conditional_entropy(census: Census) -> float:
        blocks, cells = np.sort(census.blocks.sizes), np.sort(census.cells.sizes)
        return round(float(blocks @ np.log2(blocks) - cells @ np.log2(cells)), 6)

    full = _full_census(question.model)
    steps = _forward(question, full.decisions, conditional_entropy)
    return next(chosen for chosen, census in steps if _preserves(Distribution(), full, census))


def backward_elimination(question: Question, seed: int) -> list[int]:
    """Drop each attribute in turn if the rest suffice; the best of ten random orders. A reduct."""
    model = question.model

    def kept(group: Sequence[int], rest: Blocks) -> list[int]:
        # The same result as one at a time, but a run of needless attributes goes in one test.
        question.budget.check()
        if _preserves(model.criterion, model.full, model.census(rest)):
            return []
        if len(group) == 1:
            return list(group)
        early, late = group[: len(group) // 2], group[len(group) // 2 :]
        early = kept(early, model.relation.blocks(model.table, late, rest))
        return early + kept(late, model.relation.blocks(model.table, early, rest))

    chance, count = random.Random(seed), len(model.table.attributes)
    orders = (chance.sample(range(count), count) for _ in range(ORDERS))
    found = (kept(order, Blocks.whole(model.table.rows)) for order in orders)
    return min(found, key=lambda reduct: question.problem.cost(bits.mask_of(reduct)))


HEURISTICS = {
    "johnson": johnson,
    "quickreduct": quickreduct,
    "entropy": entropy,
    "backward-elimination": backward_elimination,
}


def _forward(
    question: Question, decisions: Codes, loss: Score
) -> Iterator[tuple[list[int], Census]]:
    """Sets that grow from nothing, each by the attribute that leaves the least loss."""
    model = question.model
    chosen: list[int] = []
    census = Census(Blocks.whole(model.table.rows), decisions)
    others = list(range(len(model.table.attributes)))

    def adding(position: int) -> Census:
        question.budget.check()
        return Census(model.relation.blocks(model.table, [position], census.blocks), decisions)

    yield chosen, census
    while others:
        best = min(others, key=lambda position: loss(adding(position)))
        others.remove(best)
        chosen, census = [*chosen, best], adding(best)
        yield chosen, census


def _full_census(model: Model) -> Census:
    """The blocks with their decisions. Where no decision counts, each block is its own class."""
    blocks = model.full.blocks
    return model.full if model.criterion.needs_decision else Census(blocks, blocks.of)


def _preserves(criterion: Criterion, full: Census, reduced: Census) -> bool:
    return not criterion.disturbed(full, reduced).any()
