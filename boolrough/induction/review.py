"""Check someone else's rules against a table, from the definitions and with no solver."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from boolrough.errors import InputError, about
from boolrough.induction.claims import ClaimedRule, claimed_rules
from boolrough.induction.local import rule_model, signs_of
from boolrough.induction.rule import Rule
from boolrough.induction.voting import Conditions
from boolrough.model import Model, RelationOption
from boolrough.names import find
from boolrough.table import RowName, Table


@dataclass(frozen=True)
class RuleVerdict:
    """What one rule is: `prime`, `not-minimal`, `false`, or `unmatched` if it matches no row."""

    label: str
    rule: Rule
    verdict: str
    counterexample: RowName | None  # if false: a row that matches and has another decision
    removable: tuple[str, ...]  # if not minimal: the conditions that can go, one at a time
    redundant: bool = False  # whether it is true, and the other true rules cover its rows


@dataclass(frozen=True)
class RuleReview:
    """A verdict on each rule, and the rows that no true rule covers."""

    rules: tuple[RuleVerdict, ...]
    uncovered: tuple[RowName, ...]
    model: Model

    @property
    def valid(self) -> bool:
        """Whether every rule is prime and every row is covered."""
        return not self.uncovered and all(each.verdict == "prime" for each in self.rules)


def verify_rules(table: Any, rules: Any, **options: Unpack[RelationOption]) -> RuleReview:
    """Say which rules are false, not minimal or redundant, and which rows they leave uncovered.

    A rule covers a row when it is true, matches the row, and allows only the decisions that the
    rows like it have.

    Parameters
    ----------
    rules
        A `RuleSet`, a file, or a list of sentences or of `(conditions, decision)` pairs.

    Examples
    --------
    >>> table = {"a": [0, 0, 1], "b": [0, 1, 1], "d": [0, 1, 1]}
    >>> review = verify_rules(table, ["IF a = 0 THEN d = 0", ({"a": 1, "b": 1}, 1)])
    >>> [(each.verdict, each.counterexample, each.removable) for each in review.rules]
    [('false', 2, ()), ('not-minimal', None, ('a', 'b'))]
    >>> review.uncovered
    (1, 2)
    """
    model = rule_model(table, **options)
    conditions, signs = Conditions(model.table, model.relation), signs_of(model)
    labels = model.full_view
    firsts = np.unique(labels, return_index=True)[1].tolist()
    label_of = {frozenset(model.full.classes_of(row)): labels[row] for row in firsts}
    verdicts, covers = [], []
    for claim in claimed_rules(rules):
        with about(claim.label):
            codes = _class_codes(model.table, claim)
            verdict, matching = _judge(conditions, claim, codes, signs)
        is_true = verdict.verdict != "false"
        covered = matching & (labels == label_of.get(frozenset(codes))) & is_true
        verdicts.append(verdict)
        covers.append(np.flatnonzero(covered))
    times = np.bincount(np.concatenate([np.empty(0, np.intp), *covers]), minlength=model.table.rows)
    return RuleReview(
        tuple(
            replace(each, redundant=each.verdict != "false" and bool((times[rows] > 1).all()))
            for each, rows in zip(verdicts, covers, strict=True)
        ),
        tuple(map(model.table.row_name, np.flatnonzero(times == 0).tolist())),
        model,
    )


def _class_codes(table: Table, claim: ClaimedRule) -> list[int]:
    """The classes that a rule concludes, if it is about the table's decision."""
    assert table.decision is not None
    find(claim.target or table.decision.name, [table.decision.name], "decision")
    return list(dict.fromkeys(map(table.class_code, claim.decisions)))


def _judge(
    conditions: Conditions, claim: ClaimedRule, codes: list[int], signs: Mapping[str, str]
) -> tuple[RuleVerdict, NDArray[np.bool_]]:
    table, column = conditions.table, conditions.table.decision
    assert column is not None
    tests = {table.names(table.positions([name]))[0]: value for name, value in claim.conditions}
    for name, sign in claim.signs.items():
        if sign != (own := signs.get(table.names(table.positions([name]))[0], "=")):
            raise InputError(f"it tests {name!r} with {sign}, and the relation tests it with {own}")
    if len(tests) < len(claim.conditions):
        raise InputError("it tests one attribute twice")

    allowed = np.isin(table.decisions, codes)
    misses = len(tests) - conditions.met(tests.items())
    matching = misses == 0
    counts = np.bincount(table.decisions[matching], minlength=table.classes)[codes].tolist()
    decisions = tuple(column.values[code] for code in codes)
    sizes = int(matching.sum()), int(allowed.sum()), table.rows
    rule = Rule(tests, column.name, decisions, tuple(counts), *sizes, signs)
    if (wrong := matching & ~allowed).any():
        return RuleVerdict(
            claim.label, rule, "false", table.row_name(int(wrong.argmax())), ()
        ), matching
    if not rule.matched:
        return RuleVerdict(claim.label, rule, "unmatched", None, ()), matching
    near = ~allowed & (misses == 1)  # a condition is needed if it alone keeps out such a row
    spare = tuple(
        name for name, value in tests.items() if conditions.holds(name, value)[near].all()
    )
    return RuleVerdict(
        claim.label, rule, "not-minimal" if spare else "prime", None, spare
    ), matching
