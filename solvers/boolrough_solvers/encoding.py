"""A bound on the total cost of the chosen variables, as clauses.

With equal costs this is the totalizer of Bailleux and Boufkhad (2003). Otherwise it is the dynamic
polynomial watchdog of Paxian, Reimer and Becker (2018): one totalizer for each binary digit of the
costs, whose every second output carries into the next.

Certificates hold proofs about these very clauses. To change them is to change that file format.
"""

import math
from collections.abc import Mapping, Sequence

from boolrough_solvers import bits


class CostLimit:
    """Clauses under which `at_most(k)` holds the cost to `k`, for any `k` up to `most`.

    `costs` maps SAT variables to their costs. New variables are numbered from `top + 1`.
    """

    def __init__(self, costs: Mapping[int, int], most: int, top: int) -> None:
        self.clauses: list[list[int]] = []
        self.top = top
        self._unit = math.gcd(*costs.values()) or 1
        scaled = {variable: cost // self._unit for variable, cost in costs.items()}
        self._place = max([1, *scaled.values()]).bit_length() - 1
        # The tare is a number that `at_most` adds to the cost, to make the limit a round number.
        self._tare = self._new_variables(self._place)
        needed = (most // self._unit >> self._place) + 1
        self._count: list[int] = []
        for place in range(self._place + 1):
            cap = needed << (self._place - place)
            digit = [variable for variable, cost in scaled.items() if cost >> place & 1]
            ones = self._totalize(digit + self._tare[place : place + 1], cap)
            self._count = self._add(ones, self._count[1::2], cap)

    def at_most(self, limit: int) -> list[int]:
        """The literals to assume so that the cost is at most `limit`, which is not negative."""
        whole, rest = divmod(limit // self._unit, 1 << self._place)
        tare = (1 << self._place) - 1 - rest
        digits = [variable for place, variable in enumerate(self._tare) if tare >> place & 1]
        return digits + [-variable for variable in self._count[whole : whole + 1]]

    def _totalize(self, inputs: list[int], cap: int) -> list[int]:
        """Count in unary: output `i` is forced once more than `i` inputs hold."""
        if len(inputs) <= 1:
            return inputs
        middle = len(inputs) // 2
        return self._add(
            self._totalize(inputs[:middle], cap), self._totalize(inputs[middle:], cap), cap
        )

    def _add(self, left: list[int], right: list[int], cap: int) -> list[int]:
        """Add two unary numbers, counting no further than `cap`."""
        if not left or not right:
            return left or right
        total = self._new_variables(min(len(left) + len(right), cap))
        for i in range(len(left) + 1):
            for j in range(i == 0, min(len(right), cap - i) + 1):
                reasons = left[i - 1 : i] + right[j - 1 : j]
                self.clauses.append([-reason for reason in reasons] + [total[i + j - 1]])
        return total

    def _new_variables(self, count: int) -> list[int]:
        self.top += count
        return list(range(self.top - count + 1, self.top + 1))


def cheaper_than(
    cost: int, costs: Sequence[int], required: int, forbidden: int
) -> tuple[list[list[int]], int]:
    """Clauses that say "an allowed set that costs less than `cost`", and their last variable."""
    if cost == 0:
        return [[1], [-1]], len(costs)  # nothing costs less than nothing
    limit = CostLimit(dict(enumerate(costs, start=1)), cost - 1, len(costs))
    units = [*bits.literals(required), *(-literal for literal in bits.literals(forbidden))]
    return [[literal] for literal in units + limit.at_most(cost - 1)] + limit.clauses, limit.top
