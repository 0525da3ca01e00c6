"""DEAP breeds, and evorover is its simulator."""

import random

import evorover
from deap import algorithms, base, creator, gp, tools

random.seed(1)
koza = evorover.Experiment("koza")

primitives = gp.PrimitiveSet("wall follower", 0)
primitives.addPrimitive(None, 4, name="IFLTE")
primitives.addPrimitive(None, 2, name="PROGN2")
for name in [f"S{i:02}" for i in range(12)] + ["SS", "MSD", "EDG", "MF", "MB", "TL", "TR"]:
    primitives.addTerminal(name, name=name)
creator.create("Fitness", base.Fitness, weights=(1.0,))
creator.create("Tree", gp.PrimitiveTree, fitness=creator.Fitness)
toolbox = base.Toolbox()
toolbox.register("mate", gp.cxOnePointLeafBiased, termpb=0.1)
toolbox.decorate("mate", gp.staticLimit(lambda tree: tree.height, 17))

population = [creator.Tree(gp.genHalfAndHalf(primitives, 1, 3)) for _ in range(300)]
for generation in range(10):
    scores = evorover.evaluate(population, on=koza).scores
    for tree, score in zip(population, scores[:, 0], strict=True):
        tree.fitness.values = (score,)
    print(f"generation {generation}: best {scores.max():.3f}")
    population = algorithms.varAnd(tools.selTournament(population, len(population), 5), toolbox, 0.9, 0.0)
