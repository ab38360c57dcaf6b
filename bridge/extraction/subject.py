"""A model as the methods of extraction see it, and the exams that its answers make."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from random import Random
from typing import cast

import numpy as np
from numpy.typing import NDArray

from automata.learning.vocabulary import stepwise_forest
from automata.machines import DFSTA, Machine
from automata.machines.core import acceptor, dfsta_of, table_of
from automata.runtime import collector_paused
from automata.trees import Alphabet, Forest, Tree
from automata.trees.forest import Indexes
from automata.trees.samples import is_acceptance, tree_sizes
from automata.unranked import hedge_of, stepwise_of
from automata.unranked.stepwise import APPLY, decode, with_labels
from bridge.extraction.probes import Probes
from neural.models import (
    Model,
    TreeModel,
    answer_alone,
    has_states,
    model_answers,
    model_outputs,
    model_states,
)

GIVEN, NEAR, FAR, EDGE = KINDS = range(4)
"""The kinds of trees in an exam: the given ones, and those of `Probes`."""

WEIGHTS = 1, 1, 0.25, 1  # of each kind; a net's drift on far trees is not worth many states
_LEAST_BOUND = 20  # even from tiny trees, new ones get this large
_GREATEST_BOUND = 4_000


class Subject:
    """With `unranked`, all trees and automata here are stepwise, and only the model gets others."""

    def __init__(
        self,
        model: Model,
        trees: Forest,
        alphabet: Alphabet,
        on: Machine | None,
        unranked: bool,
        max_size: int | None,
    ) -> None:
        self.model, self.trees, self.on, self.unranked = model, trees, on, unranked
        self.given, self.alphabet = trees, alphabet
        largest = int(tree_sizes(trees).max())
        if max_size is None and not has_states(model):
            max_size = largest  # a black box may have no positions beyond those it was given
        self.max_size = self.outer_max_size = max_size
        self.largest = min(max(2 * largest, _LEAST_BOUND), max_size or _GREATEST_BOUND)
        if unranked:
            labels = {name for name, _ in alphabet}
            self.given = stepwise_forest(trees, labels)
            self.alphabet = Alphabet([APPLY, *((label, 0) for label in labels)])
            self.largest, self.max_size = 2 * self.largest - 1, max_size and 2 * max_size - 1
        self.queries = 0
        self._codes: dict[Hashable, int] = {}

    @cached_property
    def domain(self) -> DFSTA:
        everything = DFSTA.universal(self.alphabet)
        if self.on is None:
            return everything.minimize()
        labels = [name for name, rank in self.alphabet if not rank]
        on = with_labels(stepwise_of(self.on), labels) if self.unranked else self.on
        return (everything & acceptor(on, "a domain")).minimize()

    @cached_property
    def inside(self) -> Forest:
        """The given trees that are in the domain."""
        return self.given.select(np.flatnonzero(self._in_domain(self.given)[self.given.roots]))

    @cached_property
    def probes(self) -> Probes:
        return Probes(self.inside, self.domain, self.largest)

    @cached_property
    def given_answers(self) -> list[Hashable]:
        return model_answers(self.model, self.trees)

    def _in_domain(self, forest: Forest) -> NDArray[np.bool_]:
        """For each node."""
        is_final = np.array([*map(bool, table_of(self.domain).outputs), False])
        is_inside: NDArray[np.bool_] = is_final[self.domain.run_forest(forest)]
        return is_inside

    def _has_answer(self, forest: Forest) -> NDArray[np.bool_]:
        """For each node, whether its subtree is in the domain, and the model reads it."""
        is_read = getattr(self.model, "reads_empty_word", True) | (forest.height > 0)
        has_answer: NDArray[np.bool_] = self._in_domain(forest) & is_read
        return has_answer

    def askable(self, trees: Iterable[Tree]) -> list[Tree]:
        """Those that count, and that the model can be run on."""
        forest = Forest(trees)
        is_small = tree_sizes(forest) <= (self.max_size or np.inf)
        is_kept = self._has_answer(forest)[forest.roots] & is_small
        return [forest[index] for index in np.flatnonzero(is_kept).tolist()]

    def outer_machine(self, automaton: DFSTA) -> DFSTA:
        return cast(DFSTA, hedge_of(automaton)) if self.unranked else automaton

    def of_its_kind(self, automaton: DFSTA) -> DFSTA:
        """An automaton without answers passes for an acceptor, even where the model classifies."""
        if automaton.states or is_acceptance([a for a in self._codes if a is not None]):
            return automaton
        return dfsta_of((), table_of(automaton), classifies=True)

    def outer(self, tree: Tree) -> Tree:
        return decode(tree) if self.unranked else tree

    def answers(self, trees: Sequence[Tree] | Forest) -> list[Hashable]:
        self.queries += len(trees)
        if len(trees) == 1:  # a recurrent net then takes the whole word in one call
            return [answer_alone(self.model, self.outer(trees[0]))]
        if isinstance(trees, Forest) and not self.unranked:
            return model_answers(self.model, trees)
        with collector_paused():
            return model_answers(self.model, Forest(map(self.outer, trees)))

    def codes(self, answers: Iterable[Hashable]) -> Indexes:
        """A number for each answer. Rejecting and giving no class are the same."""
        plain = (None if answer is False else answer for answer in answers)
        return np.array([self._codes.setdefault(a, len(self._codes)) for a in plain], np.intp)

    @property
    def class_count(self) -> int:
        return len(self._codes)

    def decoded(self, codes: Indexes) -> list[Hashable]:
        answers = list(self._codes)
        return [answers[code] for code in codes.tolist()]

    @property
    def has_inner_answers(self) -> bool:
        """Whether a run of the model on a tree also answers for its subtrees."""
        return has_states(self.model) and not self.unranked

    def inner_codes(self, forest: Forest) -> tuple[Indexes, Indexes]:
        """The nodes whose subtrees count, and the `codes` of the model's answers for them."""
        model, nodes = cast(TreeModel, self.model), np.flatnonzero(self._has_answer(forest))
        return nodes, self.codes(model_outputs(model, model_states(model, forest)[nodes]))

    def drawn(self, count: int, random: Random, automaton: DFSTA) -> dict[int, list[Tree]]:
        """About so many new trees, half of each kind."""
        near = self.probes.near(count // 2, random)
        return {NEAR: near, FAR: self.probes.far(count // 2, random, automaton)}


class Exam:
    """Trees of some `kinds`, with the `codes` of the answers that are `wanted`."""

    def __init__(self, subject: Subject) -> None:
        self.subject, self.forest, self.trees = subject, Forest(), list[Tree]()
        self.kinds = self.wanted = np.zeros(0, np.intp)
        self.sizes = np.zeros(0)

    def add(self, trees: dict[int, list[Tree]]) -> list[Hashable]:
        """Gives the model's answers. If time runs out on the way, it stays as it was."""
        new = [tree for group in trees.values() for tree in group]
        kinds = np.repeat(np.array(list(trees)), list(map(len, trees.values())))
        forest = Forest([*self.trees, *new])
        asked = forest.select(np.arange(len(self.trees), len(forest)))
        answers = self.subject.answers(asked)
        wanted, sizes = self.subject.codes(answers), tree_sizes(forest)
        self.forest, self.trees, self.sizes = forest, [*self.trees, *new], sizes
        self.kinds, self.wanted = np.append(self.kinds, kinds), np.append(self.wanted, wanted)
        return answers

    def weights(self) -> NDArray[np.float64]:
        """Of each tree: 1 for a near one. The given ones together weigh as much, or more."""
        given, near = np.bincount(self.kinds, minlength=len(KINDS)).clip(1)[[GIVEN, NEAR]]
        return np.array([max(1, near / given), *WEIGHTS[NEAR:]])[self.kinds]

    def failed(self, automaton: DFSTA) -> Indexes:
        """The indexes of the trees on which the automaton and the model differ."""
        codes = self.subject.codes([*table_of(automaton).outputs, None])
        return np.flatnonzero(
            codes[automaton.run_forest(self.forest)[self.forest.roots]] != self.wanted
        )

    def smallest_failure(self, automaton: DFSTA) -> Tree | None:
        """One that is run through the model alone, since a batch can round otherwise."""
        failed, subject = self.failed(automaton), self.subject
        for index in map(int, failed[np.argsort(self.sizes[failed], kind="stable")]):
            if subject.codes(subject.answers([self.trees[index]]))[0] == self.wanted[index]:
                return self.trees[index]
        return None

    def error_rates(self, failed: Indexes) -> list[float]:
        """For each of the `KINDS`."""
        wrong, totals = (
            np.bincount(k, minlength=len(KINDS)) for k in (self.kinds[failed], self.kinds)
        )
        rates: list[float] = (wrong / totals.clip(1)).tolist()
        return rates
