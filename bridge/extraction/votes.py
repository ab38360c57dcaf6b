"""A model's answers at the nodes of an exam, as votes for and against the states of a table."""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array

from automata.trees import Forest
from automata.trees.forest import Indexes
from automata.work import Budget, paced
from bridge.extraction.entries import add_rows
from bridge.extraction.flat import FlatTable
from bridge.extraction.subject import Exam
from neural.activations import Array

_INNER_WEIGHT = 0.1  # of the answer for a subtree, against that for a whole tree
_NODES_OF_A_PART = 60_000  # `gains` takes a number for each node of a part and each state
_STEPS_OF_A_NODE, _STEPS_OF_A_CALL = 2, 3_000  # of a run, and of numpy; one such number is a step


class _Part(NamedTuple):
    """Some of the trees, their `nodes` in the whole forest, and the weight of each node's vote."""

    forest: Forest
    nodes: Indexes
    weights: Array


class Votes:
    """Each root votes for the model's answer. With `inner`, so does each subtree that counts."""

    def __init__(self, exam: Exam, inner: bool) -> None:
        self.subject, self.forest = exam.subject, exam.forest
        forest, tree_weights = exam.forest, exam.weights()
        self._wanted = np.zeros(forest.node_count, np.intp)
        self._weights = np.bincount(forest.roots, tree_weights, forest.node_count)
        self._parts: list[_Part] = []
        for trees in paced(_batches(exam.sizes)):
            part, nodes = forest.select(trees), forest.nodes_of(trees)
            weights = np.bincount(part.roots, tree_weights[trees], len(nodes)).astype(float)
            if inner:
                counted, codes = self.subject.inner_codes(part)
                self._wanted[nodes[counted]] = codes
                silent = counted[self._weights[nodes[counted]] == 0]  # so far; a node votes once
                weights[silent] = self._weights[nodes[silent]] = _INNER_WEIGHT
            self._parts.append(_Part(part, nodes, weights))
        self._wanted[forest.roots] = exam.wanted
        self._levels = [
            (slice(start, stop), list(forest.children_of(start, stop).T.copy()))
            for start, stop in pairwise(forest.rank_cuts.tolist())
        ]

    def run(self, table: FlatTable, starts: Indexes, budget: Budget) -> Indexes:
        """The state at each node. `starts` has the first entry of each node's symbol."""
        budget.spend(_STEPS_OF_A_NODE * len(starts) + _STEPS_OF_A_CALL * len(self._levels))
        states = np.empty(len(starts), np.intp)
        for nodes, columns in paced(self._levels):
            entries = starts[nodes]
            for position, column in enumerate(columns):
                entries = entries + states.take(column) * table.room**position
            states[nodes] = table.targets.take(entries)
        return states

    def tally(self, nodes: Indexes, rows: Indexes, shape: tuple[int, int]) -> Array:
        """The votes of these nodes, each in its row and in the column of its class."""
        cells = rows * shape[1] + self._wanted[nodes]
        totals = np.bincount(cells, self._weights[nodes], shape[0] * shape[1])
        return totals.astype(float).reshape(shape)  # without any node, they are integers

    def gains(
        self, table: FlatTable, outputs: Indexes, states: Indexes, groups: csc_array, budget: Budget
    ) -> Array:
        """For each group of nodes and each state, the votes gained if they had that state.

        `groups` has a row for each group and a column for each node. A group gains the sum of
        what each of its nodes would if it alone changed.
        """
        gains = np.zeros((groups.shape[0], table.size), np.float32)
        for part in self._parts:
            own = states[part.nodes]
            won = self._won(table, outputs, own, part, budget)
            members = groups[:, part.nodes].tocsr()
            present = np.flatnonzero(np.diff(members.indptr))
            members, won_now = members[present], np.take_along_axis(won, own[:, None], 1)
            gains[present] += members @ won - members @ won_now
        return gains

    def _won(
        self, table: FlatTable, outputs: Indexes, states: Indexes, part: _Part, budget: Budget
    ) -> Array:
        """For each node and state, the votes at and above the node that this state would win."""
        runs, others = list(part.forest.groups()), np.arange(table.size)
        budget.spend(len(states) * table.size + _STEPS_OF_A_CALL * len(runs))
        is_right = outputs == np.arange(self.subject.class_count)[:, None]
        won: Array = is_right.astype(np.float32).take(self._wanted[part.nodes], axis=0)
        won *= part.weights[:, None].astype(np.float32)
        for symbol, nodes, children in paced(reversed(runs)):
            start = table.starts[symbol]
            if symbol.rank == 1:  # far quicker, as all these nodes share a line and none a child
                won[children[:, 0]] += won[nodes].take(table.targets[start + others], axis=1)
                continue
            strides = table.room ** np.arange(symbol.rank)
            entries = start + states[children] @ strides
            for child, stride in zip(children.T, strides):
                lines = (entries - states[child] * stride)[:, None] + others * stride
                add_rows(won, child, np.take_along_axis(won[nodes], table.targets[lines], 1))
        return won


def _batches(sizes: Array) -> list[Indexes]:
    """The trees of each part. One that is larger than a part votes, but suggests no move."""
    trees = np.flatnonzero(sizes <= _NODES_OF_A_PART)
    cuts = np.flatnonzero(np.diff(sizes[trees].cumsum() // _NODES_OF_A_PART)) + 1
    return np.split(trees, cuts) if len(trees) else []
