"""Breeds small, readable programs for range-sensing robots by genetic programming.

>>> import evorover
>>> evorover.run("koza", seed=1).score
1.0
"""

from . import _native
from ._evaluate import Measures, evaluate
from ._experiment import Experiment
from ._native import Error, InputError
from ._program import Program, Replay
from ._run import Generation, Run, Study, resume, run

__version__ = _native.VERSION
__all__ = [
    "Error",
    "Experiment",
    "Generation",
    "InputError",
    "Measures",
    "Program",
    "Replay",
    "Run",
    "Study",
    "evaluate",
    "resume",
    "run",
]
