"""Scores programs, and returns their measures as NumPy arrays."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from . import _native
from ._experiment import Experiment, Path, as_experiment
from ._program import Program

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True)
class Measures:
    """What programs did in their episodes, as arrays of shape (programs, episodes).

    Episodes take turns among the experiment's `worlds`.
    """

    scores: NDArray[np.float64]
    """The score at the end of the episode, from 0 to 1."""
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
    def _from_buffer(cls, buffer: bytearray, program_count: int) -> Measures:
        """Reads the engine's buffer, which has a row of `_native.COLUMNS` for each episode."""
        # Imported late, so that the command starts without it.
        import numpy as np

        # NumPy works out a length given as -1, but it cannot for an empty array.
        episode_count = -1 if program_count else 0
        table = np.frombuffer(buffer).reshape(program_count, episode_count, len(_native.COLUMNS))
        return cls(**{name: table[:, :, column] for column, name in enumerate(_native.COLUMNS)})


def _program_texts(programs: object) -> list[str]:
    """The text or name of each of several programs, or of a single one."""
    # A DEAP tree is a list too, but of nodes.
    is_deap_tree = hasattr(programs, "searchSubtree")
    is_single = is_deap_tree or isinstance(programs, str | os.PathLike | Program)
    if isinstance(programs, Iterable) and not is_single:
        return [str(program) for program in programs]
    return [str(programs)]


def evaluate(
    programs: Iterable[object] | Program | Path,
    on: Experiment | Path,
    *,
    episodes: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    **options: Any,
) -> Measures:
    """Scores programs on the same worlds, starts and noise.

    A program is its text, a name or file as the command takes them, or anything whose `str` is
    one, such as a DEAP tree. `baselines` and a `.txt` file give a row for each program in them.

    `episodes` is the number on each kind of world or map. `options` are those of `Experiment`. To
    call this many times, load an `Experiment` once and pass that, since it keeps its worlds.
    """
    texts = _program_texts(programs)
    experiment = as_experiment(on, seed, **options)
    buffer, program_count = experiment._native.evaluate(texts, episodes, threads)
    return Measures._from_buffer(buffer, program_count)
