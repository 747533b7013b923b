"""The node that settles a doubt by another view, before anything is touched."""

from __future__ import annotations

from functools import partial

import numpy as np

from robostream_bt.consultation.further_view import take_in_view
from robostream_bt.consultation.questions import approval
from robostream_bt.engine import Status
from robostream_bt.execution.motion_outline import as_record, outline
from robostream_bt.execution.program_runner import Execution, Mishap
from robostream_bt.execution.task import Task
from robostream_bt.geometry import Frame
from robostream_bt.goals.nouns import could_be_called
from robostream_bt.nodes.goal_nodes import TASK
from robostream_bt.nodes.withdraw import Withdraw
from robostream_bt.planning.verification import lacks_a_lid
from robostream_bt.planning.viewpoints import plan_view
from robostream_bt.runs.inbox import Waiting

_ON_THE_HAND = 0.25  # m from the tool within which a camera is taken to go along with it


class LookCloser(Withdraw):
    """Look at what is in doubt through the further cameras, and go home. One on the hand is taken there.

    Fails, with no motion, if there is no such doubt or no such camera.
    """

    ports = (TASK,)

    def run(self) -> Waiting[Status]:
        task: Task = self.read("task")
        context, state = self.context, task.verification
        cameras, world = context.further_cameras, context.memory.world
        free = world.held is None and context.memory.touch is None and not task.hopeless
        if not (cameras and free) or context.driver.locked or (doubt := state.next_to_view()) is None:
            return Status.FAILURE
        assert doubt.place is not None
        context.tell(f"looking closer: {doubt.cause}")
        commands, eyes = (
            context.driver.commands,
            [] if doubt.nearer else [world.camera.position, *state.eyes(doubt)],
        )
        state.note_view(doubt)
        for camera in cameras:
            yield from context.driver.settle()
            frame, folder = yield from context.camera.take(camera)
            if frame.camera_to_base is None:
                continue
            here = context.planning_state()
            mount = here.tool.inverse() @ frame.camera_to_base.shifted(world.offset)
            if np.linalg.norm(mount.position) < _ON_THE_HAND:
                label = f"look at {world.name(doubt.subject)}"
                search = partial(plan_view, context.motion, here, mount, np.array(doubt.place), eyes, label)
                plan = yield from context.inbox.call("motion planning", search)
                if plan is None:
                    continue
                context.journal.write("motion", **as_record(outline(label, here, plan)))
                if not (yield from approval(context, f"Move the hand to {label}")):
                    state.views_forbidden = True
                    break
                context.journal.checkpoint_due = True  # a run that has moved is resumed only from one
                try:
                    yield from Execution(context, here).run(plan)
                except Mishap as mishap:
                    context.tell(str(mishap))
                    break
                yield from context.driver.settle()
                frame, folder = yield from context.camera.take(camera)
            yield from self._take_in(task, frame, folder)
        if context.driver.commands != commands:
            yield from self.withdraw(context.memory)
        return Status.SUCCESS

    def _take_in(self, task: Task, frame: Frame, folder: str) -> Waiting[None]:
        state, sought = task.verification, task.goal.sought
        named = set(task.goal.arguments)
        names = [sought.name] if sought else []
        names += map(str, task.goal.scope.quantifiers if task.goal.scope else ())
        names += ["lid"] * any(lacks_a_lid(self.context.memory.world, it) for it in task.remaining)
        wanted = partial(could_be_called, names)
        if view := (yield from take_in_view(self.context, frame, folder, named | state.handled, wanted)):
            seen, events, found = view
            state.take_in_view(self.context.memory.world, seen)
            state.note_colors(task.goal, seen, found)
            state.news = bool(events)
