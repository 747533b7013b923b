"""How many small things the first sight finds, in the embedded simulator with its depth noise.

OMP_NUM_THREADS=1 python benchmarks/small_things.py --seed 10000

A frame has a die on the table, one on a cube, one in a tray, and an 8 mm spacer between two cubes. Each is
found if a token's centre and radius are within 5 mm of its own, and the spacer also if its gap is reported.
"""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import replace

import numpy as np

from robostream_bt.geometry import WALL, Frame, Kind, Pose, Shape, Solid
from robostream_bt.geometry.colors import PALETTE
from robostream_bt.perception import Perceiver
from robostream_bt.perception.thresholds import CONTACT
from robostream_bt.robot import load_robot
from robostream_sim.embedded.backend import EmbeddedBackend
from robostream_sim.layout import CAMERA_POSE
from robostream_sim.scene import Scene, SceneObject
from whole_objects import seeds_from_command_line

ROBOT = load_robot("panda")
ARM = ROBOT.solids(ROBOT.home, ROBOT.max_width)
SIDES = (0.010, 0.012, 0.015)


def scene(seed: int) -> tuple[Frame, dict[str, Solid]]:
    random, die = np.random.default_rng(seed), (SIDES[seed % len(SIDES)],) * 3
    columns = {
        "on the table": [(Kind.BOX, die)],
        "on a cube": [(Kind.BOX, (0.05,) * 3), (Kind.BOX, die)],
        "in a tray": [(Kind.TRAY, (0.09, 0.09, 0.015)), (Kind.BOX, die)],
        "spacer": [(Kind.BOX, (0.05,) * 3), (Kind.BOX, (0.04, 0.04, 0.008)), (Kind.BOX, (0.04,) * 3)],
    }
    objects = []
    for y, (place, column) in zip(random.permutation(4) * 0.14 - 0.21, columns.items(), strict=True):
        x, bottom, colors = random.uniform(0.4, 0.6), 0.0, random.permutation(list(PALETTE))
        for level, ((kind, size), color) in enumerate(zip(column, colors, strict=False)):
            name = place if min(size) <= SIDES[-1] and kind is Kind.BOX else f"{place} {level}"
            pose = Pose.at((x, y, bottom + size[2] / 2), random.uniform(0, math.tau))
            objects.append(SceneObject(name, Solid(Shape(kind, size), pose), PALETTE[color]))
            bottom += WALL if kind is Kind.TRAY else size[2]
    frame = EmbeddedBackend(Scene(tuple(objects)), ROBOT, seed).camera.capture()
    return replace(frame, camera_to_base=CAMERA_POSE), {one.name: one.solid for one in objects}


def _gap(seen: Solid, true: Solid) -> float:
    return max(math.dist(seen.center, true.center), abs(seen.radius - true.radius))


def main() -> None:
    found, tried, extra = Counter[str](), Counter[str](), 0
    for seed in seeds_from_command_line(__doc__):
        frame, solids = scene(seed)
        tokens = Perceiver().observe(frame, ARM).tokens
        gaps = {
            name: np.array([_gap(token.solid, solid) for token in tokens]) for name, solid in solids.items()
        }
        for name in (name for name in solids if not name[-1].isdigit()):
            case = name if name == "spacer" else f"{1000 * solids[name].height:.0f} mm {name}"
            shown = name == "spacer" and tokens[gaps["spacer 2"].argmin()].gap > CONTACT
            found[case] += bool(shown or gaps[name].min() < 0.005)
            tried[case] += 1
        extra += len(tokens) - len({gap.argmin() for gap in gaps.values() if gap.min() < 0.015})
    for case in sorted(tried):
        print(f"{case}: {found[case]} of {tried[case]}")
    print(f"{extra} extra tokens")


if __name__ == "__main__":
    main()
