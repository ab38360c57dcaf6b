"""A complete table as one array, in which an entry can be changed or a state copied at once."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from copy import copy
from itertools import product

import numpy as np

from automata.algorithms.rules import DEAD
from automata.machines import DFSTA
from automata.machines.core import table_of
from automata.trees import Alphabet, Symbol
from automata.trees.forest import Indexes
from automata.work import paced


def entry_count(alphabet: Alphabet, states: int) -> int:
    return int(sum(states**rank for _, rank in alphabet))


class FlatTable:
    """It has `size` states, of which one is the sink, and `room` for more.

    The entry of `f(p, q)` is `starts[f] + p + q * room`, and its target is in `targets`.
    """

    def __init__(self, automaton: DFSTA, alphabet: Alphabet, room: int) -> None:
        table = table_of(automaton)
        self.alphabet, self.size, self.room = alphabet, table.size + 1, room
        self.outputs: list[Hashable] = [*table.outputs, None]
        self.targets: Indexes = np.zeros(entry_count(alphabet, room), np.intp)
        self.starts: dict[Symbol, int] = {}
        states, start = [*range(table.size), DEAD], 0
        for symbol in paced(alphabet):
            self.starts[symbol], start = start, start + room**symbol.rank
            found = [table.step(symbol, row) for row in product(states, repeat=symbol.rank)]
            block = np.reshape(found, (self.size,) * symbol.rank) % self.size
            self.block(symbol)[(slice(self.size),) * symbol.rank or ...] = block

    def block(self, symbol: Symbol) -> Indexes:
        """A view of the symbol's targets, with an axis for each child."""
        start, rank = self.starts[symbol], symbol.rank
        return self.targets[start : start + self.room**rank].reshape((self.room,) * rank).T

    def with_entries(self, entries: Indexes | int, targets: Indexes | int) -> FlatTable:
        changed = copy(self)
        changed.targets = self.targets.copy()
        changed.targets[entries] = targets
        return changed

    def with_twin(self, entry: int) -> FlatTable:
        """The entry leads to a new state, which behaves as its old target does."""
        old, twin = self.targets[entry], self.size
        grown = self.with_entries(entry, twin)
        grown.size, grown.outputs = twin + 1, [*self.outputs, self.outputs[old]]
        for symbol in self.alphabet:
            for position in range(symbol.rank):
                lines = grown.block(symbol).swapaxes(0, position)
                lines[twin] = lines[old]
        return grown

    def automaton(self, outputs: Sequence[Hashable]) -> DFSTA:
        blocks = {symbol: self.block(symbol) for symbol in self.alphabet}

        def step(label: str, row: tuple[int, ...]) -> int:
            return int(blocks[Symbol(label, len(row))][row])

        return DFSTA.from_function(self.alphabet, step, outputs.__getitem__).minimize()
