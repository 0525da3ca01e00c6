"""Starts and resumes runs and studies, and returns their results."""

from __future__ import annotations

import json
import math
import os
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, overload

from . import _native
from ._evaluate import Measures
from ._experiment import Experiment, Path, as_experiment
from ._program import Program

if TYPE_CHECKING:
    from distributed import Client
    from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Run:
    """The result of one search."""

    best: Program
    score: float
    """The score of `best` in the test episodes, or for the papers' presets in training."""
    history: dict[str, list[float]] = field(repr=False)
    """The columns of generations.csv. `pandas.DataFrame` takes it as it is."""
    summary: dict[str, Any] = field(repr=False)
    """What the command prints with --json."""


@dataclass(frozen=True)
class Study:
    """The results of one experiment under several seeds."""

    runs: list[Run]
    effort: int | None
    """Koza's effort: the programs to process for a 99% chance of a solution, if a run found one."""
    summary: dict[str, Any] = field(repr=False)
    """What the command prints with --json."""


@dataclass(frozen=True)
class Generation:
    """What a callback is told after each generation."""

    seed: int
    number: int
    champion: str
    """The text of the generation's best program."""
    figures: dict[str, float]
    """Its row of generations.csv."""


Fitness = Callable[[Measures], "ArrayLike"]
Callback = Callable[[Generation], object]


def _hooks(
    threads: int | None,
    fitness: Fitness | None,
    callback: Callback | None,
    client: Client | None,
) -> _native.Hooks:
    """Adapts the user's functions and client to the forms that the engine calls."""

    def call_fitness(buffer: bytearray, program_count: int) -> list[float]:
        import numpy as np

        assert fitness is not None
        values = fitness(Measures._from_buffer(buffer, program_count))
        # None becomes NaN, which the engine refuses with a message of its own.
        return list(np.asarray(values, dtype=float).ravel())

    def should_continue(row: list[tuple[str, float]], champion: str, seed: int) -> bool:
        assert callback is not None
        figures = dict(row)
        return not callback(Generation(seed, int(figures["generation"]), champion, figures))

    carrier = None
    if client is not None:
        from ._dask import Carrier

        carrier = Carrier(client)

    return _native.Hooks(
        threads=threads,
        fitness=call_fitness if fitness else None,
        callback=should_continue if callback else None,
        carrier=carrier,
        note=warnings.warn,
    )


def _checked_seconds(time: float | None) -> float | None:
    if time is not None and (isinstance(time, str) or not 0 < time < math.inf):
        raise _native.InputError(f"`time` must be a positive number of seconds, not {time!r}")
    return time


def _read_run(summary: dict[str, Any], experiment: _native.Experiment) -> Run:
    best = summary["best"]
    history = summary.pop("history")
    program = Program(best["program"], Experiment._wrap(experiment))
    return Run(best=program, score=best["score"], history=history, summary=summary)


def _read_result(summary_json: str, experiments: list[_native.Experiment]) -> Run | Study:
    """Reads what the engine returns: a summary, and the experiment of each run in it."""
    summary = json.loads(summary_json)
    if "runs" not in summary:
        return _read_run(summary, experiments[0])

    pairs = zip(summary["runs"], experiments, strict=True)
    runs = [_read_run(run_summary, experiment) for run_summary, experiment in pairs]
    return Study(runs=runs, effort=summary["effort"], summary=summary)


@overload
def run(experiment: Experiment | Path, *, seeds: None = None, **options: Any) -> Run: ...
@overload
def run(experiment: Experiment | Path, *, seeds: Iterable[int], **options: Any) -> Study: ...
def run(
    experiment: Experiment | Path,
    *,
    seeds: Iterable[int] | None = None,
    out: Path | None = None,
    time: float | None = None,
    threads: int | None = None,
    fitness: Fitness | None = None,
    callback: Callback | None = None,
    client: Client | None = None,
    **options: Any,
) -> Run | Study:
    """Evolves a controller, or with `seeds` and `out` makes a study.

    Args:
        out: The folder to make. Without it, nothing is written.
        time: The seconds for each seed.
        fitness: Turns a batch's `Measures` into one number for each program. Higher is better.
        callback: Is told of each generation, and ends the run by returning true.
        client: A Dask client to do the work on.
        options: Those of `Experiment`, such as `seed` and `set`.
    """
    if seeds is not None and (isinstance(seeds, str) or not isinstance(seeds, Iterable)):
        raise TypeError(f"`seeds` must be whole numbers, such as range(1, 31), not {seeds!r}")

    # Naming a study's folder repeats its seeds, unless others are asked for.
    names_seeds = seeds is not None or options.get("seed") is not None
    if not names_seeds and not isinstance(experiment, Experiment):
        seeds = _native.study_seeds(os.fspath(experiment)) or None

    native = as_experiment(experiment, **options)._native
    hooks = _hooks(threads, fitness, callback, client)
    seed_list = None if seeds is None else list(seeds)
    return _read_result(*_native.run(native, out, seed_list, _checked_seconds(time), hooks))


def resume(
    folder: Path,
    *,
    time: float | None = None,
    generations: int | None = None,
    threads: int | None = None,
    fitness: Fitness | None = None,
    callback: Callback | None = None,
    client: Client | None = None,
) -> Run | Study:
    """Goes on with a run or study, or extends it by `time` or to `generations` in all.

    A finished one that is not extended is only read. A run that had its own `fitness` must be
    given it again. The other arguments are as for `run`.
    """
    seconds = _checked_seconds(time)
    hooks = _hooks(threads, fitness, callback, client)
    return _read_result(*_native.resume(folder, seconds, generations, hooks))
