"""The ways to select rules from a table."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from typing import Any, Unpack

import numpy as np

from boolrough.errors import InputError, unknown
from boolrough.induction import luo
from boolrough.induction.cover import CoverSearch
from boolrough.induction.local import LocalFunctions, RuleOptions, local_functions
from boolrough.induction.packed import PackedRules, RowRule
from boolrough.induction.primes import PrimeRules, shortest_rules
from boolrough.induction.rule import Rule
from boolrough.induction.ruleset import RuleSet
from boolrough.question import check_engine, refusals
from boolrough.reduction import Status
from boolrough.table import RowName
from boolrough_solvers.budget import StoppedError

SELECTIONS = ("cover", "shortest", "all", "indiscernibility", "completion")
DEFAULT_EFFORT = 4_000_000  # spent on improving a cover, unless a time limit is given
MOST_HELD = 1 << 29  # bytes of rules that `select="all"` holds; `prime_rules` holds none


class RuleStream(Iterator[Rule]):
    """A lazy stream of prime rules. `count` and `complete` say how far it has come."""

    def __init__(self, primes: PrimeRules) -> None:
        self.model, self._primes = primes.functions.model, primes
        self.is_limited = primes.is_limited
        self._rules = self._each_rule()

    def __next__(self) -> Rule:
        return next(self._rules)

    @property
    def count(self) -> int:
        """How many rules have been found."""
        return self._primes.count

    @property
    def complete(self) -> bool:
        """Whether the stream has ended because there are no more."""
        return self._primes.complete

    @property
    def summary(self) -> RuleSet:
        """What a `RuleSet` would say of the stream so far, without the rules."""
        return _rule_set(self._primes.functions, (), "all", self.complete)

    def skip(self) -> int:
        """Count the rules in place of listing them."""
        for _ in self._primes.batches():
            pass
        self._rules.close()
        return self.count

    def _each_rule(self) -> Generator[Rule]:
        with closing(self._primes.batches()) as batches:
            for batch in batches:
                yield from batch
        self._primes.functions.budget.pass_on_interrupt()


def prime_rules(
    table: Any,
    *,
    max_length: int | None = None,
    min_support: int = 1,
    **options: Unpack[RuleOptions],
) -> RuleStream:
    """Yield every prime rule once, lazily and in constant memory. The options are those of `rules`.

    Examples
    --------
    >>> for rule in prime_rules({"a": [0, 0, 1], "b": [0, 1, 1], "d": [0, 1, 1]}, min_support=2):
    ...     print(rule)
    IF b = 1 THEN d = 1
    """
    return RuleStream(PrimeRules(local_functions(table, options), max_length, min_support))


def rules(
    table: Any,
    select: str = "cover",
    *,
    minimize: str | None = None,
    engine: str | None = None,
    max_length: int | None = None,
    min_support: int | None = None,
    **options: Unpack[RuleOptions],
) -> RuleSet:
    """Find decision rules that are true of the table.

    Parameters
    ----------
    select
        `cover`, a least set of prime rules that covers every row; `shortest`, a shortest rule for
        each row; `all`, every prime rule; `indiscernibility`, the algorithm of Luo, Cheng and Na;
        or `completion`, that algorithm's rules made prime and complete.
    minimize, engine
        For `cover`: whether to count `rules` (the default) or `conditions`, and what solves it.
    max_length, min_support
        For `all`: limits that prune the search.
    **options
        As for `values`. Without a `time_limit`, a cover is improved for a fixed amount of work,
        some seconds' worth; `math.inf` goes on until it is proved.

    Examples
    --------
    >>> found = rules({"a": [0, 0, 1], "b": [0, 1, 1], "d": [0, 1, 1]})
    >>> print(found, found.status)
    IF b = 0 THEN d = 0
    IF b = 1 THEN d = 1 optimal
    >>> found.predict({"a": [7], "b": [0]})
    [0]
    """
    check_selection(select, minimize, engine, max_length, min_support)
    functions = local_functions(table, options)
    if select == "all":
        return _all(PrimeRules(functions, max_length, 1 if min_support is None else min_support))
    effort = DEFAULT_EFFORT if options.get("time_limit") is None else np.inf
    with functions.budget, refusals(engine or "auto"):
        if select == "cover":
            return _cover(functions, minimize or "rules", engine or "auto", effort)
        if select == "shortest":
            rows = functions.distinct
            return _collect(functions, select, lambda: shortest_rules(functions, rows))
        published = _collect(functions, select, lambda: luo.true_entries(functions))
        entries = published.rules
        assert isinstance(entries, PackedRules)
        if select == "completion":
            return _collect(functions, select, lambda: luo.completion(entries), published.complete)
        return _compared(published, entries, effort) if published.complete else published


def check_selection(
    select: str,
    minimize: str | None = None,
    engine: str | None = None,
    max_length: int | None = None,
    min_support: int | None = None,
) -> None:
    """Refuse unknown names, and options that belong to another selection."""
    if select not in SELECTIONS:
        raise unknown("selection", str(select), SELECTIONS)
    if minimize not in (None, "rules", "conditions"):
        raise unknown("objective", str(minimize), ["rules", "conditions"])
    check_engine(engine or "auto")
    if select != "cover" and (minimize or engine):
        raise InputError("--minimize and --engine apply only to --select cover")
    if select != "all" and (max_length, min_support) != (None, None):
        raise InputError("--max-length and --min-support apply only to --select all")


def _rule_set(
    functions: LocalFunctions, found: Sequence[Rule], select: str, complete: bool
) -> RuleSet:
    table = functions.table
    uncovered: tuple[RowName, ...] | None = None
    assert table.decision is not None
    if complete and select in ("cover", "shortest", "completion"):
        uncovered = ()
    elif select in ("cover", "indiscernibility") and isinstance(found, PackedRules):
        uncovered = tuple(map(table.row_name, functions.uncovered(found.rows, found.attributes)))
    return RuleSet(
        rules=found,
        classes=list(zip(table.decision.values, functions.class_sizes, strict=True)),
        table=table.summary,
        reading={key: table.reading[key] for key in ("missing", "case")},
        relation=functions.model.relation,
        signs=functions.signs,
        select=select,
        complete=complete,
        stopped=None if complete else functions.budget.reason or "limit",
        uncovered=uncovered,
        model=functions.model,
    )


def _all(primes: PrimeRules) -> RuleSet:
    functions = primes.functions
    held = []
    with closing(primes.batches()) as batches:
        for batch in batches:
            held.append(batch)
            if primes.count * 8 * (functions.words + 2) > MOST_HELD:
                break
    return _rule_set(
        functions, PackedRules.of(functions, []).extended(held), "all", primes.complete
    )


def _collect(
    functions: LocalFunctions,
    select: str,
    search: Callable[[], Iterator[RowRule]],
    complete: bool = True,
) -> RuleSet:
    """The rules that a search yields before it ends or is stopped."""
    found: list[RowRule] = []

    def work() -> None:
        for rule in search():
            found.append(rule)  # one at a time, so that a stop keeps those before it

    try:
        functions.budget.run(work)
    except StoppedError:
        complete = False
    return _rule_set(functions, PackedRules.of(functions, found[:]).tidied(), select, complete)


def _cover(functions: LocalFunctions, minimize: str, engine: str, most_effort: float) -> RuleSet:
    budget, search = functions.budget, CoverSearch(functions, minimize == "conditions", engine)

    def work() -> None:
        search.cover_greedily()
        spent = reported = 0
        with closing(search.steps()) as steps:
            for effort in steps:
                spent += effort
                if spent > most_effort:
                    return
                if spent > reported + 50_000:
                    budget.report(lower=search.lower, upper=sum(map(search.cost, search.parts)))
                    reported = spent
                budget.check()

    with suppress(StoppedError):
        budget.run(work)
    lower, complete = search.lower, all(part.covered for part in search.parts)
    found = PackedRules.of(
        functions, [rule for part in search.parts for rule in part.rules]
    ).tidied()
    cost = int(np.bitwise_count(found.attributes).sum()) if minimize == "conditions" else len(found)
    is_optimal = complete and cost == lower
    return replace(
        _rule_set(functions, found, "cover", complete),
        minimize=minimize,
        status=Status.OPTIMAL if is_optimal else Status.FEASIBLE if complete else None,
        cost=cost,
        lower_bound=lower,
        stopped=None if is_optimal else budget.reason or "limit",
    )


def _compared(published: RuleSet, entries: PackedRules, effort: float) -> RuleSet:
    """The published algorithm's rules, with how many are not prime and what a least cover takes."""
    functions, not_prime = entries.functions, None
    with suppress(StoppedError):
        not_prime = functions.budget.run(lambda: luo.count_not_prime(entries))
    exact = _cover(functions, "rules", "auto", effort)
    comparison = {
        "not_prime": not_prime,
        "cover": exact.cost if exact.complete else None,
        "lower_bound": exact.lower_bound,
    }
    return replace(published, comparison=comparison, stopped=functions.budget.reason)
