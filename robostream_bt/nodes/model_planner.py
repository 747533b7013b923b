"""Nodes by which a model plans: its memory of past steps, the question, and the rest of its answer."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile

from robostream_bt.consultation.ask_model import consult
from robostream_bt.consultation.demonstrations import journalled
from robostream_bt.consultation.model_replies import settle, weigh_claim
from robostream_bt.engine import Status
from robostream_bt.errors import InputError
from robostream_bt.execution.context import Context
from robostream_bt.execution.task import Task
from robostream_bt.memory import Cstg
from robostream_bt.models.chat import Model, ModelUnavailableError, Reply
from robostream_bt.models.objections import Objection, raise_objection
from robostream_bt.nodes.bases import Instant, RobotNode, Routine
from robostream_bt.nodes.goal_nodes import TASK
from robostream_bt.nodes.planner_choice import PROPOSAL, Proposal
from robostream_bt.perception import draw_labels
from robostream_bt.planning import read_directive
from robostream_bt.planning.history import Interaction, Moment, anchors, object_row
from robostream_bt.planning.instructions import DONE
from robostream_bt.planning.prompt import Situation, ask_for_step
from robostream_bt.planning.remaining_steps import RemainingSteps
from robostream_bt.planning.reply import Fields, directive_fields
from robostream_bt.runs.inbox import Waiting
from robostream_bt.runs.result import Refused

_QUOTED = 200  # characters of a malformed answer that are recorded and shown again


class RememberStep(Instant):
    """Put the last step, whoever chose it, in the model's bounded history. Always succeeds."""

    ports = (TASK,)

    def act(self) -> bool:
        task: Task = self.read("task")
        context, history, steps = self.context, task.history, self.context.result.steps
        if not context.settings.history or task.is_for_search(context.settings):
            return True
        now = _present(context.memory)
        if history.now and (last := context.last_step) and last.number == len(steps) == history.taken + 1:
            step = steps[-1]
            latest = Interaction(last.number, history.now, last.action, step.outcome, step.reason, now)
            history.add(latest, anchors(context.settings.history, task.foreseen))
        history.now, history.frames, history.taken = now, context.frames, len(steps)
        self.feedback_message = ", ".join(f"step {kept.number}" for kept in history.kept)
        return True


class ReuseStep(Instant):
    """The model's last answer has a further step, and all has gone as expected. Proposes it, with no call."""

    ports = (TASK, PROPOSAL)

    def act(self) -> bool:
        task: Task = self.read("task")
        remaining_steps, task.remaining_steps = task.remaining_steps, None
        if remaining_steps is None or (surprise := self._surprise(task, remaining_steps)):
            self.feedback_message = "no step is left" if remaining_steps is None else f"ask again: {surprise}"
            return False
        return _propose(self, task, remaining_steps.steps)

    def _surprise(self, task: Task, remaining_steps: RemainingSteps) -> str | None:
        context, steps, last = self.context, self.context.result.steps, self.context.last_step
        if not (
            last
            and len(steps) == last.number == remaining_steps.number
            and last.action == remaining_steps.after
        ):
            return "the step before was not taken"
        if steps[-1].outcome != "ok" or not context.fresh:
            return steps[-1].reason or "the step before has not been looked at"
        if surprise := remaining_steps.surprise(context.memory.world, context.memory.log, last.expected):
            return surprise
        idle = task.plan and task.left >= remaining_steps.left
        return "the step before brought the goal no nearer" if idle else None


class AskModel(Routine):
    """Show the model the goal, its history, the CSTG, the log and the labelled frame, and read its answer.

    A malformed directive is refused, and the model hears why when it is next asked.
    """

    ports = (TASK, PROPOSAL)

    def run(self) -> Waiting[Status]:
        task: Task = self.read("task")
        context, task.remaining_steps = self.context, None
        if context.model is None:
            return self.fail("no model is configured; give --endpoint, or --planner local")
        try:
            while isinstance(reply := (yield from self._answer(task, context.model)), Objection):
                if reply.kind == "look" and _grants_view(context, task, reply):
                    return Status.FAILURE
                if reason := (yield from settle(context, reply, task.answers, task.goal)):
                    return self._give_up(task, reason)
        except ModelUnavailableError as outage:
            if not (context.settings.fallback and task.goal.stages):
                raise
            task.outages.append(len(context.result.steps))
            context.tell(str(outage))
            return self.fail(str(outage))
        task.outages.clear()
        try:
            first, *rest = directive_fields(reply)[: context.settings.steps_per_call]
            if first["skill"] == DONE and not task.goal.stages:
                reason = yield from weigh_claim(context, task, first)
                task.concluded = reason is None
                return self._give_up(task, reason) if reason else Status.FAILURE
        except InputError as malformed:
            _refuse(self, task, " ".join(reply.text.split())[-_QUOTED:], malformed)
            return Status.FAILURE
        # A model may call the goal reached only on seeing it so.
        steps = [first, *takewhile(lambda step: step["skill"] != DONE, rest)]
        return Status.SUCCESS if _propose(self, task, steps) else Status.FAILURE

    def _answer(self, task: Task, model: Model) -> Waiting[Reply | Objection]:
        ask = partial(self._ask, _situation(self.context, task))
        reply = yield from consult(self.context, model, "model", ask)
        try:
            raise_objection(reply)
        except Objection as objection:
            return objection
        return reply

    def _give_up(self, task: Task, reason: str) -> Status:
        task.hopeless = task.concluded = True
        return self.fail(reason)

    def _ask(self, situation: Situation, model: Model) -> Reply:
        context = self.context
        shown = journalled(context.demonstrations, context.inbox) if context.settings.demos else ()
        return model.ask(
            ask_for_step(replace(situation, demonstrations=shown), context.skills, context.settings)
        )


def _grants_view(context: Context, task: Task, wish: Objection) -> bool:
    """If another view can be had, nobody chooses a step before it has been."""
    world = context.memory.world
    if wish.text not in world.things or not task.verification.suspect(world, [wish.text]):
        return False
    task.answers.append({"you said": wish.fields, "outcome": "memory has taken in another view"})
    task.concluded = task.view_granted = True
    return True


def _present(memory: Cstg) -> Moment:
    world, labels = memory.world, {index: id for id, index in memory.in_view.items()}
    rows = (object_row(id, t.name, t.presence, t.supports, t.cover) for id, t in world.things.items())
    return Moment(tuple(rows), partial(draw_labels, memory.observation, labels))


def _situation(context: Context, task: Task) -> Situation:
    memory, history, taken = context.memory, task.history, len(context.result.steps)
    return Situation(
        world=context.with_hand(task.intending(memory.world)),
        now=history.now if history.now and history.frames == context.frames else _present(memory),
        graph=memory.graph,
        log=tuple(memory.log),
        goal=task.goal,
        stage=task.stage,
        wording=task.request.say,
        picture=task.request.image,
        refused=tuple(task.refused),
        refused_before=tuple(task.refused_before),
        evidence=dict(context.views),
        history=tuple(history.kept),
        steps=range(task.first_step + 1, taken + 1),
        answers=tuple(task.answers),
        plan=tuple(task.plan),
        no_plan=task.no_plan,
    )


def _propose(node: RobotNode, task: Task, steps: Sequence[Fields]) -> bool:
    """Propose the first of a model's steps, and keep the others for ReuseStep."""
    context, memory = node.context, node.context.memory
    world = task.intending(memory.world)
    try:
        directive = read_directive(steps[0], context.skills, world, _source(context))
    except InputError as malformed:
        _refuse(node, task, json.dumps(steps[0])[:_QUOTED], malformed)
        return False
    if not task.goal.stages:
        # With no goal to say which objects are cups, the model's use of them does.
        expected = directive.skill.expected(world, directive)
        memory.assume_hollow(relation.arguments[0] for relation in expected if relation.name == "covers")
        world = task.intending(memory.world)
    if task.refused:
        steps = steps[:1]  # the model has just been wrong about this scene, so it is asked again after this
    if steps[1:]:
        time = round(memory.observation.frame.time, 3)  # as the log has it
        action = {"skill": directive.skill.name} | directive.arguments
        task.remaining_steps = RemainingSteps(
            tuple(steps[1:]), action, len(context.result.steps) + 1, time, task.left
        )
    node.write("proposal", proposal := Proposal(directive, context.with_hand(world), task))
    node.feedback_message = str(proposal) + (f", then {len(steps) - 1} more" if steps[1:] else "")
    return True


def _refuse(node: RobotNode, task: Task, said: str, malformed: InputError) -> None:
    task.refused.append((said, malformed.cause))
    node.context.refuse(Refused(said, _source(node.context), malformed.cause, "well formed"), node)
    node.explain(malformed.cause)


def _source(context: Context) -> str:
    return "local" if context.settings.chosen_planner == "local" else "endpoint"
