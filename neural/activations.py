"""The units' activation functions, on arrays whose first axis is the neuron."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

Array: TypeAlias = NDArray[np.floating[Any]]


@dataclass(frozen=True)
class Activation:
    """States lie in [low, 1]. `backward(states, gradient)` is the gradient before the units."""

    apply: Callable[[Array], Array]
    backward: Callable[[Array, Array], Array] | None
    low: float


def _softmax(inputs: Array) -> Array:
    powers: Array = np.exp(inputs - inputs.max(axis=0))
    powers /= powers.sum(axis=0)
    return powers


def _softmax_backward(states: Array, gradient: Array) -> Array:
    weighted = states * gradient
    weighted -= states * weighted.sum(axis=0)
    return weighted


ACTIVATIONS = {
    "sigmoid": Activation(expit, lambda x, gradient: gradient * x * (1 - x), 0.0),
    "tanh": Activation(np.tanh, lambda x, gradient: gradient * (1 - x * x), -1.0),
    "softmax": Activation(_softmax, _softmax_backward, 0.0),
    "threshold": Activation(lambda inputs: np.heaviside(inputs, 1.0), None, 0.0),
}
