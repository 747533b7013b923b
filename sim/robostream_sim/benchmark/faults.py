"""The faults of the ``disturbed`` suite."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from robostream_bt.geometry import Kind, Shape, Solid
from robostream_sim.scene import Disturbance

_BLOCKED_FRAMES = (3, 12)


def seeded_fault(
    solution: Sequence[tuple[str, str]],
    pieces: Mapping[str, Shape],
    start: Mapping[str, Solid],
    random: np.random.Generator,
) -> Disturbance:
    """One of the kinds of fault that the task allows, each as likely, at one of the steps that allow it."""
    steps = list(enumerate(solution, 1))
    onto = [(n, piece, base) for n, (piece, base) in steps if base]
    built = [(n, piece) for n, piece, base in onto if pieces[base].kind is pieces[piece].kind is Kind.BOX]
    standing = [(1, piece) for piece, _ in solution[1:2] if start[piece].bottom > 0.01]
    kinds = [
        [Disturbance(during_step=n, drop=True) for n, _ in steps],
        [Disturbance(during_step=n, miss=True) for n, _ in steps],
        [Disturbance(after_step=n - 1, move=piece) for n, (piece, _) in steps[1:]],
        [Disturbance(during_step=n, move=base) for n, _, base in onto],
        [Disturbance(after_step=n, undo=True) for n, _ in steps],
        [Disturbance(after_step=n, topple=piece) for n, piece in built + standing],
        [Disturbance(after_step=n, block_camera=int(random.integers(*_BLOCKED_FRAMES))) for n, _ in steps],
        [Disturbance(after_step=n, move=piece) for n, piece, _ in onto if pieces[piece].kind is Kind.CUP],
    ]
    possible = [kind for kind in kinds if kind]
    chosen = possible[random.integers(len(possible))]
    return chosen[random.integers(len(chosen))]
