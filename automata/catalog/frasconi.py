"""The three problems of Frasconi et al., and their domains."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import product

from automata.machines import DFSTA, NFSTA
from automata.machines.naming import RuleLike
from automata.trees import EMPTY

_NO_B_ALPHABET = "_/0 a/0 b/0 a/1 b/1 a/2 b/2"


def no_b() -> DFSTA:
    return DFSTA.from_function(
        _NO_B_ALPHABET,
        lambda label, below: "seen" if label == "b" or "seen" in below else "clean",
        lambda state: state == "clean",
    )


def no_b_domain() -> DFSTA:
    """A trailing `_` is left out, so `_` is only ever the left sibling of a real node."""
    rows = [(), ("tree",), ("tree", "tree"), ("empty", "tree")]
    rules: list[RuleLike] = [(label, row, "tree") for label in "ab" for row in rows]
    return DFSTA([(EMPTY.name, (), "empty"), *rules], ["tree"])


def contains_fab() -> NFSTA:
    return NFSTA.containing("f(a, b)")


def policeman(final: Iterable[str]) -> DFSTA:
    """Well-formed figures reach `stop` or `go`. Children stand at N, NW, NE, SW, SE and S.

    The torso has the head at N and the hips at S. The hips have legs at SW and SE, each with a
    foot at S. An arm is raised (NW or NE, hand at N) or lowered (SW or SE, hand at S).
    """
    no = "empty"
    tips = ["tip", "red"]  # a head, a hand or a foot
    limbs = ["lowered", "lowered-red"]  # a leg or a lowered arm, by the colour of its tip
    shapes: dict[tuple[str, ...], str] = {}
    for tip, limb in zip(tips, limbs):
        shapes[(tip,)] = "raised"
        shapes[(no, no, no, no, no, tip)] = limb
    for legs in product(limbs, repeat=2):
        shapes[(no, no, no, *legs)] = "hips"
    arms = [("raised", no), *((no, limb) for limb in limbs)]
    for head, (nw, sw), (ne, se) in product(tips, arms, arms):
        shapes[head, nw, ne, sw, se, "hips"] = "go" if sw == se == "lowered" else "stop"
    rules: list[RuleLike] = [(EMPTY.name, (), no)]
    rules += [(colour, (), "red" if colour == "r" else "tip") for colour in "bgrw"]
    rules += [(colour, row, target) for colour in "bgrw" for row, target in shapes.items()]
    return DFSTA(rules, final)
