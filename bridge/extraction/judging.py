"""Which of several automata stands best for a model."""

from __future__ import annotations

from collections import Counter
from math import inf, log2, sqrt
from typing import NamedTuple

import numpy as np

from automata.machines import DFSTA
from automata.trees.forest import Indexes
from automata.work import until
from bridge.extraction.result import Rival
from bridge.extraction.subject import EDGE, FAR, GIVEN, NEAR, WEIGHTS, Exam

_PRICE_OF_DOUBLING = 0.0005  # twice the states must save one error in 2,000 trees
_GOOD_ENOUGH = 0.001  # as a rate of errors on trees like the given ones
_SIGMAS = 2  # by which a sign test must favour a rival


class Entry(NamedTuple):
    method: str
    automaton: DFSTA


class Mark(NamedTuple):
    """The trees of an exam that an entry `failed`, and what it costs together with its size."""

    entry: Entry
    exam: Exam
    failed: Indexes
    cost: float

    @property
    def size(self) -> int:
        return len(self.entry.automaton.states)

    def rival(self) -> Rival:
        rates = self.exam.error_rates(self.failed)
        near, far = (1 - rates[kind] if kind in self.exam.kinds else None for kind in (NEAR, FAR))
        return Rival(self.entry.method, self.size, near, far)


def marks(entries: list[Entry], exam: Exam, earlier: Exam | None, deadline: float) -> list[Mark]:
    """For the first entry, and then from the last backwards until the deadline."""
    found = [_mark(entries[0], exam, earlier)]
    with until(deadline):
        for entry in reversed(entries[1:]):
            found.append(_mark(entry, exam, earlier))
    return found


def _mark(entry: Entry, exam: Exam, earlier: Exam | None) -> Mark:
    """Any known error costs a doubling, so that a state or two more may buy an exact machine."""
    failed = exam.failed(entry.automaton)
    errs = len(failed) > 0 or (earlier is not None and len(earlier.failed(entry.automaton)) > 0)
    rates, doublings = exam.error_rates(failed), log2(1 + len(entry.automaton.states)) + errs
    errors = sum(weight * rate for weight, rate in zip(WEIGHTS, rates))
    return Mark(entry, exam, failed, errors + _PRICE_OF_DOUBLING * doublings)


def winner(found: list[Mark]) -> Mark:
    """The cheapest. The clusters' own automaton gives way only to one that is surely no worse."""
    first = found[0]
    if first.entry.method == "clusters":
        found = [mark for mark in found if _is_no_worse(mark, first)]
    # A net's drift on unusual trees never ends, so chasing it is not worth more than a doubling.
    enough = min((mark.size for mark in found if _is_good_enough(mark)), default=inf)
    found = [mark for mark in found if mark.size <= 2 * enough or not len(mark.failed)]
    return min(found, key=lambda mark: (mark.cost, mark.entry.method == "guessing"))


def _is_good_enough(mark: Mark) -> bool:
    """With one error added, so that a small exam cannot show it."""
    kinds, failed = mark.exam.kinds, mark.exam.kinds[mark.failed]
    errors, trees = np.count_nonzero(failed == NEAR), np.count_nonzero(kinds == NEAR)
    return GIVEN not in failed and bool(1 + errors <= _GOOD_ENOUGH * trees)


def _is_no_worse(ours: Mark, theirs: Mark) -> bool:
    """The total can hide that a rival drifts off at the edge, or loses a rare class there."""
    exam = ours.exam
    lost, won = np.setdiff1d(ours.failed, theirs.failed), np.setdiff1d(theirs.failed, ours.failed)
    losses, wins = (Counter(exam.wanted[t[exam.kinds[t] == EDGE]].tolist()) for t in (lost, won))
    rates = zip(exam.error_rates(ours.failed), exam.error_rates(theirs.failed))
    return (
        all(new <= old for new, old in rates)
        and (not len(lost) or _is_surely_more(len(won), len(lost)))
        and (not losses or _is_surely_more(wins.total(), losses.total()))
        and not any(_is_surely_more(losses[code], wins[code]) for code in losses)
    )


def _is_surely_more(first: int, second: int) -> bool:
    return first - second > _SIGMAS * sqrt(first + second)
