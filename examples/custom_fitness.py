"""Breeds a wall follower that never touches a wall, and stops as soon as it has one."""

import evorover
import numpy as np
from numpy.typing import NDArray


def careful(measures: evorover.Measures) -> NDArray[np.float64]:
    # With a logarithm, fewer collisions are always better, and the last few cost the most.
    cost = 0.05 * np.log1p(measures.collisions)
    fitness: NDArray[np.float64] = (measures.scores - cost).mean(axis=1)
    return fitness


def perfect(generation: evorover.Generation) -> bool:
    return generation.figures["champion_fitness"] == 1


run = evorover.run("koza", seed=1, set={"search.stop_at": False}, fitness=careful, callback=perfect)
result = evorover.evaluate(run.best, on="koza")
print(run.best.simplify().show())
print(f"score {result.scores[0, 0]:.2f} with {result.collisions[0, 0]:.0f} collisions")
