"""Forcada and Carrasco's equations as printed, in plain Python: the twins of bridge.encoding."""

from itertools import product
from math import exp, log, prod

CELLS = list(product(range(2, 6), range(1, 5)))
"""The numbers of states and the ranks of Table 1."""


def logistic(value):
    return 1 / (1 + exp(-value))


def active(automaton, tree):
    """Equation (1)."""
    below = [active(automaton, child) for child in tree.children]
    return {
        target
        for label, children, target in automaton.rules
        if (label, len(children)) == tree.symbol and all(q in s for q, s in zip(children, below))
    }


def units(automaton, tree, gain):
    """Equations (3), (4) and (6), with the weights of section 4."""
    below = [units(automaton, child, gain) for child in tree.children]
    inputs = dict.fromkeys(automaton.states, -0.5)
    for label, children, target in automaton.rules:
        if (label, len(children)) == tree.symbol:
            inputs[target] += prod(values[q] for q, values in zip(children, below))
    return {state: logistic(gain * value) for state, value in inputs.items()}


def worst_low(states, rank, low, least_k):
    """Equation (8), maximized by trying every k from `least_k` to n at every child."""
    return max(
        prod(states - k + k * low for k in ks) - prod(states - k for k in ks)
        for ks in product(range(least_k, states + 1), repeat=rank)
    )


def least_gain(noise):
    """The least H at which some threshold meets (9), by ternary search on its logarithm."""

    def needed(exponent):
        low = exp(exponent)
        return log((1 - low) / low) / (0.5 - noise(low)) if noise(low) < 0.5 else float("inf")

    start, end = -60.0, log(0.5)
    for _ in range(50):
        left, right = (2 * start + end) / 3, (start + 2 * end) / 3
        start, end = (start, right) if needed(left) <= needed(right) else (left, end)
    return needed(start)
