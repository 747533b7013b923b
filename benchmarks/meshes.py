"""Pose error of mesh registration on simulated frames, and how often another object is taken for the mesh.

python benchmarks/meshes.py [FRAMES]    (needs the open3d extra)
"""

from __future__ import annotations

import math
import sys
import time
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import trimesh

from robostream_bt.cameras.libraries import open3d
from robostream_bt.geometry import Kind, Pose, Shape, Solid
from robostream_bt.geometry.colors import PALETTE
from robostream_bt.perception import Perceiver
from robostream_bt.perception.meshes import MeshFinder, Model
from robostream_bt.robot import load_robot
from robostream_sim.embedded.backend import EmbeddedBackend
from robostream_sim.layout import CAMERA_POSE
from robostream_sim.scene import Scene, SceneObject
from robostream_sim.scene.forms import assembled, block, disc, form

_ROD = Solid(Shape(Kind.CYLINDER, (0.026, 0.026, 0.07)), Pose.at((0.05, 0.008, 0.013), roll=math.pi / 2))
#: None looks the same after any turn, so that each pose has one right answer.
SHAPES = {
    "bracket": assembled(
        [block((0.08, 0.04, 0.014), 0, 0, 0), block((0.014, 0.04, 0.036), -0.033, 0, 0.014)]
    ),
    "hammer": assembled([block((0.1, 0.018, 0.016), -0.012, 0, 0), _ROD]),
    "jug": assembled([disc(0.05, 0.07, 0), block((0.03, 0.014, 0.02), 0.036, 0, 0.045)]),
    "steps": assembled([block((0.07, 0.05, 0.02), 0, 0, 0), block((0.035, 0.03, 0.025), 0.0175, 0.01, 0.02)]),
}
SHAPES = {name: solid.shape for name, solid in SHAPES.items()} | {"mug": form("mug", (0.09, 0.064, 0.07))}
STRANGERS = [
    Shape(Kind.BOX, (0.04, 0.04, 0.04)),
    Shape(Kind.BOX, (0.07, 0.05, 0.02)),
    Shape(Kind.CYLINDER, (0.05, 0.05, 0.07)),
    form("bottle", (0.045, 0.045, 0.1)),
    form("mug", (0.078, 0.054, 0.06)),
    form("spoon", (0.12, 0.034, 0.014)),
]
_SIDES = {"upright": (0, 0), "on its side": (0, 90), "upside down": (0, 180), "leaning": (0, 0)}


def mesh_of(shape: Shape) -> trimesh.Trimesh:
    """The convex parts, overlapping as they are."""
    return trimesh.util.concatenate([trimesh.convex.convex_hull(part.vertices) for part in shape.parts])


def placed(shape: Shape, at: Sequence[float], yaw: float, pitch: float = 0, roll: float = 0) -> Solid:
    solid = Solid(shape, Pose.at((*at, 0), *np.radians([yaw, pitch, roll])))
    return solid.moved(solid.pose.shifted((0, 0, -solid.bottom)))


def seen(solids: Sequence[Solid], models: Sequence[Model], seed: int = 0) -> tuple[Solid, list[Solid]]:
    """The last solid as it has settled, and all that is found in a noisy frame, truly calibrated."""
    robot, colors = load_robot("panda"), ("blue", "orange", "green", "purple", "red", "cyan")
    objects = tuple(SceneObject(f"o{n}", solid, PALETTE[colors[n]]) for n, solid in enumerate(solids))
    backend = EmbeddedBackend(Scene(objects), robot, seed)
    frame = replace(backend.camera.capture(), camera_to_base=CAMERA_POSE)
    observation = Perceiver(shape_estimators=[MeshFinder(models)]).observe(
        frame, robot.solids(robot.home, robot.max_width)
    )
    return backend.record.start.solids[objects[-1].name], [token.solid for token in observation.tokens]


def leaning(solid: Solid) -> list[Solid]:
    """A flat block, and the solid let down with one end on it."""
    prop = Solid(Shape(Kind.BOX, (0.03, 0.08, 0.016)), solid.pose @ Pose.at((-solid.shape.size[0] / 2, 0, 0)))
    prop = prop.moved(prop.pose.shifted((0, 0, -prop.bottom)))
    tilt = math.asin(prop.height / (solid.shape.size[0] - 0.015))
    tilted = solid.moved(solid.pose @ Pose.at((0, 0, 0), pitch=tilt))
    return [prop, tilted.moved(tilted.pose.shifted((0, 0, 0.002 - tilted.bottom)))]


def main(frames: int) -> None:
    library, random = open3d("this benchmark"), np.random.default_rng(1)
    models = {name: Model.of(library, mesh_of(shape), name) for name, shape in SHAPES.items()}
    for side, (pitch, roll) in _SIDES.items():
        errors, began = [], time.process_time()
        for seed in range(frames):
            name = list(SHAPES)[seed % len(SHAPES)]
            at = random.uniform((0.38, -0.22), (0.62, 0.22))
            solid = placed(SHAPES[name], at, random.uniform(0, 360), pitch, roll)
            true, solids = seen(leaning(solid) if side == "leaning" else [solid], [models[name]], seed)
            found = [each.pose for each in solids if each.shape == models[name].shape]
            errors += [
                (1000 * math.dist(pose.position, true.center), math.degrees(pose.angle_to(true.pose)))
                for pose in found
            ]
        (distance, angle), wrong = np.median(errors, axis=0), sum(angle > 15 for _, angle in errors)
        print(
            f"{side}: found {len(errors)} of {frames}, {wrong} of them over 15° off; median error "
            f"{distance:.1f} mm and {angle:.1f}°; {(time.process_time() - began) / frames:.2f} s a frame"
        )
    spots, taken = [(x, y) for x in (0.4, 0.58) for y in (-0.2, 0, 0.2)], 0
    for seed in range(rounds := max(frames // 5, 1)):
        others = [
            placed(shape, at, random.uniform(0, 360)) for shape, at in zip(STRANGERS, spots, strict=True)
        ]
        taken += sum(
            solid.shape == model.shape
            for solid in seen(others, list(models.values()), seed)[1]
            for model in models.values()
        )
    print(f"other objects taken for a mesh: {taken} of {rounds * len(STRANGERS)}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 25)
