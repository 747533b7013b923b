"""How often ``ask`` is right about a noisy simulated frame, by the simulator's truth.

python benchmarks/questions.py [SCENES]

Each scene has seven objects. A question is left out where the truth itself is within the margins below.
"""

from __future__ import annotations

import math
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from robostream_bt.errors import InputError
from robostream_bt.geometry import Kind, Pose, Shape, Solid
from robostream_bt.geometry.colors import PALETTE
from robostream_bt.perception import Perceiver
from robostream_bt.queries import Answer, answer, read_wording
from robostream_bt.queries.sources import of_frame
from robostream_bt.robot import Cell, load_robot
from robostream_sim.embedded.backend import EmbeddedBackend
from robostream_sim.layout import CAMERA_POSE
from robostream_sim.scene import Scene, SceneObject, resting
from robostream_sim.scene.forms import form

WORDINGS = Path(__file__).with_suffix(".txt")
MARGIN = 0.012  # m by which the truth must be clear
LENGTH, ANGLE = 0.005, 8  # m and degrees by which a figure may be off
_COLORS = ("red", "orange", "yellow", "green", "cyan", "blue", "purple", "pink")
_WAYS = {"right": 90, "left": -90, "front": 0, "back": 180}


def scene_of(random: np.random.Generator) -> dict[str, Solid]:
    """Three cubes, of which the third is on the first, a bar, a cylinder, a mug and a bottle."""
    cells = [(x, y) for x in (0.40, 0.61) for y in (-0.21, 0, 0.21)]
    spots = random.permutation(cells) + random.uniform(-0.035, 0.035, (6, 2))
    sides = (0.05, random.uniform(0.03, 0.06), 0.035)
    shapes = [
        *(("cube", Shape(Kind.BOX, (side,) * 3)) for side in sides[:2]),
        ("bar", Shape(Kind.BOX, (random.uniform(0.09, 0.12), 0.03, 0.025))),
        ("cylinder", Shape(Kind.CYLINDER, (0.04, 0.04, random.uniform(0.04, 0.09)))),
        ("mug", form("mug", (0.085, 0.06, random.uniform(0.06, 0.08)))),
        ("bottle", form("bottle", (0.04, 0.04, 0.11))),
    ]
    colors, solids = random.permutation(_COLORS), {}
    for (noun, shape), spot, color in zip(shapes, spots, colors, strict=False):
        pitch = math.pi / 2 * (noun == "bottle" and random.random() < 0.5)
        yaw = math.radians(random.choice([90, -90, 0]) + random.uniform(-15, 15)) if noun == "mug" else None
        pose = Pose.at((*spot, 0), random.uniform(0, math.tau) if yaw is None else yaw, pitch)
        solids[f"{color} {noun}"] = resting(Solid(shape, pose), 0.0)
    base = next(iter(solids.values()))
    return solids | {
        f"{colors[6]} cube": resting(Solid(Shape(Kind.BOX, (sides[2],) * 3), base.pose), base.top)
    }


def truths(solids: dict[str, Solid], random: np.random.Generator) -> tuple[dict[str, str], dict[str, Any]]:
    """The names that fill a wording, and the true answer of each kind of question; None if it is unclear."""
    base, _, bar, _, mug, bottle, top = names = list(solids)
    a, b = (names[index] for index in random.permutation(6)[:2])
    at = {name: solid.center for name, solid in solids.items()}
    seen = {name: np.divide(*CAMERA_POSE.local(center)[::2]) for name, center in at.items()}
    cubes, others = [name for name in names if name.endswith("cube")], [name for name in names if name != a]

    def least(scores: dict[str, float], rank: int = 0) -> list[str] | None:
        order = sorted(scores, key=scores.__getitem__)
        rivals = (abs(scores[name] - scores[order[rank]]) for name in order if name != order[rank])
        return [order[rank]] if min(rivals) > MARGIN else None

    def is_left(name: str) -> bool | None:
        leads = at[a][1] - at[name][1], seen[a] - seen[name]
        return None if min(map(abs, leads)) < MARGIN or leads[0] * leads[1] < 0 else bool(leads[0] > 0)

    lefts = [is_left(name) for name in cubes if name != a]
    apart = abs((math.degrees(solids[bar].yaw - solids[mug].yaw) + 90) % 180 - 90)
    heading = math.degrees(solids[mug].yaw)
    taller = solids[a].height - solids[b].height
    return {"a": a, "b": b, "base": base, "top": top, "bar": bar, "mug": mug, "bottle": bottle}, {
        "nearest": least({name: math.dist(at[name], at[a]) for name in others}),
        "farthest": least({name: -math.dist(at[name], at[a]) for name in others}),
        "nearest camera": least({name: math.dist(at[name], CAMERA_POSE.position) for name in names}),
        "leftmost": None if (first := least(seen)) in ([base], [top]) else first,
        "second left": None if (second := least(seen, 1)) in ([base], [top]) else second,
        "tallest": least({name: -solid.height for name, solid in solids.items()}),
        "distance": math.dist(at[a], at[b]),
        "height": solids[a].height,
        "length": solids[bar].shape.size[0],
        "cubes": 3,
        "objects": 7,
        "cubes left": None if None in lefts else sum(filter(None, lefts)),
        "b left": is_left(b),
        "taller": bool(taller > 0) if abs(taller) > MARGIN else None,
        "on": [top],
        "under": [base],
        "true": True,
        "colour": top.split()[0],
        "where": at[a].tolist(),
        "points": min(_WAYS, key=lambda way: abs(_WAYS[way] - heading)),
        "upright": bool(solids[bottle].height > 0.1),
        "angle": apart,
    }


def is_right(found: Answer, truth: Any) -> bool:
    if isinstance(truth, list) and isinstance(truth[0], str):
        return [thing.name for thing in found.objects] == truth
    if found.type in ("length", "position"):
        return bool(
            np.linalg.norm(np.subtract(found.value, truth)) < LENGTH * (1 + (found.type == "position"))
        )
    return bool(abs(found.value - truth) < ANGLE if found.type == "angle" else found.value == truth)


def outcomes(seed: int, wordings: list[list[str]]) -> Iterator[tuple[str, str]]:
    random, robot = np.random.default_rng(seed), load_robot("panda")
    objects = (SceneObject(name, solid, PALETTE[name.split()[0]]) for name, solid in scene_of(random).items())
    backend = EmbeddedBackend(Scene(tuple(objects)), robot, seed)
    observation = Perceiver().observe(backend.camera.capture(), robot.solids(robot.home, robot.max_width))
    known = of_frame(observation, robot, Cell())
    names, true = truths(dict(backend.record.start.solids), random)
    for kind, wording in (pair for pair in wordings if true[pair[0]] is not None):
        question = wording.format(**names)
        try:
            found = answer(known, read_wording(question))
        except InputError:
            yield "refused", wording
            continue
        verdict = (
            "undecided" if found.status != "answered" else "right" if is_right(found, true[kind]) else "wrong"
        )
        yield verdict, f"seed {seed}: {question} {found.text} The truth is {true[kind]}."


def main(scenes: int) -> None:
    for section in WORDINGS.read_text().split("\n\n")[1:]:
        title, *lines = section.strip().splitlines()
        wordings = [line.split(": ", 1) for line in lines]
        results = [outcome for seed in range(scenes) for outcome in outcomes(seed, wordings)]
        counts = Counter(verdict for verdict, _ in results)
        print(f"{title}: {len(wordings)} wordings, {len(results)} questions, {dict(counts.most_common())}")
        for (verdict, text), times in sorted(Counter(each for each in results if each[0] != "right").items()):
            print(f"  {verdict} ×{times}: {text}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 20)
