"""How well calibration finds the camera, and how surely a bump is noticed: python benchmarks/calibration.py

The simulated arm's shapes differ from its model's in each trial. Calibration needs Open3D.
"""

import argparse
import math
import time
from dataclasses import replace

import numpy as np

from camera_rig import PLACEMENTS, Rig, misshapen
from robostream_bt.calibration import Survey
from robostream_bt.cameras.arm_view import ArmView
from robostream_bt.cameras.steadiness import Bearings, camera_fault
from robostream_bt.executive import Executive
from robostream_bt.perception import Perceiver
from robostream_bt.robot import load_robot
from robostream_sim.scene import Scene

PANDA, CLEAR = load_robot("panda"), Scene((), ())
BUMPS = 4  # of each kind, in each trial


def calibration_error(pose, seed):
    """In mm and degrees; infinite if the result is refused."""
    executive = Executive(Rig(CLEAR, PANDA, seed, built=misshapen(PANDA, seed), pose=pose, calibrated=False))
    survey = Survey.plan(executive.context)
    if executive.run(survey.tree()).status != "success":
        return math.inf, math.inf
    found = survey.result.camera_to_base
    return 1000 * math.dist(found.position, pose.position), math.degrees(found.angle_to(pose))


def alarms(pose, seed):
    """For each look: whether the camera was bumped, whether it was said to be, and the seconds it took."""
    rig, random = (
        Rig(CLEAR, PANDA, seed, built=misshapen(PANDA, seed), pose=pose),
        np.random.default_rng(seed),
    )
    arm, before = PANDA.solids(PANDA.home, PANDA.max_width), None
    shifts, turns = (
        axes / np.linalg.norm(axes, axis=1)[:, None] for axes in random.normal(size=(2, BUMPS, 3))
    )
    for bump in [{}] * BUMPS + [{"shift": 0.01 * s} for s in shifts] + [{"turn": 2 * t} for t in turns]:
        if bump:
            rig.pose = pose
            rig.bump(**bump)
        seen, started = Perceiver().observe(rig.capture(), arm), time.process_time()
        table = Bearings.of_table(rig.calibration, seen.camera_pose, seen.table_height)
        now = replace(table, arm=ArmView.of(seen, arm))
        fault, before = camera_fault(before, now, (), ()), before or now
        yield bool(bump), fault is not None, time.process_time() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3, help="trials for each placement")
    count = parser.parse_args().seeds
    print("| camera | worst shift | worst turn | bumps noticed | false alarms | check |\n" + "|---" * 6 + "|")
    for number, (name, pose) in enumerate(PLACEMENTS.items()):
        seeds = range(100 * (number + 1), 100 * (number + 1) + count)
        shift, turn = np.max([calibration_error(pose, seed) for seed in seeds], axis=0)
        bumped, said, seconds = map(
            np.array, zip(*(look for s in seeds for look in alarms(pose, s)), strict=True)
        )
        counts = " | ".join(f"{said[kind].sum()} of {kind.sum()}" for kind in (bumped, ~bumped))
        cost = np.median(seconds[~bumped]) * 1000
        print(f"| {name} | {shift:.1f} mm | {turn:.2f}° | {counts} | {cost:.0f} ms |", flush=True)


if __name__ == "__main__":
    main()
