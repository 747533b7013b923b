"""CPU time from a simulated frame to an updated CSTG, beside the Open3D baseline, and of the worst frame.

OMP_NUM_THREADS=1 python benchmarks/latency.py [TASK ...]    (needs open3d-cpu)

A task is one of an outside simulator, such as robosuite/Stack. With none, it takes six embedded scenes.
Each scene gives three frames, and memory is empty at the first. A time is the least of a few repeats.
"""

from __future__ import annotations

import sys
import time
from collections.abc import Sequence
from contextlib import closing

import numpy as np

from robostream_bt.geometry import Array, Frame, Solid
from robostream_bt.memory import Cstg
from robostream_bt.perception import Perceiver
from robostream_bt.robot import Backend, Cell, load_robot
from robostream_bt.settings import Settings
from robostream_bt.tasks import find_task
from robostream_sim.benchmark.suites import TASKS
from robostream_sim.embedded.backend import EmbeddedBackend
from segmentation import open3d_baseline

SCENES = {
    "scattered": "build-hard-1",
    "one structure": "take-apart-hard-2",
    "a tower and trays": "containers-hard",
    "household things": "rearrange-both",
    "a pot and its lid": "take-lid-off",
    "a cabinet": "close-drawer",
}
SEEDS, FRAMES, REPEATS = range(1000, 1005), 3, 2


def opened(task: str, seed: int) -> tuple[Backend, Cell]:
    if task in TASKS:
        return EmbeddedBackend(TASKS[task].episode(seed).scene, load_robot("panda"), seed), Cell()
    world = find_task(task).open(Settings(seed=seed))
    return world.backend, world.cell


def times(frames: Sequence[Frame], arm: Sequence[Solid], memory: Cstg) -> Array:
    """Milliseconds for each frame, as rows of ours and the baseline's. They take turns, to share any load."""
    perceiver, rows = Perceiver(table_height=memory.cell.table_height), []
    for frame in frames:
        began = time.process_time()
        memory.update(perceiver.observe(frame, arm, memory.expectations()))
        between = time.process_time()
        open3d_baseline(frame)
        rows.append((between - began, time.process_time() - between))
    return 1000 * np.array(rows)


def least_times(task: str, seed: int) -> Array:
    backend, cell = opened(task, seed)
    with closing(backend):
        frames = [backend.camera.capture() for _ in range(FRAMES)]
        arm = backend.robot.solids(backend.arm.state().positions, backend.gripper.state().width)
    return np.min([times(frames, arm, Cstg(backend.robot, cell)) for _ in range(REPEATS)], axis=0)


def print_row(name: str, results: Array) -> None:
    """``results`` has an entry for each scene, each of its frames, and each of the two methods."""
    ours, baseline = np.moveaxis(results, -1, 0)
    print(
        f"{name:24}{ours[:, 0].mean():7.0f}{ours[:, 1:].mean():7.0f}{ours.mean():7.0f}{baseline.mean():8.0f}"
        f"{ours.mean() / baseline.mean():7.2f}{np.median(ours):8.0f}{ours.max():7.0f}"
        f"{ours.max() / np.median(ours):7.1f}"
    )


def main() -> None:
    print(f"{'ms':24}  first  later   mean  Open3D  times  median  worst  times")
    results = []
    for name, task in ({task: task for task in sys.argv[1:]} or SCENES).items():
        results.append(np.array([least_times(task, seed) for seed in SEEDS]))
        print_row(name, results[-1])
    print_row("all", np.concatenate(results))


if __name__ == "__main__":
    main()
