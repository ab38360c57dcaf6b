"""Correcting an extracted table against the labels.

A net that is nearly right gives a table with a few wrong entries, and with some states twice.
One pass from the roots down finds, for all entries at once, what each other target would gain.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from automata.trees import Samples
from automata.trees.forest import Indexes
from automata.trees.symbols import EMPTY, Symbol
from bridge.extraction.description import error_bits, table_bits
from bridge.extraction.entries import Entries, add_rows
from bridge.extraction.quantized import Quantized, Row
from neural.activations import Array
from neural.network import generator

_NUMBERS = 20_000_000  # nodes times states; past that, a part of the samples guides the repair
_PASSES = 12  # most repairs are over after three or four
_TRIES = 8  # changes in a row that do not help, before a pass ends
_CHANGES = 40  # in a pass; after so many, the gains are out of date
_HOPELESS = -1e100


class _Repair:
    """Keeps each change that shortens the description of the table and its errors."""

    def __init__(self, source: Quantized, samples: Samples) -> None:
        forest, wanted = samples.forest, samples.targets()
        self.outputs = np.array([samples.classes.index(output) for output in source.outputs])
        self.frontier, self.classes = source.frontier, len(np.unique(wanted))
        if (share := _NUMBERS // source.size / forest.node_count) < 1:
            chosen = generator(0).permutation(len(forest))[: int(share * len(forest))]
            kept = np.union1d(chosen, np.unique(wanted, return_index=True)[1])
            forest, wanted = forest.select(kept), wanted[kept]
        self.table, self.wanted = Entries(source, forest), wanted
        self.heads = np.arange(source.size)  # the state that stands for each
        self.levelled = np.zeros(0, np.intp)  # entries
        self.bits = float("inf")
        self._try(self.table.asked, self.heads)

    def run(self) -> bool:
        """Gives whether any change helped."""
        first = self.bits
        for _ in range(_PASSES):
            before = self.bits
            self.correct_entries()
            self.level_lines()
            self.drop_states()
            if self.bits == before:
                break
        return self.bits < first

    def known(self) -> dict[tuple[Symbol, Row], int]:
        """The entries that the samples use or suggest."""
        table, targets, levelled = self.table, self.targets, self.levelled
        live = np.append(np.bincount(self.states, minlength=table.size) > 0, True)  # -1 is padding
        levelled = levelled[live[table.rows[levelled, 1:]].all(axis=1) & live[targets[levelled]]]
        return {table.keys[e]: int(targets[e]) for e in np.union1d(self.entries, levelled)}

    @property
    def targets(self) -> Indexes:
        """Of all entries so far: even a change that was not kept may have asked for new ones."""
        return self.table.completed(self._targets, self.heads)

    def _try(self, targets: Indexes, heads: Indexes) -> bool:
        states, entries = self.table.run(targets, heads)
        targets = self.table.completed(targets, heads)
        roots = states[self.table.forest.roots]
        errors = int((self.outputs[roots] != self.wanted).sum())
        used = np.flatnonzero(np.bincount(entries))
        bits = table_bits(self.table.rows[used], targets[used], self.classes)
        bits += error_bits(errors, len(self.wanted), self.classes)
        if bits >= self.bits:
            return False
        self._targets, self.heads, self.bits = targets, heads, bits
        self.states, self.entries = states, entries
        return True

    def _gains(self) -> Array:
        forest = self.table.forest
        right = np.zeros((forest.node_count, self.table.size))
        add_rows(right, forest.roots, (self.outputs == self.wanted[:, None]) * 1.0)
        with np.errstate(over="ignore", invalid="ignore"):  # a DAG may unfold beyond any float
            gains = self.table.gains(self.targets, self.states, self.entries, right)
        gains[:, np.bincount(self.states, minlength=self.table.size) == 0] = _HOPELESS
        finite: Array = np.nan_to_num(gains.clip(_HOPELESS, -_HOPELESS))
        return finite

    def correct_entries(self) -> None:
        gains, failures = self._gains(), 0
        best = gains.max(axis=1)
        for entry in np.argsort(-best, kind="stable")[:_CHANGES]:
            if best[entry] <= 0 or failures == _TRIES:
                break
            if self.frontier is None or self.table.keys[entry][0] != EMPTY:
                targets = self.targets
                targets[entry] = gains[entry].argmax()
                failures = 0 if self._try(targets, self.heads) else failures + 1

    def level_lines(self) -> None:
        """Give one target to all entries that share a child, wherever that loses no sample."""
        rows, size, targets = self.table.rows, self.table.size, self.targets
        gains = self._gains()
        # Where the samples do not mind, the line's commonest target wins.
        gains[np.arange(len(rows)), targets] += 0.5 / len(rows)
        for column in rows.T[1:]:
            lines = rows[:, 0] * size + column.clip(0)
            totals = np.zeros((lines.max() + 1, size))
            add_rows(totals, lines, gains)
            chosen = (column >= 0) & (totals.max(axis=1)[lines] >= 0)
            if self._try(np.where(chosen, totals.argmax(axis=1)[lines], targets), self.heads):
                self.levelled = np.union1d(self.levelled, np.flatnonzero(chosen))
                return

    def drop_states(self) -> None:
        """Send all that leads to one state to another. Unlike a merge, this forces no others."""
        by_state = np.zeros((self.table.size, self.table.size))
        add_rows(by_state, self.targets, self._gains())
        np.fill_diagonal(by_state, -np.inf)
        used, failures = np.unique(self.states), 0
        for state in used[np.argsort(-by_state[used].max(axis=1), kind="stable")]:
            other = self.heads[by_state[state].argmax()]
            if state in (other, self.frontier) or failures == _TRIES:
                continue
            targets, heads = (np.where(x == state, other, x) for x in (self.targets, self.heads))
            failures = 0 if self._try(targets, heads) else failures + 1


def repaired(quantized: Quantized, samples: Samples) -> tuple[Quantized, Indexes] | None:
    """The table, with the entries that the samples use or suggest, and each sample's state in it.

    `None` if no change helps.
    """
    forest = samples.forest
    repair = _Repair(replace(quantized, table=dict(quantized.table)), samples)
    if not repair.run():
        return None
    corrected = replace(quantized, table=repair.known(), state_of=repair.heads[quantized.state_of])
    # The net answers for the entries that only the samples outside the repair's part use.
    states = repair.states if repair.table.forest is forest else corrected.run(forest)
    joined, number = corrected.joined(repair.heads.tolist())
    return joined, number[states[forest.roots]]
