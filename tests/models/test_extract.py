"""The contest of `extract`, on models whose every answer is known."""

from random import Random

import numpy as np
import pytest
from hypothesis import given, settings

from automata import DFSTA, Forest, HedgeAutomaton, InputError, Tree, Verdict, catalog, equal
from automata.learning import Learned, Scores
from automata.trees.samples import forest_of
from bridge import encode, extract
from bridge.extraction.judging import Entry, marks, winner
from bridge.extraction.probes import Probes
from bridge.extraction.subject import EDGE, FAR, NEAR, Exam, Subject
from bridge.plots import cluster_errors
from neural.models import Adapter
from tests.models.toys import HAS_B, Exact, Forgetful, trees_up_to
from tests.strategies import random_dfsta, random_tree, randoms

WORDS = DFSTA.universal(HAS_B.alphabet)
SHORT = trees_up_to(4, WORDS)
QUICK = {"max_nodes": 40_000, "max_steps": 5_000_000}


class Box(Adapter):
    """A model without states. It keeps the trees that it was asked about."""

    def __init__(self, function):
        self.function, self.asked = function, []

    def predict(self, trees):
        trees = list(forest_of(trees))
        self.asked += trees
        return list(map(self.function, trees))


def exam_of(function, near, far=()):
    exam = Exam(Subject(Box(function), Forest(near), WORDS.alphabet, None, False, None))
    exam.add({NEAR: near, FAR: list(far)})
    return exam


def but_for(*words):
    return (HAS_B - DFSTA.from_trees(words)).minimize()


@pytest.mark.parametrize("name", ["boolean", "tomita-3"])
@pytest.mark.parametrize("refine", [False, True])
def test_a_regular_model_is_recovered_from_trees_that_lack_some_symbols(name, refine):
    truth = catalog.get(name)
    everything = DFSTA.universal(truth.alphabet)
    few = list(everything.enumerate(2))
    assert not equal(extract(Exact(truth), few, method="clusters").automaton, truth)
    found = extract(Exact(truth), few, refine=refine, on=everything, **QUICK)
    assert found.stop_reason == "equivalent" and equal(found.automaton, truth)
    assert isinstance(found, Learned) and (found.checked_size is not None) == refine


def test_a_fault_beyond_the_given_words_is_seen_by_the_default():
    model, forgotten = Forgetful(6), Tree.from_word("baaaaaa")
    plain, found = extract(model, SHORT, method="clusters"), extract(model, SHORT, **QUICK)
    assert equal(plain.automaton, HAS_B) and (plain.queries, plain.source) == (0, "clusters")
    assert (len(found.automaton.states), found.source) == (7, "lstar")
    for extraction in plain, found:
        verdict = extraction.compare(HAS_B)
        assert isinstance(verdict, Verdict) and not verdict
        assert (verdict.holds, verdict.wrong, verdict.witness) == (False, "model", forgotten)
        assert "b a a a a a a" in verdict.reason


def test_a_fault_too_rare_for_random_words_is_seen_by_refinement():
    model = Forgetful(30)
    assert equal(extract(model, SHORT, **QUICK).automaton, HAS_B)
    refined = extract(model, SHORT, refine=True, **QUICK | {"max_nodes": 200_000})
    assert len(refined.automaton.states) == 31
    cut = extract(model, SHORT, refine=True, max_refined_states=10, **QUICK)
    assert cut.exhausted and cut.automaton.accepts(cut.witness)
    assert "b" not in cut.witness.to_word()[-30:]


@pytest.mark.parametrize("method", [None, "lstar", "merging"])
def test_a_black_box_gets_no_tree_larger_than_the_given_ones_or_outside_the_domain(method):
    truth, on = catalog.get("tomita-4"), catalog.get("tomita-7")
    box, words = Box(truth.accepts), on.sample(200, (1, 12))
    found = extract(box, words, method=method, on=on, **QUICK)
    assert equal(found.automaton, truth, on=on) and found.source in (method or "lstar", "merging")
    assert max(tree.size for tree in box.asked) == 12 and all(on.predict(box.asked))
    assert len(box.asked) == found.queries + len(words)
    with pytest.raises(InputError, match="no regions"):
        found.regions(np.zeros((1, 1)))
    with pytest.raises(InputError, match="clustered no states"):
        cluster_errors(found)


def test_a_classifier_over_unranked_trees():
    box = Box(lambda tree: "xyz"[sum(child.label == "b" for child in tree.children) % 3])
    everything = HedgeAutomaton.parse("q -> {a, b}(q*)", final="q")
    found = extract(box, everything.sample(100, (1, 9)), unranked=True, max_size=30, **QUICK)
    larger = everything.sample(200, (10, 30), seed=1)
    assert isinstance(found.automaton, HedgeAutomaton) and found.fidelity(larger).share == 1


def test_merging_or_repair_finds_the_small_machine_behind_rare_slips():
    """L* would spend a state on each slip."""
    truth = catalog.get("tomita-6")

    def slips(tree):
        return tree.size > 12 and int("".join(tree.to_word()), 2) % 997 == 0

    box = Box(lambda tree: truth.accepts(tree) != slips(tree))
    found = extract(box, truth.labelled_samples(300, (1, 25)), max_nodes=300_000)
    assert equal(found.automaton, truth) and found.exhausted
    assert box.classify(found.witness) != truth.accepts(found.witness)
    assert {rival.method for rival in found.rivals} >= {"lstar", "merging"}


def test_labels_are_not_read_and_a_seed_repeats_the_run():
    samples = HAS_B.labelled_samples(60, (1, 8), noise=0.4)
    runs = [extract(Forgetful(9), trees, **QUICK) for trees in (samples, samples.trees)]
    assert len({(run.automaton, run.queries, run.counterexamples) for run in runs}) == 1


@pytest.mark.parametrize("model", [Forgetful(6), Box(HAS_B.accepts)])
def test_without_time_it_gives_its_best_so_far(model):
    found = extract(model, SHORT, timeout=1e-9)
    wrong = [i for i, t in enumerate(SHORT) if found.automaton.accepts(t) != HAS_B.accepts(t)]
    assert found.exhausted and list(found.suspects) == wrong


def test_no_fidelity_is_claimed_for_trees_that_were_not_drawn():
    found = extract(Forgetful(6), SHORT, timeout=1e-9)
    assert [rival[2:] for rival in found.rivals] == [(None, None)] and "faithful" not in str(found)


def test_a_difference_on_a_subtree_that_merging_asked_about_is_a_witness():
    given = WORDS.sample(100, (20, 30))
    found = extract(Box(lambda tree: tree.size == 9), given, method="merging", **QUICK)
    assert found.exhausted and found.automaton.accepts(found.witness) != (found.witness.size == 9)


def test_a_classifier_stays_one_where_no_tree_that_counts_has_a_class():
    box = Box(lambda tree: "x" if HAS_B.accepts(tree) else None)
    assert extract(box, SHORT, **QUICK).automaton.classify("b(_)") == "x"
    for on in ~HAS_B, WORDS - WORDS:
        assert extract(box, SHORT, on=on, **QUICK).automaton.is_classifier


def test_one_long_word_does_not_take_the_nodes_of_all_the_others():
    given = [*trees_up_to(8, WORDS), Tree.from_word("ab" * 900)]
    probes = Subject(Forgetful(6), Forest(given), WORDS.alphabet, None, False, None).probes
    trees = probes.near(50, Random(0)) + probes.far(50, Random(0), HAS_B)
    assert max(tree.size for tree in trees) <= 100 and probes.mean_size < 60


def test_the_smaller_machine_wins_at_equal_fidelity():
    long = Tree.from_word("b" * 9)
    entries = [Entry("lstar", but_for(long)), Entry("merging", HAS_B)]
    exam = exam_of(HAS_B.accepts, SHORT)
    assert winner(marks(entries, exam, None, np.inf)).entry.method == "merging"
    exam = exam_of(but_for(long).accepts, [*SHORT, long])
    assert winner(marks(entries, exam, None, np.inf)).entry.method == "lstar"


def test_the_clusters_do_not_give_way_to_luck_or_to_a_rival_that_is_worse_on_far_trees():
    words = [tree for tree in trees_up_to(8, WORDS) if HAS_B.accepts(tree)]
    exam = exam_of(HAS_B.accepts, words[:200], words[200:])
    ours = Entry("clusters", but_for(*words[:20]))
    for wrong, wins in (words[20:38], False), (words[200:201], False), (words[20:22], True):
        rival = Entry("lstar", but_for(*wrong))
        assert (winner(marks([ours, rival], exam, None, np.inf)).entry is rival) == wins


def test_the_clusters_do_not_give_way_to_a_rival_that_may_be_worse_on_the_largest_trees():
    words = [tree for tree in trees_up_to(8, WORDS) if HAS_B.accepts(tree)]
    exam = exam_of(HAS_B.accepts, words[:200])
    exam.add({EDGE: words[200:]})
    ours = Entry("clusters", but_for(*words[:40], *words[200:203]))
    for wrong, wins in (words[203:205], False), (words[200:202], True):
        rival = Entry("lstar", but_for(*wrong))
        assert (winner(marks([ours, rival], exam, None, np.inf)).entry is rival) == wins


def test_far_trees_alone_buy_many_states_only_for_a_machine_without_errors():
    far = [Tree.from_word("b" * length) for length in range(12, 20)]
    model = but_for(*far)
    exam = exam_of(model.accepts, trees_up_to(11, WORDS), far)
    for rival, wins in (but_for(*far[1:]), False), (model, True):
        entries = [Entry("merging", HAS_B), Entry("lstar", rival)]
        assert (winner(marks(entries, exam, None, np.inf)).entry.method == "lstar") == wins


def test_the_clusters_do_not_give_way_to_a_rival_that_loses_a_class_on_the_largest_trees():
    words = trees_up_to(8, WORDS)[-128:]
    rare, common = words[:10], words[10:]
    ours = Entry("clusters", DFSTA.from_trees([*rare, *common[:60]]).minimize())
    exam = exam_of(rare.__contains__, SHORT)
    exam.add({EDGE: words})
    for kept, wins in (rare, True), (rare[:2], False):
        rival = Entry("lstar", DFSTA.from_trees(kept).minimize())
        assert (winner(marks([ours, rival], exam, None, np.inf)).entry is rival) == wins


@settings(max_examples=20)
@given(randoms)
def test_new_trees_stay_within_the_domain_and_the_size(random):
    domain = random_dfsta(random, "a/0 b/0 g/1 f/2").minimize()
    trees = [random_tree(random, domain.alphabet, 3) for _ in range(40)]
    inside = [tree for tree in trees if domain.accepts(tree)]
    probes, sizes = Probes(Forest(inside), domain, 24), [tree.size for tree in inside]
    near, far = probes.near(30, Random(0)), probes.far(30, Random(0), domain)
    edge = probes.edge(30, Random(0), [domain])
    assert all(domain.accepts(tree) and tree.size <= 24 for tree in near + far + edge)
    assert all(min(sizes) <= tree.size <= max(sizes) for tree in near)


def test_the_largest_new_trees_reach_a_class_that_random_ones_miss():
    no_b = (~HAS_B).minimize()
    given = Forest([Tree.from_word("a" * n + end) for n in range(4, 20) for end in ("", "ba")])
    edge = Probes(given, WORDS.minimize(), 40).edge(400, Random(0), [no_b])
    assert sum(no_b.accepts(tree) and tree.size > 30 for tree in edge) > 50


def test_fidelity_is_the_share_of_equal_answers():
    plain, words = extract(Forgetful(6), SHORT, method="clusters"), trees_up_to(8, WORDS)
    scores = plain.fidelity(words)
    assert type(scores) is Scores and scores.seen == len(SHORT)
    assert scores.share == pytest.approx(1 - 1 / len(words))  # only baaaaaa
    assert plain.fidelity().seen == 0


def test_a_right_model_is_not_blamed_for_its_extraction():
    truth = catalog.get("mod-3")
    verdict = extract(Exact(truth), ["0", "1"], dont_cares="reject").compare(truth)
    assert verdict.wrong == "extraction" and truth.accepts(verdict.witness)


def test_compare_holds_only_with_a_proof():
    truth = catalog.get("parity")
    trees = truth.labelled_samples(30, (1, 7))
    assert extract(encode(truth), trees, method="clusters").compare(truth).holds
    foreign = extract(Exact(truth), trees, method="clusters")
    assert foreign.compare(truth, max_steps=99).holds is None


def test_compare_leaves_out_an_empty_word_that_the_model_cannot_read():
    box, truth = Box(lambda tree: tree.size > 1 and "b" not in str(tree)), ~HAS_B
    box.reads_empty_word = False
    found = extract(box, trees_up_to(6, WORDS)[1:], **QUICK)
    assert found.compare(truth, max_steps=10_000).wrong is None


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        (Forgetful(6), {"method": "spectral"}, "one of clusters"),
        (Forgetful(6), {"method": "lstar", "clusters": 3}, "do not apply"),
        (Forgetful(6), {"method": "merging", "refine": True}, "refine feeds"),
        (Forgetful(6), {"max_nodes": 0}, "1 or more"),
        (Box(HAS_B.accepts), {"method": "clusters"}, "needs a model with states"),
        (Box(lambda tree: 1 / (1 + tree.size)), {}, "looks like a score"),
    ],
)
def test_bad_arguments(model, options, message):
    with pytest.raises(InputError, match=message):
        extract(model, SHORT, **options)
