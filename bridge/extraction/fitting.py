"""Fitting an automaton to a model's answers, by changing entries, and adding and dropping states.

One pass from the roots down estimates what every such move would gain. Each promising move is
then tried on all the trees, and kept if it wins more votes than its price.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from automata.machines import DFSTA
from automata.trees import Alphabet
from automata.trees.forest import Indexes
from automata.work import Budget, GaveUp
from bridge.extraction.entries import add_rows
from bridge.extraction.flat import FlatTable, entry_count
from bridge.extraction.votes import Votes
from neural.activations import Array

_ENTRY_PRICE, _STATE_PRICE = 0.9, 1.5  # in votes of whole trees; a smaller gain is mostly luck
_TRIFLE = 1e-3  # less than any vote, and more than the rounding of their sums
_GROWTH = 0.3  # of the states, in one round; after that the estimates are out of date
_MOVES = 200  # of each kind, in one round
_FAILURES = 20  # moves in a row that do not help, before the rest are skipped
_PROGRESS = 0.01  # a round that saves a smaller share of the cost is the last
_MOST_ENTRIES = 1_000_000
_MOST_GAINS = 20_000_000  # numbers; past that, the rarest entries get no estimate
_STEPS_OF_AN_ENTRY = 1_000  # from an automaton to an array and back


def fitted(automaton: DFSTA, votes: Votes, max_states: int, budget: Budget) -> Iterator[DFSTA]:
    """The automaton after each round that helps. It does not grow beyond `max_states`."""
    alphabet, last_cost = votes.subject.alphabet, np.inf
    max_states = max(max_states, len(automaton.states))
    while room := _room(alphabet, len(automaton.states) + 1, max_states):
        budget.spend(_STEPS_OF_AN_ENTRY * entry_count(alphabet, len(automaton.states) + 1))
        search = _Round(FlatTable(automaton, alphabet, room), votes, budget)
        if search.cost > (1 - _PROGRESS) * last_cost:
            return
        last_cost = search.cost
        with suppress(GaveUp):  # the moves so far are kept
            search.run()
        outputs = votes.subject.decoded(search.outputs())
        if search.cost == last_cost and outputs == search.table.outputs:
            return
        automaton = search.table.automaton(outputs)
        if len(automaton.states) <= max_states:  # the sink may have become a state
            yield automaton


def _room(alphabet: Alphabet, size: int, max_states: int) -> int:
    """The states that a table of `size` may have after a round; 0 if it is too large already."""
    wanted = max(size, min(max_states, size + 2 + int(_GROWTH * size)))
    for room in range(wanted, size - 1, -1):
        if entry_count(alphabet, max(2, room)) <= _MOST_ENTRIES:  # with 2, it bounds the rank too
            return room
    return 0


class _Estimates(NamedTuple):
    """What each other target would gain, for the `entries` in use and for `pairs` of entries.

    A pair is a column of an entry, a position, and the entry that gave the child there its state.
    `output_gains` is what each entry would gain from an answer of its own.
    """

    entries: Indexes
    gains: Array
    output_gains: Array
    pairs: Indexes
    pair_gains: Array


class _Round:
    """Its `cost` is the votes that its `table` loses, and the price of the states."""

    def __init__(self, table: FlatTable, votes: Votes, budget: Budget) -> None:
        self._first, self._votes, self._budget = table, votes, budget
        forest, subject = votes.forest, votes.subject
        self._starts = np.array([table.starts[symbol] for symbol in forest.symbols])[forest.symbol]
        self._states = votes.run(table, self._starts, budget)
        subject.codes(table.outputs)  # an answer that the model has not given needs a column too
        shape = table.room, subject.class_count
        self._tally = votes.tally(np.arange(forest.node_count), self._states, shape)
        self.table, self.cost = table, _lost(self._tally) + _STATE_PRICE * table.size

    def outputs(self) -> Indexes:
        """Each state gives the answer that most votes want, or without votes its old one."""
        tally, old = self._tally[: self.table.size], self._votes.subject.codes(self.table.outputs)
        return np.where(tally.max(axis=1) > _TRIFLE, tally.argmax(axis=1), old)

    def run(self) -> None:
        estimates = self._estimates()
        self._correct(estimates)
        self._split(estimates)
        self._drop(estimates)

    def _try(self, table: FlatTable, price: float) -> bool:
        votes, shape = self._votes, self._tally.shape
        self._budget.spend(len(table.targets))
        states = votes.run(table, self._starts, self._budget)
        moved = np.flatnonzero(states != self._states)
        tally = self._tally - votes.tally(moved, self._states[moved], shape)
        tally += votes.tally(moved, states[moved], shape)
        if (saving := _lost(self._tally) - _lost(tally) - price) < _TRIFLE:
            return False
        self.table, self.cost, self._states, self._tally = table, self.cost - saving, states, tally
        return True

    def _estimates(self) -> _Estimates:
        table, votes, forest = self.table, self._votes, self._votes.forest
        nodes, outputs = np.arange(forest.node_count), self.outputs()
        parents = np.repeat(nodes, forest.rank)
        positions = np.arange(len(parents)) - forest.offset[parents]
        offsets = self._states[forest.child] * table.room**positions
        entries = self._starts + np.bincount(parents, offsets, len(nodes)).astype(np.intp)
        shape = len(table.targets), table.alphabet.max_rank + 1, len(table.targets)
        pairs = np.ravel_multi_index((entries[parents], positions, entries[forest.child]), shape)
        used, by_entry = _groups(entries, nodes, len(nodes), _MOST_GAINS // table.size)
        used_pairs, by_pair = _groups(pairs, parents, len(nodes), _MOST_GAINS // table.size)
        gains = votes.gains(
            table, outputs, self._states, vstack([by_entry, by_pair], "csc"), self._budget
        )
        rows, members = by_entry.nonzero()
        tally = votes.tally(members, rows, (len(used), self._tally.shape[1]))
        output_gains = tally.max(axis=1) - tally[np.arange(len(used)), outputs[table.targets[used]]]
        columns = np.array(np.unravel_index(used_pairs, shape))
        return _Estimates(used, gains[: len(used)], output_gains, columns, gains[len(used) :])

    def _correct(self, estimates: _Estimates) -> None:
        def correct(index: int) -> bool:
            entry, target = estimates.entries[index], int(estimates.gains[index].argmax())
            return self._try(self.table.with_entries(entry, target), _ENTRY_PRICE)

        _best_first(correct, estimates.gains.max(axis=1) - _ENTRY_PRICE)

    def _split(self, estimates: _Estimates) -> None:
        """An entry gets a twin of its target, whose own entries are then corrected."""
        first, (uppers, positions, lowers) = self._first, estimates.pairs
        profits = (estimates.pair_gains.max(axis=1) - _ENTRY_PRICE).clip(0)
        scores = np.bincount(lowers, profits, len(first.targets)).astype(float)
        # A twin must gain more than another target would, and its entry must be as it was.
        scores[estimates.entries] += estimates.output_gains - estimates.gains.max(axis=1)
        scores[self.table.targets != first.targets] = 0

        def split(entry: int) -> bool:
            if (twin := self.table.size) == first.room:
                return False
            chosen = np.flatnonzero((lowers == entry) & (profits > 0))
            shifts = (twin - first.targets[entry]) * first.room ** positions[chosen]
            targets = estimates.pair_gains[chosen].argmax(axis=1)
            table = self.table.with_twin(entry).with_entries(uppers[chosen] + shifts, targets)
            return self._try(table, _STATE_PRICE)

        _best_first(split, scores - _ENTRY_PRICE)

    def _drop(self, estimates: _Estimates) -> None:
        """All that leads to one state goes to another. Unlike a merge, this forces no others."""
        size = self._first.size
        gains = np.zeros((size, size))
        add_rows(gains, self._first.targets[estimates.entries], estimates.gains)
        # Where the votes do not mind, the commonest state of the same answer takes over.
        outputs, support = self.outputs()[:size], self._tally[:size].sum(axis=1)
        gains += _TRIFLE * (outputs[:, None] == outputs) * (1 + support / (1 + support.sum()))
        np.fill_diagonal(gains, -np.inf)
        gains[-1] = -np.inf  # the sink is no state of the automaton

        def drop(state: int) -> bool:
            entries, other = np.flatnonzero(self.table.targets == state), int(gains[state].argmax())
            if is_dropped := self._try(self.table.with_entries(entries, other), -_STATE_PRICE):
                gains[:, state] = -np.inf
            return is_dropped

        _best_first(drop, gains.max(axis=1) + _STATE_PRICE)


def _lost(tally: Array) -> float:
    return float(tally.sum() - tally.max(axis=1).sum())


def _groups(keys: Indexes, nodes: Indexes, width: int, most: int) -> tuple[Indexes, csr_array]:
    """The commonest keys, and for each a row that marks the nodes that have it."""
    distinct, rows, counts = np.unique(keys, return_inverse=True, return_counts=True)
    kept = np.argsort(-counts, kind="stable")[:most]
    marks = csr_array((np.ones(len(keys), np.float32), (rows, nodes)), (len(distinct), width))
    return distinct[kept], marks[kept]


def _best_first(move: Callable[[int], bool], scores: Array) -> None:
    failures = 0
    for index in np.argsort(-scores, kind="stable")[:_MOVES].tolist():
        if scores[index] <= 0 or failures == _FAILURES:
            return
        failures = 0 if move(index) else failures + 1
