"""Decisions for new rows, by a vote of the rules."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boolrough.coding import Column, code_column
from boolrough.errors import unknown
from boolrough.induction.rule import Rule
from boolrough.relations.base import Relation
from boolrough.relations.nominal import Equality
from boolrough.table import RowName, Table

NO_MATCH = ("nearest", "majority", "none")


@dataclass(frozen=True)
class Prediction:
    """A decision for one row, and how it came about."""

    object: RowName
    decision: Any
    basis: str  # "rules" if any fired, and otherwise the policy that decided
    rules: tuple[int, ...]  # the places of the rules that fired, from 0
    votes: Mapping[Any, int]
    tie: bool


class Conditions:
    """Tests of a table's rows against conditions that come from elsewhere."""

    def __init__(self, table: Table, relation: Relation) -> None:
        self.table, self._relation = table, relation
        self._meeting: dict[tuple[str, type, Any], tuple[Column, NDArray[np.bool_]]] = {}

    def holds(self, name: str, value: Any) -> NDArray[np.bool_]:
        """Which rows meet a condition."""
        key = name, type(value), value
        if key not in self._meeting:
            column = self.table.columns[self.table.positions([name])[0]]
            self._meeting[key] = column, self._codes_meeting(column, value)
        column, meets = self._meeting[key]
        return meets.take(column.codes)

    def met(self, conditions: Iterable[tuple[str, Any]]) -> NDArray[np.int16]:
        """How many of some conditions each row meets."""
        count = np.zeros(self.table.rows, np.int16)
        for name, value in conditions:
            count += self.holds(name, value)
        return count

    def _codes_meeting(self, column: Column, value: Any) -> NDArray[np.bool_]:
        table, codes = self.table, np.arange(len(column.values))
        if isinstance(self._relation, Equality):
            return np.asarray(codes == column.code_of(value, table.policy))
        # The relation compares the values of one column, so the condition's value joins them.
        joint = code_column(
            column.name,
            np.array([*column.values, value], object),
            replace(table.policy, decimal_marks="."),
        )
        return self._relation.alike(table, joint)(joint.codes[-1:], joint.codes[:-1])


def vote(
    rules: Iterable[Rule],
    class_sizes: Sequence[tuple[Any, int]],
    conditions: Conditions,
    no_match: str,
) -> list[Prediction]:
    """Each rule that fires gives each class as many votes as it matched rows of that class.

    A tie goes to the larger class, and then to the one that came first. `no_match` decides for a
    row that fires no rule: `nearest` lets the rules vote that have the largest share of their
    conditions met, `majority` takes the largest class, and `none` gives `None`.
    """
    if no_match not in NO_MATCH:
        raise unknown("policy", str(no_match), NO_MATCH)
    classes = [value for value, _ in sorted(class_sizes, key=lambda pair: -pair[1])]
    place = {(type(value), value): at for at, value in enumerate(classes)}
    table = conditions.table
    votes = np.zeros((table.rows, len(classes)), np.int64)
    # The share of conditions met by the rules that vote on each row so far.
    best = np.full(table.rows, 1e-9 if no_match == "nearest" else 1.0, np.float32)
    fired: list[list[int]] = [[] for _ in range(table.rows)]
    for number, rule in enumerate(rules):
        length = len(rule.conditions)
        share = conditions.met(rule.conditions.items()) / np.float32(length or 1) + (not length)
        rows = np.flatnonzero(share >= best)
        votes[rows[share[rows] > best[rows]]] = 0
        best[rows] = share[rows]
        for decision, count in zip(rule.decisions, rule.counts, strict=True):
            votes[rows, place[type(decision), decision]] += count
        for row in rows[share[rows] == 1].tolist():
            fired[row].append(number)

    predictions = []
    for row, tally in enumerate(votes.tolist()):
        most = max(tally)
        basis = (
            "rules"
            if fired[row]
            else "majority"
            if no_match == "nearest" and not most
            else no_match
        )
        predictions.append(
            Prediction(
                object=table.row_name(row),
                decision=None if basis == "none" else classes[tally.index(most)],
                basis=basis,
                rules=tuple(fired[row]),
                votes={value: count for value, count in zip(classes, tally, strict=True) if count},
                tie=most > 0 and tally.count(most) > 1,
            )
        )
    return predictions
