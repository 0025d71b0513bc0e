"""From a model to clauses, lazily. Attribute `i` of the table is variable `i`.

Two blocks with different labels give a clause: the attributes on which they differ. There are too
many pairs to write down, so the solver asks which clauses a candidate misses. The answer comes from
grouping the blocks on the candidate's attributes: a group with two labels holds such a pair.
"""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from boolrough.blocks import Blocks
from boolrough.coding import Codes
from boolrough.models.spreads import BlockModel
from boolrough_solvers import bits
from boolrough_solvers.bits import BitSets

Pairs: TypeAlias = tuple[NDArray[np.intp], NDArray[np.intp]]

FIRST_SAMPLE = 4096  # blocks tried first: a poor candidate fails on few
FARTHEST = 64  # how many of its followers in a group a block is paired with, at the most
SWEEP_CELLS = 1 << 22  # cells compared in one batch of a sweep
MIXER = np.uint64(0x9E3779B97F4A7C15)


class TableClauses:
    """The discernibility function of a model, as a `ClauseSource`."""

    def __init__(self, model: BlockModel) -> None:
        table, blocks = model.table, model.full.blocks
        self._model = model
        self.variables = len(table.attributes)
        # Shuffled, so that any prefix is a fair sample and neighbours are unrelated.
        order = np.random.default_rng(0).permutation(blocks.count)
        self._first_row, self._labels = blocks.first[order], model.labels[order]
        self._cells = table.cells.take(self._first_row, axis=0)
        widths = [(len(column.values) - 1).bit_length() for column in table.columns]
        self._word_starts, self._fields, words = _pack_rows(table.codes, widths)
        self._words = words.take(self._first_row, axis=1)

        same = np.unique(self._labels, return_counts=True)[1].astype(float)
        pairs = (blocks.count**2 - same @ same) / 2
        self.test_effort = 150 + blocks.count * (4 + len(words)) // 400
        self.sweep_effort = float(pairs * (40 + self._cells[0].nbytes) / 5000)

    def violated(self, candidate: int, most: int) -> BitSets:
        """Up to `most` short clauses that `candidate` misses; none only if it is sufficient."""
        clauses = self._confused(candidate, most)[0]
        if len(clauses) > 4 * most:
            lengths = bits.sizes(clauses)
            clauses = clauses[lengths <= np.partition(lengths, 4 * most)[4 * most]]
        return bits.shortest_first(clauses)[:most]

    def confused_rows(self, candidate: int) -> tuple[int, int] | None:
        """Two rows that `candidate` should tell apart and does not."""
        clauses, (xs, ys) = self._confused(candidate, 1)
        if not len(clauses):
            return None
        rows = np.sort([self._first_row[xs], self._first_row[ys]], axis=0)
        earliest = np.lexsort(rows)[0]
        return _telling_pair(self._model, rows[:, earliest])

    def sweep(self) -> Iterator[BitSets]:
        """The clause of every pair of blocks with different labels, a batch at a time."""
        order = np.argsort(self._labels, kind="stable")
        cells, labels = self._cells[order], self._labels[order]
        step = max(1, SWEEP_CELLS // cells.size)
        for part in bits.slices(len(cells), step):
            later = int(np.searchsorted(labels, labels[part.start], side="right"))
            if later == len(cells):
                return
            clauses = bits.from_flags(
                (cells[part, None] != cells[later:]).reshape(-1, cells.shape[1])
            )
            if labels[part.stop - 1] != labels[part.start]:
                clauses = clauses[(labels[part, None] < labels[later:]).reshape(-1)]
            yield clauses

    def _confused(self, candidate: int, most: int) -> tuple[BitSets, Pairs]:
        """Some pairs of blocks that the candidate should tell apart, after their clauses."""
        chosen = bits.to_flags(
            bits.pack([candidate], bits.words_for(self.variables)), self.variables
        )
        masks = np.add.reduceat(self._fields * chosen[0], self._word_starts)
        blocks, size = len(self._labels), FIRST_SAMPLE
        while True:
            size = size if 4 * size <= blocks else blocks
            wanted = max(size // 2, 16 * most, 1024)
            xs, ys = confused_neighbours(self._hashes(masks, size), self._labels, wanted)
            if size == blocks or len(xs) >= wanted // 16:
                break
            size *= 8
        clauses = self._clauses(xs, ys)
        real = ~bits.meeting(clauses, candidate)
        if len(xs) and not real.any():
            # Unequal blocks share a hash, and might stand between two equal ones. Group exactly.
            exact = Blocks.whole(blocks).refine(self._cells.T[bits.members(candidate)])
            keys = exact.of.astype(np.uint64) << index_bits(blocks)
            xs, ys = confused_neighbours(keys, self._labels, wanted)
            return self._clauses(xs, ys), (xs, ys)
        return clauses[real], (xs[real], ys[real])

    def _hashes(self, masks: NDArray[np.uint64], size: int) -> NDArray[np.uint64]:
        """For the first `size` blocks, a hash of the masked values, strongest in its high bits."""
        hashes = np.zeros(size, np.uint64)
        for word in np.flatnonzero(masks):
            hashes ^= self._words[word, :size] & masks[word]
            hashes ^= hashes >> np.uint64(29)
            hashes *= MIXER
        return hashes

    def _clauses(self, xs: NDArray[np.intp], ys: NDArray[np.intp]) -> BitSets:
        return bits.from_flags(self._cells.take(xs, axis=0) != self._cells.take(ys, axis=0))


def confused_neighbours(keys: NDArray[np.uint64], labels: Codes, wanted: int) -> Pairs:
    """Pairs with the same high bits in their keys and different labels, if there are any."""
    shift = index_bits(len(keys))
    keys = np.sort(keys >> shift << shift | np.arange(len(keys), dtype=np.uint64))
    groups, order = keys >> shift, (keys & ~(~np.uint64(0) << shift)).view(np.intp)
    starts = np.flatnonzero(groups[1:] == groups[:-1])
    reach = min(wanted // max(len(starts), 1), FARTHEST)
    if reach > 1:
        ends = np.minimum(starts[:, None] + np.arange(1, reach + 1), len(keys) - 1)
        together = groups[ends] == groups[starts, None]
        starts, ends = np.repeat(starts, together.sum(axis=1)), ends[together]
    else:
        ends = starts + 1
    xs, ys = order[starts], order[ends]
    differ = np.flatnonzero(labels[xs] != labels[ys])[:wanted]
    return xs[differ], ys[differ]


def _telling_pair(model: BlockModel, rows: Codes) -> tuple[int, int]:
    """From the blocks of two rows with different labels, two rows that must be told apart.

    Rows with different decisions are preferred.
    """
    block, decisions = model.full.blocks.of, model.table.decisions
    xs, ys = (np.flatnonzero(block == block[row]) for row in rows)
    xs, ys = (side[np.unique(decisions[side], return_index=True)[1]] for side in (xs, ys))
    needed = model.must_discern(xs[:, None], ys) | model.must_discern(ys, xs[:, None])
    score = needed * (1 + (decisions[xs, None] != decisions[ys]))
    x, y = np.unravel_index(score.argmax(), score.shape)
    return int(min(xs[x], ys[y])), int(max(xs[x], ys[y]))


def index_bits(count: int) -> np.uint64:
    """The low bits of a key that hold its block's index, so that a plain sort carries it along."""
    return np.uint64(count.bit_length())


def _pack_rows(
    codes: Codes, widths: list[int]
) -> tuple[NDArray[np.intp], NDArray[np.uint64], NDArray[np.uint64]]:
    """Each row's codes side by side in as few words as they need.

    Returns the first attribute of each word, each attribute's bits within its word, and the words.
    """
    starts, offsets, used = [0], [], 0
    for position, width in enumerate(widths):
        if used + width > 63:
            starts.append(position)
            used = 0
        offsets.append(used)
        used += width
    places = np.uint64(1) << np.array(offsets, np.uint64)
    fields = (places << np.array(widths, np.uint64)) - places
    parts = map(slice, starts, [*starts[1:], None])
    words = np.stack([np.einsum("a,ar->r", places[part], codes[part]) for part in parts])
    return np.array(starts), fields, words
