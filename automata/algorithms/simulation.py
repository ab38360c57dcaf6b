"""Reduction by downward simulation."""

from __future__ import annotations

from collections import defaultdict

from automata.algorithms.bitsets import BitRules, bits_of
from automata.algorithms.rules import Rule, Rules
from automata.trees.symbols import Symbol


def simulation(rules: Rules) -> list[int]:
    """For each state, the set of states that can match each of its rules, child by child.

    A state that simulates `q` is reached by every tree that reaches `q`.
    """
    bits = BitRules(rules)
    above = [(1 << rules.size) - 1] * rules.size
    users: list[list[tuple[Symbol, Rule]]] = [[] for _ in above]
    pending = [(symbol, rule) for symbol, group in rules.by_symbol.items() for rule in group]
    for entry in pending:
        for child in set(entry[1][1:]):
            users[child].append(entry)
    while pending:
        changed = set()
        for symbol, (target, *children) in pending:
            matching = above[target] & bits.step(symbol, [above[child] for child in children])
            if matching != above[target]:
                above[target] = matching
                changed.add(target)
        pending = list({entry: None for state in changed for entry in users[state]})
    return above


def reduce_rules(rules: Rules) -> tuple[Rules, list[int]]:
    """Merge states that simulate each other, and drop rules and final states that others cover.

    Also gives the old number of each new state.
    """
    above = simulation(rules)
    first_with: dict[int, int] = {}
    for state, others in enumerate(above):
        first_with.setdefault(others, state)
    place = {others: number for number, others in enumerate(first_with)}
    merged = rules.renumber([place[others] for others in above])
    above, bits = simulation(merged), BitRules(merged)  # now a partial order
    by_symbol = {}
    for symbol, group in merged.by_symbol.items():
        with_target: dict[int, int] = defaultdict(int)
        for index, rule in enumerate(group):
            with_target[rule[0]] |= 1 << index
        by_symbol[symbol] = [
            rule
            for index, rule in enumerate(group)
            if bits[symbol].firing([above[q] for q in rule[1:]]) & with_target[rule[0]]
            == 1 << index
        ]
    final = frozenset(q for q in merged.final if above[q] & bits.final == bits_of([q]))
    return Rules(merged.size, by_symbol, final), list(first_with.values())
