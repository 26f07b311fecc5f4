#!/usr/bin/env python3
"""Times the Python package beside OR-Tools, SciPy, lap and networkx, from arrays to result.

    from_python.py [overhead|networkx|matrices|FAMILY ...] [--seed N] [--runs N] [--scale X] [--flowd BINARY]

Needs: pip install . lap networkx ortools scipy. The families are those of race.py. Ratios are the best peer's time
over flowd's, so more is better. With --flowd, `Rust` is the command's time to solve and check the same network.
Exits 1 if an optimum differs or a target is missed.
"""

import argparse
import json
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Any

import applied
import families
import lap
import networkx as nx
import numpy as np
import uses
from ortools.graph.python import linear_sum_assignment, max_flow, min_cost_flow
from scipy import optimize, sparse
from solving import CACHE, FAMILIES, instance

import flowd

Call = Callable[[], Any]
GENERATORS = families.FAMILIES | applied.FAMILIES | uses.FAMILIES
MOST_OVERHEAD = 20e-6
LEAST_OVER_NETWORKX = 20


def timed(call: Call, runs: int) -> tuple[float, Any]:
    """The best time, and the result. A slow call runs once."""
    best = float("inf")
    for _ in range(runs):
        start = perf_counter()
        result = call()
        best = min(best, perf_counter() - start)
        if best > 0.5:
            break
    return best, result


def race(name: str, ours: Call, peers: dict[str, Call], runs: int, note: str = "") -> float:
    our_time, value = timed(ours, runs)
    times = {}
    for peer, call in peers.items():
        times[peer], theirs = timed(call, runs)
        if not np.isclose(float(value), float(theirs), rtol=1e-12, atol=0):
            sys.exit(f"{name}: flowd says {value}, {peer} says {theirs}")
    best = min(times, key=times.__getitem__)
    ratio = times[best] / our_time
    print(
        f"| {name} | {our_time * 1e3:.0f} ms | {best} | {times[best] * 1e3:.0f} ms | {ratio:.1f}× | {note} |",
        flush=True,
    )
    return ratio


def ortools_max(tails: Any, heads: Any, capacities: Any, source: int, sink: int) -> Any:
    solver = max_flow.SimpleMaxFlow()
    arcs = solver.add_arcs_with_capacity(tails, heads, capacities)
    solver.solve(source, sink)
    solver.flows(arcs)
    return solver.optimal_flow()


def scipy_max(tails: Any, heads: Any, capacities: Any, source: int, sink: int) -> Any:
    nodes = max(tails.max(), heads.max()) + 1
    matrix = sparse.csr_array((capacities.astype(np.int32), (tails, heads)), shape=(nodes, nodes))
    return sparse.csgraph.maximum_flow(matrix, source, sink).flow_value


def ortools_min(tails: Any, heads: Any, capacities: Any, costs: Any, supplies: Any) -> Any:
    solver = min_cost_flow.SimpleMinCostFlow()
    arcs = solver.add_arcs_with_capacity_and_unit_cost(tails, heads, capacities, costs)
    solver.set_nodes_supplies(np.arange(len(supplies), dtype=np.int32), supplies)
    solver.solve()
    solver.flows(arcs)
    return solver.optimal_cost()


def ortools_assignment(rows: Any, columns: Any, costs: Any) -> Any:
    solver = linear_sum_assignment.SimpleLinearSumAssignment()
    solver.add_arcs_with_cost(rows, columns, costs)
    solver.solve()
    return solver.optimal_cost()


def arrays(family: str, size: int, seed: int) -> tuple[Any, ...]:
    """The arguments of `flowd.max_flow`, or else of `flowd.min_cost_flow`."""
    kind, nodes, roles, blocks = GENERATORS[family](np.random.default_rng(seed), size)
    rows = np.concatenate(blocks)
    columns = rows[np.argsort(rows[:, 0], kind="stable")].T.copy()
    tails, heads = (columns[:2] - 1).astype(np.int32)
    if kind == "max":
        terminals = {role: int(node) - 1 for node, role in roles}
        return tails, heads, columns[2], terminals["s"], terminals["t"]
    supplies = np.zeros(nodes, np.int64)
    for node, supply in roles:
        supplies[node - 1] = supply
    # OR-Tools has no lower bounds, so they are shifted out for both.
    np.subtract.at(supplies, tails, columns[2])
    np.add.at(supplies, heads, columns[2])
    return tails, heads, columns[3] - columns[2], columns[4], supplies


def rust_time(family: str, args: argparse.Namespace) -> str:
    CACHE.mkdir(exist_ok=True)
    command = [args.flowd, "solve", "--format", "json", instance(family, args.seed, args.scale)]
    results = (json.loads(subprocess.check_output(command))["seconds"] for _ in range(args.runs))
    return f"{min(seconds['solve'] + seconds['check'] for seconds in results) * 1e3:.0f} ms"


def network(family: str, args: argparse.Namespace) -> bool:
    given = arrays(family, round(FAMILIES[family].size * args.scale), args.seed)
    peers: dict[str, Call]
    solve: Callable[..., Any]
    if isinstance(given[-1], int):
        solve, peers = flowd.max_flow, {"OR-Tools": partial(ortools_max, *given)}
        # On the other families SciPy takes minutes.
        if family in ("bipartite", "vision"):
            peers["SciPy"] = partial(scipy_max, *given)
    elif family == "assignment":
        tails, heads, _, costs, supplies = given
        given = tails, heads - int(np.sum(supplies > 0)), costs
        solve, peers = flowd.sparse_assignment, {"OR-Tools": partial(ortools_assignment, *given)}
    else:
        solve, peers = flowd.min_cost_flow, {"OR-Tools": partial(ortools_min, *given)}
    note = rust_time(family, args) if args.flowd else ""
    return race(family, lambda: solve(*given).value, peers, args.runs, note) > 1


def matrices(args: argparse.Namespace) -> bool:
    rng, side = np.random.default_rng(args.seed), round(2000 * args.scale**0.5)
    first, second = rng.random((2, side, 2))
    near = np.hypot(*(first[:, None] - second).transpose(2, 0, 1))
    kinds = {
        "dense": rng.integers(0, 10**6, (side, side)),
        "dense, floats": rng.random((side, side)),
        "near": (near * 1e5).astype(np.int64),
        "near, floats": near,
    }

    def race_on(name: str, matrix: Any) -> float:
        peers: dict[str, Call] = {
            "lap": lambda: lap.lapjv(matrix)[0],
            "SciPy": lambda: matrix[optimize.linear_sum_assignment(matrix)].sum(),
        }
        return race(f"{name} {side}²", lambda: flowd.assignment(matrix).value, peers, args.runs)

    return min(race_on(name, matrix) for name, matrix in kinds.items()) > 1


def overhead(_: argparse.Namespace) -> bool:
    tails, heads, amounts, supplies = map(np.array, ([0, 0, 1], [1, 2, 2], [5, 1, 3], [3, 0, -3]))
    matrix = np.random.default_rng(1).random((3, 3))
    calls: dict[str, Call] = {
        "max_flow": lambda: flowd.max_flow(tails, heads, amounts, 0, 2),
        "max_flow of lists": lambda: flowd.max_flow([0, 0, 1], [1, 2, 2], [5, 1, 3], 0, 2),
        "min_cost_flow": lambda: flowd.min_cost_flow(tails, heads, amounts, amounts, supplies),
        "assignment of floats": lambda: flowd.assignment(matrix),
        "matching": lambda: flowd.matching(tails, heads),
    }
    times = {name: timed(call, 5000)[0] for name, call in calls.items()}
    for name, seconds in times.items():
        print(f"| {name}, tiny | {seconds * 1e6:.1f} µs | | | | |")
    return max(times.values()) < MOST_OVERHEAD


def over_networkx(args: argparse.Namespace) -> bool:
    """On graphs of 100,000 edges."""
    graph, rng = nx.gnm_random_graph(10_000, 100_000, args.seed, directed=True), np.random.default_rng(args.seed)
    for (*_, attributes), (capacity, weight) in zip(
        graph.edges(data=True), rng.integers(1, 1000, (100_000, 2)).tolist()
    ):
        attributes.update(capacity=capacity, weight=weight)
    nx.set_node_attributes(graph, {node: 100 if node % 2 else -100 for node in range(200)}, "demand")
    sides = nx.bipartite.gnmk_random_graph(20_000, 20_000, 100_000, args.seed)
    calls: dict[str, Callable[[str], Any]] = {
        "nx.maximum_flow": lambda backend: nx.maximum_flow(graph, 0, 1, backend=backend)[0],
        "nx.minimum_cut": lambda backend: nx.minimum_cut(graph, 0, 1, backend=backend)[0],
        "nx.network_simplex": lambda backend: nx.network_simplex(graph, backend=backend)[0],
        "nx.maximum_matching": lambda backend: len(
            nx.bipartite.maximum_matching(sides, range(20_000), backend=backend)
        ),
    }
    ratios = (
        race(name, partial(call, "flowd"), {"networkx": partial(call, "networkx")}, args.runs)
        for name, call in calls.items()
    )
    return min(ratios) >= LEAST_OVER_NETWORKX


def main() -> int:
    parts: dict[str, Callable[[argparse.Namespace], bool]] = {
        "overhead": overhead,
        "networkx": over_networkx,
        "matrices": matrices,
        **{family: partial(network, family) for family in GENERATORS},
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("only", nargs="*", metavar="PART")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--scale", type=float, default=1, help="times the usual number of nodes")
    parser.add_argument("--flowd", type=Path, help="a release build of the command")
    args = parser.parse_args()
    if unknown := set(args.only) - set(parts):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    print("| Problem | flowd | Best peer | Its time | Ratio | Rust |\n" + "|---" * 6 + "|")
    outcomes = [parts[name](args) for name in args.only or parts]
    return int(not all(outcomes))


if __name__ == "__main__":
    sys.exit(main())
