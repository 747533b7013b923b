"""Finds another spot or another grasp for a step that the operator has turned down."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from itertools import takewhile

from robostream_bt.execution.context import Context
from robostream_bt.memory import World
from robostream_bt.memory.obstacle import FailedMotion
from robostream_bt.nodes.checks import Clearance, clear
from robostream_bt.planning import Grip, Move, check
from robostream_bt.planning.motion import NoMotionError, PlanningState


def other_way(
    context: Context, declined: Clearance, state: PlanningState, spot_first: bool
) -> tuple[Clearance, str] | None:
    """One that has passed every check, and the words for how it differs. It is slow, so not for the tick."""
    changes = [(_without_spot, "at another spot"), (_without_grasp, "with another grasp")]
    for without, words in changes if spot_first else reversed(changes):
        if (world := without(declined)) is None or check(world, declined.proposal.directive):
            continue
        with suppress(NoMotionError):
            proposal = replace(declined.proposal, world=world)
            other = clear(context, proposal, replace(state, world=world), declined.commands)
            if (end := other.destination) is None or not world.is_declined(end):  # A skill may have only one.
                return other, words
    return None


def _without_spot(declined: Clearance) -> World | None:
    world, end = declined.proposal.world, declined.destination
    return None if end is None else replace(world, declined_spots=(*world.declined_spots, end))


def _without_grasp(declined: Clearance) -> World | None:
    world, program = declined.proposal.world, declined.motions.program
    before = list(takewhile(lambda phase: not isinstance(phase, Grip), program))
    poses = [phase.pose for phase in before if isinstance(phase, Move) and phase.pose is not None]
    if len(before) == len(program) or not poses:
        return None
    return replace(world, failures=(*world.failures, FailedMotion(poses[-1], "the operator said no", {})))
