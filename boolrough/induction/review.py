"""Check someone else's rules against a table, from the definitions and with no solver."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Unpack

import numpy as np

from boolrough.errors import InputError, about
from boolrough.induction.claims import ClaimedRule, claimed_rules
from boolrough.induction.local import rule_model, signs_of, union_model
from boolrough.induction.rule import AT_LEAST, AT_MOST, MIRRORED, Rule, signs_for
from boolrough.induction.voting import Conditions
from boolrough.model import Model, RelationOption
from boolrough.models.ordered import DominanceModel
from boolrough.models.spreads import SpreadModel
from boolrough.names import find
from boolrough.relations.base import Flags
from boolrough.relations.dominance import Dominance
from boolrough.table import RowName, Table


@dataclass(frozen=True)
class RuleVerdict:
    """What one rule is: `prime`, `not-minimal`, `false`, or `unmatched` if it matches no row."""

    label: str
    rule: Rule
    verdict: str
    counterexample: RowName | None  # if false: a row that matches and has another decision
    removable: tuple[str, ...]  # if not minimal: what can go or be moved a step, one at a time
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
    model, claims = rule_model(table, **options), claimed_rules(rules)
    is_ordered = model.relation.ordered and any(claim.bound for claim in claims)
    judge = _Unions(union_model(table, model.relation)) if is_ordered else _Classes(model)
    conditions, verdicts, covers = Conditions(model.table, model.relation), [], []
    for claim in claims:
        with about(claim.label):
            verdict, matching = _judge(conditions, claim, stated := judge.conclusion(claim), judge)
        verdicts.append(verdict)
        covers.append(np.flatnonzero(matching & stated.covers & (verdict.verdict != "false")))
    nothing = np.empty(0, np.intp)
    times = np.bincount(np.concatenate([nothing, *covers]), minlength=judge.duties.size)
    uncovered = (judge.duties & (times.reshape(judge.duties.shape) == 0)).any(axis=0)
    return RuleReview(
        tuple(
            replace(each, redundant=each.verdict != "false" and bool((times[duties] > 1).all()))
            for each, duties in zip(verdicts, covers, strict=True)
        ),
        tuple(map(model.table.row_name, np.flatnonzero(uncovered).tolist())),
        judge.model,
    )


class _Conclusion(NamedTuple):
    """What a rule concludes, in terms of the table."""

    classes: list[int]
    allowed: Flags  # the rows that it may match
    covers: Flags  # the duties that it meets for a row that it matches
    direction: str | None = None
    stronger: Flags | None = None  # the rows that the next stronger conclusion may match


class _Classes:
    """Rules that list classes. Each row has one *duty*: to be covered."""

    def __init__(self, model: SpreadModel) -> None:
        self.model, self.duties = model, np.ones((1, model.table.rows), np.bool_)
        self.signs, self._labels = signs_of(model), model.full_view
        firsts = np.unique(self._labels, return_index=True)[1].tolist()
        self._label_of = {frozenset(model.full.classes_of(x)): self._labels[x] for x in firsts}

    def conclusion(self, claim: ClaimedRule) -> _Conclusion:
        if claim.bound:
            raise InputError("it bounds the class, which needs --relation dominance")
        codes = _class_codes(self.model.table, claim)
        covers = self._labels[None] == self._label_of.get(frozenset(codes))
        return _Conclusion(codes, np.isin(self.model.table.decisions, codes), covers)

    def is_tight(self, name: str, failing: Flags, near: Flags, direction: str | None) -> bool:
        return bool((failing & near).any())


class _Unions:
    """Dominance rules. A row's duties are to have its floor and its ceiling concluded.

    The same for what is only possible is no duty, but makes a possible rule not redundant.
    """

    def __init__(self, model: DominanceModel) -> None:
        self.model, self.duties = model, np.zeros((4, model.table.rows), np.bool_)
        self.signs = signs_of(model)
        for mirrored in 0, 1:
            ranks, floor, _ = model.standing(bool(mirrored))
            self.duties[mirrored] = floor > ranks.min()

    def conclusion(self, claim: ClaimedRule) -> _Conclusion:
        model, table = self.model, self.model.table
        assert table.decision is not None
        upward = model.sign(table.decision)
        directions = {AT_LEAST: AT_LEAST, AT_MOST: AT_MOST, upward: AT_LEAST}
        if not (direction := (directions | {MIRRORED[upward]: AT_MOST}).get(claim.bound or "")):
            raise InputError("it must bound the class with >= or <=, as the other rules do")
        ranks, floor, ceiling = model.standing(direction == AT_MOST)
        bound = ranks[_class_codes(table, claim)[0]]
        classes = [code for code in np.argsort(ranks).tolist() if ranks[code] >= bound]
        level = ceiling if claim.is_possible else ranks[table.decisions]
        covers = np.zeros_like(self.duties)
        own = (ceiling if claim.is_possible else floor) == bound
        covers[2 * claim.is_possible + (direction == AT_MOST)] = own
        return _Conclusion(classes, level >= bound, covers, direction, level > bound)

    def is_tight(self, name: str, failing: Flags, near: Flags, direction: str | None) -> bool:
        """Whether a near enemy is among the best rows that a condition keeps out."""
        table = self.model.table
        column = table.columns[table.positions([name])[0]]
        relation = self.model.relation_of(column)
        if not isinstance(relation, Dominance) or self.model.sign(column) not in MIRRORED:
            return bool((failing & near).any())
        ranks = relation.ranks(table, column) * (-1 if direction == AT_MOST else 1)
        ranks = np.where(relation.known(table, column), ranks, -table.rows)[column.codes]
        return bool((near & failing & (ranks == ranks[failing].max(initial=-table.rows))).any())


def _class_codes(table: Table, claim: ClaimedRule) -> list[int]:
    """The classes that a rule concludes, if it is about the table's decision."""
    assert table.decision is not None
    find(claim.target or table.decision.name, [table.decision.name], "decision")
    return list(dict.fromkeys(map(table.class_code, claim.decisions)))


def _judge(
    conditions: Conditions, claim: ClaimedRule, stated: _Conclusion, judge: _Classes | _Unions
) -> tuple[RuleVerdict, Flags]:
    table, column, direction = conditions.table, conditions.table.decision, stated.direction
    assert column is not None
    signs = signs_for(judge.signs, direction)
    tests = {table.names(table.positions([name]))[0]: value for name, value in claim.conditions}
    for name, sign in claim.signs.items():
        if sign != (own := signs.get(table.names(table.positions([name]))[0], "=")):
            raise InputError(f"it tests {name!r} with {sign}, and the relation tests it with {own}")
    if len(tests) < len(claim.conditions):
        raise InputError("it tests one attribute twice")

    misses = len(tests) - conditions.met(tests.items(), direction)
    matching, codes = misses == 0, stated.classes
    counts = np.bincount(table.decisions[matching], minlength=table.classes)[codes].tolist()
    decisions = tuple(column.values[code] for code in codes)
    sizes = int(matching.sum()), int(np.isin(table.decisions, codes).sum()), table.rows
    rule = Rule(tests, column.name, decisions, tuple(counts), *sizes, signs, direction)
    if (wrong := matching & ~stated.allowed).any():
        row = table.row_name(int(wrong.argmax()))
        return RuleVerdict(claim.label, rule, "false", row, ()), matching
    if not rule.matched:
        return RuleVerdict(claim.label, rule, "unmatched", None, ()), matching
    near = ~stated.allowed & (misses == 1)  # a condition is needed if it alone keeps out such a row
    spare = [
        name
        for name, value in tests.items()
        if not judge.is_tight(name, ~conditions.holds(name, value, direction), near, direction)
    ]
    spare += (
        [column.name] if stated.stronger is not None and stated.stronger[matching].all() else []
    )
    verdict = "not-minimal" if spare else "prime"
    return RuleVerdict(claim.label, rule, verdict, None, tuple(spare)), matching
