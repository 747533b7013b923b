"""How well cabinets are measured from single noisy frames: python benchmarks/drawers.py [FRAMES]

Each has a random size, colour, place and heading. A third are shut, a third 5 mm out, and the rest anywhere.
"""

import math
import sys

import numpy as np

from robostream_bt.geometry import Pose, Solid
from robostream_bt.geometry.colors import PALETTE
from robostream_bt.geometry.joints import CLOSED_GAP
from robostream_bt.geometry.pose import wrap
from robostream_bt.perception import Perceiver, label_of
from robostream_bt.perception.housings.housed_tray import HousedTray
from robostream_bt.robot import Robot, load_robot
from robostream_sim.embedded.backend import EmbeddedBackend
from robostream_sim.layout import CAMERA_POSE
from robostream_sim.scene import Scene, resting
from robostream_sim.scene.mechanisms import Drawer

_SMALLEST, _LARGEST = (0.1, 0.1, 0.06), (0.18, 0.18, 0.1)
_FACING = math.radians(70)


def trial(seed: int, robot: Robot) -> tuple[float, float, HousedTray | None]:
    """How far the drawer is out, its heading, and what perception makes of it."""
    random = np.random.default_rng(seed)
    depth, width, height = random.uniform(_SMALLEST, _LARGEST)
    size = (depth, width, height)
    drawer = Drawer(size, (0.0, 0.005, random.uniform(0.005, Drawer(size).travel))[seed % 3])
    place = random.uniform((0.48, -0.15, 0), (0.55, 0.15, 0))
    heading = math.atan2(*(CAMERA_POSE.position - place)[1::-1]) + random.uniform(-_FACING, _FACING)
    room = resting(Solid(drawer.room, Pose.at(place, heading)), 0.0)
    scene = Scene(drawer.objects("drawer", room, PALETTE[random.choice(list(PALETTE))]))
    frame = EmbeddedBackend(scene, robot, seed).camera.capture()
    tokens = Perceiver().observe(frame, robot.solids(robot.home, robot.max_width)).tokens
    solids = {label_of(token.solid.shape): token.solid for token in tokens}
    found = len(tokens) == 2 and solids.keys() == {"cabinet", "drawer"}
    return drawer.out, heading, HousedTray(solids["cabinet"], solids["drawer"]) if found else None


def main(frames: int = 150) -> None:
    robot = load_robot("panda")
    trials = [trial(seed, robot) for seed in range(frames)]
    found = [(out, heading, cabinet) for out, heading, cabinet in trials if cabinet]
    outs = np.abs([cabinet.out - out for out, _, cabinet in found]) * 1000
    turns = np.degrees(np.abs([wrap(cabinet.housing.yaw - heading) for _, heading, cabinet in found]))
    print(f"found as one cabinet and its drawer: {len(found)} of {frames}")
    print(f"error of how far it is out: median {np.median(outs):.1f} mm, worst {outs.max():.1f} mm")
    print(f"error of its heading: median {np.median(turns):.1f}°, worst {turns.max():.1f}°")
    print(f"wrong about 'closed': {sum((c.out <= CLOSED_GAP) != (out == 0) for out, _, c in found)}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
