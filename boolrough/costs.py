"""Attribute costs: exact for the user, and whole numbers for the solvers."""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import TypeAlias

from boolrough.errors import InputError
from boolrough.table import Table

COST = re.compile(r"[0-9./]{1,300}(?:[eE][+-]?[0-9]{1,2})?")

Cost: TypeAlias = int | float
Costs: TypeAlias = Mapping[str, int | float | str | Decimal | Fraction]


def integer_costs(table: Table, costs: Costs | None) -> tuple[tuple[int, ...], Fraction]:
    """Each attribute's cost as a multiple of the largest unit that measures them all."""
    given: dict[int, Fraction] = {}
    for name, written in ({} if costs is None else costs).items():
        [position] = table.positions([name])
        cost = _exact_cost(name, written)
        if given.setdefault(position, cost) != cost:
            raise InputError(f"{name!r} is given two different costs")
    exact = [given.get(position, 1) for position in range(len(table.attributes))]
    scale = math.lcm(*(cost.denominator for cost in exact))
    scaled = [int(cost * scale) for cost in exact]
    divisor = math.gcd(*scaled) or 1
    return tuple(cost // divisor for cost in scaled), Fraction(divisor, scale)


def as_number(exact: Fraction) -> Cost:
    """An integer where that is exact, and otherwise the nearest float."""
    return int(exact) if exact.denominator == 1 else float(exact)


def _exact_cost(name: str, written: object) -> Fraction:
    """A cost as it is written, so that 0.1 is a tenth."""
    if COST.fullmatch(text := str(written).strip()):
        with suppress(ValueError, ZeroDivisionError):
            return Fraction(text)
    raise InputError(f"the cost of {name!r} must be a number from 0 up, not {written!r}")
