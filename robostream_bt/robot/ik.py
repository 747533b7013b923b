"""Inverse kinematics by damped least squares, for any arm and any pose of the tool."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from scipy.spatial.transform import Rotation

from robostream_bt.geometry import Array, Pose
from robostream_bt.robot.model import Robot

LIMIT_MARGIN = 0.03  # rad kept from each joint limit, where real controllers fault
_TOLERANCE = 1e-4  # m and rad together
_DAMPING = 1e-4
_LARGEST_STEP = 0.5  # rad
_ITERATIONS = 60
_PATIENCE = 6  # iterations without progress after which a seed is given up
_PROGRESS = 0.9  # the share of the squared error that an iteration may leave
_SAMPLES = 3000  # postures spread over the joints' ranges, from which seeds are taken
_SEEDS = 40  # enough to find each of a six-axis arm's eight branches
_LEVER = 0.15  # m that one radian of the tool's turn counts for, as seeds are chosen
_DISTINCT = 0.5  # rad by which two postures differ in some joint


def solve_ik(robot: Robot, target: Pose, seed: Array) -> Array | None:
    """Joint positions near ``seed`` that put the tool at ``target``, or None if it does not get there."""
    solved = _descend(robot, target, seed[None], robot.lower + LIMIT_MARGIN, robot.upper - LIMIT_MARGIN)
    return solved[0] if solved else None


def postures(robot: Robot, target: Pose) -> Iterator[Array]:
    """The distinct ways to put the tool at ``target``: elbow up or down, wrist flipped or not, and so on.

    First comes the one that home leads to, which costs a tenth of the rest; then those nearest to home.
    """
    if math.dist(target.position, robot.shoulder) > robot.span:
        return
    found = []
    if (first := solve_ik(robot, target, robot.home)) is not None:
        found.append(unwound(robot, first, robot.home))
        yield found[0]
    samples, frames = _atlas(robot)
    turns = 3 - np.einsum("nij,ij->n", frames[:, :3, :3], target.rotation)  # near the squared angle
    gaps = np.square(frames[:, :3, 3] - target.position).sum(axis=1) + _LEVER**2 * turns
    seeds = samples[np.argpartition(gaps, _SEEDS)[:_SEEDS]]
    margin = np.where(robot.full_turns, -np.inf, LIMIT_MARGIN)
    solved = _descend(robot, target, seeds, robot.lower + margin, robot.upper - margin)
    others = [unwound(robot, positions, robot.home) for positions in solved]
    for positions in sorted(others, key=lambda positions: float(np.linalg.norm(positions - robot.home))):
        if all(np.cos(positions - known).min() < math.cos(_DISTINCT) for known in found):
            found.append(positions)
            yield positions


def can_reach(robot: Robot, target: Pose, table_height: float = 0.0) -> bool:
    """Whether some posture puts the tool at ``target`` with the arm above the table.

    The hand's own room, and whatever stands on the table, are the caller's to check. Answers are remembered.
    """
    return _can_reach(robot, tuple(target.matrix.round(3).ravel().tolist()), round(table_height, 3))


def unwound(robot: Robot, positions: Array, near: Array) -> Array:
    """The same posture, with each joint that has more than a turn to give as close to ``near`` as it may."""
    fewest = np.ceil((robot.lower + LIMIT_MARGIN - positions) / math.tau)
    most = np.floor((robot.upper - LIMIT_MARGIN - positions) / math.tau)
    turns = np.clip(np.round((near - positions) / math.tau), fewest, most)
    return positions + math.tau * turns * robot.full_turns


@lru_cache(maxsize=16384)
def _can_reach(robot: Robot, matrix: tuple[float, ...], table_height: float) -> bool:
    rounded = Pose.from_matrix(np.reshape(matrix, (4, 4)))
    left, _, right = np.linalg.svd(rounded.rotation)
    found = postures(robot, Pose(rounded.position, left @ right))
    return any(robot.lowest(positions) > table_height for positions in found)


@lru_cache(maxsize=8)
def _atlas(robot: Robot) -> tuple[Array, Array]:
    """Postures, and the tool's frame in each."""
    lower = np.where(robot.full_turns, -math.pi, robot.lower + LIMIT_MARGIN)
    upper = np.where(robot.full_turns, math.pi, robot.upper - LIMIT_MARGIN)
    samples = np.random.default_rng(0).uniform(lower, upper, (_SAMPLES, len(lower)))
    return samples, robot.jacobians(samples)[0]


def _descend(robot: Robot, target: Pose, positions: Array, lower: Array, upper: Array) -> list[Array]:
    """The solutions that the rows of ``positions`` lead to, all followed at once."""
    solved: list[Array] = []
    best, idle = np.full(len(positions), np.inf), np.zeros(len(positions), int)
    for _ in range(_ITERATIONS):
        frames, jacobians = robot.jacobians(positions)
        turns = _turns(target.rotation @ frames[:, :3, :3].transpose(0, 2, 1))
        errors = np.concatenate([target.position - frames[:, :3, 3], turns], axis=1)
        sizes = np.einsum("ni,ni->n", errors, errors)
        better = sizes < _PROGRESS * best
        best, idle = np.where(better, sizes, best), np.where(better, 0, idle + 1)
        arrived = sizes < _TOLERANCE**2
        going = ~arrived & (idle < _PATIENCE)
        if not going.all():
            solved += list(positions[arrived])
            if not going.any():
                break
            positions, jacobians, errors, sizes, best, idle = (
                rows[going] for rows in (positions, jacobians, errors, sizes, best, idle)
            )
        steps = _steps(jacobians, errors, sizes)
        pinned = ((positions <= lower) & (steps < 0)) | ((positions >= upper) & (steps > 0))
        if pinned.any():
            steps = _steps(jacobians * ~pinned[:, None], errors, sizes)
        excess = np.maximum(np.abs(steps).max(axis=1, keepdims=True) / _LARGEST_STEP, 1)
        positions = np.minimum(np.maximum(positions + steps / excess, lower), upper)
    return solved


def _steps(jacobians: Array, errors: Array, sizes: Array) -> Array:
    transposed = jacobians.transpose(0, 2, 1)
    damping = (_DAMPING + 0.05 * sizes)[:, None, None] * np.eye(6)
    return (transposed @ np.linalg.solve(jacobians @ transposed + damping, errors[..., None]))[..., 0]


def _turns(rotations: Array) -> Array:
    """Rotation vectors. Near the solution their sines are as good, and far cheaper."""
    turns = (rotations - rotations.transpose(0, 2, 1))[:, [2, 0, 1], [1, 2, 0]] / 2
    if (far := np.einsum("nii->n", rotations) < 1.5).any():
        turns[far] = Rotation.from_matrix(rotations[far]).as_rotvec()
    return turns
