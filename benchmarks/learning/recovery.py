"""How often `learn`, with its defaults, gives exactly the language."""

import time
from statistics import median
from typing import NamedTuple

from joblib import Parallel, delayed
from tasks import task

import bridge
from automata.learning import infer
from bridge.learning.problem import Problem


class Run(NamedTuple):
    exact: bool
    seconds: float
    stop_reason: str
    restarts: int


def by_net(name, seed, noise=0.0):
    given = task(name, seed, noise)
    start = time.process_time()
    result = bridge.learn(given.samples, on=given.domain, seed=seed)
    seconds = time.process_time() - start
    return Run(given.solved_by(result.automaton), seconds, result.stop_reason, len(result.attempts))


def by_merging(name, seed, noise=0.0, tolerances=(0,)):
    """Of several tolerances, the best by the measure that `learn` uses."""
    given = task(name, seed, noise)
    start = time.process_time()
    bits = Problem(given.samples, None).language_bits
    results = [infer(given.samples, tolerance=tolerance) for tolerance in tolerances]
    best = min(results, key=lambda result: bits(result.automaton, len(result.suspects)))
    return Run(given.solved_by(best.automaton), time.process_time() - start, best.stop_reason, 0)


def by_tolerant_merging(name, seed, noise=0.0):
    return by_merging(name, seed, noise, (4, 16, 64, 256))


def measured(learner, name, options, noise=0.0):
    """One run for each seed. It prints their row of the table."""
    tasks = [delayed(learner)(name, seed, noise) for seed in options.seeds]
    runs = Parallel(options.jobs)(tasks)
    times = [run.seconds for run in runs]
    missed = [f"{s} ({run.stop_reason})" for s, run in zip(options.seeds, runs) if not run.exact]
    print(
        f"{name:<13} {learner.__name__:<19} noise {noise:<4} "
        f"exact {sum(run.exact for run in runs):>2} of {len(runs)}  "
        f"median {median(times):4.1f} s  slowest {max(times):4.1f} s  "
        f"most restarts {max(run.restarts for run in runs):>2}"
        + (f"  missed: {', '.join(missed)}" if missed and learner is by_net else ""),
        flush=True,
    )
    return runs


def report(names, options):
    for name in names:
        measured(by_net, name, options)
        measured(by_merging, name, options)
