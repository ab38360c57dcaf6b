"""Forcada and Carrasco's conditions (7) to (11), as sympy expressions."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, TypeAlias

import sympy

Expression: TypeAlias = Any

GAIN, LOW, HIGH = sympy.symbols("H epsilon_0 epsilon_1", positive=True)
_HALF = sympy.Rational(1, 2)


def logistic(value: Expression) -> Expression:
    """Equation (6)."""
    return 1 / (1 + sympy.exp(-value))


@dataclass(frozen=True)
class Condition:
    """A unit whose weighted inputs add up to `worst` must stay on its side of `threshold`.

    `equation` is the paper's number for it.
    """

    equation: int
    threshold: Expression
    worst: Expression

    @property
    def is_high(self) -> bool:
        return bool(self.threshold == HIGH)

    @property
    def output(self) -> Expression:
        return logistic(sympy.Mul(GAIN, self.worst - _HALF, evaluate=False))

    @property
    def inequality(self) -> Expression:
        relation = sympy.Gt if self.is_high else sympy.Lt
        return relation(self.output, self.threshold, evaluate=False)

    @property
    def tangency(self) -> tuple[Expression, Expression]:
        """Where the gain is least, the two sides touch: their logits and slopes are equal."""
        sides = (
            GAIN * (self.worst - _HALF),
            sympy.log(self.threshold) - sympy.log(1 - self.threshold),
        )
        slopes = [side.diff(self.threshold) for side in sides]
        return sympy.Eq(*sides, evaluate=False), sympy.Eq(*slopes, evaluate=False)

    def latex(self) -> str:
        return str(sympy.latex(self.inequality))

    def __str__(self) -> str:
        relation = ">" if self.is_high else "<"
        return f"({self.equation}) g(H*({self.worst - _HALF})) {relation} {self.threshold}"

    def _repr_latex_(self) -> str:
        return f"${self.latex()}$"


def low_contribution(states: Expression, ports: dict[Expression, Expression]) -> Expression:
    """Equation (8), where `ports[k]` of the children have k low units."""
    everything = sympy.Mul(*((states - k + k * LOW) ** count for k, count in ports.items()))
    return everything - sympy.Mul(*((states - k) ** count for k, count in ports.items()))


def conditions(rank: Expression, noise: Expression, accepting: Expression) -> tuple[Condition, ...]:
    """`noise` is C*, the most that a low unit receives; `accepting` low units feed the output."""
    return (
        Condition(7, HIGH, HIGH**rank),
        Condition(9, LOW, noise),
        Condition(10, HIGH, HIGH),
        Condition(11, LOW, accepting * LOW),
    )


def sound_conditions(states: Expression, rank: Expression) -> tuple[Condition, ...]:
    """(8) is linear in each k, so its maximum over [0, n] is at a corner: (0, ..., 0, n)."""
    n = sympy.sympify(states)
    return conditions(rank, low_contribution(n, {0: rank - 1, n: 1}), n)


def published_conditions(states: int, rank: int) -> tuple[Condition, ...]:
    """The paper's search over k in [1, n]. Two corners can win it: one k at n, or none."""
    n = sympy.Integer(states)
    noise = low_contribution(n, {1: rank})
    if states > 1:
        noise = sympy.Max(noise, low_contribution(n, {1: rank - 1, n: 1}), evaluate=False)
    return conditions(rank, noise, n - 1)
