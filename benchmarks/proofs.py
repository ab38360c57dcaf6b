"""Print the figures of docs/proofs.md. Times are CPU seconds."""

import argparse
from collections import Counter
from itertools import product
from statistics import median

from encoding import ambiguous
from learning.tasks import TOMITA, task
from sections import run_sections
from symbolic.measuring import show, timed

import bridge
from automata import NFSTA, catalog
from bridge.encoding.weights import Encoding
from bridge.experiments.forcada import PRINTED, counterexample

TARGETED = ["no-b", "contains-fab", "parity", "boolean", "mod-3", *TOMITA]
LANGUAGES = [*TARGETED, "mod-5", "policeman"]
ACTIVATIONS = ["sigmoid", "tanh", "softmax"]


class Tally:
    """Verdicts and times. Each certificate is checked, and each witness is run."""

    def __init__(self):
        self.verdicts, self.seconds, self.checks, self.heights = Counter(), [], [], []

    def prove(self, net, automaton, domain=None):
        proof, seconds = timed(lambda: bridge.prove(net, automaton, on=domain))
        self.verdicts[proof.verdict] += 1
        self.seconds.append(seconds)
        if proof:
            checked, seconds = timed(bridge.check_proof, net, automaton, proof.certificate)
            assert checked, checked
            self.checks.append(seconds)
        elif proof.witness is not None:
            assert net.classify(proof.witness) != automaton.classify(proof.witness)
            self.heights.append(proof.witness.height)
        return proof

    def __str__(self):
        parts = [listed(self.verdicts)]
        for name, values in ("prove", self.seconds), ("check", self.checks):
            if values:
                parts.append(f"{name} {median(values):.2f} s, at most {max(values):.2f}")
        if self.heights:
            parts.append(f"witness height {median(self.heights):g}, at most {max(self.heights)}")
        return "; ".join(parts)


def listed(counts):
    return ", ".join(f"{count} {name}" for name, count in sorted(counts.items()))


def change(hardened):
    if not hardened.proof:
        return "not proved"
    if hardened.refitted:
        return "refitted"
    return "trained" if hardened.steps else "scaled" if hardened.changed else "unchanged"


def learned(options):
    """`learn` with its defaults, then the hardening that `prove=True` adds to it."""
    before, after = Tally(), Tally()
    for name in LANGUAGES:
        changes, exact, seconds = Counter(), 0, []
        for seed in options.seeds:
            given = task(name, seed)
            result = bridge.learn(given.samples, on=given.domain, seed=seed, prove=True)
            trained, automaton = result.extraction.model, result.automaton
            if given.solved_by(automaton):
                exact += 1
                before.prove(trained, automaton, given.domain)
            hardened, spent = timed(hardened_again, result, given)
            assert hardened.network == result.network
            changes[change(hardened)] += 1
            seconds.append(spent)
            if result.proof:
                after.prove(result.network, automaton, given.domain)
        proved = options.runs - changes["not proved"]
        times = f"hardening {median(seconds):.2f} s, at most {max(seconds):.2f}"
        show(name, f"{proved} proved, {exact} exact; {listed(changes)}; {times}")
    show("hardened nets", after, "under 2 s")
    show("the same nets before, where exact", before, "85% decided")


def hardened_again(result, given):
    """`Learned` does not say how its net was changed."""
    trained, automaton = result.extraction.model, result.automaton
    return bridge.harden(trained, automaton, given.samples, on=given.domain, seed=result.seed)


def activations(options):
    """`learn` mostly picks softmax, which is the easiest to prove. Here all take turns."""
    tallies = {activation: Tally() for activation in ACTIVATIONS}
    for (number, name), seed in product(enumerate(LANGUAGES), options.seeds):
        given, activation = task(name, seed), ACTIVATIONS[(number + seed) % len(ACTIVATIONS)]
        result = bridge.learn(
            given.samples, on=given.domain, seed=seed, activation=activation, restarts=4
        )
        if given.solved_by(result.automaton):
            tallies[activation].prove(result.network, result.automaton, given.domain)
    for activation, tally in tallies.items():
        show(f"{activation} nets, not hardened", tally, "85% decided")


def every_subset(states):
    """The most that a proof can be asked for: `g` rotates the states, and `f` unites two sets."""
    numbers = range(states)
    rules = [("a", (), 0), *[("g", (q,), (q + 1) % states) for q in numbers]]
    rules += [("f", row, q) for row in product(numbers, repeat=2) for q in row]
    return NFSTA(rules, [0], alphabet=["b/0"])


def encoded(options):
    sizes = range(1, 9)
    drawn = list(product(sizes, options.seeds))
    families = {
        "random NFSTAs": [catalog.random_nfsta(n, seed=seed) for n, seed in drawn],
        "ambiguous NFSTAs": [ambiguous(n, 2, seed) for n, seed in drawn],
        "random DFSTAs": [catalog.random_dfsta(n, seed=seed) for n, seed in drawn],
        "the counterexample": [counterexample(n, 2) for n in sizes],
        "every subset reachable": [every_subset(n) for n in sizes],
    }
    for name, family in families.items():
        tally = Tally()
        for automaton in family:
            tally.prove(bridge.encode(automaton), automaton)
        show(f"{name}, 1 to 8 states", tally, "proved")
    tally = Tally()
    for states, rank in product(PRINTED, (2, 3, 4)):
        automaton = counterexample(states, rank)
        tally.prove(Encoding(automaton).network(PRINTED[states][rank - 1]), automaton)
    show("the counterexample at the printed gains", tally, "12 refuted")


if __name__ == "__main__":
    run_sections([learned, activations, encoded], argparse.ArgumentParser(description=__doc__))
