"""Compares the cost of a tick in the engine with the same tree on py_trees' own ports.

Each tree is a sequence of sequences of ten nodes. Every leaf reads one integer port and writes
another, and every node is ticked each time. The two trees take turns, and the median is reported.

    python benchmarks/ticks.py        (needs py_trees 2.6 or later, which has ports)
"""

from __future__ import annotations

import statistics
import sys
import time
from collections.abc import Callable

import py_trees
from py_trees.ports import BehaviourWithPorts, PortInformation

from robostream_bt.engine import Action, Input, Output, Sequence, Status, Tree

SIZES = (100, 1000)
LEAVES_IN_GROUP = 9
ROUNDS = 15
NODE_TICKS_IN_ROUND = 5000


class Increment(Action):
    ports = (Input("before", int), Output("after", int))

    def on_start(self) -> Status:
        self.write("after", self.read("before") + 1)
        return Status.SUCCESS


class PyTreesIncrement(BehaviourWithPorts):
    INPUT_PORTS = {"before": PortInformation(data_type=int, required=True)}  # noqa: RUF012
    OUTPUT_PORTS = {"after": PortInformation(data_type=int, required=True)}  # noqa: RUF012

    def update(self) -> py_trees.common.Status:
        self._set_output("after", self.get_input("before") + 1)
        return py_trees.common.Status.SUCCESS


def groups(nodes: int) -> list[range]:
    """The numbers of the leaves in each group, for a tree of exactly ``nodes`` nodes."""
    count = nodes // (LEAVES_IN_GROUP + 1)
    leaves = range(nodes - count - 1)
    return [leaves[start : start + LEAVES_IN_GROUP] for start in leaves[::LEAVES_IN_GROUP]]


def engine_tick(nodes: int) -> Callable[[], object]:
    def leaf(number: int) -> Increment:
        return Increment(before=f"{{key{number}}}", after=f"{{key{number + 1}}}")

    tree = Tree(Sequence(*(Sequence(*map(leaf, group)) for group in groups(nodes))), blackboard={"key0": 0})
    assert len(tree.nodes) == nodes
    assert tree.tick() is Status.SUCCESS
    return tree.tick


def py_trees_tick(nodes: int) -> Callable[[], object]:
    def leaf(number: int) -> PyTreesIncrement:
        behaviour = PyTreesIncrement(name=f"leaf{number}")
        behaviour.setup_ports({"before": f"/key{number}", "after": f"/key{number + 1}"})
        return behaviour

    sequence = py_trees.composites.Sequence
    root = sequence(
        "root", True, [sequence("group", True, list(map(leaf, group))) for group in groups(nodes)]
    )
    py_trees.blackboard.Blackboard.set("/key0", 0)
    root.tick_once()
    assert len(list(root.iterate())) == nodes
    assert root.status is py_trees.common.Status.SUCCESS
    return root.tick_once


def seconds_per_tick(tick: Callable[[], object], repeats: int) -> float:
    start = time.process_time()
    for _ in range(repeats):
        tick()
    return (time.process_time() - start) / repeats


def main() -> int:
    print(f"{'nodes':>6} {'engine':>10} {'py_trees':>10} {'ratio':>6}")
    ratios = []
    for nodes in SIZES:
        ticks = (engine_tick(nodes), py_trees_tick(nodes))
        rounds = [
            [seconds_per_tick(tick, NODE_TICKS_IN_ROUND // nodes) for tick in ticks] for _ in range(ROUNDS)
        ]
        ours, theirs = map(statistics.median, zip(*rounds, strict=True))
        ratios.append(ours / theirs)
        print(f"{nodes:>6} {ours * 1000:>7.2f} ms {theirs * 1000:>7.2f} ms {ratios[-1]:>6.2f}")
    return int(max(ratios) > 1)


if __name__ == "__main__":
    sys.exit(main())
