"""Settings and fixtures for the whole suite."""

import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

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
