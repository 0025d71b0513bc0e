"""Whether a set of attributes suffices, from the table and the definition.

Nothing here touches a clause or a solver, so it can check them. Each test is linear in the rows.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np

from boolrough.blocks import Blocks
from boolrough.model import Model, ModelOptions, model_of
from boolrough.table import Names


@dataclass(frozen=True)
class Confusion:
    """What goes wrong under too few attributes."""

    rows: tuple[int, int]  # the indices of two rows that look alike and must not
    affected: int  # how many rows lose what the criterion preserves


def is_sufficient(table: Any, attributes: Names, **options: Unpack[ModelOptions]) -> bool:
    """Whether the attributes preserve what all of them do. `verify` says why not.

    Examples
    --------
    >>> is_sufficient({"a": [0, 0, 1], "b": [0, 1, 1], "d": [0, 1, 1]}, ["a"])
    False
    """
    model = model_of(table, **options)
    return confusion(model, model.table.positions(attributes)) is None


def is_reduct(table: Any, attributes: Names, **options: Unpack[ModelOptions]) -> bool:
    """Whether the attributes suffice and none can be removed.

    Examples
    --------
    >>> table = {"a": [0, 0, 1], "b": [0, 1, 1], "d": [0, 1, 1]}
    >>> is_reduct(table, ["b"]), is_reduct(table, ["a", "b"])
    (True, False)
    """
    model = model_of(table, **options)
    chosen = model.table.positions(attributes)
    return not confusion(model, chosen) and all(need for _, need in needs(model, chosen))


def confusion(model: Model, attributes: Sequence[int]) -> Confusion | None:
    """What the attributes at these positions confuse; nothing if they suffice."""
    return _confusion(model, model.relation.blocks(model.table, attributes))


def needs(model: Model, attributes: Sequence[int]) -> Iterator[tuple[int, Confusion | None]]:
    """Each attribute, with what the others confuse without it.

    The two halves share the grouping on all the rest, so `k` attributes take `k log k` passes.
    """

    def without_each(group: Sequence[int], rest: Blocks) -> Iterator[tuple[int, Confusion | None]]:
        confused = _confusion(model, rest)
        if len(group) == 1 or not confused:
            yield from ((position, confused) for position in group)
            return
        left, right = group[: len(group) // 2], group[len(group) // 2 :]
        yield from without_each(left, model.relation.blocks(model.table, right, rest))
        yield from without_each(right, model.relation.blocks(model.table, left, rest))

    if attributes:
        yield from without_each(attributes, Blocks.whole(model.table.rows))


def _confusion(model: Model, blocks: Blocks) -> Confusion | None:
    disturbed = model.criterion.disturbed(model.full, model.census(blocks))
    if not disturbed.any():
        return None
    x = int(disturbed.argmax())
    alike = np.flatnonzero(blocks.of == blocks.of[x])
    culprits = alike[model.must_discern(np.array([x]), alike)]
    decisions = model.table.decisions
    y = int(culprits[(decisions[culprits] != decisions[x]).argmax()])
    return Confusion((x, y), int(disturbed.sum()))
