"""Print the figures of docs/encoding.md. Times are CPU seconds."""

import argparse
import os
import subprocess
import sys
from itertools import product, starmap
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
from sections import run_sections
from symbolic.measuring import show, timed

import automata
import bridge
from automata import NFSTA, Forest, Tree, catalog
from bridge.encoding.weights import Encoding
from bridge.experiments.forcada import PRINTED, chain, counterexample
from neural import Network

CELLS = list(product(PRINTED, (1, 2, 3, 4)))


def command(*words):
    """The CPU seconds and peak megabytes of `treeauto`, start-up included."""
    line = [sys.executable, "-m", "automata.cli", *map(str, words)]
    process = subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, line
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024  # Linux counts in KB


def gains(_):
    gaps = [abs(bridge.gain(n, m, published=True).gain - PRINTED[n][m - 1]) for n, m in CELLS]
    show("published gain, from Table 1", f"at most {max(gaps):.4f}", "0.01")
    gaps = [sound.gain - sound.infimum for sound in starmap(bridge.gain, CELLS)]
    show("sound gain, above the infimum", f"{min(gaps):.4f} to {max(gaps):.4f}", "0 to 0.002")
    for states, flags in product((1, 2003), ([], ["--published"])):
        seconds, _ = command("gain", "--states", states, "--rank", 2, *flags)
        show(" ".join([f"gain --states {states} --rank 2", *flags]), f"{seconds:.2f} s", "2 s")
    wrong = right = 0
    for states, rank in CELLS:
        if rank > 1:
            automaton, trees = counterexample(states, rank), chain(rank, 10_000)
            wrong += Encoding(automaton).network(PRINTED[states][rank - 1]).accepts(trees[-1])
            right += not any(bridge.encode(automaton).predict(trees))
    show("counterexample at depth 10,000", f"{wrong} wrong as printed, {right} right", "12, 12")
    for name in "contains-fab", "parity", "boolean", "mod-5", "grandchild-3":
        automaton = catalog.get(name)
        tight, seconds = timed(bridge.tight_gain, automaton)
        sound = bridge.gain(len(automaton.states), automaton.alphabet.max_rank)
        show(f"tight gain of {name}", f"{tight.gain} against {sound.gain}, {seconds:.2f} s")


def ambiguous(states, rank, seed):
    """Each possible rule of `f` and `g` with one probability, from 0.1 to 1; `c` has no rule."""
    random, numbers = Random(seed), range(states)
    density = random.choice([0.1, 0.3, 0.5, 0.9, 1.0])
    rules = [("a", (), q) for q in numbers] + [("b", (), random.choice(numbers))]
    for name, arity in ("g", 1), ("f", rank):
        rows = product(numbers, repeat=arity + 1)
        rules += [(name, row, q) for q, *row in rows if random.random() < density]
    final = random.sample(numbers, random.randint(1, states))
    return NFSTA(rules, final, states=numbers, alphabet=f"c/0 g/1 f/{rank}")


def spines(alphabet, random, count=10, height=300):
    """Long paths, on which errors add up. Each has its own few siblings."""
    leaves = [Tree(name) for name, rank in alphabet if not rank]
    inner = [symbol for symbol in alphabet if symbol.rank]
    for _ in range(count):
        tree, siblings = random.choice(leaves), random.choices(leaves, k=2)
        for name, rank in random.choices(inner, k=height):
            children = random.choices(siblings, k=rank - 1)
            children.insert(random.randrange(rank), tree)
            tree = Tree(name, children)
            if len(siblings) < 4 and random.random() < 0.02:
                siblings.append(tree)
        yield tree


def active(options):
    cases = []
    for states, rank, seed in product(range(1, 7), (2, 3), options.seeds):
        sparse = catalog.random_nfsta(states, f"a/0 b/0 g/1 f/{rank}", seed)
        for automaton in sparse, ambiguous(states, rank, seed):
            trees = list(spines(automaton.alphabet, Random(seed)))
            forest = Forest(trees)
            sets = {node: found for tree in trees for node, found in automaton.run(tree).items()}
            wanted = [[q in sets[node] for q in automaton.states] for node in forest.subtrees]
            cases.append((automaton, forest, np.array(wanted)))
    nodes = sum(len(wanted) for *_, wanted in cases)
    for kind in "threshold", "sound", "tight":
        wrong, times = 0, []
        for automaton, forest, wanted in cases:
            net, seconds = timed(bridge.encode, automaton, kind)
            wrong += ((net.states(forest) > 0.5) != wanted).any(axis=1).sum()
            times.append(seconds)
        figure = (
            f"{wrong} of {nodes:,} nodes differ; {median(times):.2f} s, at most {max(times):.2f}"
        )
        show(f"{len(cases)} NFSTAs, {kind}", figure, "0")


def large(options):
    if options.corpus is None:
        show("A2003", "skipped: give --corpus, or set TREEAUTO_CORPUS")
        return
    [path] = (Path(options.corpus) / "artmc").glob("A2003*")
    with TemporaryDirectory() as folder:
        seconds, megabytes = command("encode", path, "-o", f"{folder}/net.npz")
        net = Network.load(f"{folder}/net.npz")
    figure = f"{seconds:.2f} s, {megabytes:.0f} MB, {net.parameter_count:,} parameters"
    show("encode A2003", figure, "5 s, 1 GB")
    samples = automata.read(path).labelled_samples(1000, seed=options.seed)
    answers, seconds = timed(net.predict, samples.forest)
    agreed = sum(answer == label for answer, label in zip(answers, samples.labels))
    figure = f"{agreed} of {len(samples)} ({sum(samples.labels)} accepted), {seconds:.1f} s"
    show("its net agrees on", figure, "all")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", default=os.environ.get("TREEAUTO_CORPUS"), help="its folder")
    run_sections([gains, large, active], parser)
