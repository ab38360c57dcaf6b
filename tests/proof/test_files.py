"""Certificates on disk, and the commands `prove` and `check-proof`."""

import json
from pathlib import Path

import pytest

import automata
from automata import DFSTA, ParseError, Tree, catalog
from bridge import Certificate, check_proof, encode, prove
from bridge.encoding.weights import Encoding
from neural import Network
from tests.proof.twins import CLASSIFIER

FIXTURES = Path(__file__).parents[1] / "fixtures"
PARITY = catalog.get("parity")
CHECK = "check-proof net.npz parity.tmb proof.json"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    automata.write(PARITY, "parity.tmb")
    encode(PARITY).save("net.npz")
    Encoding(PARITY).network(5).save("weak.npz")
    prove(encode(PARITY), PARITY).certificate.save("proof.json")


@pytest.mark.parametrize("name", ["parity", "no-b"])
def test_files_of_version_1_still_verify(name, treeauto):
    """Every release must pass this on the files as they are: never write them again."""
    net, automaton, proof = (FIXTURES / f"{name}-v1.{end}" for end in ("npz", "tmb", "proof.json"))
    certificate = Certificate.load(proof)
    assert (certificate.domain is None) == (name == "parity")
    assert check_proof(Network.load(net), automata.read(automaton), certificate)
    assert treeauto("check-proof", net, automaton, proof).code == 0


def test_a_round_trip_keeps_odd_names_and_the_domain():
    trees = [Tree.parse(term) for term in ("_", '"_"', '"σ 1"')]
    rules = [(tree.label, (), n) for n, tree in enumerate(trees)] + [("f,", (0, 1), 2)]
    automaton = DFSTA(rules, [2])
    certificate = prove(encode(automaton), automaton, on=automaton).certificate
    certificate.save("odd.json")
    loaded = Certificate.load("odd.json")
    assert loaded.states == certificate.states
    assert automata.equal(loaded.domain, automaton)
    assert check_proof(encode(automaton), automaton, loaded)


def test_every_truncation_is_refused():
    text = Path("proof.json").read_text().rstrip()
    for end in range(0, len(text), 7):
        Path("cut.json").write_text(text[:end])
        with pytest.raises(ParseError, match="cut short"):
            Certificate.load("cut.json")


def places(value):
    keys = (
        range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ()
    )
    for key in keys:
        yield value, key
        yield from places(value[key])


def test_any_field_may_hold_anything():
    net, domain = encode(PARITY), DFSTA.universal("b/0 f/2")
    prove(net, PARITY, on=domain).certificate.save("odd.json")
    document = json.loads(Path("odd.json").read_text())
    for holder, key in list(places(document)):
        kept = holder[key]
        for holder[key] in None, True, -1, 1e308, 10**400, "", "f(", [], [[]], {}:
            Path("odd.json").write_text(json.dumps(document))
            try:
                certificate = Certificate.load("odd.json")
            except ParseError as error:
                assert error.file == "odd.json"
            else:
                assert not check_proof(net, ~PARITY, certificate, on=domain)
        holder[key] = kept


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text.replace('"version": 1', '"version": 2'), "upgrade tree-automata"),
        (lambda text: text.replace('"version": 1', '"version": true'), "damaged"),
        (lambda text: text.replace('"tree": "a"', '"tree": "f("'), "not a term"),
        (lambda text: text[:100], "cut short"),
        (lambda _: (FIXTURES / "dfsta-v1.json").read_text(), "not a certificate"),
        (lambda _: Path("parity.tmb").read_text(), "not a certificate"),
        (lambda _: "[" * 100_000, "not a certificate"),
    ],
)
def test_a_newer_foreign_or_damaged_file(treeauto, change, message):
    Path("proof.json").write_text(change(Path("proof.json").read_text()))
    result = treeauto(CHECK)
    assert (result.code, result.out) == (2, "")
    assert message in result.err and "proof.json" in result.err


def test_proved(treeauto):
    result = treeauto("prove net.npz parity.tmb -o new.json --json")
    assert (result.code, result.json["verdict"], result.json["witness"]) == (0, "proved", None)
    assert Path("new.json").read_text() == Path("proof.json").read_text()
    assert treeauto(CHECK) == (0, "proved: the net equals the automaton on every tree\n", "")
    piped = treeauto("check-proof net.npz parity.tmb -", stdin=Path("proof.json").read_text())
    assert piped.code == 0


def test_refuted(treeauto):
    result = treeauto("prove weak.npz parity.tmb -o new.json --json")
    assert (result.code, result.json["verdict"]) == (1, "refuted")
    assert not Path("new.json").exists()
    witness = result.json["witness"]
    answers = [
        treeauto(f"{c} -", stdin=witness).out for c in ("predict weak.npz", "run parity.tmb")
    ]
    assert sorted(answers) == ["accept\n", "reject\n"]
    result = treeauto("check-proof weak.npz parity.tmb proof.json --json")
    assert (result.code, result.json["verdict"], result.json["witness"]) == (1, "refuted", None)


@pytest.mark.parametrize(
    "words", ["prove net.npz parity.tmb --max-steps 9", f"{CHECK} --max-rules 3"]
)
def test_unknown(treeauto, words):
    result = treeauto(f"{words} --json")
    assert (result.code, result.json["verdict"]) == (3, "unknown")
    assert words.split()[-2] in result.json["reason"]


def test_a_domain(treeauto, timbuk):
    timbuk("leaves.tmb", "a -> q; b -> q", "q")
    assert treeauto("prove weak.npz parity.tmb --on leaves.tmb -o proof.json").code == 0
    result = treeauto("check-proof weak.npz parity.tmb proof.json --json")
    assert (result.code, result.json["all_trees"]) == (0, False)
    assert treeauto("check-proof weak.npz parity.tmb proof.json --on parity.tmb").code == 1


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("prove net.npz classes.json", "cannot be equal"),
        ("prove parity.tmb net.npz", "parity.tmb"),
        ("prove missing.npz parity.tmb", "missing.npz"),
        ("prove net.npz parity.tmb --on classes.json", "a domain"),
        ("prove net.npz parity.tmb -o -", "name a file"),
        ("prove net.npz parity.tmb -o no/folder.json", "folder"),
        ("prove net.npz parity.tmb --max-steps 0", "steps"),
        ("check-proof net.npz parity.tmb net.npz", "UTF-8"),
        ("check-proof net.npz parity.tmb missing.json", "missing.json"),
        (f"{CHECK} --on classes.json", "a domain"),
    ],
)
def test_bad_input(treeauto, words, message):
    automata.write(CLASSIFIER, "classes.json")
    result = treeauto(words)
    assert (result.code, result.out) == (2, "")
    assert message in result.err
