"""The published, sound and tight gains."""

from functools import partial

import mpmath
import pytest
import sympy

from automata import NFSTA, InputError, catalog
from bridge import encode, gain, prove, tight_gain
from bridge.encoding.conditions import GAIN, LOW, sound_conditions
from bridge.encoding.tight import counted_gain
from bridge.encoding.weights import Encoding
from bridge.experiments.forcada import PRINTED, chain, counterexample, table_one
from tests.encoding import paper

SOUND = {
    2: (7.178, 9.142, 10.916, 12.603),
    3: (8.361, 11.208, 13.842, 16.379),
    4: (9.142, 12.603, 15.841, 18.976),
    5: (9.727, 13.661, 17.365, 20.961),
}
ABOVE_RANK_ONE = [(states, rank) for states, rank in paper.CELLS if rank > 1]


@pytest.mark.parametrize(("states", "rank"), paper.CELLS)
def test_the_published_gain_is_table_one(states, rank):
    found = gain(states, rank, published=True)
    assert abs(found.gain - PRINTED[states][rank - 1]) <= 0.01
    searched = paper.least_gain(partial(paper.worst_low, states, rank, least_k=1))
    assert found.infimum == pytest.approx(searched, abs=1e-6)


@pytest.mark.parametrize(("states", "rank"), paper.CELLS)
def test_the_sound_gain_is_just_above_the_infimum(states, rank):
    found = gain(states, rank)
    infimum = paper.least_gain(lambda low: states**rank * low)
    assert found.infimum == pytest.approx(infimum, abs=1e-6)
    assert infimum < found.gain <= SOUND[states][rank - 1] + 0.002
    assert (found.kind, found.decided_by.equation) == ("sound", 9)


@pytest.mark.parametrize(("states", "rank"), paper.CELLS)
def test_the_maximum_of_equation_8_has_a_closed_form(states, rank):
    for low in 0.001, 0.05, 0.49:
        assert paper.worst_low(states, rank, low, 0) == pytest.approx(states**rank * low)


@pytest.mark.parametrize(
    ("states", "rank"), [(1, 0), (1, 1), (1, 4), (1, 1000), (2, 2), (5, 4), (2003, 2), (10**6, 12)]
)
def test_the_reported_numbers_meet_the_conditions(states, rank):
    found, rank = gain(states, rank), max(1, rank)
    with mpmath.workdps(100):
        h, low, high = map(mpmath.mpf, (found.gain, found.low, found.high))
        assert 0 < low < 0.5 < high < 1
        assert mpmath.sigmoid(h * (high**rank - 0.5)) > high
        assert mpmath.sigmoid(h * (states**rank * low - 0.5)) < low


def test_known_infima():
    assert gain(1000, 2).infimum == pytest.approx(36.844, abs=0.001)
    assert gain(1000, 4).infimum == pytest.approx(65.630, abs=0.001)
    assert gain(1, 1).infimum == pytest.approx(4)
    for rank, infimum in (2, 7.047), (3, 8.233), (4, 9.019):
        assert gain(1, rank).infimum == pytest.approx(infimum, abs=0.001)
        assert gain(1, rank).decided_by.equation == 7


def test_the_conditions_are_symbolic():
    n, m = sympy.symbols("n m", positive=True, integer=True)
    conditions = {condition.equation: condition for condition in sound_conditions(n, m)}
    assert list(conditions) == [7, 9, 10, 11]
    assert sympy.simplify(conditions[9].worst - n**m * LOW) == 0
    [slope] = sympy.solve(conditions[9].tangency[1], GAIN)
    assert sympy.simplify(slope * n**m * LOW * (1 - LOW)) == 1
    assert r"\epsilon_{0}" in conditions[9].latex()


@pytest.mark.parametrize(
    ("states", "rank"), [(0, 2), (-1, 2), (2, -1), (2.5, 2), ("2", 2), (2, 10**9), (10**9, 10**5)]
)
def test_impossible_sizes_are_refused(states, rank):
    with pytest.raises(InputError):
        gain(states, rank)


@pytest.mark.parametrize(("states", "rank"), ABOVE_RANK_ONE)
def test_the_counterexample(states, rank):
    automaton, trees = counterexample(states, rank), chain(rank, 10_000)
    assert not any(automaton.predict(trees[:20]))
    for published in "published", PRINTED[states][rank - 1]:
        with pytest.warns(UserWarning, match="not shown to suffice"):
            assert encode(automaton, published).accepts(trees[8])
    assert not any(encode(automaton).predict(trees))


def test_table_one_says_where_the_printed_gains_fail():
    failures = {entry[:2]: entry.fails_at for entry in table_one() if entry.fails_at}
    depths = [4, 3, 2, 6, 4, 3, 7, 5, 4, 8, 5, 4]
    assert failures == dict(zip(ABOVE_RANK_ONE, depths)) | {(3, 1): 207}


@pytest.mark.parametrize(("states", "rank"), [(2, 2), (3, 2), (2, 3), (5, 2)])
def test_the_sound_gain_cannot_be_lowered(states, rank):
    automaton, infimum = counterexample(states, rank), gain(states, rank).infimum
    assert infimum < tight_gain(automaton).gain <= gain(states, rank).gain
    assert prove(Encoding(automaton).network(infimum - 0.01), automaton).verdict == "refuted"


def test_the_tight_gain_of_contains_fab():
    automaton = catalog.get("contains-fab")
    found = tight_gain(automaton)
    assert len(automaton.states) == 4
    assert found.gain < 7.2
    assert (found.kind, found.decided_by) == ("tight", None)
    assert found.low < 0.5 < found.high
    assert prove(encode(automaton, found), automaton)


def test_counting_rules_lowers_the_gain_and_can_leave_equation_7_to_decide():
    rules = [("a", (), 0), *[("f", (q, q, q), q + 1) for q in range(30)]]
    counted = counted_gain(Encoding(NFSTA(rules, [30])))
    assert counted.decided_by.equation == 7
    assert counted.gain == gain(1, 3).gain < gain(31, 3).gain
