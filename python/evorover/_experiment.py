"""Loads an experiment, with the changes that the command's options would make."""

from __future__ import annotations

import inspect
import json
import os
import warnings
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from . import _native

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

Path = str | os.PathLike[str]


def _toml(value: Any) -> str:
    """A Python or NumPy value as TOML, which is how the engine takes a setting."""
    if hasattr(value, "tolist"):
        value = value.tolist()

    if isinstance(value, Mapping):
        entries = (f"{_toml(key)} = {_toml(item)}" for key, item in value.items())
        return "{" + ", ".join(entries) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_toml, value)) + "]"

    # JSON spells integers, booleans and strings as TOML does.
    if isinstance(value, int):
        return json.dumps(value)
    if hasattr(value, "__float__"):
        return repr(float(value))
    return json.dumps(str(value), ensure_ascii=False)


class Experiment:
    """A preset, experiment file or run folder, loaded once. The options are the command's.

    `grid` is a world of your own: a 2-D array with row 0 at the top, 0 for free and anything else
    for blocked. Its cells are `resolution` metres wide.
    """

    def __init__(
        self,
        name: Path,
        *,
        set: Mapping[str, object] | None = None,
        robot: Path | None = None,
        map: Path | Iterable[Path] = (),
        grid: ArrayLike | None = None,
        resolution: float | None = None,
        start: tuple[float, float] | None = None,
        read_as: str | None = None,
        layers: str | Iterable[str] | None = None,
        height: float | None = None,
        despeckle: bool = False,
        seed: int | None = None,
    ) -> None:
        maps = [map] if isinstance(map, str | os.PathLike) else list(map)
        assignments = [f"{key}={_toml(value)}" for key, value in (set or {}).items()]
        model = None if robot is None else os.fspath(robot)
        start = None if start is None else (float(start[0]), float(start[1]))
        if resolution is not None and grid is None and not maps:
            warnings.warn("`resolution` has no effect without a `map` or `grid`", stacklevel=2)

        if layers is not None:
            layers = layers.split(",") if isinstance(layers, str) else list(layers)
        hints = {"read_as": read_as, "layers": layers, "height": height, "despeckle": despeckle}
        for key, value in hints.items():
            if value is not None and value is not False and not maps:
                warnings.warn(f"`{key}` has no effect without a `map`", stacklevel=2)

        # With a grid, `start` is a point in the grid, and not in the experiment's own maps.
        map_start = start if grid is None else None
        name = os.fspath(name)
        native = _native.Experiment.load(name, assignments, model, maps, resolution, map_start, hints)

        if grid is not None:
            import numpy as np

            blocked = np.asarray(grid) != 0
            if blocked.ndim != 2 or resolution is None or maps:
                rule = "must have two dimensions and a `resolution`, and comes without `map`"
                raise _native.InputError(f"a grid {rule}")
            native = native.on_grid(blocked.tobytes(), blocked.shape[1], resolution, start)

        for note in native.notes():
            warnings.warn(note, stacklevel=2)
        self._native = native if seed is None else native.with_seed(seed)

    @classmethod
    def _wrap(cls, native: _native.Experiment) -> Experiment:
        """Wraps an experiment that the engine has loaded already."""
        experiment = cls.__new__(cls)
        experiment._native = native
        return experiment

    @property
    def worlds(self) -> list[str]:
        """The kinds of world and the maps. Episodes take turns among them."""
        return self._native.worlds()

    def __getstate__(self) -> str:
        return self._native.pack()

    def __setstate__(self, packed: str) -> None:
        self._native = _native.Experiment.unpack(packed)


def as_experiment(source: Experiment | Path, seed: int | None = None, **options: Any) -> Experiment:
    """Loads an experiment, unless it is loaded already, in which case only its seed can change."""
    for name in options:
        if name not in inspect.signature(Experiment).parameters:
            remedy = "settings go in `set`, as in set={'search.generations': 5}"
            raise TypeError(f"there is no option `{name}`; {remedy}")

    if not isinstance(source, Experiment):
        return Experiment(source, seed=seed, **options)
    if options:
        names = ", ".join(options)
        raise _native.InputError(f"give {names} to Experiment(), since this one is loaded already")
    if seed is None:
        return source
    return Experiment._wrap(source._native.with_seed(seed))
