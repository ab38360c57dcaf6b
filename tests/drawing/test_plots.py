"""The plots show the numbers that they were given, in the right places."""

from itertools import combinations, product

import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from scipy.spatial import ConvexHull

import bridge
from automata import InputError, catalog
from bridge import plots
from bridge.encoding.gains import gain
from bridge.plots import geometry
from bridge.plots.gains import needed_gain
from neural import Network


@pytest.fixture
def ax():
    figure = Figure((3.4, 3.6), layout="constrained")
    FigureCanvasAgg(figure)
    return figure.add_subplot()


def points(ax, label):
    (line,) = (line for line in ax.lines if line.get_label() == label)
    return line.get_xydata()


def test_two_neurons_are_plotted_as_they_are(learned, samples, ax):
    net, extraction = learned.network, learned.extraction
    assert plots.state_space(net, samples, extraction, ax=ax) is ax
    states = net.states(samples.forest)
    for label, answer in ("accepted", True), ("rejected", False):
        own = states[np.array(net.output(states)) == answer].round(4)
        assert set(map(tuple, points(ax, label))) == set(map(tuple, own))
    assert (points(ax, "centroid") == extraction.centroids).all()
    cells = [patch.get_path() for patch in ax.patches if not patch.get_fill()]
    assert len(cells) == len(extraction.centroids)
    for state, region in zip(states, extraction.regions(states)):
        assert cells[region].contains_point(state)
    shaded = [patch.get_path() for patch in ax.patches if patch.get_fill()]
    assert [any(cell.contains_point(c) for cell in shaded) for c in extraction.centroids] == [
        state in extraction.fra.final for state in extraction.region_states
    ]


@pytest.mark.parametrize("size", [1, 2, 5])
def test_names_stay_in_the_axes_and_off_each_other(size, samples, ax):
    net = Network.random(samples.alphabet, size, seed=3).scaled(6)
    extraction = bridge.extract(net, samples, clusters=8, dont_cares="reject")
    plots.state_space(net, samples, extraction, ax=ax)
    ax.figure.draw_without_rendering()
    assert sorted(text.get_text() for text in ax.texts) == [f"$s_{{{n}}}$" for n in range(1, 9)]
    boxes = [Text.get_window_extent(text) for text in ax.texts]  # without the leader lines
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    assert all(ax.bbox.contains(*corner) for box in boxes for corner in box.corners())
    assert ax.get_xlabel().startswith("PC 1" if size > 2 else "neuron 1")


def test_the_projection_is_scikit_learns_pca(samples, ax):
    from sklearn.decomposition import PCA

    net = Network.random(samples.alphabet, 5, seed=1).scaled(5)
    plots.state_space(net, samples, ax=ax)
    drawn = np.vstack([line.get_xydata() for line in ax.lines])
    expected = PCA(2).fit_transform(np.unique(net.states(samples.forest).round(4), axis=0))
    assert np.sort(np.abs(drawn), axis=0) == pytest.approx(np.sort(np.abs(expected), axis=0))


@pytest.mark.parametrize("name", ["parity", "mod-3"])
def test_a_proofs_boxes_hold_every_state(name, ax):
    automaton = catalog.get(name)
    net, trees = bridge.encode(automaton), automaton.labelled_samples(30)
    proof = bridge.prove(net, automaton)
    plots.state_space(net, trees, proof=proof, ax=ax)
    boxes = ax.collections[0].get_paths()
    assert len(boxes) == proof.certificate.box_count
    for state in np.vstack([line.get_xydata() for line in ax.lines]):
        assert any(box.contains_point(state) for box in boxes)
    with pytest.raises(InputError, match="another net"):
        plots.state_space(net.scaled(2), trees, proof=proof, ax=ax)


def test_a_projected_box_is_the_hull_of_its_corners():
    sides = np.random.default_rng(0).normal(size=(6, 2))
    sides[0] = -1, 0
    corners = np.array(list(product([0, 1], repeat=6))) @ sides + [3, 4]
    expected = corners[ConvexHull(corners).vertices]
    outline = geometry.shadow(np.array([3.0, 4.0]), sides)
    assert set(map(tuple, outline.round(9))) == set(map(tuple, expected.round(9)))


def test_only_a_label_in_dollars_is_maths(learned, samples, ax):
    first, second = list(dict.fromkeys(learned.extraction.region_states))[:2]
    labels = {first: r"a $\zork$ b", second: r"$\top$"}
    plots.state_space(learned.network, samples, learned.extraction, labels=labels, ax=ax)
    ax.figure.draw_without_rendering()  # unknown maths would raise here
    assert {r"a \$\zork\$ b", r"$\top$"} <= {text.get_text() for text in ax.texts}


def test_bad_input_is_refused(learned, samples, ax):
    with pytest.raises(InputError, match="no states"):
        plots.state_space(learned.network, [], ax=ax)
    with pytest.raises(InputError, match="no region"):
        plots.state_space(learned.network, samples, learned.extraction, labels={"x": "y"}, ax=ax)
    with pytest.raises(InputError, match="another model"):
        plots.state_space(Network.random(samples.alphabet, 3), samples, learned.extraction, ax=ax)


def test_training_curves(ax):
    assert plots.training_curves([0.5, 0.1], [[0.9], [0.8, 0.7]], ax=ax) is ax
    assert points(ax, "chosen net").tolist() == [[1, 0.5], [2, 0.1]] and len(ax.lines) == 3


def test_cluster_errors_on_axes_of_their_own(learned):
    ax = plots.cluster_errors(learned.extraction)
    pyplot.close(ax.figure)
    assert dict(ax.lines[0].get_xydata()) == learned.extraction.errors
    assert points(ax, "chosen")[0, 0] == learned.extraction.clusters


@pytest.mark.parametrize(("states", "rank", "least"), [(4, 2, 12.603), (1, 3, 8.233)])
def test_the_feasible_region_starts_at_the_least_gain(states, rank, least, ax):
    margins, conditions = np.geomspace(1e-4, 0.49, 300), gain(states, rank).conditions
    lowest = [needed_gain(conditions, margins, high=high).min() for high in (False, True)]
    assert max(lowest) == pytest.approx(least, abs=0.002)
    plots.gain_region(states, rank, ax=ax)
    front = ax.collections[-1].get_paths()[0].vertices
    assert front[:, 1].min() == pytest.approx(least, abs=0.002)
    assert points(ax, "as published")[:, 1].min() < least


def test_regions_can_be_named_after_the_minimal_automaton(learned, samples, ax):
    plots.state_space(learned.network, samples, learned.extraction, minimal=True, ax=ax)
    for state, tree in learned.automaton.smallest_trees().items():
        (region,) = learned.extraction.regions(learned.network.states([tree])[-1:])
        assert ax.texts[region].get_text() == f"$q_{{{state}}}$"
