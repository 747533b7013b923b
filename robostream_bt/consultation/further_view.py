"""Takes a frame from another viewpoint into memory. It adds to what is known, and moves nothing there."""

from __future__ import annotations

from collections.abc import Callable, Collection
from functools import partial

from robostream_bt.consultation.model_naming import name_things
from robostream_bt.execution.context import Context
from robostream_bt.geometry import Frame
from robostream_bt.memory import Event
from robostream_bt.perception import BlindFrame, Observation, Token
from robostream_bt.runs.inbox import Waiting


def take_in_view(
    context: Context, frame: Frame, folder: str, needed: Collection[str], wanted: Callable[[Token], bool]
) -> Waiting[tuple[Observation, list[Event], dict[str, int]] | None]:
    """What it showed, with ``Cstg.refine``'s answer; None if it showed no scene."""
    memory, state = context.memory, context.planning_state()
    arm = context.backend.robot.solids(state.positions, state.width)
    arm += (load.moved(state.tool @ load.pose),) if (load := state.load) else ()
    try:
        seen = yield from context.inbox.call("perception", partial(context.perceiver.observe, frame, arm))
    except BlindFrame:
        return None
    events, found = memory.refine(seen, needed, wanted)
    yield from name_things(context, frame)
    context.camera.keep_labels(folder, seen.labels)
    context.record_scene(folder, seen.camera_pose, found)
    context.record(events)
    return seen, events, found
