"""The useful states of a nondeterministic automaton, in linear time."""

from __future__ import annotations

from automata.algorithms.rules import Rules


def useful_in_rules(rules: Rules) -> list[int]:
    """The states that some tree reaches and that some context leads to a final state."""
    flat = [rule for group in rules.by_symbol.values() for rule in group]
    missing = [len(rule) - 1 for rule in flat]
    waiting_on: list[list[int]] = [[] for _ in range(rules.size)]
    for index, rule in enumerate(flat):
        for child in rule[1:]:
            waiting_on[child].append(index)
    fired: list[tuple[int, ...]] = [rule for rule in flat if len(rule) == 1]
    ways: list[list[tuple[int, ...]]] = [[] for _ in range(rules.size)]
    for rule in fired:
        ways[rule[0]].append(rule)
        if len(ways[rule[0]]) == 1:
            for index in waiting_on[rule[0]]:
                missing[index] -= 1
                if not missing[index]:
                    fired.append(flat[index])
    pending = [state for state in rules.final if ways[state]]
    useful = set(pending)
    for state in pending:
        for rule in ways[state]:
            for child in rule:
                if child not in useful:
                    useful.add(child)
                    pending.append(child)
    return sorted(useful)
