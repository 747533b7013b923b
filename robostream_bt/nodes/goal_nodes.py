"""Nodes that read a goal, plan for it, and keep the work on it within bounds."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from robostream_bt.consultation.ask_model import consult
from robostream_bt.consultation.model_replies import accepts_reading, settle, weigh_reading
from robostream_bt.consultation.which_object import with_name_settled
from robostream_bt.engine import Input, Output, Status
from robostream_bt.errors import InputError
from robostream_bt.execution.context import Context
from robostream_bt.execution.task import BASE_STEPS, STEPS_PER_PLANNED, Task
from robostream_bt.geometry import Kind
from robostream_bt.goals import Goal
from robostream_bt.goals.cubes import count_of_cubes, flush_cubes
from robostream_bt.goals.name_errors import AmbiguousNameError
from robostream_bt.goals.naming import plainly
from robostream_bt.goals.parts import parts_of_one
from robostream_bt.goals.request import GoalRequest, read_or_seek, unread
from robostream_bt.goals.rows import Row
from robostream_bt.goals.syntax import RelationsReader
from robostream_bt.memory import World
from robostream_bt.memory.blind_spots import SIDES, BlindSpots
from robostream_bt.memory.events import OUTSIDE
from robostream_bt.models.objections import Objection
from robostream_bt.nodes.bases import RobotCondition, Routine
from robostream_bt.planning import Directive, NoPlanError, Refusal
from robostream_bt.planning.appearances import may_be_several
from robostream_bt.planning.doubts import Doubt, Test
from robostream_bt.planning.heap import find_plan_or_start, heaped
from robostream_bt.planning.hiding_places import is_worth_seeking
from robostream_bt.planning.inspection import PLACES, first_possible
from robostream_bt.runs.directory import Entry, private_file
from robostream_bt.runs.inbox import Waiting

TASK = Input("task", Task, description="from ReadGoal")


def _draw_reading(image: str, goal: Goal, world: World, path: Path) -> None:
    from robostream_bt.goals.picture import draw_reading  # needed by few runs, and slow to import

    draw_reading(image, goal, world).save(private_file(path))


def _pushed_blindly(world: World, plan: Sequence[Directive]) -> Iterator[str]:
    """The object that the first step pushes, if something could stand unseen right behind it."""
    for step in (step for step in plan[:1] if step.skill.pushes):
        spots = BlindSpots.of(world).largest(world)
        yield from (
            spot.blocker for spot in spots if spot.blocker == step.values[0] and spot.side >= SIDES[3]
        )


def join_parts(context: Context, request: GoalRequest) -> None:
    """Have memory take several blocks for one object, where the goal's words say so.

    That retires ids, so it is only for a goal that has not yet been given any.
    """
    memory = context.memory
    for whole, *others in list(parts_of_one(request.goal or request.say or "", memory.world)):
        for other in others:
            context.tell(f"taking {memory.world.name(other.id)} for a part of {memory.world.name(whole.id)}")
            memory.join(whole.id, other.id)


def part_lumps(context: Context, request: GoalRequest) -> None:
    """Have memory take a box for several cubes, where the goal's words allow that."""
    memory = context.memory
    for id, parts in flush_cubes(request.goal or request.say or "", memory.world).items():
        count = count_of_cubes(memory.world[id].solid)
        context.tell(f"taking {memory.world.name(id)} for {count} cubes that stand flush")
        memory.split(id, parts)


def adopt(context: Context, goal: Goal) -> str:
    """Tell memory and the user what a goal has been read as. Gives its text."""
    memory = context.memory
    if goal.sought and goal.sought.error:
        return f"'{goal.sought.name}' is still to be found"
    for id in sorted(id for id in goal.hollow if memory.world[id].solid.shape.kind is not Kind.CUP):
        context.tell(f"taking {memory.world.name(id)} for an upturned cup, which a camera cannot confirm")
    context.topic = goal.topic
    memory.assume_hollow(goal.hollow)
    memory.set_completed_actions(())
    for name, arrangement in goal.snapshots.items():
        memory.remember(name, arrangement)
    text = goal.text(memory.world)
    if not goal.stages:
        text = ", with ".join(filter(None, ("no relations express it, so the model leads", text)))
    for finding in goal.findings:
        context.tell(f"the condition {finding}")
    context.journal.write("goal", text=(text := text or "nothing is to be done"))
    for line in goal.places(memory.world):
        context.tell(line)
    return text


class ReadGoal(Routine):
    """Decide which objects a goal means. Give one of goal, say and image."""

    ports = (
        Input("goal", str, None, "relations, such as on(red cube, blue cube)", RelationsReader()),
        Input("say", str, None, "an instruction in English"),
        Input("image", str, None, "a colour picture of the wanted arrangement"),
        Input("depth", str, None, "the picture's depth image"),
        Output("task", Task),
    )

    def run(self) -> Waiting[Status]:
        context, memory = self.context, self.context.memory
        try:
            request = GoalRequest(*(self.read(port) or None for port in ("goal", "say", "image", "depth")))
            join_parts(context, request)
            part_lumps(context, request)
            answers: list[Row] = []
            while not isinstance(goal := (yield from self._read(request, answers)), Goal):
                if isinstance(goal, GoalRequest):
                    request = goal
                elif reason := (yield from settle(context, goal, answers, unread(request, memory.world))):
                    return self.fail(reason)
            if goal.sought and not is_worth_seeking(memory.world, goal.sought.name, memory.observation):
                if goal.sought.error:
                    raise InputError(goal.sought.error)
                goal = replace(goal, sought=None)
        except InputError as error:
            return self.refuse_input(error)
        self.feedback_message = adopt(context, goal)
        if request.image is not None and goal.stages:
            draw = partial(_draw_reading, request.image, goal, memory.world)
            context.journal.attach(Entry.GOAL_PICTURE, draw)
        is_read_back = (
            context.control.reading_back and goal.stages and not (goal.sought and goal.sought.error)
        )
        if goal.by_model and goal.stages:
            context.result.read_by = "model"
            context.tell("this reading of the goal is the model's")
            if reason := (yield from weigh_reading(context, goal, self.feedback_message)):
                return self.fail(reason)
        elif is_read_back and not (yield from accepts_reading(context, self.feedback_message)):
            return self.fail("the operator did not accept this reading of the goal")
        self.write(
            "task", Task(request, goal, len(context.result.steps), start=memory.world, answers=answers)
        )
        return Status.SUCCESS

    def _read(self, request: GoalRequest, answers: Sequence[Row]) -> Waiting[Goal | Objection | GoalRequest]:
        """Gives another request if the operator has said which object a name means."""
        context = self.context
        try:
            goal = yield from self._read_once(request, answers)
        except AmbiguousNameError as error:
            if context.control.reading_back and (
                settled := (yield from with_name_settled(context, request, error.name, error.ids))
            ):
                return settled
            raise
        if context.control.reading_back and isinstance(goal, Goal) and goal.sought and goal.sought.in_view:
            ids = [thing.id for thing in plainly(context.memory.world, goal.sought.name)]
            return (yield from with_name_settled(context, request, goal.sought.name, ids)) or goal
        return goal

    def _read_once(self, request: GoalRequest, answers: Sequence[Row]) -> Waiting[Goal | Objection]:
        context, memory = self.context, self.context.memory
        if context.settings.paper_prompt and context.settings.chosen_planner != "search" and not request.goal:
            return unread(request, memory.world)
        read = partial(
            read_or_seek,
            request,
            memory.world,
            memory.observation,
            earlier=context.earlier_topic,
            answers=tuple(answers),
        )
        try:
            if context.model:
                return (yield from consult(context, context.model, "goal", read))
            return (yield from context.inbox.call("goal", read))
        except Objection as objection:
            return objection


class PlanInspection(Routine):
    """If something is in doubt, choose a lift, a turn or a push that settles it. Its steps come first.

    Fails if a doubt keeps the stage from being marked off and nothing can settle it.
    """

    ports = (TASK,)

    def run(self) -> Waiting[Status]:
        task: Task = self.read("task")
        context, state = self.context, task.verification
        if state.inspection is not None:
            return Status.SUCCESS
        doubts = sorted(dict.fromkeys((*state.due, *state.early)), key=lambda doubt: not doubt.grave)
        inspection, passed = None, list[Doubt]()
        if open_ := list(filter(state.may_try, doubts)):
            search = partial(
                first_possible, task.bound(context.memory.world), open_, task.remaining, context.skills
            )
            inspection, passed = yield from context.inbox.call("search", search)
        state.tries.update(doubt.key for doubt in passed if doubt not in state.due and not doubt.grave)
        if inspection is not None:
            context.tell(f"looking into a doubt: {inspection.doubt.cause}")
            context.memory.remember(PLACES, inspection.places)
            state.inspection = inspection
            state.tries[inspection.doubt.key] += 1
            task.grant(len(inspection.stages))
            return Status.SUCCESS
        if grave := next((doubt for doubt in state.due if doubt.grave), None):
            task.hopeless = True
            return self.fail(str(grave))
        if (sought := task.goal.sought) and sought.error:
            if context.memory.world.held:
                return Status.SUCCESS  # Once it is put down it is seen anew, and the hand is free.
            task.hopeless = True
            return self.refuse_input(InputError(sought.error))
        task.goal = replace(task.goal, sought=None)
        for doubt in state.due:
            if doubt.test is not Test.VIEW:
                context.tell(f"not ruled out: {doubt.cause}")
            state.waived.add(doubt.key)
        return Status.SUCCESS


class FindPlan(Routine):
    """Search for steps from the world as it is now. If there are none it fails, unless a model plans."""

    ports = (TASK,)

    def run(self) -> Waiting[Status]:
        task: Task = self.read("task")
        context, world = self.context, task.bound(self.context.memory.world)
        if task.declined_at != len(context.result.steps):
            task.declined.clear()
        task.barred = set(task.declined)
        task.concluded = bool(task.claimed)
        task.refused_before.extend((task.planned_at, *refusal) for refusal in task.refused)
        task.refused.clear()
        heap = heaped(world, task.goal)
        search = partial(find_plan_or_start, world, task.ahead, context.skills, heap, earlier=task.plan[1:])
        try:
            task.plan, task.no_plan = (yield from context.inbox.call("search", search)), None
        except NoPlanError as error:
            stuck = error.refusal or Refusal(str(error))
            context.journal.write(
                "no plan", reason=str(error), precondition=stuck.precondition, objects=stuck.objects
            )
            named = [id for relation in task.ahead[0] for id in relation.arguments]
            involved = filter(None, map(world.things.get, (*stuck.objects, *named)))
            unclear = task.verification.suspect(
                world, [thing.id for thing in involved if may_be_several(thing)]
            )
            if unclear or task.is_for_search(context.settings):
                return self.fail(str(error))
            if task.no_plan is None:
                context.tell(f"search finds no plan, so the model leads: {error}")
            task.plan, task.no_plan, task.shortest = [], str(error), None
            task.shortest_at, task.allowance = len(context.result.steps), task.allowance or BASE_STEPS
            return Status.SUCCESS
        if task.verification.suspect(world, _pushed_blindly(world, task.plan)):
            return self.fail(f"what is behind {world.name(task.plan[0].values[0])} has not been seen")
        disturbed = any(e.source == OUTSIDE and e.time > task.planned_at for e in context.memory.log)
        task.planned_at = context.inbox.now + 1e-3
        if task.shortest is None or task.left < task.shortest or disturbed or not task.goal.stages:
            task.shortest, task.shortest_at = task.left, len(context.result.steps)
        task.allowance = task.allowance or BASE_STEPS + STEPS_PER_PLANNED * max(len(task.plan), len(heap))
        context.journal.write("plan", steps=[directive.text(world) for directive in task.plan])
        self.feedback_message = f"{len(task.plan)} to go"
        return Status.SUCCESS


class StepsLeft(RobotCondition):
    """The task is not hopeless, and has steps left: it has 20, and 8 for each step of its first plan."""

    ports = (TASK,)

    def check(self) -> bool:
        task: Task = self.read("task")
        taken = len(self.context.result.steps) - task.first_step
        return not task.hopeless and (
            task.allowance is None
            or taken < task.allowance
            or self.no(f"the goal still does not hold after {taken} steps")
        )
