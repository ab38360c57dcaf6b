"""A table as arrays, with only the entries that have been asked for.

A table has size^rank entries for each symbol, and the samples use few of them. Each symbol has a
trie that branches on one child's state after another, so a run costs a look-up for each child.
"""

from __future__ import annotations

from itertools import pairwise, product
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from automata.trees.forest import Forest, Indexes
from automata.trees.symbols import Symbol
from automata.work import paced
from bridge.extraction.description import entry_rows
from bridge.extraction.quantized import Quantized, Row
from neural.activations import Array

_ABSENT = 0  # a branch of the trie that leads only to itself
_ASKED_AT_ONCE = 40_000  # entries; up to here, one call of the net beats many small ones


class Entries:
    """Entry e is `keys[e]`, and the net gives it the target `asked[e]`."""

    def __init__(self, source: Quantized, forest: Forest) -> None:
        self.size, self.forest, self._source = source.size, forest, source
        self.keys: list[tuple[Symbol, Row]] = []
        self.asked = np.zeros(0, np.intp)
        self._rows = np.zeros((0, 1), np.intp)
        self._levels = [
            (slice(start, stop), 1 + forest.symbol[start:stop], forest.children_of(start, stop))
            for start, stop in pairwise(forest.rank_cuts.tolist())
        ]
        self._top = {symbol: number for number, symbol in enumerate(forest.symbols, 1)}
        self._branch_count = 1 + len(self._top)
        self._branches: NDArray[Any] = np.full((self._branch_count, self.size), _ABSENT, np.int32)
        self._entry_at = np.full(self._branch_count, -1)
        self._number: dict[tuple[Symbol, Row], int] = {}
        if sum(self.size**rank for _, rank in forest.symbols) <= _ASKED_AT_ONCE:
            for symbol in paced(forest.symbols):
                self._add(symbol, list(product(range(self.size), repeat=symbol.rank)))

    @property
    def rows(self) -> Indexes:
        """The `entry_rows` of the keys."""
        if len(self._rows) < len(self.keys):
            self._rows = entry_rows(self.keys)
        return self._rows

    def _add(self, symbol: Symbol, rows: list[Row]) -> None:
        """With a frontier, `f(x)` and `f(x, _)` are two paths to one entry."""
        new_targets = []
        for row, target in paced(zip(rows, self._source.targets(symbol, rows))):
            if (key := self._source.key(symbol, row)) not in self._number:
                self._number[key] = len(self.keys)
                self.keys.append(key)
                new_targets.append(target)
            branch = self._top[symbol]
            for state in row:
                if self._branches[branch, state] == _ABSENT:
                    fresh = self._new_branch()
                    self._branches[branch, state] = fresh
                branch = self._branches[branch, state]
            self._entry_at[branch] = self._number[key]
        self.asked = np.append(self.asked, np.array(new_targets, np.intp))

    def _new_branch(self) -> int:
        if self._branch_count == len(self._branches):
            self._branches = np.vstack([self._branches, np.full_like(self._branches, _ABSENT)])
            self._entry_at = np.append(self._entry_at, np.full_like(self._entry_at, -1))
        self._branch_count += 1
        return self._branch_count - 1

    def _find(self, branches: Indexes, columns: list[Indexes]) -> Indexes:
        """The entries below these symbols' branches, for columns of states; -1 if absent."""
        for column in columns:
            branches = self._branches.take(branches * np.intp(self.size) + column)
        found: Indexes = self._entry_at.take(branches)
        return found

    def completed(self, targets: Indexes, heads: Indexes) -> Indexes:
        """With the source's targets for the entries that are newer than `targets`."""
        return np.concatenate([targets, heads[self.asked[len(targets) :]]])

    def run(self, targets: Indexes, heads: Indexes) -> tuple[Indexes, Indexes]:
        """The state at each node, and the entry that gave it. `heads[q]` stands for the state q."""
        states, entries = np.empty((2, self.forest.node_count), np.intp)
        targets = self.completed(targets, heads)
        for nodes, tops, children in paced(self._levels):
            below = states[children]
            found = self._find(tops, list(below.T))
            if found.min() < 0:
                for top in np.unique(tops[found < 0]).tolist():
                    rows = map(tuple, below[(found < 0) & (tops == top)].tolist())
                    self._add(self.forest.symbols[top - 1], list(dict.fromkeys(rows)))
                found = self._find(tops, list(below.T))
                targets = self.completed(targets, heads)
            entries[nodes], states[nodes] = found, targets[found]
        return states, entries

    def gains(self, targets: Indexes, states: Indexes, entries: Indexes, right: Array) -> Array:
        """For each entry and target, about how many more samples it would get right.

        `right[node, q]` starts as the samples rooted there that state q gets right. Each node
        hands its row down to its children, through the entries that other states would select.
        An absent entry is taken to change nothing.
        """
        others = np.arange(self.size)[None]
        for nodes, tops, children in paced(reversed(self._levels)):
            _, first, alike = np.unique(entries[nodes], return_index=True, return_inverse=True)
            columns = list(states[children[first]].T[:, :, None])
            for position, child in enumerate(children.T):
                varied = [*columns[:position], others, *columns[position + 1 :]]
                moved = self._find(tops[first, None], varied)
                reached = np.where(moved < 0, states[nodes][first, None], targets[moved])[alike]
                reached += np.arange(len(alike))[:, None] * self.size
                add_rows(right, child, right[nodes].take(reached))
        count = len(entries)
        uses = csr_array((np.ones(count), (entries, np.arange(count))), (len(targets), count))
        gains: Array = uses @ right - uses @ np.take_along_axis(right, states[:, None], 1)
        return gains


def add_rows(total: Array, places: Indexes, rows: Array) -> None:
    """`add.at` is fast only on flat arrays."""
    width = total.shape[1]
    np.add.at(total.reshape(-1), (places[:, None] * width + np.arange(width)).ravel(), rows.ravel())
