"""Run `treeauto` in this process, in an empty folder."""

import json
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from automata.cli import main


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def treeauto(capsys, tmp_path, monkeypatch):
    """The first argument is split at spaces, and the others are taken whole."""
    monkeypatch.chdir(tmp_path)

    def run(words, *more, stdin=""):
        Path(".stdin").write_text(stdin, encoding="utf-8")
        with open(".stdin") as file:
            monkeypatch.setattr(sys, "stdin", file)
            code = main([*words.split(), *map(str, more)])
        Path(".stdin").unlink()
        return Result(code, *capsys.readouterr())

    return run


@pytest.fixture
def timbuk(tmp_path):
    """Save rules, separated by `;`, as a Timbuk file."""

    def save(name, rules, final, ops=""):
        lines = [f"Ops {ops}", f"Final States {final}", "Transitions", *rules.split(";")]
        (tmp_path / name).write_text("\n".join(lines), encoding="utf-8")

    return save
