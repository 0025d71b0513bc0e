"""Evidence that no sufficient set is cheap: few clauses that show it, and a DRUP proof.

RC2 and the search kernels write no proof, so this asks a SAT solver again.
"""

from collections.abc import Sequence
from contextlib import suppress

from pysat.solvers import Solver

from boolrough_solvers import bits
from boolrough_solvers.budget import Budget
from boolrough_solvers.encoding import cheaper_than
from boolrough_solvers.pool import Pool
from boolrough_solvers.problem import Problem

SLICE = 500  # conflicts between two looks at the clock
ROUND = 20  # conflicts charged for a call at the least, so that the limit ends easy calls too
SHRINKING = 100_000  # conflicts to spend on making the clauses fewer


class ProofLimitError(Exception):
    """The solver used up its conflicts."""


class CheaperSetError(Exception):
    """There is nothing to prove: the set in `args[0]` is sufficient and cheaper."""


def hard_clauses(problem: Problem, cost: int, most_conflicts: int, budget: Budget) -> list[int]:
    """Clauses of the source that no allowed set cheaper than `cost` meets together."""
    pool = Pool(problem.source, bits.everything(problem.source.variables))
    with _Session(problem, cost, most_conflicts, budget) as session:
        while session.solve(list(session.clause_of)):
            model = bits.mask_of_model(session.get_model(), pool.variables)
            lessons = pool.learn(model)
            if not len(lessons):
                raise CheaperSetError(model)
            session.add_optional(bits.unpack(lessons))
        return [session.clause_of[selector] for selector in session.core()]


def fewest_clauses(problem: Problem, cost: int, clauses: list[int], budget: Budget) -> list[int]:
    """Of hard clauses, some that are still hard. None is spare, unless that takes long to find."""
    with _Session(problem, cost, SHRINKING, budget) as session:
        session.add_optional(sorted(clauses, key=bits.reading_order))
        needed: list[int] = []
        open_ = list(session.clause_of)
        with suppress(ProofLimitError):
            while open_:
                if session.solve(needed + open_[:-1]):
                    needed.append(open_.pop())
                else:
                    core = set(session.core())
                    open_ = [selector for selector in open_ if selector in core]
        return [session.clause_of[selector] for selector in sorted(needed + open_)]


def prove(formula: Sequence[list[int]], most_conflicts: int, budget: Budget) -> list[str]:
    """The lines of a DRUP proof for an unsatisfiable formula. The last is the empty clause."""
    with Solver(name="glucose4", bootstrap_with=formula, with_proof=True) as solver:
        if _solve(solver, [], most_conflicts, budget):
            raise AssertionError("hard clauses cannot be satisfiable")
        return [line for line in solver.get_proof() or [] if line != "0"] + ["0"]


class _Session(Solver):  # type: ignore[misc]
    """A solver that holds the cost limit, and clauses that an assumption switches on."""

    def __init__(self, problem: Problem, cost: int, most_conflicts: int, budget: Budget) -> None:
        formula, self._top = cheaper_than(cost, problem.costs, problem.required, problem.forbidden)
        super().__init__(name="glucose4", bootstrap_with=formula)
        self.clause_of: dict[int, int] = {}
        self._most_conflicts, self._budget = most_conflicts, budget

    def add_optional(self, clauses: list[int]) -> None:
        for clause in clauses:
            self._top += 1
            self.clause_of[self._top] = clause
            self.add_clause([-self._top, *bits.literals(clause)])

    def solve(self, assumptions: list[int]) -> bool:
        self._most_conflicts -= ROUND
        return _solve(self, assumptions, self._most_conflicts, self._budget)

    def core(self) -> list[int]:
        return sorted(self.get_core() or [])


def _solve(solver: Solver, assumptions: list[int], most_conflicts: int, budget: Budget) -> bool:
    while solver.accum_stats()["conflicts"] <= most_conflicts:
        budget.check()
        solver.conf_budget(SLICE)
        satisfiable = solver.solve_limited(assumptions, expect_interrupt=True)
        if satisfiable is not None:
            return bool(satisfiable)
    raise ProofLimitError
