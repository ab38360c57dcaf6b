"""One small learning run, shared by the tests of the plots and of the report."""

import pytest

import bridge
from automata import catalog


@pytest.fixture(scope="session")
def samples():
    return catalog.get("boolean").labelled_samples(150, (1, 9))


@pytest.fixture(scope="session")
def learned(samples):
    return bridge.learn(samples, restarts=2, size=2, steps=250)
