"""The absorption law, `p & (p | q) = p`, on millions of clauses.

Subset tests go by table look-up, a byte of variables and 64 clauses at a time (the method of the
Four Russians).
"""

from collections.abc import Generator, Iterable
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from boolrough_solvers.bits import BitSets, from_flags, shortest_first, sizes, slices, to_flags

T = TypeVar("T")

FEW_TESTS = 30_000  # up to this many word comparisons cost less than building the tables
BATCH = 16_384


def absorb(clauses: BitSets) -> BitSets:
    """The clauses that contain no other one, shortest first."""
    return finish(absorb_sorted(shortest_first(clauses)))


def absorb_stream(batches: Iterable[BitSets], words: int) -> Generator[int, None, BitSets]:
    """`absorb` all the batches, holding little more than the result. Yields its effort."""
    kept = np.empty((0, words), np.uint64)
    sieve = _subset_tables(kept)
    waiting: list[BitSets] = []
    for batch in batches:
        waiting.append(_unabsorbed(batch, sieve))
        yield batch.size // 40
        if sum(map(len, waiting)) > 8 * len(kept) + 1024:
            kept = yield from absorb_sorted(shortest_first(np.concatenate([kept, *waiting])))
            sieve, waiting = _subset_tables(kept[:64]), []
    return (yield from absorb_sorted(shortest_first(np.concatenate([kept, *waiting]))))


def containing_none(sets: BitSets, clauses: BitSets) -> BitSets:
    """The sets that none of the clauses absorbs."""
    for part in slices(len(clauses), 512):
        sets = _unabsorbed(sets, _subset_tables(clauses[part]))
    return sets


def finish(steps: Generator[object, None, T]) -> T:
    """Run a stepwise computation to its end."""
    while True:
        try:
            next(steps)
        except StopIteration as end:
            result: T = end.value
            return result


def absorb_sorted(ordered: BitSets) -> Generator[int, None, BitSets]:
    """`absorb` clauses that are distinct and shortest first. Yields its effort."""
    # Invariant: no kept clause lies within a clause of `ordered`, so the shortest are minimal.
    kept = [ordered[:0]]
    while len(ordered):
        lengths = sizes(ordered[: 512 if len(kept) > 2 else 64])
        shortest, ordered = np.split(ordered, [np.count_nonzero(lengths == lengths[0])])
        kept.append(shortest)
        if shortest.size * len(ordered) <= FEW_TESTS:
            ordered = ordered[np.all((shortest & ~ordered[:, None]).any(axis=2), axis=1)]
            continue
        tables, survivors = _subset_tables(shortest), []
        for part in slices(len(ordered), BATCH):
            survivors.append(_unabsorbed(ordered[part], tables))
            yield ordered[part].size * tables.shape[2] // 200
        ordered = np.concatenate(survivors)
    return np.concatenate(kept)


def _subset_tables(clauses: BitSets) -> NDArray[np.uint64]:
    """`tables[p, b]` has a bit for each clause whose byte `p` is a subset of the byte `b`."""
    places = 8 * clauses.shape[1]
    lacking = from_flags(~to_flags(clauses, 8 * places).T).reshape(places, 8, 1, -1)
    tables = np.empty((places, 256, lacking.shape[3]), np.uint64)
    tables[:, :1] = from_flags(np.ones((1, len(clauses)), np.bool_))
    for bit in range(8):
        half = 1 << bit
        tables[:, half : 2 * half] = tables[:, :half]
        tables[:, :half] &= lacking[:, bit]
    return tables


def _unabsorbed(clauses: BitSets, tables: NDArray[np.uint64]) -> BitSets:
    """The clauses that contain none of those behind `tables`."""
    raw = np.ascontiguousarray(clauses).view(np.uint8)
    subsets = tables[0].take(raw[:, 0], axis=0)
    for place in range(1, len(tables)):
        if place % 8 == 0 and not subsets.any():
            break
        if (tables[place, 0] != tables[place, 255]).any():
            subsets &= tables[place].take(raw[:, place], axis=0)
    return clauses.compress(~subsets.any(axis=1), axis=0)
