"""CPU time from a simulated frame of seven objects to an updated CSTG, beside the Open3D baseline.

OMP_NUM_THREADS=1 python benchmarks/latency.py    (needs open3d-cpu)
"""

from __future__ import annotations

import time

import numpy as np

from robostream_bt.memory import Cstg
from robostream_bt.perception import Perceiver
from robostream_bt.robot import Cell, load_robot
from robostream_sim.benchmark.suites import TASKS
from robostream_sim.embedded.backend import EmbeddedBackend
from segmentation import open3d_baseline

SCENES = {
    "scattered": "build-hard-1",
    "one structure": "take-apart-hard-2",
    "a tower and trays": "containers-hard",
}


def times(task: str, seed: int) -> np.ndarray:
    """Milliseconds for three frames, as rows of ours and the baseline's. Memory is empty at the first."""
    robot, perceiver, rows = load_robot("panda"), Perceiver(), []
    camera, memory = EmbeddedBackend(TASKS[task].episode(seed).scene, robot, seed).camera, Cstg(robot, Cell())
    for frame in [camera.capture() for _ in range(3)]:
        began = time.process_time()
        arm = robot.solids(robot.home, robot.max_width)
        memory.update(perceiver.observe(frame, arm, memory.expectations()))
        between = time.process_time()
        open3d_baseline(frame)
        rows.append((between - began, time.process_time() - between))
    return 1000 * np.array(rows)


if __name__ == "__main__":
    times("tower-three", 0)  # imports and caches
    for name, task in SCENES.items():
        ours, baseline = np.vstack([times(task, seed) for seed in range(1000, 1005)]).mean(axis=0)
        print(f"{name:18} {ours:4.0f} ms against {baseline:3.0f} ms: {ours / baseline:.2f} times")
