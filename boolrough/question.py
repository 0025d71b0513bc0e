"""A user's options, checked and turned into what the solvers take."""

import numbers
import threading
import time
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple, TypedDict, Unpack

from boolrough.costs import Cost, Costs, as_number, integer_costs
from boolrough.criteria.base import Criterion
from boolrough.errors import IncompleteError, InputError, UnsupportedError, needing, some, unknown
from boolrough.model import Model, ModelOptions
from boolrough.models import model_of
from boolrough.relations.base import Relation
from boolrough.sources import PredicateClauses, Source, source_of
from boolrough.table import Names
from boolrough_solvers import bits, solve
from boolrough_solvers.bits import BitSets
from boolrough_solvers.budget import Budget, ClusterError, Standing, StoppedError
from boolrough_solvers.engines import MODULES
from boolrough_solvers.problem import Ceiling, Problem, Solution, TooLargeError
from boolrough_solvers.solve import Solver
from boolrough_solvers.subsets import ENGINE, SubsetSearch


class Progress(NamedTuple):
    """How far a run has come. What it does not know is `None`."""

    lower_bound: Cost | None
    best_cost: Cost | None
    found: int | None


class ClockOptions(TypedDict, total=False):
    """The keywords of every call that may take long."""

    time_limit: float | None
    jobs: int | None
    scheduler: Any
    progress: Callable[[Progress], None] | None
    stop: threading.Event | None


class RunOptions(ModelOptions, ClockOptions, total=False):
    """The keywords of every such call about a model."""


class CostOptions(RunOptions, total=False):
    """The keywords of every search for an optimum."""

    costs: Costs | None
    engine: str


class SearchOptions(CostOptions, total=False):
    """The keywords of every search for reducts. `pose` describes them all."""

    require: Names
    forbid: Names


class ReductOptions(SearchOptions, total=False):
    """The keywords of the searches that can also be over granulations."""

    over: str


@dataclass(frozen=True)
class Question:
    """A search that is ready to run."""

    model: Model
    source: Source
    problem: Problem
    unit: Fraction  # what the solvers' cost 1 stands for
    engine: str
    budget: Budget

    def names(self, mask: int) -> tuple[str, ...]:
        """A set of variables as attribute names."""
        return self.model.variables.names(bits.members(mask))

    def price(self, cost: int) -> Cost:
        """A solver's cost in the user's units."""
        return as_number(cost * self.unit)

    def minimum(self, problem: Problem | None = None, known: int | None = None) -> Solution:
        """Solve the problem, or a variant of it, by the method of the model's class."""
        with self.all_or_nothing("any sufficient set was found"):
            return self._solver.minimum(problem or self.problem, self.engine, self.budget, known)

    def listing(self, ceiling: Ceiling) -> Generator[BitSets]:
        """The reducts under a ceiling."""
        return self._solver.listing(self.problem, ceiling, self.engine, self.budget)

    def count(self, ceiling: Ceiling) -> tuple[Counter[int], bool]:
        """Their number by size, and whether that is all."""
        return self._solver.count(self.problem, ceiling, self.engine, self.budget)

    def core(self) -> Generator[int]:
        """The core, a variable at a time."""
        return self._solver.core(self.source, self.budget)

    @property
    def _solver(self) -> Solver:
        if self.model.kind == "N" and isinstance(self.source, PredicateClauses):
            return SubsetSearch(self.source.holds)
        return solve

    @contextmanager
    def running(self) -> Iterator[None]:
        """Hold the budget's thread, and put an engine's refusal into the user's words."""
        with self.budget, refusals(self.engine):
            yield

    @contextmanager
    def all_or_nothing(self, goal: str) -> Iterator[None]:
        """Raise if the run is stopped before its goal, for answers that have no useful part."""
        try:
            yield
        except StoppedError:
            if self.budget.reason == "interrupt":
                raise KeyboardInterrupt from None
            raise IncompleteError(f"the time limit passed before {goal}") from None


def pose(
    table: Any,
    *,
    relation: Relation | str = "equality",
    preserve: Criterion | str | None = None,
    separating: bool = False,
    over: str = "attributes",
    costs: Costs | None = None,
    require: Names = (),
    forbid: Names = (),
    engine: str = "auto",
    **clock: Unpack[ClockOptions],
) -> Question:
    """Check a search's options, start its clock, and compile the table.

    Parameters
    ----------
    relation, preserve
        The model. By default the positive region is preserved, or without a decision the
        indiscernibility relation.
    separating
        Keep rows with different labels apart, in place of keeping each row's label.
    over
        `attributes`, or `granulations` for a reduct of whole granulations.
    costs
        The cost of each attribute that does not cost 1. Decimals are exact, and 0 is allowed.
    require, forbid
        Attributes that every answer holds, or avoids.
    engine
        `auto`, `maxsat`, `sat`, `search` or `sympy`.
    **clock
        As for `start_clock`.
    """
    check_engine(engine)
    budget = start_clock(**clock, price=lambda cost: as_number(cost * unit))
    model = model_of(table, relation, preserve, separating, over)
    if model.kind == "N" and engine not in ("auto", "search"):
        raise UnsupportedError(
            f"this model is not monotone (class N), so it has no clauses for the {engine} engine"
        )
    model.full_view  # noqa: B018  (a column that does not fit the relation fails here, and not later)
    required, forbidden = (
        bits.mask_of(model.variables.positions(names)) for names in (require, forbid)
    )
    if both := model.variables.names(bits.members(required & forbidden)):
        raise InputError(f"{some(both)} cannot be both required and forbidden")
    whole_costs, unit = integer_costs(model.variables, costs)
    source = source_of(model)
    problem = Problem(source, whole_costs, required, forbidden)
    return Question(model, source, problem, unit, ENGINE if model.kind == "N" else engine, budget)


def start_clock(
    *,
    time_limit: float | None = None,
    jobs: int | None = None,
    scheduler: Any = None,
    progress: Callable[[Progress], None] | None = None,
    stop: threading.Event | None = None,
    price: Callable[[int], Cost] = int,
) -> Budget:
    """The budget of a run that starts now.

    Parameters
    ----------
    time_limit
        Seconds after which the best answer so far is given.
    jobs
        Threads for the `search` engine; by default, one for each core.
    scheduler
        The address of a Dask scheduler, or a `distributed.Client`, to use in place of threads.
    progress
        Called with a `Progress` about twenty times a second, with costs turned by `price`.
    stop
        An event that, once set, ends the run as Ctrl-C does.
    """
    if time_limit is not None and not (isinstance(time_limit, numbers.Real) and time_limit >= 0):
        raise InputError(f"the time limit must be a number of seconds, not {time_limit!r}")
    if jobs is not None:
        check_count("the number of jobs", jobs, least=1)

    def watch(now: Standing) -> None:
        lower, upper = (None if cost is None else price(cost) for cost in (now.lower, now.upper))
        if progress:
            progress(Progress(lower, upper, now.found))

    if scheduler is None:
        return Budget(time_limit, jobs, stop, watch)
    with needing("dask"):
        from boolrough_solvers.cluster import Cluster
    with refusals("search"):
        return Budget(time_limit, jobs, stop, watch, Cluster(scheduler))


def shared_clock(options: Mapping[str, Any]) -> Callable[[], dict[str, Any]]:
    """A function that gives the options to one run after another, with the time that is left."""
    started, limit = time.monotonic(), options.get("time_limit")
    if not isinstance(limit, int | float) or not limit > 0:
        return lambda: dict(options)
    return lambda: {**options, "time_limit": max(0, limit - (time.monotonic() - started))}


@contextmanager
def refusals(engine: str) -> Iterator[None]:
    """Put an engine's refusal, or a cluster's failure, into the user's words."""
    try:
        yield
    except ClusterError as error:
        raise UnsupportedError(f"cannot use the cluster: {error}") from error
    except TooLargeError as error:
        raise UnsupportedError(
            f"the {engine} engine handles {error}, and this is beyond that; use another engine"
        ) from None


def check_engine(engine: str) -> None:
    """Refuse an unknown engine."""
    if engine not in ("auto", *MODULES):
        raise unknown("engine", str(engine), ["auto", *MODULES])


def check_count(what: str, count: object, least: int = 0, most: int | None = None) -> None:
    """Refuse anything but a whole number from `least` up, to `most` if there is one."""
    if not isinstance(count, numbers.Integral) or not least <= int(count) <= (most or int(count)):
        upper = "up" if most is None else f"to {most:,}"
        raise InputError(f"{what} must be a whole number from {least} {upper}, not {count!r}")
