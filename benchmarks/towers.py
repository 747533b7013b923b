"""Random tower rearrangements: the search planner against breadth-first search, and its cost as scenes grow.

python benchmarks/towers.py
"""

from __future__ import annotations

import random
import sys
import time
from itertools import count
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from robostream_bt.catalogue import load_skills
from robostream_bt.memory import TABLE, Relation
from robostream_bt.planning import find_plan
from worlds import tower, world_of

Towers = list[list[int]]


def random_towers(dice: random.Random, blocks: int) -> Towers:
    order, split = dice.sample(range(blocks), blocks), dice.choice([0.05, 0.2, 0.35])
    towers: Towers = []
    for block in order:
        if not towers or dice.random() < split:
            towers.append([])
        towers[-1].append(block)
    return towers


def _below(towers: Towers) -> tuple[int | None, ...]:
    bases = {upper: lower for blocks in towers for lower, upper in zip([None, *blocks], blocks, strict=False)}
    return tuple(bases[block] for block in sorted(bases))


def fewest_moves(start: Towers, end: Towers) -> int:
    """Breadth first, moving a block only to the table or to its goal, which loses no shortest plan."""
    goal, frontier = _below(end), {_below(start)}
    seen = set(frontier)
    for moves in count():
        if goal in frontier:
            return moves
        frontier = {
            (*state[:block], base, *state[block + 1 :])
            for state in frontier
            for block in set(range(len(goal))) - set(state)
            for base in (None, goal[block])
            if base is None or base not in state
        } - seen
        seen |= frontier
    raise AssertionError


def problem(start: Towers, end: Towers, **layout: object) -> tuple:
    """The world and the stages."""
    order = [block for blocks in start for block in blocks]
    ids = {block: f"#{number}" for number, block in enumerate(order, 1)} | {None: TABLE}
    spots = layout.pop("spots", [None] * len(start))
    shape = {"shape": layout.pop("shape")} if "shape" in layout else {}
    columns = (
        tower(*(f"red {block} cube" for block in blocks), at=at)
        for blocks, at in zip(start, spots, strict=False)
    )
    world = world_of(*(piece | shape for column in columns for piece in column), **layout)
    return world, [tuple(Relation("on", (ids[block], ids[base])) for block, base in enumerate(_below(end)))]


def optimality(cases: int = 300) -> None:
    dice, skills, shortest, slowest = random.Random(1000), load_skills(), 0, 0.0
    for _ in range(cases):
        start, end = random_towers(dice, 8), random_towers(dice, 8)
        world, stages = problem(start, end)
        began = time.process_time()
        plan = find_plan(world, stages, skills)
        slowest = max(slowest, time.process_time() - began)
        shortest += len(plan) == fewest_moves(start, end)
    print(
        f"8 blocks: {shortest} of {cases} plans are the shortest possible; the slowest took {slowest:.2f} s"
    )


if __name__ == "__main__":
    optimality()
