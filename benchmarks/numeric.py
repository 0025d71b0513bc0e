"""Cuts beside the heuristic and CP-SAT, dominance rules, and monotone dependence on many rows."""

import time
from functools import partial

import numpy as np
import pandas as pd

import boolrough as br
import textbook
from common import heading, row, strings, timed

SECONDS = 20
MOST_LITERALS = 100_000_000


def whole_matrix(frame):
    """The clause of every pair with different decisions, lazily; the cuts; and the literals."""
    ranks = frame.iloc[:, :-1].astype(float).rank(method="dense").to_numpy(int) - 1
    ranks += np.cumsum([0, *ranks.max(axis=0)[:-1]])
    labels = pd.factorize(frame.iloc[:, -1])[0]
    others = [np.flatnonzero(labels < label) for label in labels]
    literals = sum(int(np.abs(ranks[ys] - x).sum()) for x, ys in zip(ranks, others, strict=True))
    clauses = (
        [cut for a, b in zip(x, y, strict=True) for cut in range(min(a, b), max(a, b))]
        for x, ys in zip(ranks.tolist(), others, strict=True)
        for y in ranks[ys].tolist()
    )
    return filter(None, clauses), int(ranks.max()), literals


def cuts(name):
    frame = strings(name)
    ours, found = timed(partial(br.discretize, frame, time_limit=SECONDS))
    quick, greedy = timed(partial(br.discretize, frame, method="greedy"))
    start = time.perf_counter()
    clauses, variables, literals = whole_matrix(frame)
    beside = [f"{literals:.0e} literals: not built", "", ""]
    if literals <= MOST_LITERALS:
        lower, best = textbook.cp_sat_bounds(clauses, variables, SECONDS)
        theirs = time.perf_counter() - start
        assert lower <= found.size and found.lower_bound <= len(best or range(variables))  # noqa: PT018
        ratio = f"{'' if best and len(best) == lower else 'over '}{theirs / ours:.3g}"
        beside = [f"{lower} to {len(best) if best else 'none'}", theirs, ratio]
        beside[-1] *= found.status == "optimal"
    row(name, greedy.size, quick, f"{found.lower_bound} to {found.size}", ours, *beside)


def dominance(name):
    frame, model = strings(name), {"relation": "dominance"}
    seconds, reducts = timed(lambda: list(br.reducts(frame, **model)))
    listing, every = timed(partial(br.rules, frame, "all", **model))
    covering, cover = timed(partial(br.rules, frame, **model))
    row(name, len(reducts), seconds, len(every), listing, f"{cover.cost}, {cover.status}", covering)


def monotone(rows):
    chance = np.random.default_rng(0)
    decision = chance.random(rows)
    cells = {f"a{at}": (decision * at + chance.random(rows)).round(4) for at in range(4)}
    coding, table = timed(partial(br.Table, pd.DataFrame(cells).assign(d=decision)), runs=1)
    seconds, found = timed(partial(br.monotone, table))
    row(f"{rows:,}", sum(each.increasing for each in found), coding, seconds)


if __name__ == "__main__":
    heading("table", "greedy", "s", "boolrough", "s", "CP-SAT", "s", "ratio")
    for name in "iris", "wine", "heart-statlog", "vehicle", "spambase":
        cuts(name)
    print()
    heading("table", "reducts", "s", "minimal rules", "s", "cover", "s")
    for name in "windsor", "era", "esl", "lev":
        dominance(name)
    print()
    heading("rows", "dependent, of 4", "coding, s", "monotone, s")
    for rows in 100_000, 1_000_000:
        monotone(rows)
