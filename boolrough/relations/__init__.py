"""Relations: which attributes tell one row from another. This module names and combines them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from boolrough.coding import Column
from boolrough.errors import InputError, UnsupportedError
from boolrough.names import as_list
from boolrough.parameters import resolve
from boolrough.relations.base import Alike, Relation, WithGaps
from boolrough.relations.dominance import Dominance
from boolrough.relations.joint import LimitedTolerance, ValuedTolerance
from boolrough.relations.nominal import Characteristic, Equality, Similarity, Tolerance
from boolrough.relations.numeric import Interval, Neighborhood
from boolrough.table import Names, Table


@dataclass(frozen=True)
class Mixed(Relation):
    """A per-attribute relation for each of some `columns`, and a `default` for the rest."""

    name = "mixed"
    columns: Mapping[str, Any]
    default: Any = "equality"

    def __post_init__(self) -> None:
        self._set("columns", {name: as_relation(each) for name, each in self.columns.items()})
        self._set("default", as_relation(self.default))
        for relation in self.parts:
            if not relation.per_attribute or isinstance(relation, Mixed):
                raise InputError(
                    f"{relation.name} is not a per-attribute relation, so it cannot mix"
                )

    @property
    def parts(self) -> list[Relation]:
        """The relations that are mixed."""
        return [self.default, *self.columns.values()]

    @property
    def ordered(self) -> bool:
        return any(relation.ordered for relation in self.parts)

    def of(self, table: Table, column: Column) -> Relation:
        """The relation of one column."""
        named = {table.column_named(name): relation for name, relation in self.columns.items()}
        relation: Relation = named.get(column.name, self.default)
        return relation

    def alike(self, table: Table, column: Column, mirrored: bool = False) -> Alike:
        return self.of(table, column).alike(table, column, mirrored)

    def sign(self, table: Table, column: Column) -> str:
        return self.of(table, column).sign(table, column)


@dataclass(frozen=True)
class Fuzzy(WithGaps):
    """Two numbers are alike to the degree `1 - |x - y| / range`, and rows to the least of those.

    `nominal` columns are alike to degree 1 or 0, and a gap is fully like anything.
    """

    name = "fuzzy"
    per_attribute = False
    nominal: Names = ()

    def __post_init__(self) -> None:
        self._set("nominal", tuple(map(str, as_list(self.nominal))))


@dataclass(frozen=True)
class Multigranulation(WithGaps):
    """Graded approximations from several granulations, each under valued tolerance.

    Parameters
    ----------
    granulations
        Pairs of attribute names and a threshold.
    grade
        How many rows of a neighborhood may lie on the wrong side.
    pessimistic
        Whether every granulation must agree, in place of any one.
    variant
        As for `ValuedTolerance`.
    """

    name = "multigranulation"
    per_attribute = False
    granulations: Sequence[tuple[Names, Any]]
    grade: int = 0
    pessimistic: bool = False
    variant: str = "data-driven"

    def __post_init__(self) -> None:
        pairs = [
            (tuple(as_list(names)), self.relation_at(w).threshold) for names, w in self.granulations
        ]
        self._set("granulations", tuple(pairs))
        if not pairs or not isinstance(self.grade, int) or self.grade < 0:
            raise InputError("multigranulation needs a granulation, and a whole grade from 0 up")

    def relation_at(self, threshold: Any) -> ValuedTolerance:
        """The relation of a granulation."""
        return ValuedTolerance(threshold, self.variant, lost=self.lost, dont_care=self.dont_care)


RELATIONS: dict[str, type[Relation]] = {
    relation.name: relation
    for relation in (
        Equality,
        Tolerance,
        Similarity,
        Characteristic,
        LimitedTolerance,
        ValuedTolerance,
        Neighborhood,
        Interval,
        Dominance,
        Fuzzy,
        Multigranulation,
        Mixed,
    )
}


def as_relation(relation: Any) -> Relation:
    """A relation as it is, by its name, or by its `name` and `parameters`."""
    if isinstance(relation, Relation):
        return relation
    return resolve("relation", RELATIONS, relation)


def bound(given: Any, table: Table) -> Relation:
    """A relation, with what the table declares of the columns that it says nothing about."""
    relation = as_relation(given)
    nominal = [name for name in table.declared.nominal if name in table.attributes]
    if isinstance(relation, Dominance):
        return relation.bound(table)
    if isinstance(relation, Fuzzy):
        return replace(relation, nominal=list(dict.fromkeys([*relation.nominal, *nominal])))
    if isinstance(relation, Neighborhood | Interval) and nominal:
        plain = [each.name for each in table.columns if each.name in nominal and _is_plain(each)]
        return Mixed(dict.fromkeys(plain, "equality"), relation) if plain else relation
    if not isinstance(relation, Mixed):
        return relation
    own = {
        name: each.bound(table) if isinstance(each, Dominance) else each
        for name, each in relation.columns.items()
    }
    default = bound(relation.default, table)
    if isinstance(default, Mixed):
        stated = set(map(table.column_named, own))
        own |= {name: each for name, each in default.columns.items() if name not in stated}
        default = default.default
    return Mixed(own, default)


def _is_plain(column: Column) -> bool:
    """Whether no cell is written as a range, which files can only declare nominal."""
    return not any(".." in str(value) or str(value)[:1] in "[(" for value in column.values)


def check_storable(relation: Relation) -> None:
    """Refuse a relation that a file cannot hold."""
    for part in relation.parts if isinstance(relation, Mixed) else [relation]:
        if type(part) is not RELATIONS.get(part.name):
            raise UnsupportedError("a file cannot hold a relation of your own")
