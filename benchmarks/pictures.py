"""Measures how well goal pictures are read, without moving the arm.

Each episode's start is perceived as in a run, and its picture is read and compared with the true poses.

    python benchmarks/pictures.py [--episodes N] [--seed N] [--set NAME] [--picture KIND]
"""

from __future__ import annotations

import argparse
import math
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from PIL import Image

from robostream_bt.geometry import Frame, Kind, Shape, Solid
from robostream_bt.geometry.symmetry import same_way_up, turn_between
from robostream_bt.goals.picture import ForeignPicture, PictureGoal, read_picture
from robostream_bt.memory import Cstg, World, contact
from robostream_bt.perception import Observation, Perceiver, write_frame
from robostream_bt.robot import Cell, load_robot
from robostream_sim.benchmark.structures import Slot, Structure, apart, gate, side_by_side, tower
from robostream_sim.benchmark.suites import SUITES
from robostream_sim.benchmark.task import Task
from robostream_sim.embedded.backend import EmbeddedBackend
from robostream_sim.scene import Scene, SceneObject, shade

ROBOT = load_robot("panda")
#: A place is read rightly within half of what the judge allows; the arm needs the other half.
RIGHT_DISTANCE, RIGHT_ANGLE = 5.0, 5.0  # mm, degrees
KINDS = {
    "plain": "as the benchmark gives it",
    "relit": "another light, table and shades",
    "depth": "relit, with depth",
    "jpeg": "relit, as a JPEG of quality 75",
    "half": "relit, at half size",
}
SHAPES = {
    "cube": Shape(Kind.BOX, (0.04, 0.04, 0.04)),
    "die": Shape(Kind.BOX, (0.03, 0.03, 0.03)),
    "brick": Shape(Kind.BOX, (0.06, 0.04, 0.03)),
    "bar": Shape(Kind.BOX, (0.12, 0.035, 0.025)),
    "cylinder": Shape(Kind.CYLINDER, (0.04, 0.04, 0.05)),
    "prism": Shape(Kind.PRISM, (0.06, 0.035, 0.03)),
    "tray": Shape(Kind.TRAY, (0.18, 0.09, 0.02)),
    "marker": Shape(Kind.MARKER, (0.08, 0.08, 0.001)),
}


def scattered_to(*end: Structure) -> Task:
    """From scattered pieces to these structures. Twins are named "red cube" and "red cube 2"."""
    pieces = {slot.piece: SHAPES[slot.piece.split()[1]] for structure in end for slot in structure.slots}
    return Task("", pieces, apart(*pieces), (), end)


EIGHT = ("red", "white", "blue", "black", "yellow", "grey", "green", "brown")
AWKWARD = {
    "tower-eight": scattered_to(tower(*(f"{color} die" for color in EIGHT))),
    "twins": scattered_to(tower("red cube", "red cube 2", "blue cube"), tower("blue cube 2", "red cube 3")),
    "one-colour": scattered_to(tower("blue brick", "blue cylinder"), tower("blue cube", "blue prism")),
    "neutral-gate": scattered_to(gate(["grey cube"], ["white cube"], "black bar", "brown prism")),
    "neutral-tower": scattered_to(tower("grey brick", "white cylinder", "black die"), tower("brown cube")),
    "own-tray": scattered_to(side_by_side("green tray", "green cube", "pink cube", "green die", pitch=0.05)),
    "on-marker": scattered_to(tower("green marker", "orange cube", "brown cube"), tower("green cube")),
    "along-bar": scattered_to(
        Structure(
            (Slot("cyan bar"), Slot("red die", -0.04, ("cyan bar",)), Slot("pink die", 0.03, ("cyan bar",)))
        )
    ),
}
SETS = {
    name: {task_name: task for task_name, task in SUITES[name].items() if task.end}
    for name in ("long-horizon", "tabletop")
} | {"awkward": AWKWARD}


@dataclass(frozen=True)
class Case:
    """What the executive knows at the start, the pictures, and the true start and end by scene name."""

    world: World
    observation: Observation
    plain: Frame
    relit: Frame
    start: dict[str, Solid]
    end: dict[str, Solid]


@dataclass
class Tally:
    right: int = 0
    refused: int = 0
    wrong: int = 0
    distances: list[float] = field(default_factory=list)
    angles: list[float] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)


def make_case(task: Task, seed: int) -> Case:
    episode, random = task.episode(seed), np.random.default_rng(seed)
    frame = EmbeddedBackend(episode.scene, ROBOT, seed).camera.capture()
    memory = Cstg(ROBOT, Cell())
    memory.update(Perceiver().observe(frame, ROBOT.solids(ROBOT.home, ROBOT.max_width)))
    same = [SceneObject(item.name, episode.pictured[item.name], item.rgb) for item in episode.scene.objects]
    other = [replace(item, rgb=shade(item.name.split()[0], random)) for item in same]
    plain, relit = (
        EmbeddedBackend(Scene(tuple(objects)), ROBOT, light).camera.capture()
        for objects, light in ((same, seed), (other, seed + 1))
    )
    start = {item.name: item.solid for item in episode.scene.objects}
    return Case(memory.world, memory.observation, plain, relit, start, dict(episode.pictured))


def write_picture(case: Case, kind: str, folder: Path) -> tuple[Path, Path | None]:
    frame = case.plain if kind == "plain" else case.relit
    if kind == "depth":
        write_frame(frame, folder)
        return folder / "color.png", folder / "depth.png"
    picture, path = Image.fromarray(frame.color), folder / ("goal.jpg" if kind == "jpeg" else "goal.png")
    picture.reduce(2 if kind == "half" else 1).save(path, quality=75, compress_level=1)
    return path, None


def faults(case: Case, goal: PictureGoal, tally: Tally) -> Iterator[str]:
    """How the reading differs from the truth. Calibration error, which the start has too, is taken out."""
    world = case.world
    ids = {name: nearest({t.id: t.solid for t in world.placed}, solid) for name, solid in case.start.items()}
    offset = np.median([world[ids[name]].solid.center - case.start[name].center for name in ids], axis=0)
    read = {name: nearest(goal.pictured, solid) for name, solid in case.end.items()}
    for name, true in case.end.items():
        solid = goal.pictured[read[name]]
        twins = [ids[other] for other in ids if other.split()[:2] == name.split()[:2]]
        wanted = {read.get(below, below) for below in supports(case.end, name, 0.0)}
        if read[name] not in twins or supports(goal.pictured, read[name], world.table_height) != wanted:
            yield f"{name} is not on what it should be"
        elif not same_way_up(solid, true) or 1000 * abs(solid.height - true.height) > RIGHT_DISTANCE:
            yield f"{name} is on the wrong side"
        elif wanted == {contact.TABLE}:
            tally.distances.append(1000 * math.dist((solid.center - offset)[:2], true.center[:2]))
            tally.angles.append(abs(math.degrees(turn_between(solid, true))))
            if tally.distances[-1] > RIGHT_DISTANCE or tally.angles[-1] > RIGHT_ANGLE:
                yield f"{name} is off by {tally.distances[-1]:.1f} mm and {tally.angles[-1]:.1f}°"


def nearest(solids: dict[str, Solid], target: Solid) -> str:
    return min(solids, key=lambda name: math.dist(solids[name].center, target.center))


def supports(solids: dict[str, Solid], name: str, table_height: float) -> set[str]:
    others = {other: solid for other, solid in solids.items() if other != name}
    return set(contact.supports(solids[name], others, table_height))


def score(case: Case, kind: str, tally: Tally, folder: Path) -> str | None:
    """Read one picture into the tally, and say what went wrong, if anything."""
    image, depth = write_picture(case, kind, folder)
    began = time.process_time()
    try:
        goal = read_picture(image, depth, case.world, case.observation)
    except ForeignPicture as refusal:
        tally.refused += 1
        return f"refused: {refusal.cause}"
    tally.seconds.append(time.process_time() - began)
    found = list(faults(case, goal, tally))
    tally.right += not found
    tally.wrong += bool(found)
    return f"WRONG: {', '.join(found)}" if found else None


def summary(tally: Tally) -> str:
    spreads = (
        "{:.1f} / {:.1f} {}".format(*np.percentile(values or [math.nan], [50, 95]), unit)
        for values, unit in ((tally.distances, "mm"), (tally.angles, "degrees"), (tally.seconds, "s of CPU"))
    )
    counts = f"{tally.right} right, {tally.refused} refused, {tally.wrong} wrong"
    return f"{counts}; median / 95th percentile: {', '.join(spreads)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--episodes", type=int, default=3, help="for each task")
    parser.add_argument("--seed", type=int, default=0, help="of the first episode")
    parser.add_argument("--set", choices=SETS, action="append", dest="sets")
    meanings = "; ".join(f"{kind}: {meaning}" for kind, meaning in KINDS.items())
    parser.add_argument("--picture", choices=KINDS, action="append", dest="kinds", help=meanings)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for set_name in options.sets or SETS:
            tallies = {kind: Tally() for kind in options.kinds or ["plain"]}
            for name, task in SETS[set_name].items():
                for seed in range(options.seed, options.seed + options.episodes):
                    case = make_case(task, seed)
                    for kind, tally in tallies.items():
                        if fault := score(case, kind, tally, Path(folder)):
                            print(f"  {name}, seed {seed}, {kind}: {fault}", flush=True)
            for kind, tally in tallies.items():
                print(f"{set_name}, {kind}: {summary(tally)}", flush=True)


if __name__ == "__main__":
    main()
