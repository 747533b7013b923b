"""Nodes that say who chooses the next directive, and that propose search's or the tree's own."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

from robostream_bt.engine import Output, Status
from robostream_bt.execution.context import Context
from robostream_bt.execution.task import Task
from robostream_bt.memory import TABLE, Relation, World
from robostream_bt.nodes.bases import Instant, RobotCondition, Routine
from robostream_bt.nodes.goal_nodes import TASK
from robostream_bt.planning import Directive, NoPlanError
from robostream_bt.planning.agenda import Agenda
from robostream_bt.planning.heap import find_plan_or_start, heaped
from robostream_bt.runs.inbox import Waiting

#: After this many steps in a row without an answer, the model is not asked again during the task.
MAX_OUTAGES = 3


@dataclass(frozen=True, eq=False)
class Proposal:
    """An unchecked directive, the world that it was chosen in, and the task that it serves."""

    directive: Directive
    world: World
    task: Task | None = None

    def __str__(self) -> str:
        return self.directive.text(self.world)


PROPOSAL = Output("proposal", Proposal, "the directive, unchecked")


class ModelInCharge(RobotCondition):
    """A model is the planner, is not done, and has refusals and steps without progress left."""

    ports = (TASK,)

    def check(self) -> bool:
        task: Task = self.read("task")
        context, settings = self.context, self.context.settings
        if context.model is None or task.is_for_search(settings) or task.concluded:
            return False
        return (why := _given_up(context, task)) is None or self.no(why)


def _given_up(context: Context, task: Task) -> str | None:
    """Why the model is not asked for this step, or not again."""
    if len(task.outages) >= MAX_OUTAGES or len(context.result.steps) in task.outages:
        return "the model does not answer"
    if len(task.refused) >= context.settings.max_refusals:
        return f"the model was refused {len(task.refused)} times, last with: {task.refused[-1][1]}"
    if (idle := len(context.result.steps) - task.shortest_at) >= context.settings.patience:
        return f"the last {f'{idle} steps' if idle > 1 else 'step'} brought the goal no nearer"
    return None


class HandOverToSearch(Instant):
    """Let search choose the step. If it stands in for the model, tell the user; if it may not, fail."""

    former_ids = ("SearchInCharge",)
    ports = (TASK,)

    def act(self) -> bool:
        task: Task = self.read("task")
        context = self.context
        if task.concluded:
            return False
        if task.is_for_search(context.settings):
            return True
        why = _given_up(context, task) or context.result.reason
        if task.no_plan:
            task.hopeless = True
            return self.no(f"{task.no_plan}; and {why}")
        if not (context.settings.fallback and task.goal.stages):
            task.hopeless = True
            return self.no(f"{why}, and search may not stand in")
        context.tell(f"search takes step {len(context.result.steps) + 1}: {why}")
        return True


class SearchStep(Routine):
    """Propose the first step of search's plan, or of another if that one has been refused."""

    ports = (TASK, PROPOSAL)

    def run(self) -> Waiting[Status]:
        task: Task = self.read("task")
        context, world = self.context, task.intending(self.context.memory.world)
        if task.hopeless and task.declined:
            return Status.FAILURE
        if not task.plan or task.plan[0] in task.barred:
            heap, barred = heaped(world, task.goal), frozenset(task.barred)
            work = partial(find_plan_or_start, world, task.ahead, context.skills, heap, barred)
            try:
                plan = yield from context.inbox.call("search", work)
            except NoPlanError as error:
                if task.declined:
                    return self._no_other_step(task)
                # With a step barred, the reason why it was barred says more.
                return Status.FAILURE if task.barred else self.fail(str(error))
            if 0 < len(task.plan) < len(plan) and not task.declined.keys().isdisjoint(plan):
                return self._no_other_step(task)  # It is only a detour to the same one.
            task.plan = plan
        if not task.plan:
            return self.fail("the goal holds already")
        self.write("proposal", Proposal(task.plan[0], world, task))
        self.feedback_message = task.plan[0].text(world)
        return Status.SUCCESS

    def _no_other_step(self, task: Task) -> Status:
        task.hopeless = task.verification.inspection is None  # A doubt may be tested another way.
        return self.fail(f"{next(reversed(task.declined.values()))}; no other step leads to the goal")


class ProposeSettingDown(Instant):
    """The gripper holds something. Proposes to put it on the table."""

    ports = (PROPOSAL,)

    def act(self) -> bool:
        world = self.context.memory.world
        wanted = [Relation("on", (world.held.id, TABLE))] if world.held else []
        ways = [way for relation in wanted for way in Agenda(world, (), self.context.skills).ways(relation)]
        if ways:
            self.write("proposal", Proposal(ways[0], world))
        return bool(ways)
