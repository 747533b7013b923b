"""The clutter suite: a heap in a bin, a tight row, and an object that is out of sight."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from robostream_bt.geometry import WALL, Array, Kind, Pose, Shape, Solid
from robostream_bt.goals.request import GoalRequest
from robostream_bt.robot import Backend, Robot
from robostream_sim.benchmark.random_suite.generator import RandomEpisode
from robostream_sim.benchmark.random_suite.props import lid_for, pick
from robostream_sim.finishes import MOTIFS, Finish, Print
from robostream_sim.layout import CAMERA_EYE
from robostream_sim.scene import Scene, SceneObject, resting, shade
from robostream_sim.scene.meshes import body_of

#: The parts are of none of the colours by which the sentences name things.
_INKS = ("orange", "yellow", "green", "cyan", "purple", "pink", "brown", "white", "grey", "black")
_SHINY = 0.15  # share of the parts
_BIN, _TRAY = Shape(Kind.TRAY, (0.22, 0.18, 0.05)), Shape(Kind.TRAY, (0.16, 0.13, 0.025))
_FETCH = "Put the red {} in the blue tray.", "in(red {}, blue tray)"


@dataclass(frozen=True)
class ClutterEpisode(RandomEpisode):
    """The executive gets the sentence, and the judge the goal. Every one counts as possible."""

    sentence: str = ""

    @property
    def request(self) -> GoalRequest:
        return GoalRequest(say=self.sentence)

    def obstacle(self, robot: Robot) -> None:
        return None


@dataclass(frozen=True)
class ClutterTask:
    """``draw`` gives the objects before they have come to rest, the sentence, and the judge's goal."""

    summary: str
    draw: Callable[[Generator], tuple[list[SceneObject], str, str]]

    def episode(self, seed: int) -> ClutterEpisode:
        from robostream_sim.embedded.statics import at_rest  # MuJoCo is not needed to list tasks

        random = np.random.default_rng([seed, 9])
        while True:
            objects, sentence, goal = self.draw(random)
            if rested := at_rest(tuple(objects)):
                scene = Scene(tuple(replace(item, solid=rested[item.name]) for item in objects))
                start = (episode := ClutterEpisode(scene, goal, sentence)).true_scene()
                if all(start.supports[name] != {"table"} for name in start.every("part")):
                    return episode

    def scene(self, seed: int) -> Scene:
        return self.episode(seed).scene

    def request(self, seed: int, backend: Backend, directory: Path) -> GoalRequest:
        return self.episode(seed).request


def _heap(random: Generator) -> tuple[list[SceneObject], str, str]:
    """The parts are dropped over the bin's middle, one above another."""
    bin_ = _plain("blue tray", _BIN, (random.uniform(0.47, 0.55), random.uniform(-0.08, 0.08)), random, 0.3)
    objects = [bin_]
    for number in range(1, random.integers(5, 16) + 1):
        part = _part(f"part {number}", random.uniform((0.025, 0.02, 0.02), (0.055, 0.04, 0.04)), random)
        x, y = 0.034 * (-1) ** number, 0.034 * (-1) ** (number // 2)
        place = bin_.solid.pose.apply(np.array([x, y, 0.02 + 0.018 * number]))
        objects.append(
            replace(part, solid=part.solid.moved(Pose(place, Rotation.random(None, random).as_matrix())))
        )
    return objects, "Put everything that is in the blue tray on the table.", "on(every part, table)"


def _row(random: Generator) -> tuple[list[SceneObject], str, str]:
    """A millimetre apart, with the one that is wanted anywhere but at an end."""
    count, side = int(random.integers(4, 8)), pick(random, (-1, 1))
    sizes = random.uniform((0.035, 0.025, 0.04), (0.065, 0.045, 0.09), (count, 3))
    line = Pose.at((random.uniform(0.46, 0.56), -0.09 * side, 0), random.uniform(-0.6, 0.6))
    wanted, noun = random.integers(1, count - 1), pick(random, ("box", "cylinder"))
    objects, end = [_plain("blue tray", _TRAY, (0.5, 0.22 * side), random)], -sizes[:, 1].sum() / 2
    for number, size in enumerate(sizes):
        item = _part(f"neighbour {number}", size, random, meshes=False)
        if number == wanted:
            shape = Shape(Kind.BOX, size) if noun == "box" else Shape(Kind.CYLINDER, size[[1, 1, 2]])
            item = SceneObject(f"red {noun}", Solid(shape, Pose()), shade("red", random))
        objects.append(
            replace(item, solid=item.solid.moved(line @ Pose.at((0, end + size[1] / 2, size[2] / 2))))
        )
        end += size[1] + 0.001
    return objects, _FETCH[0].format(noun), _FETCH[1].format(noun)


def _hidden(random: Generator) -> tuple[list[SceneObject], str, str]:
    """A tall box, a cup and a pot with its lid on stand about, and the cube is with one of them."""
    spots = random.permutation([(0.57, -0.2), (0.42, -0.08), (0.58, 0.04), (0.4, -0.24)]) * (
        1,
        side := pick(random, (-1, 1)),
    )
    spots += random.uniform(-0.015, 0.015, spots.shape)
    screen = _part("screen", random.uniform((0.04, 0.06, 0.12), (0.055, 0.075, 0.15)), random, meshes=False)
    away = np.subtract(spots[0], CAMERA_EYE[:2]) / math.dist(spots[0], CAMERA_EYE[:2])
    screen = _stood(screen, spots[0], math.atan2(away[1], away[0]))
    cup = _stood(_printed("cup", Shape(Kind.CUP, (0.066, 0.066, 0.07), True), random), spots[1])
    pot = _plain("grey pot", Shape(Kind.TRAY, (0.1, 0.1, 0.05), True), spots[2], random)
    lid = _plain("yellow lid", lid_for(pot.solid.shape), spots[2], random)
    other = _stood(
        _part("other", random.uniform(0.03, 0.05, 3), random), spots[3], random.uniform(0, math.pi)
    )
    behind = spots[0] + away * (screen.solid.shape.size[0] / 2 + 0.035)
    spot, floor = pick(random, ((behind, 0.0), (spots[1], 0.0), (spots[2], WALL)))
    cube = _plain("red cube", Shape(Kind.BOX, (random.uniform(0.028, 0.036),) * 3), spot, random, math.pi)
    raised = (replace(it, solid=resting(it.solid, z)) for it, z in ((lid, pot.solid.top), (cube, floor)))
    tray = _plain("blue tray", _TRAY, (0.48, 0.22 * side), random)
    return [tray, screen, cup, pot, other, *raised], _FETCH[0].format("cube"), _FETCH[1].format("cube")


def _part(name: str, size: Array, random: Generator, meshes: bool = True) -> SceneObject:
    """A box, a cylinder, or a rounded mesh that is neither."""
    kind = pick(random, (Kind.BOX, Kind.CYLINDER, Kind.OTHER)[: 2 + meshes])
    if kind is not Kind.OTHER:
        return _printed(name, Shape(kind, tuple(size if kind is Kind.BOX else size[[1, 1, 2]])), random)
    from trimesh.creation import icosphere  # slow to import

    surface = icosphere(2)
    surface.vertices = (
        np.sign(surface.vertices) * np.abs(surface.vertices) ** random.uniform(0.3, 0.7, 3) * size / 2
    )
    shape, mesh = body_of(surface.convex_hull)
    return replace(_printed(name, shape, random), mesh=mesh)


def _printed(name: str, shape: Shape, random: Generator) -> SceneObject:
    paint, *inks = (shade(str(word), random) for word in random.choice(_INKS, 3, replace=False))
    motif = pick(random, MOTIFS)
    printed = Print(motif, tuple(inks), shape.size[2] if motif == "label" else random.uniform(0.012, 0.03))
    return SceneObject(
        name, Solid(shape, Pose()), paint, finish=Finish(printed, shiny=random.random() < _SHINY)
    )


def _plain(name: str, shape: Shape, at: ArrayLike, random: Generator, turn: float = 0.2) -> SceneObject:
    item = SceneObject(name, Solid(shape, Pose()), shade(name.split()[0], random))
    return _stood(item, at, random.uniform(-turn, turn))


def _stood(item: SceneObject, at: ArrayLike, yaw: float = 0.0) -> SceneObject:
    return replace(item, solid=resting(item.solid.moved(Pose.at(np.append(at, 0.0), yaw)), 0.0))


TASKS = {
    "clutter-bin": ClutterTask("empty a bin of 5 to 15 many-coloured parts in a heap", _heap),
    "clutter-row": ClutterTask("take one named object out of a tight row", _row),
    "clutter-find": ClutterTask("fetch a cube that is behind, under or inside something", _hidden),
}
