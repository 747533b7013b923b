"""Reduces planned motions to what a person is shown of them."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from robostream_bt.planning import Grip
from robostream_bt.planning.motion import MotionPlan, PlanningState
from robostream_bt.runs.journal import Record
from robostream_bt.runs.preview import PlannedStep
from robostream_bt.serialization import to_data

_POINTS = 12  # of one trajectory, at most


def outline(label: str, state: PlanningState, motions: MotionPlan) -> PlannedStep:
    step = PlannedStep(label)
    for phase, trajectory in zip(motions.program, motions.trajectories, strict=True):
        if trajectory is not None:
            kept = np.unique(np.linspace(0, len(trajectory.positions) - 1, _POINTS).round().astype(int))
            samples = trajectory.positions[kept]
            step.path += [replace(state, positions=it).tool.position.round(4).tolist() for it in samples]
            step.seconds = round(step.seconds + trajectory.duration, 2)
            state = replace(state, positions=samples[-1])
        elif isinstance(phase, Grip):
            step.grasp, step.width = state.tool.to_list(), round(phase.width, 4)
        elif step.grasp is not None or state.world.held is not None:
            step.release = state.tool.to_list()
        state = state.after(phase)
    return step


def as_record(step: PlannedStep) -> Record:
    """For the journal, in which ``path`` always means a node's."""
    return {"route" if key == "path" else key: value for key, value in to_data(step).items()}
