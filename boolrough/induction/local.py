"""Each row's own discernibility function (Pawlak's value reduction).

A row's *enemies* are the rows whose decision is outside its generalized decision. Its value reducts
are the minimal sets of its own values that no enemy shares. Its *friends* are the rows with the
same generalized decision; a rule *covers* those that it matches.
"""

import functools
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias, overload

import numpy as np
from numpy.typing import NDArray

from boolrough.checking import confusion
from boolrough.criteria import GeneralizedDecision
from boolrough.errors import InputError
from boolrough.induction.rule import Rule
from boolrough.model import Model, RelationOption, model_of
from boolrough.question import ClockOptions, start_clock
from boolrough.table import Names, as_table
from boolrough_solvers import bits
from boolrough_solvers.bits import BitSets
from boolrough_solvers.budget import Budget
from boolrough_solvers.search.local import Found, Owners, Wish, enumerate_local
from boolrough_solvers.search.tasks import integers

Rows: TypeAlias = NDArray[np.intp]

CACHE_BYTES = 1 << 26


class RuleOptions(RelationOption, ClockOptions, total=False):
    """The keywords of every search for value reducts or rules."""

    within: Names | None


class RowSets:
    """For each condition `attribute = value`, which of some rows it matches, as a bit set."""

    def __init__(self, model: Model, rows: Rows | None = None) -> None:
        self._table, self._relation = model.table, model.relation
        self._rows = slice(None) if rows is None else rows
        self.count = model.table.rows if rows is None else len(rows)
        self.words = bits.words_for(self.count)
        self.everyone = self.pack(np.ones(model.table.rows, np.bool_))
        spans = [len(column.values) for column in model.table.columns]
        self._firsts = np.cumsum([0, *spans[:-1]])
        self._matching = self.cached(self._compute)
        self._all = None
        if sum(spans) * 8 * self.words <= CACHE_BYTES:
            self._all = np.concatenate(
                [self._compute(position, np.arange(span)) for position, span in enumerate(spans)]
            )

    def cached(self, compute: Callable[..., BitSets]) -> Callable[..., BitSets]:
        """A function that gives a set of rows, with as many answers remembered as fit."""
        return functools.lru_cache(1 + CACHE_BYTES // (8 * self.words))(compute)

    def pack(self, flags: NDArray[np.bool_]) -> BitSets:
        """Flags for all the table's rows as one set."""
        return bits.from_flags(flags[None, self._rows])

    def conditions_of(self, rows: Rows) -> tuple[BitSets, Rows]:
        """The sets of the conditions in some rows, and which set each of their cells has."""
        numbers = self._table.codes[:, rows].T + self._firsts
        used, cells = np.unique(numbers, return_inverse=True)
        if self._all is not None:
            return self._all[used], cells.reshape(numbers.shape)
        positions = np.searchsorted(self._firsts, used, side="right") - 1
        conditions = zip(positions.tolist(), (used - self._firsts[positions]).tolist(), strict=True)
        return np.concatenate([self._matching(*each) for each in conditions]), cells.reshape(
            numbers.shape
        )

    def matched(self, rows: Rows, attributes: BitSets) -> BitSets:
        """For rules made of some rows' values on some attributes, the rows that each matches."""
        found = np.repeat(self.everyone, len(rows), axis=0)
        distinct, owner = np.unique(rows, return_inverse=True)
        for part in bits.slices(len(distinct), 256):
            sets, cells = self.conditions_of(distinct[part])
            rules = np.flatnonzero((part.start <= owner) & (owner < part.stop))
            rule, position = bits.occurrences(attributes[rules])
            rank = np.arange(len(rule)) - np.searchsorted(rule, rule)  # among its rule's conditions
            for turn in range(rank.max(initial=-1) + 1):
                using = rules[rule[rank == turn]]
                found[using] &= sets[cells[owner[using] - part.start, position[rank == turn]]]
        return found

    def _compute(self, position: int, codes: Any) -> BitSets:
        column = self._table.columns[position]
        wanted = np.atleast_1d(codes).astype(column.codes.dtype)
        parts = bits.slices(len(wanted), 1 + CACHE_BYTES // self.count // 8)
        cells = column.codes[self._rows]
        return np.concatenate(
            [bits.from_flags(self._relation.alike(wanted[part], cells)) for part in parts]
        )


class LocalFunctions:
    """The function of every row of a table, and the budget to solve them in."""

    def __init__(self, model: Model, budget: Budget) -> None:
        self.model, self.table, self.budget = model, model.table, budget
        self.sets = RowSets(model)
        self.variables = len(self.table.attributes)
        self.words = bits.words_for(self.variables)
        self.labels = model.labels[model.full.blocks.of]  # a certain row's label is its class
        self.class_sizes = np.bincount(self.table.decisions).tolist()
        self.friends = self.sets.cached(lambda label: self.sets.pack(self.labels == label))
        self.members = self.sets.cached(lambda code: self.sets.pack(self.table.decisions == code))
        self.classes = functools.cache(self._classes)

    def enemies(self, label: int) -> BitSets:
        """The rows that a rule for this generalized decision must not match."""
        return functools.reduce(
            np.bitwise_xor, map(self.members, self.classes(label)), self.sets.everyone
        )

    def solve(self, rows: Rows, wish: Wish, allowed: BitSets | None = None) -> Generator[Found]:
        """The value reducts of some rows, within what each is allowed. Owners index `rows`."""
        everything = bits.pack([bits.everything(self.variables)], self.words)

        def describe(part: slice) -> Owners:
            sets, cells = self.sets.conditions_of(rows[part])
            labels, label_of = np.unique(self.labels[rows[part]], return_inverse=True)
            sides = [
                side(label) for label in labels.tolist() for side in (self.enemies, self.friends)
            ]
            enemies = 1 + len(sets) + 2 * label_of
            usable = np.repeat(everything, len(cells), axis=0) if allowed is None else allowed[part]
            return Owners(
                sets=integers(np.concatenate([self.sets.everyone, sets, *sides])),
                item_words=self.sets.words,
                variables=self.variables,
                items=integers(rows[part].copy()),
                passes=integers(np.ascontiguousarray(cells + 1)),
                enemies=integers(enemies),
                friends=integers(enemies + 1),
                allowed=integers(usable.copy()),
            )

        return enumerate_local(len(rows), describe, wish, self.budget)

    def uncovered(self, rows: Rows, attributes: BitSets) -> Rows:
        """The rows that some rules leave uncovered."""
        left = self.sets.everyone.copy()
        for part in bits.slices(len(rows), 1 + CACHE_BYTES // (8 * self.sets.words)):
            matched, labels = (
                self.sets.matched(rows[part], attributes[part]),
                self.labels[rows[part]],
            )
            for label in np.unique(labels).tolist():
                left &= ~(np.bitwise_or.reduce(matched[labels == label]) & self.friends(label))
        return np.flatnonzero(bits.to_flags(left, self.table.rows))

    def _classes(self, label: int) -> list[int]:
        if label >= 0:
            return [label]
        return [int(code) for code in np.unique(self.table.decisions[self.labels == label])]


@dataclass(frozen=True, eq=False)
class PackedRules(Sequence[Rule]):
    """True rules, each as a row and a set of its attributes. A `Rule` is made when asked for."""

    functions: LocalFunctions
    rows: Rows
    attributes: BitSets
    supports: Rows

    @classmethod
    def of(cls, functions: LocalFunctions, rules: Sequence[tuple[int, int]]) -> "PackedRules":
        """The distinct ones of some `(row, mask)` rules, by decision and then by support."""
        codes, labels = functions.table.codes, functions.labels
        distinct = {
            (labels[row], mask, codes[bits.members(mask), row].tobytes()): (row, mask)
            for row, mask in rules
        }.values()
        rows = np.array([row for row, _ in distinct], np.intp)
        attributes = bits.pack((mask for _, mask in distinct), functions.words)
        supports = np.zeros(len(rows), np.intp)
        for part in bits.slices(len(rows), 1 + CACHE_BYTES // (8 * functions.sets.words)):
            supports[part] = bits.sizes(functions.sets.matched(rows[part], attributes[part]))
        order = np.lexsort((rows, -supports, np.abs(labels[rows]), labels[rows] < 0))
        return cls(functions, rows[order], attributes[order], supports[order])

    def __len__(self) -> int:
        return len(self.rows)

    @overload
    def __getitem__(self, at: int) -> Rule: ...
    @overload
    def __getitem__(self, at: slice) -> "PackedRules": ...
    def __getitem__(self, at: int | slice) -> "Rule | PackedRules":
        part = at if isinstance(at, slice) else [at]
        some = replace(
            self,
            rows=self.rows[part],
            attributes=self.attributes[part],
            supports=self.supports[part],
        )
        return some if isinstance(at, slice) else next(iter(some))

    def __iter__(self) -> Iterator[Rule]:
        for part in bits.slices(len(self), 1024):
            yield from self[part]._unpack()

    def _unpack(self) -> Iterator[Rule]:
        functions, table = self.functions, self.functions.table
        assert table.decision is not None
        rule, position = bits.occurrences(self.attributes)
        cells = zip(position.tolist(), table.codes[position, self.rows[rule]].tolist(), strict=True)
        conditions = [(table.attributes[at], table.columns[at].values[code]) for at, code in cells]
        ends = bits.sizes(self.attributes).cumsum().tolist()
        labels, supports = functions.labels[self.rows].tolist(), self.supports.tolist()
        matched = functions.sets.matched(self.rows, self.attributes) if min(labels) < 0 else None
        for at, (start, end) in enumerate(zip([0, *ends], ends, strict=False)):
            classes, counts = functions.classes(labels[at]), [supports[at]]
            if matched is not None and len(classes) > 1:
                counts = [
                    int(bits.sizes(matched[at] & functions.members(code))[0]) for code in classes
                ]
            yield Rule(
                dict(conditions[start:end]),
                table.decision.name,
                tuple(table.decision.values[code] for code in classes),
                tuple(counts),
                supports[at],
                sum(functions.class_sizes[code] for code in classes),
                table.rows,
            )


def local_functions(table: Any, options: RuleOptions) -> LocalFunctions:
    """Check the options, start the clock, and compile the table or the part of it `within`."""
    rest: dict[str, Any] = dict(options)
    within, relation = rest.pop("within", None), rest.pop("relation", "equality")
    budget, table = start_clock(**rest), as_table(table)
    if not table.decision:
        raise InputError("rules and value reducts need a decision, and the table has none")
    if within is not None:
        positions = table.positions(within)
        if confused := confusion(model_of(table, relation), positions):
            x, y = map(table.row_name, confused.rows)
            raise InputError(f"the attributes of --within do not tell row {x} from row {y}")
        table = table.only(positions)
    return LocalFunctions(model_of(table, relation, GeneralizedDecision()), budget)
