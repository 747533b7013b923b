"""Overlap F and CPU time on labelled RGB-D frames, beside an Open3D baseline where that is installed.

    OMP_NUM_THREADS=1 python benchmarks/segmentation.py FOLDER

The folder holds camera.json and, for each frame, NAME-color.png, NAME-depth.png and NAME-label.png.
"""

from __future__ import annotations

import time
from collections.abc import Callable

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial import KDTree

from labelled_frames import from_command_line
from robostream_bt.geometry import Array, Frame
from robostream_bt.perception import Perceiver

Method = Callable[[Frame], Array]
REPEATS = 5


def overlap_f(predicted: Array, true: Array) -> float:
    """Match objects one to one: 2 × matched pixels / (predicted + true object pixels)."""
    shared = np.zeros((int(predicted.max()) + 1, int(true.max()) + 1))
    np.add.at(shared, (predicted.ravel(), true.ravel()), 1)
    matched = shared[1:, 1:][linear_sum_assignment(shared[1:, 1:], maximize=True)].sum()
    total = np.count_nonzero(predicted) + np.count_nonzero(true)
    return float(2 * matched / total) if total else 1.0


def open3d_baseline(frame: Frame) -> Array:
    """A plane fit (8 mm), the points over 12 mm, 4 mm voxels, DBSCAN (1 cm, 8 points), 500 pixels or more."""
    import open3d

    def cloud(points: Array) -> open3d.geometry.PointCloud:
        return open3d.geometry.PointCloud(open3d.utility.Vector3dVector(points))

    open3d.utility.random.seed(0)
    pixels = np.flatnonzero(frame.depth)
    points = (frame.intrinsics.rays.reshape(-1, 3)[pixels] * frame.depth.take(pixels)[:, None]).astype(float)
    plane, _ = cloud(points[::16].copy()).segment_plane(0.008, 3, 200)
    raised = (points @ plane[:3] + plane[3]) * np.sign(plane[3]) > 0.012
    labels = np.zeros(frame.depth.shape, np.int32)
    if raised.any():
        voxels = cloud(points[raised]).voxel_down_sample(0.004)
        clusters = np.asarray(voxels.cluster_dbscan(0.01, 8)) + 1
        found = clusters[KDTree(np.asarray(voxels.points)).query(points[raised])[1]]
        labels.put(pixels[raised], found * (np.bincount(found)[found] >= 500))
    return labels


def methods() -> dict[str, Method]:
    perceiver = Perceiver()
    found: dict[str, Method] = {"robostream": lambda frame: perceiver.observe(frame).labels}
    try:
        import open3d  # noqa: F401
    except ImportError as error:
        print(f"No baseline: {error}. To compare, pip install open3d-cpu.")
    else:
        found["open3d"] = open3d_baseline
    return found


def measure(compared: list[Method], frame: Frame, true: Array) -> Array:
    """Each method's overlap F and least CPU time in milliseconds. They take turns, to share any load."""
    times = np.empty((REPEATS, len(compared)))
    for repeat, index in np.ndindex(times.shape):
        start = time.process_time()
        compared[index](frame)
        times[repeat, index] = time.process_time() - start
    return np.column_stack(
        [[overlap_f(method(frame), true) for method in compared], 1000 * times.min(axis=0)]
    )


def print_row(name: str, results: Array) -> None:
    print(f"{name:12}" + "".join(f"{score:14.3f}{milliseconds:6.0f}" for score, milliseconds in results))


def main() -> None:
    frames = from_command_line(__doc__)
    compared, results = methods(), []
    print(f"{'frame':12}" + "".join(f"{name + ' F':>14}{'ms':>6}" for name in compared))
    for name, frame, true in frames:
        results.append(measure(list(compared.values()), frame, true))
        print_row(name, results[-1])
    print_row("mean", np.mean(results, axis=0))
    print_row("median", np.median(results, axis=0))
    print_row("worst", np.column_stack([np.min(results, axis=0)[:, 0], np.max(results, axis=0)[:, 1]]))


if __name__ == "__main__":
    main()
