"""What the tests share: a small experiment, and the command to compare the package with."""

import subprocess
import sys
from pathlib import Path

import pytest

# Settings that make a run take only a moment.
SMALL = {
    "search.population": 12,
    "search.generations": 5,
    "search.validation": 2,
    "task.steps": 400,
    "search.rounds": [
        {"keep": 1.0, "episodes": 1, "length": 1.0},
        {"keep": 0.5, "episodes": 3, "length": 1.0},
    ],
}


def command(*args):
    """Runs the `evorover` command, which must succeed, and returns its stdout."""
    line = [sys.executable, "-m", "evorover", *args]
    return subprocess.run(line, capture_output=True, text=True, check=True).stdout


def results(run):
    """The contents of the files of a run that one seed must always reproduce exactly."""
    return [(Path(run) / name).read_bytes() for name in ("best.lisp", "generations.csv")]


@pytest.fixture(autouse=True)
def _work_in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def expected():
    """What the command gives for the small experiment, which is left in small.toml."""
    from evorover._experiment import _toml

    settings = [f"{key} = {_toml(value)}" for key, value in SMALL.items()]
    Path("small.toml").write_text("\n".join(["extends = 'explore'", *settings]))
    command("run", "small.toml", "--seed", "3", "--out", "by-command")
    return results("by-command")
