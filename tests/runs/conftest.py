import shutil

import pytest

from runs.support import HIDE, record_run

CRASHES = (
    ("reaching", 1, "reach down", 0.3),
    ("gripping", 1, "grip", 0.15),
    ("carrying", 1, "carry", 0.7),
    ("letting go", 1, "let go", 0.1),
    ("covered", 1, "clear the view", 0.4),
    ("uncovering", 2, "carry", 0.15),
)


@pytest.fixture(scope="session")
def hiding(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hiding")
    record_run(folder, goal=HIDE, crashes=CRASHES)
    return folder


@pytest.fixture
def copy_of(hiding, tmp_path):
    """A copy of the hiding run: finished ("run"), or as one of the crashes left it."""
    return lambda name: shutil.copytree(hiding / name, tmp_path / name)
