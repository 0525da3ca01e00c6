"""A program that can be simplified, shown, drawn and exported."""

from __future__ import annotations

import html
from dataclasses import dataclass, field
from typing import Any, Literal

from ._experiment import Experiment, Path, as_experiment


@dataclass(frozen=True)
class Replay:
    """A page that plays one episode. A notebook shows it."""

    html: str = field(repr=False)

    def _repr_html_(self) -> str:
        frame = 'sandbox="allow-scripts" style="width: 100%; height: 760px; border: 0"'
        return f'<iframe {frame} srcdoc="{html.escape(self.html)}"></iframe>'


class Program:
    """A program for one experiment's robot.

    `source` is its text, a built-in name, a file or a run folder. `options` are those of
    `Experiment`. Its `text` is Lisp on one line, and its `size` is its number of nodes.
    """

    def __init__(self, source: object, on: Experiment | Path, **options: Any) -> None:
        self.experiment = as_experiment(on, **options)
        self.text, self.size = self.experiment._native.parse(str(source), simplified=False)

    def simplify(self) -> Program:
        """A program that takes exactly the same actions, and is no larger."""
        text, _ = self.experiment._native.parse(self.text, simplified=True)
        return Program(text, self.experiment)

    def show(self, view: Literal["lisp", "rules", "layers", "dot"] = "rules") -> str:
        """The program as indented Lisp, if/else rules, subsumption layers or a Graphviz graph."""
        return self.experiment._native.show(self.text, view)

    def export(
        self, to: Literal["c", "rust", "python", "ros2", "arduino", "crazyflie", "aseba"], out: Path
    ) -> list[str]:
        """Writes the controller and its self-test.

        Returns what the robot needs beside its range readings.
        """
        return self.experiment._native.export(self.text, to, out)

    def picture(self) -> str:
        """One episode's path, as SVG."""
        return self.experiment._native.picture(self.text)

    def replay(self) -> Replay:
        """A page that plays one episode."""
        return Replay(self.experiment._native.replay(self.text))

    def _repr_html_(self) -> str:
        return f"<div>{self.picture()}<pre>{html.escape(self.show())}</pre></div>"

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"Program({self.text!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Program) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)
