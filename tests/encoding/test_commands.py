"""The commands `encode` and `gain`."""

from pathlib import Path

import pytest

import automata
from automata import catalog
from bridge import encode
from neural import Network


@pytest.fixture(autouse=True)
def fab(tmp_path):
    automata.write(catalog.get("contains-fab"), tmp_path / "fab.tmb")


def test_gain(treeauto):
    sound = treeauto("gain --states 4 --rank 2 --json")
    assert (sound.code, sound.err, sound.json["gain"]) == (0, "", 12.604)
    assert 0 < sound.json["low"] < sound.json["high"] < 1
    published = treeauto("gain --states 4 --rank 2 --published --json")
    assert published.json["gain"] == 11.917
    assert "does not suffice" in published.err
    assert "(9) g(H*(16*epsilon_0 - 1/2)) < epsilon_0" in treeauto("gain --states 4 --rank 2").out
    assert r"\epsilon_{0}" in treeauto("gain --states 4 --rank 2 --latex").out


@pytest.mark.parametrize("kind", ["sound", "tight", "threshold", "published", "9"])
def test_encode_and_predict(treeauto, kind):
    result = treeauto("encode fab.tmb -o net.npz --json --gain", kind)
    assert (result.code, result.err) == (0, "")
    assert (result.json["neurons"], result.json["sufficient"]) == (4, True)
    expected = encode(automata.read("fab.tmb"), int(kind) if kind.isdigit() else kind)
    assert Network.load("net.npz") == expected
    predicted = treeauto("predict net.npz -", stdin="f(a, f(a, b))\nf(b, a)\nf(a, c)\n")
    assert predicted.out.split() == ["accept", "reject", "reject"]
    assert "c/0" in predicted.err


def test_a_low_gain_is_written_with_a_warning(treeauto):
    result = treeauto("encode fab.tmb -o net.npz --gain 3 --json")
    assert (result.code, result.json["sufficient"]) == (0, False)
    assert "not shown to suffice" in result.err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("encode fab.tmb -o net.npz --gain 0", "a gain is"),
        ("encode fab.tmb -o net.npz --gain -2", "a gain is"),
        ("encode fab.tmb -o net.npz --gain nan", "a gain is"),
        ("encode fab.tmb -o net.npz --gain steep", "a gain is"),
        ("encode fab.tmb", "-o NET"),
        ("encode missing.tmb -o net.npz", "missing.tmb"),
        ("gain --states 0 --rank 2", "1 or more"),
        ("gain --states 2 --rank -1", "a rank runs"),
    ],
)
def test_bad_input(treeauto, words, message):
    result = treeauto(words)
    assert (result.code, result.out) == (2, "")
    assert message in result.err
    assert not Path("net.npz").exists()
