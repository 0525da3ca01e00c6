"""Runs and studies."""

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
from ._experiment import Experiment, Path, loaded
from ._program import Program

if TYPE_CHECKING:
    from distributed import Client
    from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Run:
    best: Program
    score: float
    """In the test episodes; for the papers' presets, in training."""
    history: dict[str, list[float]] = field(repr=False)
    """The columns of generations.csv. `pandas.DataFrame` takes it as it is."""
    summary: dict[str, Any] = field(repr=False)
    """What the command prints with --json."""


@dataclass(frozen=True)
class Study:
    runs: list[Run]
    effort: int | None
    summary: dict[str, Any] = field(repr=False)


@dataclass(frozen=True)
class Generation:
    """What a callback is told."""

    seed: int
    number: int
    champion: str
    figures: dict[str, float]
    """Its row of generations.csv."""


Fitness = Callable[[Measures], "ArrayLike"]
Callback = Callable[[Generation], object]


def _hooks(
    threads: int | None, fitness: Fitness | None, callback: Callback | None, client: Client | None
) -> _native.Hooks:
    def judge(buffer: bytearray, programs: int) -> list[float]:
        import numpy as np

        assert fitness is not None
        # None becomes NaN, which the engine refuses in its own words.
        return list(np.asarray(fitness(Measures._from_buffer(buffer, programs)), dtype=float).ravel())

    def go_on(row: list[tuple[str, float]], champion: str, seed: int) -> bool:
        assert callback is not None
        figures = dict(row)
        return not callback(Generation(seed, int(figures["generation"]), champion, figures))

    carrier = None
    if client is not None:
        from ._dask import Carrier

        carrier = Carrier(client)
    return _native.Hooks(threads, judge if fitness else None, go_on if callback else None, carrier, warnings.warn)


def _seconds(time: float | None) -> float | None:
    if time is not None and (isinstance(time, str) or not 0 < time < math.inf):
        raise _native.InputError(f"`time` must be a positive number of seconds, not {time!r}")
    return time


def _result(finished: tuple[str, list[_native.Experiment]]) -> Run | Study:
    summary = json.loads(finished[0])
    runs = [
        Run(Program(own["best"]["program"], Experiment._wrap(native)), own["best"]["score"], own.pop("history"), own)
        for own, native in zip(summary.get("runs", [summary]), finished[1], strict=True)
    ]
    return Study(runs, summary["effort"], summary) if "runs" in summary else runs[0]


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
    """Evolves a controller, or with `seeds` and `out` makes a study. Without `out`, nothing is written.

    `time` is seconds for each seed. `fitness` turns a batch's `Measures` into one number for each program, where higher
    is better. `callback` is told of each generation, and ends the run by returning true. `client` is a Dask client to
    do the work on. `options` are those of `Experiment`, such as `seed` and `set`.
    """
    if seeds is not None and (isinstance(seeds, str) or not isinstance(seeds, Iterable)):
        raise TypeError(f"`seeds` must be whole numbers, such as range(1, 31), not {seeds!r}")
    if seeds is None and options.get("seed") is None and not isinstance(experiment, Experiment):
        seeds = _native.study_seeds(os.fspath(experiment)) or None
    native, hooks = loaded(experiment, **options)._native, _hooks(threads, fitness, callback, client)
    return _result(_native.run(native, out, None if seeds is None else list(seeds), _seconds(time), hooks))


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
    """Goes on with a run or study, or extends it by `time` or to `generations` in all. A finished one is only read.

    A run that had its own `fitness` must be given it again.
    """
    return _result(_native.resume(folder, _seconds(time), generations, _hooks(threads, fitness, callback, client)))
