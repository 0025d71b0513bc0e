"""The `maxsat` engine: the clauses are hard, and leaving a variable out is soft.

It runs RC2 (Ignatiev, Morgado and Marques-Silva, 2019), which raises its lower bound with each
unsatisfiable core and keeps those cores as clauses are added.
"""

from collections.abc import Generator, Sequence

from pysat.examples.rc2 import RC2
from pysat.formula import WCNF

from boolrough_solvers import bits
from boolrough_solvers.bits import BitSets
from boolrough_solvers.bounds import Bounds, cover_greedily
from boolrough_solvers.budget import Budget
from boolrough_solvers.oracle import BACKEND, SLICE, SLICE_EFFORT, list_by_blocking, teach
from boolrough_solvers.pool import Pool
from boolrough_solvers.problem import Ceiling


def minimize(bounds: Bounds) -> Generator[int]:
    """Tighten the bounds until they meet."""
    pool = bounds.pool
    with _start(pool, bounds.costs) as solver:
        while not bounds.met:
            effort = pool.effort
            model = _compute_slice(solver, pool)
            bounds.prove(solver.cost)
            if model is not None and not bounds.met:
                # Repairing a failed model learns more clauses, and may lower the upper bound.
                bounds.offer(cover_greedily(pool, bounds.costs, bounds.budget, model))
                teach(solver, pool, model)
            yield SLICE_EFFORT if model is None else 500 + pool.effort - effort


def enumerate_minimal(
    pool: Pool, costs: Sequence[int], ceiling: Ceiling, budget: Budget
) -> Generator[BitSets | int]:
    """Every minimal sufficient set under the ceiling, the smallest or cheapest first."""
    by_size = ceiling.cost is None
    most = ceiling.size if by_size else ceiling.cost
    with _start(pool, [1] * pool.variables if by_size else costs) as solver:

        def cheapest() -> Generator[int, None, int | None]:
            while True:
                model = _compute_slice(solver, pool)
                if most is not None and solver.cost > most:
                    return None
                if solver.oracle.get_status() is not None:
                    return model
                yield SLICE_EFFORT

        for step in list_by_blocking(pool, solver, cheapest, budget):
            too_long = not isinstance(step, int) and not ceiling.admits(bits.sizes(step)[0], 0)
            yield 0 if too_long else step


def _start(pool: Pool, costs: Sequence[int]) -> RC2:
    formula = WCNF()
    formula.nv = pool.variables
    for literal in bits.literals(pool.free):
        if costs[literal - 1]:  # weight 0 would make the clause hard
            formula.append([-literal], weight=costs[literal - 1])
    # RC2's core exhaustion stays off: it takes a call that ran out of budget for a refutation.
    return RC2(formula, solver=BACKEND)


def _compute_slice(solver: RC2, pool: Pool) -> int | None:
    """An optimal model, or `None` if there is none or the slice ended first."""
    solver.oracle.prop_budget(SLICE)
    model = solver.compute(expect_interrupt=True)
    return None if model is None else bits.mask_of_model(model, pool.variables) & pool.free
