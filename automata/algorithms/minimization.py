"""The minimal table of a nondeterministic automaton, by whichever way is cheap."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from math import isqrt

from automata.algorithms.antichains import antichain_witness
from automata.algorithms.bitsets import BitRules, bits_of
from automata.algorithms.exploration import explore
from automata.algorithms.lstar import Learner
from automata.algorithms.refinement import minimize_table
from automata.algorithms.rules import Rules
from automata.algorithms.simulation import reduce_rules
from automata.algorithms.subsets import subset_algebra
from automata.algorithms.table import Table
from automata.errors import LimitError
from automata.limits import check_limit
from automata.runtime import collector_paused
from automata.trees.symbols import Symbol

_FIRST_BUDGET = 5_000  # table entries
_GROWTH = 10
_LEARNING_SHARE = 5  # an entry costs more to learn than to construct
_MOST_TO_REDUCE = 10_000  # states; a simulation has their square


def minimize_rules(rules: Rules, max_states: int, max_rules: int) -> Table:
    """For a trim automaton. Subsets that explode often collapse once simulation has reduced it.

    If they do not, the minimal table is either small, and learning finds it, or large, and
    learning saves nothing. So the two take turns, on growing budgets.
    """
    if rules.is_deterministic:
        return minimize_table(Table.from_rules(rules))

    def by_subsets(budget: int) -> Table:
        return minimize_table(explore(subset_algebra(rules), max_states, min(budget, max_rules))[0])

    with collector_paused():
        with suppress(LimitError):
            return by_subsets(_FIRST_BUDGET)
        if rules.size <= _MOST_TO_REDUCE:
            rules = reduce_rules(rules)[0]
        budget = _FIRST_BUDGET
        while (budget := budget * _GROWTH) < max_rules:
            with suppress(LimitError):
                return by_subsets(budget)
            with suppress(LimitError):
                return minimize_table(learn_table(rules, max_states, budget // _LEARNING_SHARE))
        return by_subsets(max_rules)


def learn_table(rules: Rules, max_states: int, budget: int) -> Table:
    """L* with the automaton itself as an exact teacher: it visits few of the subsets.

    The `budget` is for the rules of all hypotheses together.
    """
    bits, spent = BitRules(rules), 0
    learner = Learner(_SubsetTarget(bits), max_states, budget)
    search = partial(antichain_witness, max_states=isqrt(100 * budget))  # its cost is quadratic
    while True:
        spent += learner.hypothesis().rule_count + learner.hypothesis().size
        check_limit(spent, budget, "rules in hypotheses", "max_rules")
        guess = BitRules(learner.hypothesis().to_rules(budget))
        witness = search(bits, guess) or search(guess, bits)
        if witness is None:
            return learner.hypothesis()
        learner.correct(witness)


class _SubsetTarget:
    """A context is the set of states from which it leads to a final state."""

    def __init__(self, bits: BitRules) -> None:
        self._bits = bits
        self.algebra = subset_algebra(bits.rules)
        self.empty_context = bits.final

    def step(self, symbol: Symbol, children: Sequence[int | None]) -> int | None:
        return self._bits.step(symbol, [states or 0 for states in children]) or None

    def answer(self, context: int, value: int | None) -> bool:
        return bool(value and context & value)

    def deepen(
        self, context: int, symbol: Symbol, children: Sequence[int | None], position: int
    ) -> int:
        siblings = [(at + 1, states or 0) for at, states in enumerate(children) if at != position]
        return bits_of(
            rule[position + 1]
            for rule in self._bits.rules.by_symbol[symbol]
            if context >> rule[0] & 1 and all(states >> rule[at] & 1 for at, states in siblings)
        )
