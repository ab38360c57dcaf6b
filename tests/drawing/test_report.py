"""The report says what happened, in order, and is one file."""

from dataclasses import replace
from html.parser import HTMLParser

import pytest

import bridge
from automata import Samples, Tree, catalog, equal
from bridge.report import write_report
from tests.drawing.cases import ODD_NAMES


class Page(HTMLParser):
    """The tags and attributes of a page, and the text under each id."""

    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.text, self._id = [], [], {}, None
        self.source = path.read_text(encoding="utf-8")
        self.feed(self.source)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes
        self._id = dict(attributes).get("id", self._id)

    def handle_data(self, data):
        if self._id:
            self.text[self._id] = self.text.get(self._id, "") + data


@pytest.fixture
def report(tmp_path):
    def written(result, samples, **options):
        write_report(result, samples, tmp_path / "report.html", **options)
        return Page(tmp_path / "report.html")

    return written


def test_a_wrong_result_shows_its_counterexample_and_loads_nothing(learned, samples, report):
    truth = ~catalog.get("boolean")
    verdict = equal(learned.automaton, truth)
    page = report(learned, samples, truth_verdict=verdict, command="treeauto learn '<a>.tsv'")
    sections = "verdict automaton state-space counterexample suspects training settings"
    assert list(page.text) == sections.split()
    assert "differs from the truth" in page.text["verdict"]
    assert str(verdict.witness) in page.text["counterexample"]
    answer = "accepted" if learned.automaton.accepts(verdict.witness) else "rejected"
    assert f"learned: {answer}" in page.text["counterexample"]
    assert "treeauto learn '<a>.tsv'" in page.text["settings"] and "seed0" in page.text["settings"]
    addresses = [value for name, value in page.attributes if name in ("src", "href")]
    assert len(addresses) == 4 and all(a.startswith(("data:", "#")) for a in addresses)
    assert not any(word in page.source for word in ("http:", "https:", "url(", "@import"))
    assert not {"script", "link", "iframe", "object"} & set(page.tags)


def test_a_right_result_says_so_the_same_way_twice(learned, samples, report):
    verdict = equal(learned.automaton, catalog.get("boolean"))
    page = report(learned, samples, truth_verdict=verdict)
    assert "equals the truth" in page.text["verdict"] and "none was tried" in page.text["verdict"]
    assert "counterexample" not in page.text and "None" in page.text["suspects"]
    assert report(learned, samples, truth_verdict=verdict).source == page.source


def test_a_proof_of_another_net_gets_a_plot_of_its_own(learned, samples, report):
    net = bridge.encode(learned.automaton)
    page = report(
        replace(learned, network=net, proof=bridge.prove(net, learned.automaton)), samples
    )
    assert "proved: " in page.text["verdict"] and "hardened net" in page.text["state-space"]


def test_a_refuted_proof_is_not_reported_as_a_success(learned, samples, report):
    net = learned.network.scaled(0.01)
    proof = bridge.prove(net, learned.automaton, max_steps=100_000)
    page = report(replace(learned, network=net, proof=proof), samples)
    assert ("class", "doubtful") in page.attributes and "refuted" in page.text["verdict"]
    assert str(proof.witness) in page.text["counterexample"]


def test_odd_names_stay_text(report):
    trees = [Tree(name) for name in ODD_NAMES] * 6
    classes = ["<script>" if i % len(ODD_NAMES) % 2 else r"$\zork$" for i in range(len(trees))]
    samples = Samples([*trees, Tree("<b>")], [*classes, r"$\zork$"])
    result = bridge.learn(samples, restarts=1, size=2, steps=100)
    page = report(result, samples)
    assert all(name in page.text["automaton"] for name in [*ODD_NAMES, r"$\zork$"])
    assert f"{len(samples)}$\\zork$<script><b>" in page.text["suspects"]
    assert not {"script", "b"} & set(page.tags)
