"""The minimal table of a nondeterministic automaton, by whichever way is cheap."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from automata.algorithms.antichains import antichain_witness
from automata.algorithms.bitsets import BitRules, bits_of, members_of
from automata.algorithms.exploration import explore
from automata.algorithms.lstar import Learner
from automata.algorithms.refinement import minimize_table
from automata.algorithms.rules import Rules
from automata.algorithms.subsets import subset_algebra
from automata.algorithms.table import Table
from automata.errors import LimitError
from automata.runtime import collector_paused
from automata.trees.symbols import Symbol

# States and table entries. Past the first budget, subsets are probably exploding; past the
# second, the minimal machine is itself large, and learning it saves nothing.
_SUBSET_BUDGET = 1_000, 5_000
_LEARNING_BUDGET = 500, 50_000


def minimize_rules(rules: Rules, max_states: int, max_rules: int) -> Table:
    if rules.is_deterministic:
        return minimize_table(Table.from_rules(rules))
    bits = BitRules(rules)

    def within(budget: tuple[int, int]) -> tuple[int, int]:
        return min(budget[0], max_states), min(budget[1], max_rules)

    with collector_paused():
        with suppress(LimitError):
            return minimize_table(explore(subset_algebra(bits), *within(_SUBSET_BUDGET))[0])
        with suppress(LimitError):
            return minimize_table(learn_table(bits, *within(_LEARNING_BUDGET)))
        return minimize_table(explore(subset_algebra(bits), max_states, max_rules)[0])


def learn_table(bits: BitRules, max_states: int, max_rules: int) -> Table:
    """L* with the automaton itself as an exact teacher: it visits few of the subsets."""
    learner = Learner(_SubsetTarget(bits), max_states, max_rules)
    while True:
        guess = BitRules(learner.hypothesis().to_rules(max_rules))
        witness = antichain_witness(bits, guess) or antichain_witness(guess, bits)
        if witness is None:
            return learner.hypothesis()
        learner.correct(witness)


class _SubsetTarget:
    """A context is the set of states from which it leads to a final state."""

    def __init__(self, bits: BitRules) -> None:
        self._bits = bits
        self.algebra = subset_algebra(bits)
        self.empty_context = bits.final

    def step(self, symbol: Symbol, children: Sequence[int | None]) -> int | None:
        return self._bits.step(symbol, [states or 0 for states in children]) or None

    def answer(self, context: int, value: int | None) -> bool:
        return bool(value and context & value)

    def deepen(
        self, context: int, symbol: Symbol, children: Sequence[int | None], position: int
    ) -> int:
        siblings = [states or 0 for states in children]
        siblings[position] = -1  # every state
        indexed = self._bits[symbol]
        rules = (indexed.rules[rule] for rule in members_of(indexed.firing(siblings)))
        return bits_of(rule[position + 1] for rule in rules if context >> rule[0] & 1)
