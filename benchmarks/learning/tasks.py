"""The languages of the benchmarks, with the samples that a seed gives."""

from typing import NamedTuple

from automata import DFSTA, Samples, TreeAutomaton, catalog, equal
from bridge.experiments.datasets import DATASETS

PAPER = list(DATASETS)
TOMITA = [f"tomita-{number}" for number in range(1, 8)]
LANGUAGES = ["parity", "boolean", "mod-3", "mod-5", *TOMITA, "grandchild-1", "grandchild-2"]
RANDOM = ["random-5", "random-10", "random-20"]
NOISY = ["boolean", "mod-3", "tomita-4"]

_COUNTS = {
    "mod-5": 10_000,
    "grandchild-2": 10_000,
    "random-5": 4_000,
    "random-10": 8_000,
    "random-20": 32_000,
}


class Task(NamedTuple):
    samples: Samples
    truth: TreeAutomaton
    domain: DFSTA | None  # only where the language is defined on well-formed trees alone

    def solved_by(self, automaton):
        return bool(equal(automaton, self.truth, on=self.domain))


def task(name, seed, noise=0.0):
    """Each seed draws its own samples, and for `random-N` its own automaton."""
    if name in DATASETS:
        return Task(DATASETS[name].samples(seed)[0], catalog.get(name), catalog.domain(name))
    random = name in RANDOM
    truth = catalog.get(f"{name}-{seed}" if random else name)
    count = _COUNTS.get(name, 5_000)
    samples = truth.labelled_samples(count, noise=noise, every_rule=random, seed=seed)
    return Task(samples, truth, None)
