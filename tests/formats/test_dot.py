"""Word DFAs from DOT."""

import pytest

from automata.drawing import to_graphviz
from automata.errors import InputError
from automata.formats import dumps, loads
from automata.machines import DFSTA
from automata.trees import Tree

ENDS_IN_B = """digraph g {
s0 [label=s0]; "s 1" [shape="doublecircle"];  // the only final state
s0 -> s0 [label=a]; s0 -> s0 [label=c]; s0 -> "s 1" [label="b"];
__start0 [label="", shape=none]; __start0 -> s0 [label=""];
}"""


def test_a_word_is_read_from_the_leaf_up():
    automaton = loads(ENDS_IN_B)
    assert automaton == DFSTA(
        [("_", (), "s0"), ("a", ["s0"], "s0"), ("c", ["s0"], "s0"), ("b", ["s0"], "s 1")], ["s 1"]
    )
    assert automaton.accepts(Tree.from_word("acb")) and not automaton.accepts(Tree.from_word("ba"))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("digraph { a -> ", "cannot read"),
        ("digraph { a -> b [label=x] }", "__start0"),
        ('digraph { __start0 -> a; "" }', "no name"),
        ("graph { __start0 -- a }", "__start0"),
        ("digraph { __start0 -> a; a -> a }", "one letter"),
        ('digraph { __start0 -> a; a -> a [label="0,1"] }', "one letter"),
        ('digraph { __start0 -> a; a -> a [label="0/x"] }', "Mealy"),
        ('digraph { __start0 -> a; a [label="a|x", shape=record] }', "record"),
        ("digraph { __start0 -> a; a -> a [label=0]; a -> b [label=0] }", "conflict"),
        ('digraph { charset=latin1; __start0 -> "é" }', "charset"),
        (f"{ENDS_IN_B}\n// next\n{ENDS_IN_B}", "line 7, column 1: a second graph"),
    ],
)
def test_other_dot_is_refused(text, words):
    with pytest.raises(InputError, match=words):
        loads(text, "dot")


def test_our_drawings_are_refused_and_dot_is_not_written():
    automaton = loads(ENDS_IN_B)
    with pytest.raises(InputError, match="only word DFAs"):
        loads(to_graphviz(automaton, style="graph").source, "dot")
    with pytest.raises(InputError, match="draw"):
        dumps(automaton, "dot")
