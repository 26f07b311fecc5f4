"""Reads a networkx graph into arrays, and writes a flow back in networkx's shape."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np

from .._native import ends
from .._results import Numbers
from .dispatch import Graph, decline_if

FlowDict: TypeAlias = dict[Hashable, dict[Hashable, Any]]


class Arcs:
    """A graph's edges, node by node. An undirected edge is an arc each way."""

    def __init__(self, graph: Graph) -> None:
        self.is_multigraph: bool = graph.is_multigraph()
        adjacency = dict(graph.adjacency())
        self.nodes: list[Hashable] = list(adjacency)
        self.neighbours: list[Mapping[Hashable, Any]] = list(adjacency.values())
        self.numbers = numbering(self.nodes)
        self.tails, self.heads = ends(self.neighbours, self.numbers)
        # The values of these are the edges' attributes.
        self.bundles = self.neighbours
        if self.is_multigraph:
            self.bundles = attributes(self.neighbours)
            parallel = list(map(len, self.bundles))
            self.tails, self.heads = self.tails.repeat(parallel), self.heads.repeat(parallel)

    def column(self, key: Hashable, default: float) -> list[Any]:
        decline_if(callable(key), "a function in place of an attribute's name")
        return [edge.get(key, default) for bundle in self.bundles for edge in bundle.values()]

    def name(self, arc: int) -> tuple[Hashable, Hashable]:
        return self.nodes[self.tails[arc]], self.nodes[self.heads[arc]]

    def flow_dict(self, flow: Numbers) -> FlowDict:
        rows: list[dict[Hashable, Any]]
        if self.is_multigraph:
            # Each `zip` takes from this only as many amounts as it has keys.
            amounts = iter(flow.tolist())
            rows = [{head: dict(zip(keys, amounts)) for head, keys in row.items()} for row in self.neighbours]
        else:
            # Most edges carry nothing, and `fromkeys` is quick.
            rows, used = [dict.fromkeys(row, 0) for row in self.neighbours], np.flatnonzero(flow)
            for tail, head, amount in zip(self.tails[used].tolist(), self.heads[used].tolist(), flow[used].tolist()):
                rows[tail][self.nodes[head]] = amount
        return dict(zip(self.nodes, rows))


def numbering(nodes: list[Hashable]) -> dict[Hashable, int]:
    return dict(zip(nodes, range(len(nodes))))


def attributes(neighbours: Iterable[Mapping[Hashable, Any]]) -> list[Any]:
    return [edge for row in neighbours for edge in row.values()]
