#!/usr/bin/env python3
"""ortools_peer.py [flow|assignment] FILE: solves a DIMACS file with OR-Tools, prints JSON.

`flow` (the default) takes max, min and asn files. `assignment` uses the dedicated solver
on an asn file, or a min file whose supplies are all +1 or -1. Times are CPU seconds;
solve_s is solve() alone. Lower bounds, which OR-Tools lacks, are shifted out.
"""

import json
import re
import sys
from collections.abc import Callable
from time import process_time
from typing import Any

import numpy as np
from ortools.graph.python import linear_sum_assignment, max_flow, min_cost_flow


def read(path: str) -> tuple[str, int, list[list[bytes]], np.ndarray]:
    """The kind, node count, fields of the n lines, and columns of the a lines."""
    with open(path, "rb") as file:
        text = re.sub(rb"\nc.*", b"", b"\n" + file.read())
    kind, n = re.findall(rb"\np\s+(\w+)\s+(\d+)", text)[0]
    nodes = [line.split() for line in re.findall(rb"\nn(.*)", text)]
    text = re.sub(rb"\n[np].*", b"", text).replace(b"a", b" ").strip()
    width = 5 if kind == b"min" else 3
    columns = np.fromstring(text, np.int64, sep=" ").reshape(-1, width).T
    return kind.decode(), int(n), nodes, columns


def build(
    algo: str, kind: str, n: int, nodes: list[list[bytes]], columns: np.ndarray
) -> tuple[Any, tuple[int, ...], Callable[[], int]]:
    """The solver, the arguments of its solve(), and a function giving the optimum."""
    u, v = (columns[:2] - 1).astype(np.int32)
    if kind == "max":
        solver = max_flow.SimpleMaxFlow()
        solver.add_arcs_with_capacity(u, v, columns[2])
        ends = {node[1]: int(node[0]) - 1 for node in nodes}
        return solver, (ends[b"s"], ends[b"t"]), solver.optimal_flow
    supply = np.full(n, -1 if kind == "asn" else 0, np.int64)
    for node in nodes:
        supply[int(node[0]) - 1] = 1 if kind == "asn" else int(node[1])
    cost = columns[-1]
    if algo == "assignment":
        solver = linear_sum_assignment.SimpleLinearSumAssignment()
        left, right = (np.cumsum(side, dtype=np.int32) - 1 for side in (supply > 0, supply < 0))
        solver.add_arcs_with_cost(left[u], right[v], cost)
        return solver, (), solver.optimal_cost
    low, cap = columns[2:4] if kind == "min" else (np.zeros_like(cost), np.ones_like(cost))
    np.subtract.at(supply, u, low)
    np.add.at(supply, v, low)
    fixed = sum(int(low[i]) * int(cost[i]) for i in np.flatnonzero(low))
    solver = min_cost_flow.SimpleMinCostFlow()
    solver.add_arcs_with_capacity_and_unit_cost(u, v, cap - low, cost)
    solver.set_nodes_supplies(np.arange(n, dtype=np.int32), supply)
    return solver, (), lambda: solver.optimal_cost() + fixed


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    start = process_time()
    solver, args, value = build(sys.argv[-2], *read(sys.argv[-1]))
    ready = process_time()
    status = solver.solve(*args).name
    done = process_time()
    if status == "OPTIMAL":
        out = {"value": value(), "read_s": round(ready - start, 3), "solve_s": round(done - ready, 3)}
    else:
        out = {"infeasible": True} if status == "INFEASIBLE" else {"error": status}
    print(json.dumps(out))


if __name__ == "__main__":
    main()
