"""Changing a net until it provably equals an automaton."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from random import Random

import numpy as np
from threadpoolctl import threadpool_limits

from automata.errors import InputError
from automata.limits import MAX_STEPS, MAX_WEIGHTS
from automata.machines import Machine
from automata.machines.machine import as_automaton
from automata.trees.forest import Forest
from automata.trees.samples import Samples
from automata.trees.tree import Tree, make_tree
from bridge.proof.budget import Budget
from bridge.proof.certificate import Proof
from bridge.proof.loosening import loosened
from bridge.proof.product import NO_CLASS, Product, class_number
from bridge.proof.prover import Prover
from neural.network import Network
from neural.training import RATES, Trainer

_SCALES = 1.5, 2.5, 4.0, 8.0
_TRIES = (0.05, 0.1, 0.3), (0, 0, 0.05, 0.1, 0.3), (0, 0, 0, 0.05, 0.1, 0.3)  # saturations
_STEPS = 200
_LEVELS, _LEVEL_WIDTH, _WIDEST = 12, 100, 600
_SAMPLES, _HIGHEST = 300, 60
_FEATURES = 2_000_000  # in one step of training


@dataclass(frozen=True)
class Hardened:
    """`proof` is about `network`: the given net, after `steps` of training and times `scale`.

    It has more neurons if the given ones did not do. If no change led to a proof, it is the
    given net, with its own verdict.
    """

    network: Network
    proof: Proof
    steps: int = 0
    scale: float = 1.0

    @property
    def changed(self) -> bool:
        return self.steps > 0 or self.scale != 1


def harden(
    network: Network,
    automaton: Machine,
    samples: Samples | None = None,
    *,
    on: Machine | None = None,
    seed: int = 0,
    max_steps: int = MAX_STEPS,
    progress: Callable[[str], None] | None = None,
) -> Hardened:
    """Scale the net, and train it towards saturation, until it is proved to equal the automaton.

    It trains on trees grown from the automaton's rules, on witnesses, and on some of `samples`.
    The automaton labels them all: it is what the net is to match, whether or not it is true.
    """
    if max_steps < 1:
        raise InputError(f"max_steps is 1 or more, not {max_steps}")
    product = Product(network, as_automaton(automaton), on, Budget(max_steps))
    tell = progress or (lambda _: None)

    def attempt(net: Network, share: float, shrinks: bool = False) -> Proof:
        prover = Prover(net, product, on is not None, seed)
        return prover.decide(max_steps * share, shrinks=shrinks)

    tell("proving the net as it is")
    first = attempt(network, 0.1)
    if first:
        return Hardened(network, first)
    if _can_match(network, product):
        witnesses = [first.witness] if first.witness else []
        for steps, trained in _trained(network, product, samples, witnesses, seed):
            tell(f"proving the net after {steps} steps of hardening")
            for scale in (1.0, *_SCALES) if steps else _SCALES:
                net = trained.scaled(scale)
                proof = attempt(net, 0.02)
                if proof:
                    return Hardened(net, proof, steps, scale)
                if proof.witness and scale == 1:
                    witnesses.append(proof.witness)
    return Hardened(network, attempt(network, 1, shrinks=True))


def _can_match(network: Network, product: Product) -> bool:
    """No weights help where the net lacks a class or a symbol, or where no proof fits."""
    return (
        product.is_complete
        and network.activation in RATES
        and NO_CLASS not in product.expected
        and not any(product.confirms(network, tree) for tree in product.foreign)
    )


def _trained(
    network: Network, product: Product, samples: Samples | None, witnesses: list[Tree], seed: int
) -> Iterator[tuple[int, Network]]:
    """The net, and then ever more saturated ones. `witnesses` grows between them.

    A net may keep two states in one corner, or have too few corners, and saturation cannot mend
    that. So later tries start from a wider and softer copy.
    """
    yield 0, network
    random = Random(seed)
    given = [] if samples is None else random.sample(samples.trees, min(len(samples), _SAMPLES))
    given = [tree for tree in given if tree.alphabet <= network.alphabet]
    rules = sum(map(len, product.rules.values()))
    rate, decay = RATES[network.activation]
    for number, saturations in enumerate(_TRIES):
        size = network.size + number * max(2, (len(product.states) + 1) // 2)
        while size > network.size and _affordable_width(network, size) < _LEVEL_WIDTH:
            size -= 1
        width = min(max(_LEVEL_WIDTH, rules), _WIDEST, _affordable_width(network, size))
        if not width:
            return
        net = loosened(network, size, random.getrandbits(32)) if number else network
        for done, saturation in enumerate(saturations, 1):
            parts = [part for tree in witnesses for part in tree.subtrees()]
            trees = [*given[:width], *parts[-width:], *_grown(product, width, random)]
            labelled = _labelled(network, product, trees)
            if not len(labelled):
                return
            with threadpool_limits(1):  # the same sums on any number of cores
                trainer = Trainer(net, labelled, batch_size=len(labelled), seed=seed)
                for _ in range(_STEPS):
                    if saturation:
                        trainer.step(rate / 2, saturation=saturation)
                    else:
                        trainer.step(rate, decay)
            net = trainer.network
            yield done * _STEPS, net


def _affordable_width(network: Network, size: int) -> int:
    """How many trees a level of the training set can have, for a net of this size."""
    shape = replace(network.architecture, size=size)
    if shape.dense_weight_count > MAX_WEIGHTS:
        return 0
    features = size**shape.outdegree if shape.multiplies else size * shape.outdegree
    return int(_FEATURES // (_LEVELS * max(1, features)))


def _grown(product: Product, width: int, random: Random) -> list[Tree]:
    """Layers of random rules over the layers below, with every state as a target equally often."""
    into: list[list[tuple[str, list[int]]]] = [[] for _ in product.states]
    for symbol, rows in product.rules.items():
        for target, *children in rows.tolist():
            into[target].append((symbol.name, children))
    everything = [(state, rule) for state, rules in enumerate(into) for rule in rules]
    pools = [[tree] for tree in product.trees]
    for _ in range(_LEVELS):
        states = random.choices(range(len(into)), k=width // 2)
        chosen = [(state, random.choice(into[state])) for state in states]
        chosen += random.choices(everything, k=width - len(chosen))
        made = [
            (state, make_tree(name, tuple([_recent(pools[child], random) for child in children])))
            for state, (name, children) in chosen
        ]
        for state, tree in made:
            pools[state].append(tree)
    return [tree for pool in pools for tree in pool]


def _recent(pool: list[Tree], random: Random) -> Tree:
    """Mostly a late, and so a deep, tree; now and then the smallest."""
    return pool[int(len(pool) * random.random() ** 0.5)] if random.random() < 0.8 else pool[0]


def _labelled(network: Network, product: Product, trees: list[Tree]) -> Samples:
    forest = Forest(trees)
    _, distinct = np.unique(forest.roots, return_index=True)
    is_kept = np.array(product.domain.predict(forest)) & (forest.height[forest.roots] <= _HIGHEST)
    forest = forest.select(distinct[is_kept[distinct]])
    answers = product.automaton.predict(forest)
    return Samples(forest, [network.classes[class_number(network, answer)] for answer in answers])
