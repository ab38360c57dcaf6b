"""Settings and fixtures for the whole suite."""

import json
import os
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from automata.cli import main

# The same examples on every run. HYPOTHESIS_PROFILE=thorough searches afresh, and for longer.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.register_profile(
    "thorough", settings.get_profile("seeded"), derandomize=False, max_examples=2_000
)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "seeded"))


@pytest.fixture(scope="session")
def corpus() -> Path:
    folder = os.environ.get("TREEAUTO_CORPUS")
    if not folder:
        pytest.skip("TREEAUTO_CORPUS does not name the folder of public test data")
    return Path(folder)


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def treeauto(capsys, tmp_path, monkeypatch):
    """Run the command in this process, in an empty folder. Its first argument splits at spaces."""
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
