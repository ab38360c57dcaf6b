"""Clocks, memory and the corpus's tables."""

import csv
import gc
import multiprocessing
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path


def timed(function, *arguments):
    """The result, and the CPU seconds that it took."""
    start = time.process_time()
    result = function(*arguments)
    return result, time.process_time() - start


def best_of(repeats, function, *arguments):
    times = []
    for _ in range(repeats):
        gc.collect()
        times.append(timed(function, *arguments)[1])
    return min(times)


def children_seconds():
    """The CPU seconds of all the child processes that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def isolated(function, *arguments):
    """In a process of its own, so that peak memory is this function's."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        return pool.submit(function, *arguments).result()


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024  # Linux counts in KB


def answers(corpus: Path, name):
    with (corpus / "answers" / f"{name}.tsv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def show(what, figure, target=""):
    print(f"{what:<44} {figure}" + (f"   [target: {target}]" if target else ""), flush=True)
