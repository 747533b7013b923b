"""How well objects that are no primitive are perceived, in frames of the embedded simulator.

    OMP_NUM_THREADS=1 python benchmarks/bodies.py [--frames 40] [--seed 0] [--turn DEGREES] [--pictures DIR]

Each frame has six objects of seeded size, colour and heading, with depth noise and an exact calibration.
"""

from __future__ import annotations

import argparse
import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from robostream_bt.geometry import WALL, Frame, Kind, Pose, Shape, Solid
from robostream_bt.geometry.colors import PALETTE
from robostream_bt.geometry.pose import wrap
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.geometry.symmetry import period, pointing, posture
from robostream_bt.perception import Observation, Perceiver, describe, draw_labels
from robostream_bt.robot import load_robot
from robostream_sim.embedded.backend import EmbeddedBackend
from robostream_sim.layout import turned_camera
from robostream_sim.scene import Scene, SceneObject, resting
from robostream_sim.scene.forms import assembled, block, disc, form

Draw = Callable[[float, float], float]
COLORS = ("red", "orange", "yellow", "green", "cyan", "blue", "purple", "pink")
SPOTS = [(x, y) for x in (0.41, 0.62) for y in (-0.2, 0.0, 0.2)]


def mug(draw: Draw) -> Shape:
    across = draw(0.05, 0.085)
    return form("mug", (across + draw(0.018, 0.032), across, draw(0.05, 0.09)))


def bottle(draw: Draw) -> Shape:
    across = draw(0.035, 0.06)
    return form("bottle", (across, across, draw(0.09, 0.14)))


def spoon(draw: Draw) -> Shape:
    return form("spoon", (draw(0.11, 0.15), draw(0.028, 0.04), draw(0.009, 0.016)))


def carrot(draw: Draw) -> Shape:
    across = draw(0.024, 0.034)
    return form("carrot", (draw(0.09, 0.14), across, across))


def lid(draw: Draw) -> Shape:
    across = draw(0.07, 0.12)
    return form("lid", (across, across, draw(0.022, 0.035)))


def tankard(draw: Draw) -> Shape:
    """A mug with a solid tab for a handle."""
    across, height, out = draw(0.05, 0.07), draw(0.05, 0.09), draw(0.018, 0.03)
    tab = block((out, 0.01, height / 2), (across + out) / 2 - 0.001, 0, height / 4)
    return assembled([disc(across, height, 0, kind=Kind.TRAY), tab], "mug").shape


def flask(draw: Draw) -> Shape:
    """A bottle with no shoulder."""
    across, height = draw(0.04, 0.06), draw(0.06, 0.09)
    neck = disc(draw(0.016, 0.022), draw(0.02, 0.04), height)
    return assembled([disc(across, height, 0), neck], "bottle").shape


def hammer(draw: Draw) -> Shape:
    length, head = draw(0.08, 0.11), (0.026, draw(0.05, 0.07), 0.026)
    return assembled([block((length, 0.016, 0.016), -length / 2, 0, 0), block(head, 0.013, 0, 0)]).shape


def bracket(draw: Draw) -> Shape:
    length, height = draw(0.06, 0.09), draw(0.04, 0.06)
    upright = block((0.012, 0.04, height), length / 2, 0, 0)
    return assembled([block((length, 0.04, 0.012), 0, 0, 0), upright]).shape


def plate(draw: Draw) -> Shape:
    return disc(draw(0.14, 0.16), 0.012, 0, kind=Kind.TRAY).shape


def basket(draw: Draw) -> Shape:
    return Shape(Kind.TRAY, (draw(0.15, 0.16), draw(0.12, 0.14), 0.05))


@dataclass(frozen=True)
class Case:
    """An object, its roll in degrees, and what it is put in."""

    make: Callable[[Draw], Shape]
    roll: float = 0.0
    holder: Callable[[Draw], Shape] | None = None


CASES = {
    "mug": Case(mug),
    "mug, upside down": Case(mug, 180),
    "mug, lying": Case(mug, 90),
    "mug with a tab": Case(tankard),
    "bottle": Case(bottle),
    "bottle, lying": Case(bottle, 90),
    "bottle, no shoulder": Case(flask),
    "spoon": Case(spoon),
    "carrot": Case(carrot),
    "lid": Case(lid),
    "lid on a pot": Case(lid),
    "carrot on a plate": Case(carrot, holder=plate),
    "spoon on a plate": Case(spoon, holder=plate),
    "bottle in a basket": Case(bottle, holder=basket),
    "hammer": Case(hammer),
    "bracket": Case(bracket),
}


def laid_out(seed: int) -> Iterator[tuple[str, Solid]]:
    random = np.random.default_rng(seed)
    for number, spot in enumerate(random.permutation(SPOTS)):
        name = list(CASES)[(seed * len(SPOTS) + number) % len(CASES)]
        case, place = CASES[name], (*(spot + random.uniform(-0.012, 0.012, 2)), 0)
        shape, yaw, floor = case.make(random.uniform), random.uniform(0, math.tau), 0.0
        if case.holder:
            holder = Solid(case.holder(random.uniform), Pose.at(place, yaw))
            yield case.holder.__name__, resting(holder, 0)
            floor = WALL
        elif name == "lid on a pot":
            floor = random.uniform(0.04, 0.06)
            yield "", resting(disc(shape.size[0] - 0.006, floor, 0, kind=Kind.TRAY).moved(Pose.at(place)), 0)
        yield name, resting(Solid(shape, Pose.at(place, yaw, roll=math.radians(case.roll))), floor)


def photographed(seed: int, turn: float) -> tuple[Frame, tuple[Solid, ...], list[tuple[str, Solid]]]:
    truth, robot, camera = list(laid_out(seed)), load_robot("panda"), turned_camera(turn)
    paints = [PALETTE[COLORS[(seed + 3 * number) % len(COLORS)]] for number in range(len(truth))]
    objects = (SceneObject(f"o{n}", solid, paints[n]) for n, (_, solid) in enumerate(truth))
    sim = EmbeddedBackend(Scene(tuple(objects), camera=camera), robot, seed=seed)
    arm = robot.solids(sim.arm.state().positions, sim.gripper.state().width)
    settled = [(name, sim.truth()[f"o{n}"]) for n, (name, _) in enumerate(truth)]
    return replace(sim.camera.capture(), camera_to_base=camera), arm, settled


def scored(seen: Observation, true: Solid) -> tuple[bool, float, float]:
    """Whether one token has it, named and the right way up; its centre's error in mm, its heading's in °."""
    if not seen.tokens:
        return False, math.nan, math.nan
    token = min(seen.tokens, key=lambda token: math.dist(token.solid.center, true.center))
    others = [other.centroid for other in seen.tokens if other is not token and other.color == token.color]
    alone = not others or signed_distance(true, np.array(others)).min() > 0.004
    solid = token.solid
    if not (alone and describe("", solid.shape) == describe("", true.shape)):
        return False, math.nan, math.nan
    heading, wanted = pointing(solid), pointing(true)
    known = true.shape.label and heading is not None and wanted is not None
    turn = abs(math.degrees(wrap((heading or 0) - (wanted or 0), period(true)))) if known else math.nan
    right = posture(solid) is posture(true) if true.shape.label else bool(posture(solid))
    return right, 1000 * math.dist(solid.center, true.center), turn


def report(results: dict[str, list[tuple[bool, float, float]]]) -> None:
    print(f"{'':22}{'right':>9}{'centre, mm':>16}{'heading, °':>16}   (median, worst)")
    everything = [row for rows in results.values() for row in rows]
    for name, rows in [*sorted(results.items()), ("all", everything)]:
        right = np.array([row[1:] for row in rows if row[0]]).reshape(-1, 2)
        errors = [column[~np.isnan(column)] for column in right.T]
        cells = [f"{np.median(error):10.1f}{error.max():6.1f}" if len(error) else "" for error in errors]
        print(f"{name:22}{len(right):5}/{len(rows):<3}" + "".join(cells))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--frames", type=int, default=40)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--turn", type=float, default=0.0, help="degrees by which the camera stands aside")
    parser.add_argument("--pictures", type=Path, help="a folder for each frame with its names")
    options = parser.parse_args()
    results, times = defaultdict(list), []
    for seed in range(options.seed, options.seed + options.frames):
        frame, arm, truth = photographed(seed, options.turn)
        start = time.process_time()
        seen = Perceiver().observe(frame, arm)
        times.append(time.process_time() - start)
        for name, solid in truth:
            if name:
                results[name].append(scored(seen, solid))
        if options.pictures:
            options.pictures.mkdir(parents=True, exist_ok=True)
            names = {n: describe(token.color, token.solid.shape) for n, token in enumerate(seen.tokens)}
            draw_labels(seen, names).save(options.pictures / f"{seed}.png")
    report(results)
    print(f"median CPU time a frame: {1000 * np.median(times):.0f} ms")


if __name__ == "__main__":
    main()
