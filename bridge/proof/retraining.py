"""Training a net on an automaton's own answers, towards states that boxes can hold."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import replace
from random import Random

import numpy as np
from threadpoolctl import threadpool_limits

from automata.limits import MAX_WEIGHTS
from automata.trees.forest import Forest
from automata.trees.samples import Samples
from automata.trees.tree import Tree, make_tree
from bridge.proof.loosening import loosened
from bridge.proof.product import Product, class_number
from neural.network import Network
from neural.training import RATES, Trainer

_STEPS = 200
_SATURATIONS = 0.05, 0.1, 0.3
_GUIDED_SATURATIONS = 0.1, 0.3, 1.0
_GUIDED_TRIES = 3
_LEVELS, _LEAST_WIDTH, _GREATEST_WIDTH = 16, 100, 600
_HIGHEST = 60  # levels in a tree to train on
_FEATURES = 2_000_000  # in one step of training


class Retraining:
    """Iterating gives the net, and then ever more changed ones, each with its steps of training."""

    def __init__(
        self, network: Network, product: Product, samples: Samples | None, seed: int
    ) -> None:
        self._network, self._product, self._seed = network, product, seed
        self._random = Random(seed)
        trees = [] if samples is None else samples.trees
        given = self._random.sample(trees, min(len(trees), _GREATEST_WIDTH))
        self._given = [tree for tree in given if tree.alphabet <= network.alphabet]
        self._witnessed: list[Tree] = []
        self._rules = [
            (target, symbol.name, children)
            for symbol, rows in product.rules.items()
            for target, *children in rows.tolist()
        ]

    def add(self, witness: Tree | None) -> None:
        """Later rounds also train on this tree and its subtrees."""
        self._witnessed += witness.subtrees() if witness else ()

    def __iter__(self) -> Iterator[tuple[int, Network]]:
        net = self._network
        yield 0, net
        if not (width := self._width(net.size)):
            return
        for done, saturation in enumerate(_SATURATIONS, 1):
            grown = [tree for pool in self._grown(width) for tree in pool]
            labelled = self._labelled([*self._given[:width], *self._witnessed[-width:], *grown])
            if len(labelled):
                net = self._trained(net, labelled, RATES[net.activation][0] / 2, saturation)
                yield done * _STEPS, net
        for number in range(_GUIDED_TRIES):
            yield from self._guided(number)

    def _guided(self, number: int) -> Iterator[tuple[int, Network]]:
        """Train a softer copy to tell the automaton's states apart, at every node.

        A net may keep two states in one corner, or have too few corners, and saturation cannot
        mend that. Later tries have more neurons.
        """
        kinds: dict[frozenset[int], int] = {}
        kind_of = [kinds.setdefault(state.active, len(kinds)) for state in self._product.states]
        size = self._network.size
        corners = len(kinds) if self._network.activation == "softmax" else len(kinds).bit_length()
        wanted = max(size, corners) + number * max(2, len(kinds) // 2)
        while size < wanted and self._width(size + 1) >= _LEAST_WIDTH:
            size += 1
        net = loosened(self._network, size, self._random.getrandbits(32))
        net = _with_readout(net, tuple(range(max(3, len(kinds)))), None)
        for done, saturation in enumerate(_GUIDED_SATURATIONS, 1):
            pools = self._grown(self._width(size))
            trees = [tree for pool in pools for tree in pool]
            states = Samples(trees, [kind for kind, pool in zip(kind_of, pools) for _ in pool])
            net = self._trained(net, states, RATES[net.activation][0], saturation)
            yield done * _STEPS, _with_readout(net, self._network.classes, self._labelled(trees))

    def _trained(self, net: Network, samples: Samples, rate: float, saturation: float) -> Network:
        with threadpool_limits(1):  # the same sums on any number of cores
            trainer = Trainer(net, samples, batch_size=len(samples), seed=self._seed)
            for _ in range(_STEPS):
                trainer.step(rate, saturation=saturation)
        return trainer.network

    def _width(self, size: int) -> int:
        """How many trees each level of the training set gets, for a net of this size."""
        shape = replace(self._network.architecture, size=size)
        if shape.dense_weight_count > MAX_WEIGHTS or not self._rules:
            return 0
        features = size**shape.outdegree if shape.multiplies else size * shape.outdegree
        affordable = int(_FEATURES // (_LEVELS * max(size, features)))
        return min(max(_LEAST_WIDTH, len(self._rules)), _GREATEST_WIDTH, affordable)

    def _grown(self, width: int) -> list[list[Tree]]:
        """Trees for each state: levels of random rules, half of them drawn evenly by target."""
        random, pools = self._random, [[tree] for tree in self._product.trees]
        into: list[list[tuple[int, str, list[int]]]] = [[] for _ in pools]
        for rule in self._rules:
            into[rule[0]].append(rule)
        seen = set(self._product.trees)

        def recent(pool: list[Tree]) -> Tree:
            """Mostly a late, and so a deep, tree; now and then the smallest."""
            return pool[int(len(pool) * random.random() ** 0.3) if random.random() < 0.8 else 0]

        for _ in range(_LEVELS):
            made: list[tuple[int, Tree]] = []
            for draw in range(4 * width):  # small trees are few, and repeats teach nothing
                state, name, below = random.choice(self._rules if draw % 2 else random.choice(into))
                tree = make_tree(name, tuple([recent(pools[child]) for child in below]))
                if tree not in seen:
                    seen.add(tree)
                    made.append((state, tree))
                if len(made) == width:
                    break
            for state, tree in made:
                pools[state].append(tree)
        return pools

    def _labelled(self, trees: list[Tree]) -> Samples:
        """Those of the domain, each once, with the automaton's answers."""
        net, forest = self._network, Forest(trees)
        _, distinct = np.unique(forest.roots, return_index=True)
        is_kept = np.array(self._product.domain.predict(forest))
        is_kept &= forest.height[forest.roots] <= _HIGHEST
        forest = forest.select(distinct[is_kept[distinct]])
        answers = self._product.automaton.predict(forest)
        return Samples(forest, [net.classes[class_number(net, answer)] for answer in answers])


def _with_readout(net: Network, classes: tuple[Hashable, ...], samples: Samples | None) -> Network:
    """The net with one new output layer: zeros, or a ridge regression on the samples."""
    shape = replace(net.architecture, classes=classes, hidden=0)
    weights = np.zeros((net.size + 1, len(classes)))
    if samples is not None and len(samples):
        states = net.states(samples.forest)[samples.forest.roots]
        inputs = np.column_stack([states, np.ones(len(states))])
        targets = 8 * np.eye(len(classes))[samples.targets(classes)]
        ridge = 1e-4 * len(inputs) * np.eye(net.size + 1)
        weights = np.linalg.solve(inputs.T @ inputs + ridge, inputs.T @ targets)
    if len(classes) == 2:
        weights = weights[:, 1:] - weights[:, :1]
    kept = {name: values for name, values in net.parameters.items() if name in shape.shapes}
    return Network(shape, kept | {"output": weights[:-1].T, "output_bias": weights[-1]})
