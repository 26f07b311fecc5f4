"""networkx's bipartite matchings."""

from collections.abc import Hashable, Iterable, Iterator
from typing import Any, TypeAlias

import networkx as nx

from .. import _solvers
from .._native import ends
from .._results import Assignment, Matching
from .arcs import attributes, numbering
from .dispatch import Graph, decline_if, decline_if_rough, declining_odd_numbers, dispatched

Partners: TypeAlias = dict[Hashable, Hashable]


class Sides:
    """A bipartite graph's edges, from its top nodes as rows to the others as columns."""

    def __init__(self, graph: Graph, top_nodes: Iterable[Hashable] | None) -> None:
        top = nx.bipartite.sets(graph)[0] if top_nodes is None else set(top_nodes)
        rows = {node: neighbours for node, neighbours in graph.adjacency() if node in top}
        decline_if(len(rows) < len(top), "top nodes that are not in the graph")
        self.left, self.neighbours = list(rows), list(rows.values())
        self.right = [node for node in graph if node not in top]
        self.shape = len(self.left), len(self.right)
        try:
            self.rows, self.columns = ends(self.neighbours, numbering(self.right))
        except KeyError:
            raise NotImplementedError("flowd leaves an edge between two top nodes to networkx") from None

    def partners(self, result: Matching | Assignment) -> Partners:
        rows, columns = result.pairs
        left = [self.left[row] for row in rows.tolist()]
        right = [self.right[column] for column in columns.tolist()]
        partners = dict(zip(left, right))
        partners.update(zip(right, left))
        return partners


@dispatched
def hopcroft_karp_matching(graph: Graph, top_nodes: Iterable[Hashable] | None = None) -> Partners:
    sides = Sides(graph, top_nodes)
    return sides.partners(_solvers.matching(sides.rows, sides.columns, shape=sides.shape))


eppstein_matching = hopcroft_karp_matching


@dispatched
def minimum_weight_full_matching(
    graph: Graph, top_nodes: Iterable[Hashable] | None = None, weight: Hashable = "weight"
) -> Any:
    if isinstance(top_nodes, Iterator):
        # Declining would now hand networkx an iterator that is used up, so it is called from here.
        top_nodes = set(top_nodes)
        try:
            return minimum_weight_full_matching(graph, top_nodes, weight)
        except NotImplementedError:
            return nx.bipartite.minimum_weight_full_matching.orig_func(graph, top_nodes, weight)
    decline_if(graph.is_multigraph(), "parallel edges in a matching")
    sides = Sides(graph, top_nodes)
    decline_if(0 in sides.shape, "an empty side")
    weights = [edge.get(weight, 1) for edge in attributes(sides.neighbours)]
    with declining_odd_numbers():
        result = _solvers.sparse_assignment(sides.rows, sides.columns, weights, shape=sides.shape)
    if result.status == "infeasible":
        raise ValueError("cost matrix is infeasible")
    decline_if_rough(result.value, result.error_bound)
    return sides.partners(result)
