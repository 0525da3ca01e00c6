"""Scoring programs."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from . import _native
from ._experiment import Experiment, Path, loaded
from ._program import Program

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True)
class Measures:
    """Arrays of shape (programs, episodes). Episodes take turns among the experiment's `worlds`."""

    scores: NDArray[np.float64]
    mean_scores: NDArray[np.float64]
    """The score averaged over the episode's steps."""
    last_gain: NDArray[np.float64]
    """The step at which the score last rose."""
    collisions: NDArray[np.float64]
    """Blocked steps."""
    crashes: NDArray[np.float64]
    """Robots that a collision stopped for good."""
    robot_steps: NDArray[np.float64]
    """The steps that the robots took between them."""

    @classmethod
    def _from_buffer(cls, buffer: bytearray, programs: int) -> Measures:
        # Imported late, so that the command starts without it.
        import numpy as np

        columns = np.frombuffer(buffer).reshape(programs, -1 if programs else 0, len(_native.COLUMNS))
        return cls(**dict(zip(_native.COLUMNS, columns.transpose(2, 0, 1), strict=True)))


def evaluate(
    programs: Iterable[object] | Program | Path,
    on: Experiment | Path,
    *,
    episodes: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    **options: Any,
) -> Measures:
    """Scores programs on the same worlds, starts and noise, with `episodes` on each kind of world or map.

    A program is its text, a name or file as the command takes them, or anything whose `str` is one, such as a DEAP
    tree. `baselines` and a `.txt` file give a row for each program in them. `options` are those of `Experiment`; load
    that once to call this many times, and it keeps its worlds.
    """
    # A DEAP tree is a list too, but of nodes.
    alone = isinstance(programs, str | os.PathLike | Program) or hasattr(programs, "searchSubtree")
    texts = [str(p) for p in programs] if isinstance(programs, Iterable) and not alone else [str(programs)]
    return Measures._from_buffer(*loaded(on, seed, **options)._native.evaluate(texts, episodes, threads))
