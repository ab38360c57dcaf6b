"""Gathering automata from all the methods, and judging them on trees that none has seen."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from random import Random

import numpy as np

from automata.learning import infer
from automata.learning.clock import Clock
from automata.machines import DFSTA, equal
from automata.machines.core import widened
from automata.trees import Samples, Tree
from automata.unranked.stepwise import encode
from automata.work import Budget, GaveUp, current, trial
from bridge.extraction.clustering import Paper, clustered
from bridge.extraction.fitting import fitted
from bridge.extraction.judging import Entry, Mark, marks, winner
from bridge.extraction.querying import Querying
from bridge.extraction.result import Extraction
from bridge.extraction.subject import EDGE, FAR, GIVEN, NEAR, Exam, Subject
from bridge.extraction.votes import Votes
from bridge.proof import prove
from neural.models import has_states

_MAX_NODES = 12_000_000  # half for the exams, and half for L*'s queries
_CHEAP_WIDTH = 128  # up to here, Python takes longer for a node than the model does
_LEAST_SHARE = 0.2  # of the nodes, for the widest model
_FIRST_TREES = 3_000
_ENOUGH_TREES = 12_000  # to tell apart rates of errors that differ by 1 in 1,000
_MOST_TREES = 24_000  # an error that is rarer than one in so many is not worth a state
_ENOUGH_NODES = 1_000_000  # to fit a few hundred states
_STEPS_TO_SHRINK, _STEPS_TO_GROW = 150, 1_200  # of fitting, for each node that the exam may have
_SMALLEST_TREES = 100  # random trees seldom include them, and users look at them first
_MERGED_NODES, _MERGED_STATES = 10_000, 40  # merging wins with small machines, or not at all
_SHORT_SEARCH, _LONG_SEARCH = 5_000_000, 100_000_000  # steps; long if the short finds nothing
_LONG_SEARCHES = 3  # each takes many seconds, so refinement ends before one more
_SEARCHED_SIZE = 100  # slow drifts need this many nodes to show

# When each stage ends, as a share of the timeout.
_CLUSTERING, _QUERYING, _MERGING, _FITTING, _DRAWING, _JUDGING = 0.25, 0.55, 0.6, 0.75, 0.85, 0.9


class Rivals:
    """The methods learn from one exam, which grows. A second one, of new trees, decides."""

    def __init__(self, subject: Subject, seed: int, clock: Clock, max_nodes: int | None) -> None:
        self._subject, self._clock = subject, clock
        self._seed, self._random = seed, Random(int(seed))
        self._nodes = (max_nodes or _usual_nodes(subject)) // 2
        self._exam, self._entries = Exam(subject), list[Entry]()
        self._aside = Exam(subject)  # what single methods asked; it only gives witnesses
        self._querying = Querying(self._exam, self._random)
        self._checked_size: int | None = None
        self._long_searches = Budget(_LONG_SEARCHES)

    def compete(
        self, methods: list[str], paper: Paper, max_states: int, refine: bool
    ) -> Extraction:
        subject, clock, querying = self._subject, self._clock, self._querying
        if "clusters" in methods:
            start = clustered(subject, paper, self._seed, clock, _CLUSTERING, must_fill=False)
        else:
            start = Extraction(_guess(subject), "budget", "", source="guessing", _subject=subject)
        self._entries.append(Entry(start.source, start.automaton))
        is_in_time = False
        with clock.until(_QUERYING):
            smallest = subject.askable(subject.domain.enumerate(_SMALLEST_TREES))
            self._exam.add({GIVEN: list(subject.inside), FAR: smallest})
            self._widen(start.automaton)
            if "lstar" in methods:
                querying.run(max_states, self._nodes, self._widen, self._search if refine else None)
            is_in_time = True
        self._entries += [Entry("lstar", found.minimize()) for found in querying.hypotheses]
        last = self._entries[-1]
        is_same_kind = start.automaton.is_classifier == last.automaton.is_classifier
        if (
            querying.passed
            and is_same_kind
            and equal(start.automaton, last.automaton, on=subject.domain)
        ):
            best = last if start.source == "guessing" else self._entries[0]
            return self._result(start, best, [], is_in_time)
        if querying.passed and refine:
            return self._result(start, last, [], is_in_time)
        self._checked_size = None
        if "merging" in methods:
            with clock.until(_MERGING):
                self._merge()
        with clock.until(_FITTING):
            self._fit_leaders(max_states)
        found = marks(self._entries, self._final_exam(), self._exam, clock.at(_JUDGING))
        return self._result(start, winner(found).entry, found, is_in_time)

    def _count(self, wanted: int, nodes: float) -> int:
        return int(min(wanted, nodes / self._subject.probes.mean_size))

    def _widen(self, automaton: DFSTA) -> bool:
        """Doubles the exam, as far as the nodes last. Gives whether it has grown."""
        exam, before = self._exam, len(self._exam.trees)
        drawn = exam.sizes[exam.kinds != GIVEN]
        wanted = min(max(len(drawn), _FIRST_TREES), _MOST_TREES - len(drawn))
        count = self._count(wanted, self._nodes - drawn.sum())
        if count >= len(drawn) / 10:  # a few more would not be worth a new forest
            exam.add(self._subject.drawn(count, self._random, automaton))
        return len(exam.trees) > before

    def _search(self, hypothesis: DFSTA) -> Tree | None:
        subject = self._subject
        model, machine = subject.model, subject.outer_machine(hypothesis)
        size = subject.outer_max_size or max(_SEARCHED_SIZE, subject.largest)
        on = subject.on if subject.unranked else subject.domain
        most = current().max_steps
        for steps in sorted({min(_SHORT_SEARCH, most), min(_LONG_SEARCH, most)}):
            if steps > _SHORT_SEARCH:
                self._long_searches.spend(1)
            proof = prove(model, machine, on=on, max_size=size, seed=self._seed, max_steps=steps)
            current().tick()  # a search that time cut short has not been passed
            if proof.witness is not None:
                return encode(proof.witness) if subject.unranked else proof.witness
        self._checked_size = proof.checked_size
        return None

    def _merge(self) -> None:
        """On subtrees, since labels at all nodes tell states apart far better than at roots."""
        subject, part = self._subject, self._subject.inside
        while part.node_count > _MERGED_NODES:
            kept = self._random.sample(range(len(part)), len(part) * 2 // 3)
            part = part.select(np.array(kept, np.intp))
        trees = subject.askable(part.subtrees)
        answers = self._aside.add({FAR: trees})
        pairs = [pair for pair in zip(trees, answers) if pair[1] is not None]
        if pairs:
            current().report("extract", "merging states")
            found = infer(Samples(*zip(*pairs)), max_states=_MERGED_STATES).automaton
            self._entries.append(Entry("merging", widened(found, subject.alphabet).minimize()))

    def _leaders(self) -> list[Mark]:
        return _best_of_each(marks(self._entries, self._exam, None, self._clock.at(_FITTING)))

    def _fit_leaders(self, max_states: int) -> None:
        """The best of each method may shrink. Then the best of all may grow, on a larger exam."""
        exam = self._exam
        if not len(exam.trees):
            return
        votes = Votes(exam, inner=False)
        for mark in self._leaders():
            self._fit(mark.entry, votes, mark.size, _STEPS_TO_SHRINK)
        if len((leader := self._leaders()[0]).failed):
            while exam.forest.node_count < _ENOUGH_NODES and self._widen(leader.entry.automaton):
                pass
            votes = Votes(exam, inner=self._subject.has_inner_answers)
            self._fit(self._leaders()[0].entry, votes, max_states, _STEPS_TO_GROW)

    def _fit(self, entry: Entry, votes: Votes, max_states: int, steps_for_a_node: int) -> None:
        budget = Budget(steps_for_a_node * self._nodes)
        with suppress(GaveUp), trial():
            for automaton in fitted(entry.automaton, votes, max_states, budget):
                self._entries.append(Entry(entry.method, automaton))
                size = len(automaton.states)
                current().report("extract", f"fitting: {size:,} states", states=size)

    def _final_exam(self) -> Exam:
        """Of new trees, beside the given ones. Without the time for that, the first one serves."""
        with self._clock.until(_DRAWING):
            exam, final = self._exam, Exam(self._subject)
            count, known = self._count(_ENOUGH_TREES, self._nodes / 4), set(exam.trees)
            first, leader = self._entries[0], self._leaders()[0].entry.automaton
            drawn = self._subject.drawn(count, self._random, leader)
            if first.method == "clusters":  # a rival may be wrong just where the clusters are right
                both = [first.automaton, leader]
                drawn[EDGE] = self._subject.probes.edge(count // 2, self._random, both)
            unseen = {kind: [t for t in trees if t not in known] for kind, trees in drawn.items()}
            # A small domain has few trees that are new.
            if 4 * len(unseen[NEAR] + unseen[FAR]) > count:
                final.add({GIVEN: list(self._subject.inside), **unseen})
                return final
        return self._exam

    def _result(
        self, start: Extraction, best: Entry, found: list[Mark], is_in_time: bool
    ) -> Extraction:
        subject, querying = self._subject, self._querying
        if querying.counterexamples and not querying.passed:
            self._aside.add({FAR: querying.counterexamples})
        exams = dict.fromkeys([self._exam, self._aside, *(mark.exam for mark in found)])
        failures = [exam.smallest_failure(best.automaton) for exam in exams]
        witness = min(filter(None, failures), key=lambda tree: tree.size, default=None)
        is_settled = witness is None and is_in_time and (querying.passed or bool(found))
        if best is not self._entries[0]:
            start = replace(start, automaton=best.automaton, source=best.method, _resolved=None)
        return replace(
            start,
            stop_reason="equivalent" if is_settled else "budget",
            rivals=tuple(mark.rival() for mark in _best_of_each(found)),
            counterexamples=tuple(map(subject.outer, querying.counterexamples)),
            witness=witness and subject.outer(witness),
            checked_size=self._checked_size,
        )


def _best_of_each(found: list[Mark]) -> list[Mark]:
    best: dict[str, Mark] = {}
    for mark in sorted(found, key=lambda mark: mark.cost):
        best.setdefault(mark.entry.method, mark)
    return [mark for method, mark in best.items() if method != "guessing" or len(best) == 1]


def _guess(subject: Subject) -> DFSTA:
    """One state, with the model's commonest answer, so that there is a result at any time."""
    answer = Counter(subject.given_answers).most_common(1)[0][0]
    rules = [(name, (0,) * rank, 0) for name, rank in subject.alphabet]
    return DFSTA(rules, outputs={0: answer}).minimize()


def _usual_nodes(subject: Subject) -> int:
    """A step of a model costs about the square of its width."""
    model, width = subject.model, _CHEAP_WIDTH
    if has_states(model):
        width = max(width, np.size(model.leaf(subject.trees.symbols[0].name)))
    return int(_MAX_NODES * max(_LEAST_SHARE, (_CHEAP_WIDTH / width) ** 2))
