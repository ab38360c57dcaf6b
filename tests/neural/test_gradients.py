"""The level-wise passes against a recursive twin, and their gradient against differences."""

from itertools import product

import numpy as np
import pytest

from automata.trees import Samples, Tree
from neural import Network
from neural.backpropagation import Batch, backpropagate

TREES = [
    "a",
    "_",
    "g(b)",
    "f(a, g(b))",
    "f(_, g(b))",
    "h(Z, f(a, a), g(b))",
    "g(g(f(b, _)))",
    "f(a)",
]
KINDS = list(product(["high-order", "frontier", "first-order"], ["sigmoid", "tanh", "softmax"]))


def naive_state(net, tree):
    """The papers' equations, term by term."""
    values, shape = net.parameters, net.architecture
    if shape.has_frontier and tree.label == "_":
        return values["frontier"]
    below = [naive_state(net, child) for child in tree.children]
    if shape.has_frontier:
        below += [values["frontier"]] * (shape.outdegree - len(below))
    arity = len(below)
    label, weights = shape.labels[arity][tree.label], values[f"weights{arity}"]
    total = values[f"bias{arity}"].copy()
    if net.cell == "first-order":
        total += weights[0] @ np.concatenate(below) + values["inputs"][label]
    else:
        for column, neurons in enumerate(product(range(net.size), repeat=arity)):
            total += weights[label, :, column] * np.prod([x[j] for x, j in zip(below, neurons)])
    if net.activation == "softmax":
        return np.exp(total) / np.exp(total).sum()
    return np.tanh(total) if net.activation == "tanh" else 1 / (1 + np.exp(-total))


def setting(cell, activation, classes=(False, True), hidden=0):
    samples = Samples(TREES, [classes[i % len(classes)] for i in range(len(TREES))])
    net = Network.random(
        samples.alphabet, 2, classes=classes, cell=cell, activation=activation, hidden=hidden
    )
    return net.scaled(3), samples


def loss_and_gradient(net, values, samples, saturation):
    gradients = {name: np.zeros_like(value) for name, value in values.items()}
    batch = Batch(net.architecture, samples.forest, samples.targets(net.classes))
    return backpropagate(net.architecture, values, gradients, batch, saturation), gradients


@pytest.mark.parametrize(("cell", "activation"), KINDS)
def test_states_follow_the_equations(cell, activation):
    net, samples = setting(cell, activation)
    expected = [naive_state(net, Tree.parse(term)) for term in TREES]
    assert np.allclose(net.states(samples.forest)[samples.forest.roots], expected)


@pytest.mark.parametrize(("cell", "activation"), KINDS)
def test_the_loss_is_the_cross_entropy_of_the_nets_scores(cell, activation):
    net, samples = setting(cell, activation, hidden=2)
    logits = net.scores(net.states(samples.forest)[samples.forest.roots])[:, 0]
    expected = np.mean(np.log1p(np.exp(np.where(samples.labels, -logits, logits))))
    assert loss_and_gradient(net, net.parameters, samples, 0)[0] == pytest.approx(expected)


@pytest.mark.parametrize(("cell", "activation"), KINDS)
@pytest.mark.parametrize(("classes", "hidden"), [((False, True), 0), (("x", "y", "z"), 2)])
def test_gradient_matches_finite_differences(cell, activation, classes, hidden):
    net, samples = setting(cell, activation, classes, hidden)
    values = {name: value.copy() for name, value in net.parameters.items()}
    _, gradients = loss_and_gradient(net, values, samples, 0.3)
    for name, value in values.items():
        for place in list(np.ndindex(value.shape))[:: 1 + value.size // 12]:
            losses = []
            for change in 1e-6, -2e-6:
                value[place] += change
                losses.append(loss_and_gradient(net, values, samples, 0.3)[0])
            value[place] += 1e-6
            slope = (losses[0] - losses[1]) / 2e-6
            assert gradients[name][place] == pytest.approx(slope, abs=1e-7), (name, place)
