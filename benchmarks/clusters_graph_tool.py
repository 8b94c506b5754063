"""Run by graph-tool's own Python: print its partitions of a table of triples, as JSON.

Arguments: the table, seconds for each seed, and the number of seeds. Within its seconds a seed
restarts as often as it can, and keeps the partition with the shortest description.
"""

import json
import sys
import time

import graph_tool
import graph_tool.draw  # `inference` cannot be imported first.
import numpy as np
from graph_tool.inference import LayeredBlockState, minimize_blockmodel_dl


def best_within(seconds, graph, **model):
    states, started = [], time.process_time()
    while time.process_time() - started < seconds:
        states.append(minimize_blockmodel_dl(graph, state=LayeredBlockState, state_args=model))
    return min(states, key=lambda state: state.entropy())


def main(path, seconds, seeds):
    graph_tool.openmp_set_num_threads(1)
    triples = np.loadtxt(path, str, delimiter="\t")
    names, ends = np.unique(triples[:, [0, 2]], return_inverse=True)
    layers = np.unique(triples[:, 1], return_inverse=True)[1]
    graph = graph_tool.Graph()
    relation = graph.new_edge_property("int")
    graph.add_edge_list(np.column_stack([ends.reshape(-1, 2), layers]), eprops=[relation])
    found = {"layers": [], "edge covariates": []}
    for model, partitions in found.items():
        for seed in range(int(seeds)):
            graph_tool.seed_rng(seed + 1)
            np.random.seed(seed)
            state = best_within(float(seconds), graph, ec=relation, layers=model == "layers")
            partitions.append(dict(zip(names, state.get_blocks().a.tolist(), strict=True)))
    print(json.dumps(found))


if __name__ == "__main__":
    main(*sys.argv[1:])
