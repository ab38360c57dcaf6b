"""VTF, after its definition."""

import pytest

from automata.errors import InputError, ParseError
from automata.formats import dumps, loads
from automata.machines import NFSTA
from automata.trees import UNDERSCORE

CLEAN = "@NTA\n%Root q\n%Transitions\np a ()\np g (p)\nq f (p q)\n"
EXPECTED = NFSTA([("a", (), "p"), ("g", ("p",), "p"), ("f", ("p", "q"), "q")], ["q"])


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(" ()", "").replace("(p)", "p"),
        CLEAN.replace("q f (p q)", '"q" "f"( "p"  q )'),
        "# about\n\n" + CLEAN.replace("\n", "  # remark (\r\n "),
        CLEAN.replace("%Root q", '%Name x\n%States p:0\n "q":0\n%Alphabet a:0 f:2\n%Root\n q:0'),
        CLEAN.replace("%Root", "%Alphabet a f:0 g\n%Root"),
        CLEAN.lower(),
    ],
)
def test_dialects_give_the_same_automaton(text):
    assert loads(text) == EXPECTED


@pytest.mark.parametrize("name", ["a b", '"', "\\", "#", "%Root", "@", "(", ",", "q:0", "", "\xa0"])
def test_quotes_keep_odd_names(name):
    automaton = NFSTA([(name, (), name), (name, (name, name), name)], [name], alphabet=[(name, 1)])
    assert loads(dumps(automaton, "vtf")) == automaton


@pytest.mark.parametrize("name", ["a\nb", UNDERSCORE])
def test_a_symbol_that_cannot_be_written_is_named(name):
    with pytest.raises(InputError) as caught:
        dumps(NFSTA([(name, (), "q")]), "vtf")
    assert repr(name) in str(caught.value)


@pytest.mark.parametrize(
    ("text", "line", "column", "words"),
    [
        (CLEAN.replace("NTA", "NFA"), 1, 1, "expected '@NTA'"),
        (CLEAN + CLEAN, 7, None, "second section"),
        (CLEAN.replace("%Root", "%Final"), 2, 1, "%Root"),
        (CLEAN.replace("%Root q\n", ""), 5, None, "expected '%Root'"),
        (CLEAN.replace("%Transitions\n", ""), 3, 5, "found '('"),
        ("@NTA\n%Root q\nq a", 3, None, "expected '%Transitions'"),
        (CLEAN + "q f p q", 7, 7, "the end of a rule"),
        (CLEAN + "q f (p,q)", 7, 6, "spaces between names"),
        (CLEAN + "q f (p q", 7, 9, "expected ')'"),
        (CLEAN + 'q "f (p q)', 7, 3, "closing quote"),
        (CLEAN + "q", 7, 2, "a symbol"),
    ],
)
def test_errors_give_the_place_and_the_cause(text, line, column, words):
    with pytest.raises(ParseError) as caught:
        loads(text)
    assert words in caught.value.reason
    assert (caught.value.line, caught.value.column) == (line, column)
