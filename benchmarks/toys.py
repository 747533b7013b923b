"""How many objects come out whole in a simulator that is not ours: five toys on a table in PyBullet.

OMP_NUM_THREADS=1 python benchmarks/toys.py --seed 7000    (needs pybullet)
"""

from __future__ import annotations

import math
from pathlib import Path

import numpy as np
import pybullet
import pybullet_data
from scipy.spatial.distance import pdist

from robostream_bt.geometry import Array, Frame, Intrinsics, Pose
from whole_objects import Labelled, in_view, report, seeds_from_command_line

DATA = Path(pybullet_data.getDataPath())
#: PyBullet's own models, each with the scale that makes it a toy.
TOYS = {
    "duck_vhacd": 1,
    "teddy_vhacd": 1,
    "lego/lego": 1.6,
    "objects/mug": 0.9,
    "cube_small": 1,
    "sphere_small": 1,
    "jenga/jenga": 0.8,
    "soccerball": 0.07,
    "cube": 0.06,
    "domino/domino": 1.5,
    "r2d2": 0.12,
    "racecar/racecar": 0.3,
}
RANDOM_SHAPES = sorted(DATA.glob("random_urdfs/*/*.urdf"))
MIDDLE, FIELD, NEAR, FAR = np.array([0.5, 0, 0]), 48, 0.05, 6.0
FOCAL = 240 / math.tan(math.radians(FIELD / 2))
LENS = Intrinsics(640, 480, FOCAL, FOCAL, 320, 239)


def lay_out(random: np.random.Generator) -> list[int]:
    """The toys' ids. They stand on a wooden table or on a chequered floor."""
    pybullet.resetSimulation()
    pybullet.setGravity(0, 0, -9.8)
    on_table = random.random() < 2 / 3
    pybullet.loadURDF(str(DATA / "plane.urdf"), (0, 0, -0.625 * on_table))
    if on_table:
        pybullet.loadURDF(str(DATA / "table/table.urdf"), (0.5, 0, -0.625))
    while pdist(spots := random.uniform((0.28, -0.26), (0.72, 0.26), (5, 2))).min() < 0.17:
        pass
    ids = []
    for spot in spots:
        name = random.choice(list(TOYS))
        file, scale = DATA / f"{name}.urdf", TOYS[name]
        if random.random() < 0.35:
            file, scale = RANDOM_SHAPES[random.integers(len(RANDOM_SHAPES))], 1
        heading = pybullet.getQuaternionFromEuler((0, 0, random.uniform(0, math.tau)))
        ids.append(pybullet.loadURDF(str(file), (*spot, 0.07), heading, globalScaling=scale))
        pybullet.changeDynamics(ids[-1], -1, rollingFriction=0.005)
    for _ in range(360):
        pybullet.stepSimulation()
    return ids


def photograph(random: np.random.Generator) -> tuple[Frame, Array]:
    """A frame from a random side, and each pixel's body. Half have shadows, and a quarter noisy depth."""
    azimuth, elevation, distance = random.uniform((-1, 0.6, 0.75), (1, 1.25, 1.05))
    eye = Pose.at(MIDDLE, azimuth, -elevation).apply(np.array([distance, 0, 0]))
    *_, color, buffer, bodies = pybullet.getCameraImage(
        LENS.width,
        LENS.height,
        pybullet.computeViewMatrix(eye, MIDDLE, (0, 0, 1)),
        pybullet.computeProjectionMatrixFOV(FIELD, LENS.width / LENS.height, NEAR, FAR),
        lightDirection=(*random.uniform(-2, 2, 2), 3),
        shadow=int(random.random() < 0.5),
    )
    shape = (LENS.height, LENS.width)
    depth = FAR * NEAR / (FAR - (FAR - NEAR) * np.reshape(buffer, shape))
    depth += (random.random() < 0.25) * random.normal(0, 0.002, shape) * depth**2
    color = np.reshape(color, (*shape, 4))[..., :3].astype(np.uint8)
    return Frame(color, depth.astype(np.float32), LENS, Pose.looking(eye, MIDDLE)), np.reshape(bodies, shape)


def labelled(seed: int) -> Labelled:
    random = np.random.default_rng(seed)
    ids = lay_out(random)
    frame, bodies = photograph(random)
    return frame, in_view(bodies, ids)


if __name__ == "__main__":
    seeds = seeds_from_command_line(__doc__)
    pybullet.connect(pybullet.DIRECT)
    report("PyBullet", labelled, seeds)
