"""The useful states of a nondeterministic automaton, in linear time.

The searches jump about, so they read arrays: lists of Python integers would miss the cache.
"""

from __future__ import annotations

from array import array
from itertools import compress

from automata.algorithms.rules import Rule, Rules


def useful_in_rules(rules: Rules) -> list[int]:
    """The states that some tree reaches and that some context leads to a final state."""
    flat = [rule for group in rules.by_symbol.values() for rule in group]
    below = [array("i") for _ in range(rules.size)]
    for rule in _firing(flat, rules.size):
        below[rule[0]].extend(rule)
    pending = [state for state in rules.final if below[state]]
    is_useful = bytearray(rules.size)
    for state in pending:
        is_useful[state] = True
    for state in pending:
        for child in below[state]:
            if not is_useful[child]:
                is_useful[child] = True
                pending.append(child)
    return list(compress(range(rules.size), is_useful))


def _firing(rules: list[Rule], size: int) -> list[Rule]:
    """The rules whose children are all reached by some tree."""
    targets = array("i", [rule[0] for rule in rules])
    missing = array("i", [len(rule) - 1 for rule in rules])
    waiting_on = [array("i") for _ in range(size)]
    for index, rule in enumerate(rules):
        for child in rule[1:]:
            waiting_on[child].append(index)
    is_reached = bytearray(size)
    arrivals = [rule[0] for rule in rules if len(rule) == 1]
    for state in arrivals:
        if not is_reached[state]:
            is_reached[state] = True
            for index in waiting_on[state]:
                missing[index] -= 1
                if not missing[index]:
                    arrivals.append(targets[index])
    return [rule for rule, count in zip(rules, missing) if not count]
