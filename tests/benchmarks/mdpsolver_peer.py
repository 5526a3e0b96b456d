"""Times mdpsolver on the arrays in an .npz file, and prints JSON. It imports nothing of ours."""

import json
import sys
import time

import mdpsolver
import numpy as np

arrays, gamma, tolerance = np.load(sys.argv[1]), float(sys.argv[2]), float(sys.argv[3])
lists = {name: arrays[name].tolist() for name in ("rewards", "tranMatProbs", "tranMatColumns")}
tries = []
for algorithm, parallel in [("mpi", True), ("mpi", False), ("vi", True), ("vi", False)] * 2:
    model, began = mdpsolver.model(), time.perf_counter()
    model.mdp(discount=gamma, **lists)
    loaded = time.perf_counter()
    model.solve(algorithm=algorithm, tolerance=tolerance, parallel=parallel)
    tries.append((time.perf_counter() - loaded, loaded - began, algorithm, model.getValueVector()))
solving, loading, algorithm, values = min(tries)
print(json.dumps({"solving": solving, "loading": loading, "by": algorithm, "values": values}))
