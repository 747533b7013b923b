"""CPU time from a simulated frame to an updated CSTG, beside the Open3D baseline, and of the worst frame.

OMP_NUM_THREADS=1 python benchmarks/latency.py    (needs open3d-cpu)

Each scene gives three frames, and memory is empty at the first. A time is the least of a few repeats.
"""

from __future__ import annotations

import time
from collections.abc import Sequence

import numpy as np

from robostream_bt.geometry import Array, Frame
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
    "household things": "rearrange-both",
    "a pot and its lid": "take-lid-off",
    "a cabinet": "close-drawer",
}
SEEDS, FRAMES, REPEATS = range(1000, 1005), 3, 2
ROBOT = load_robot("panda")


def times(frames: Sequence[Frame]) -> Array:
    """Milliseconds for each frame, as rows of ours and the baseline's. They take turns, to share any load."""
    perceiver, memory, rows = Perceiver(), Cstg(ROBOT, Cell()), []
    for frame in frames:
        began = time.process_time()
        arm = ROBOT.solids(ROBOT.home, ROBOT.max_width)
        memory.update(perceiver.observe(frame, arm, memory.expectations()))
        between = time.process_time()
        open3d_baseline(frame)
        rows.append((between - began, time.process_time() - between))
    return 1000 * np.array(rows)


def least_times(task: str, seed: int) -> Array:
    camera = EmbeddedBackend(TASKS[task].episode(seed).scene, ROBOT, seed).camera
    frames = [camera.capture() for _ in range(FRAMES)]
    return np.min([times(frames) for _ in range(REPEATS)], axis=0)


def print_row(name: str, results: Array) -> None:
    """``results`` has an entry for each scene, each of its frames, and each of the two methods."""
    ours, baseline = np.moveaxis(results, -1, 0)
    print(
        f"{name:18}{ours[:, 0].mean():7.0f}{ours[:, 1:].mean():7.0f}{ours.mean():7.0f}{baseline.mean():8.0f}"
        f"{ours.mean() / baseline.mean():7.2f}{np.median(ours):8.0f}{ours.max():7.0f}"
        f"{ours.max() / np.median(ours):7.1f}"
    )


def main() -> None:
    print(f"{'ms':18}  first  later   mean  Open3D  times  median  worst  times")
    results = []
    for name, task in SCENES.items():
        results.append(np.array([least_times(task, seed) for seed in SEEDS]))
        print_row(name, results[-1])
    print_row("all", np.concatenate(results))


if __name__ == "__main__":
    main()
