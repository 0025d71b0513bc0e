"""A model: a table, the relation that compares its rows, and the criterion to preserve."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypedDict, TypeVar

import numpy as np
from numpy.typing import NDArray

from boolrough.blocks import Blocks, Census
from boolrough.coding import Codes
from boolrough.criteria import CRITERIA, Criterion, Indiscernibility, PositiveRegion
from boolrough.errors import InputError, unknown
from boolrough.relations import RELATIONS, Relation
from boolrough.table import Table, as_table
from boolrough_solvers import bits
from boolrough_solvers.bits import BitSets

T = TypeVar("T")


class RelationOption(TypedDict, total=False):
    """The keyword that chooses a relation, by name or as an object."""

    relation: Relation | str


class ModelOptions(RelationOption, total=False):
    """The keywords that choose a model."""

    preserve: Criterion | str | None


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """What "a set of attributes suffices" means for one table."""

    table: Table
    relation: Relation
    criterion: Criterion

    def __repr__(self) -> str:
        return f"<Model: {self.relation.name}, {self.criterion.name}>"

    @cached_property
    def full(self) -> Census:
        """The blocks under all the attributes."""
        return self.census(self.relation.blocks(self.table, range(len(self.table.attributes))))

    @cached_property
    def labels(self) -> NDArray[np.intp]:
        """Each block's label under the criterion."""
        return self.criterion.labels(self.full)

    @property
    def positive_rows(self) -> int:
        """How many rows lie in the positive region."""
        return int(self.full.blocks.sizes[self.full.pure].sum())

    @property
    def gamma(self) -> float | None:
        """The share of the rows that lie in the positive region, if there is a decision."""
        return self.positive_rows / self.table.rows if self.table.decision else None

    def census(self, blocks: Blocks) -> Census:
        """The table's decisions within some blocks."""
        return Census(blocks, self.table.decisions)

    def clauses(self, x: int, ys: Codes) -> BitSets:
        """For each of some rows, the attributes that tell it from row `x`."""
        return bits.from_flags(self.relation.discerning(self.table, x, ys))

    def clause(self, x: int, y: int) -> int:
        """The same for one row, as a mask."""
        return bits.unpack(self.clauses(x, np.array([y])))[0]

    def must_discern(self, xs: Codes, ys: Codes) -> NDArray[np.bool_]:
        """For each ordered pair of rows, whether a sufficient set must tell `y` from `x`."""
        block = self.full.blocks.of
        differ = self.labels[block[xs]] != self.labels[block[ys]]
        return np.asarray(differ & self.criterion.obliges(self.full, xs, ys))


def model_of(
    table: Any, relation: Relation | str = "equality", preserve: Criterion | str | None = None
) -> Model:
    """The model that a user's arguments describe."""
    table = as_table(table)
    if preserve is None:
        preserve = PositiveRegion() if table.decision else Indiscernibility()
    criterion = (
        preserve if isinstance(preserve, Criterion) else _named("criterion", preserve, CRITERIA)
    )
    if criterion.needs_decision and not table.decision:
        raise InputError(f"{criterion.name!r} needs a decision, and the table has none")
    if not isinstance(relation, Relation):
        relation = _named("relation", relation, RELATIONS)
    return Model(table, relation, criterion)


def _named(kind: str, name: object, known: Mapping[str, T]) -> T:
    if str(name) not in known:
        raise unknown(kind, str(name), known)
    return known[str(name)]
