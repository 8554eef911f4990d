"""Solve the PRISM file of benchmarks/solver.py with Storm's symbolic engine, in its environment."""

import json
import resource
import sys
from time import process_time

import stormpy

began = process_time()
program = stormpy.parse_prism_program(sys.argv[1])
(question,) = stormpy.parse_properties('Rmin=? [F "goal"]', program)
environment = stormpy.Environment()  # plain value iteration, without proven bounds
environment.dd().sylvan().number_of_threads = 1
model = stormpy.build_symbolic_model(program, [question], environment=environment)
costs = stormpy.model_checking(model, question, environment=environment)
costs = stormpy.filter_initial_states(costs, model)
figures = {
    "seconds": process_time() - began,
    "megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3,
    "costs": [costs.get_min(), costs.get_max()],
}
print(json.dumps(figures))
