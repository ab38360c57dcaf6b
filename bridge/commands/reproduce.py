"""The command `reproduce`."""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator, Sequence
from statistics import mean, median_low
from typing import TYPE_CHECKING, Annotated

import typer

from automata.cli import options as o
from automata.cli import streams
from bridge.commands import options as n

if TYPE_CHECKING:
    from bridge.experiments.forcada import Entry
    from bridge.experiments.frasconi import Measured


def reproduce(
    seeds: Annotated[int, typer.Option(metavar="N", min=1, help="Runs of each problem.")] = 5,
    seed: Annotated[int, typer.Option(metavar="N", help="The first run's seed.")] = 0,
    jobs: Annotated[int, typer.Option(metavar="N", min=-1, help="Workers; -1 is all cores.")] = -1,
    as_json: o.Json = False,
    output: o.Output = None,
) -> None:
    """Print both papers' tables, published beside measured.

    Example:
      treeauto reproduce --seeds 10
    """
    from bridge.experiments import forcada, frasconi

    runs: list[Measured] = []
    with n.progress_bar() as progress:
        for run in frasconi.sweep(range(seed, seed + seeds), jobs or 1):
            runs.append(run)
            progress(f"{run.problem}, seed {run.seed}", len(runs) / seeds / len(frasconi.PUBLISHED))
    gains = forcada.table_one()
    facts = {
        "frasconi": {
            problem: {
                "published": published._asdict(),
                "measured": [run._asdict() for run in runs if run.problem == problem],
            }
            for problem, published in frasconi.PUBLISHED.items()
        },
        "forcada": [entry._asdict() for entry in gains],
    }
    text = "\n\n".join([*_frasconi_tables(runs, seeds), _forcada_table(gains)])
    streams.report(facts, as_json, text, output)


def _frasconi_tables(runs: list[Measured], seeds: int) -> Iterator[str]:
    from bridge.experiments.datasets import DATASETS
    from bridge.experiments.frasconi import PUBLISHED

    setup, results = [], []
    for problem, paper in PUBLISHED.items():
        data, ours = DATASETS[problem], [run for run in runs if run.problem == problem]
        depths, nodes = [d for r in ours for d in r.depths], [n for r in ours for n in r.nodes]
        counts = ours[0].learning_counts, ours[0].test_counts
        net = "third-order" if paper.cell == "frontier" else paper.cell
        setup += [
            [
                problem,
                "published",
                net,
                paper.parameters,
                *_pairs(data.learning, data.test, data.depths, data.nodes),
            ],
            [
                "",
                "measured",
                net,
                ours[0].parameters,
                *_pairs(*counts, (min(depths), max(depths)), (min(nodes), max(nodes))),
            ],
        ]
        states = median_low(run.states for run in ours)
        typical = next(run for run in ours if run.states == states)
        results += [
            [
                problem,
                "published",
                "100%",
                "100%",
                paper.states,
                f"{paper.transitions}/{paper.entries}",
                "",
                "",
            ],
            [
                *["", "measured", f"{mean(run.learning_accuracy for run in ours):.1%}"],
                *[f"{mean(run.test_accuracy for run in ours):.1%}", states],
                f"{typical.transitions}/{typical.entries}",
                f"{sum(run.exact for run in ours)} of {seeds}",
                f"{sum(run.exact_by_default for run in ours)} of {seeds}",
            ],
        ]
    yield _table(
        "Frasconi et al., Table 1: the setup, with 2 neurons",
        ["problem", "", "net", "parameters", "learning", "test", "depth", "nodes"],
        setup,
        "Sets are accepted-rejected. The second net has 29 parameters; the paper prints 21.",
    )
    yield _table(
        f"Frasconi et al., Table 2: the FRA of Algorithm 2, over {seeds} seeds",
        ["problem", "", "learning", "test", "states", "transitions", "exact", "exact by learn"],
        results,
        "Accuracies are means, with don't-cares rejecting; sizes are of the median run.\n"
        "Exact: equal to the truth on every well-formed tree, once don't-cares are resolved.\n"
        "The last column is `treeauto learn` with its defaults on the same samples.",
    )


def _pairs(*pairs: tuple[int, int]) -> list[object]:
    return [f"{first}-{second}" for first, second in pairs]


def _forcada_table(entries: list[Entry]) -> str:
    return _table(
        "Forcada and Carrasco, Table 1: the least gain",
        ["states", "rank", "published", "recomputed", "corrected", "published fails at depth"],
        [
            [
                *entry[:2],
                f"{entry.published:.2f}",
                f"{entry.recomputed:.3f}",
                f"{entry.corrected:.3f}",
                entry.fails_at or "",
            ]
            for entry in entries
        ],
        "Recomputed follows the paper. Corrected also allows a child with every state active.",
    )


def _table(title: str, head: list[str], rows: Iterable[Sequence[object]], note: str) -> str:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table(*head, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        table.add_row(*map(str, row))
    text = io.StringIO()
    Console(file=text, width=110, color_system=None).print(table)
    return "\n".join([title, "", *map(str.rstrip, text.getvalue().splitlines()), "", note])
