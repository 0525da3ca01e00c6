# The types of the extension module that crates/py builds, where its methods are documented.

from collections.abc import Callable, Sequence
from os import PathLike
from typing import Any, final

from typing_extensions import Self

__all__ = [
    "COLUMNS",
    "VERSION",
    "Error",
    "Experiment",
    "Hooks",
    "InputError",
    "Worker",
    "main",
    "resume",
    "run",
    "study_seeds",
]

VERSION: str
COLUMNS: list[str]

class Error(Exception): ...
class InputError(Error): ...

@final
class Experiment:
    @staticmethod
    def load(
        name: str,
        set: Sequence[str],
        robot: str | None,
        maps: Sequence[str | PathLike[str]],
        resolution: float | None,
        start: tuple[float, float] | None,
        hints: dict[str, Any],
    ) -> Experiment: ...
    @staticmethod
    def unpack(text: str) -> Experiment: ...
    def pack(self) -> str: ...
    def with_seed(self, seed: int) -> Experiment: ...
    def on_grid(
        self,
        blocked: bytes,
        cols: int,
        resolution: float,
        start: tuple[float, float] | None,
    ) -> Experiment: ...
    def worlds(self) -> list[str]: ...
    def notes(self) -> list[str]: ...
    def evaluate(
        self,
        programs: Sequence[str],
        episodes: int | None,
        threads: int | None,
    ) -> tuple[bytearray, int]: ...
    def parse(self, program: str, simplified: bool) -> tuple[str, int]: ...
    def show(self, program: str, view: str) -> str: ...
    def export(self, program: str, target: str, out: str | PathLike[str]) -> list[str]: ...
    def picture(self, program: str) -> str: ...
    def replay(self, program: str) -> str: ...

@final
class Hooks:
    def __new__(
        cls,
        threads: int | None,
        fitness: Callable[[bytearray, int], list[float]] | None,
        callback: Callable[[list[tuple[str, float]], str, int], bool] | None,
        carrier: object,
        note: Callable[[str], None],
    ) -> Self: ...

@final
class Worker:
    def __new__(cls, packed: str) -> Self: ...
    def serve(self, task: str) -> str: ...

def run(
    experiment: Experiment,
    out: str | PathLike[str] | None,
    seeds: Sequence[int] | None,
    seconds: float | None,
    hooks: Hooks,
) -> tuple[str, list[Experiment]]: ...
def resume(
    path: str | PathLike[str], seconds: float | None, generations: int | None, hooks: Hooks
) -> tuple[str, list[Experiment]]: ...
def main(args: Sequence[str], connect: Callable[[str], object]) -> int: ...
def study_seeds(name: str) -> list[int]: ...
