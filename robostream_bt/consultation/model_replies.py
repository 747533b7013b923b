"""What follows when a model objects, reads the goal, or calls it reached."""

from __future__ import annotations

from dataclasses import replace

from robostream_bt.consultation.model_corrections import correct
from robostream_bt.consultation.questions import NO, YES, approval, ask
from robostream_bt.errors import InputError
from robostream_bt.execution.context import Context
from robostream_bt.execution.task import Task
from robostream_bt.goals import Goal, bind, parse_goal, write_stage
from robostream_bt.goals.rows import Row
from robostream_bt.models.objections import Objection
from robostream_bt.planning.agenda import is_met
from robostream_bt.planning.reply import Fields
from robostream_bt.relations import holds, write
from robostream_bt.runs.inbox import Waiting

MOST_QUESTIONS, MOST_CORRECTIONS = 3, 6  # from a model about one goal


def settle(context: Context, objection: Objection, answers: list[Row], goal: Goal) -> Waiting[str | None]:
    """Act on it, and add the outcome to ``answers``. Gives the reason if the goal ends here."""
    if objection.kind == "cannot":
        return f"the model cannot do this: {objection.text}"
    questions = sum("you asked" in row for row in answers)
    if objection.kind != "ask":
        if len(answers) - questions >= MOST_CORRECTIONS:
            return f"the model still corrects perception after {MOST_CORRECTIONS} corrections"
        try:
            if objection.kind == "look":
                raise InputError("no other view of it can be had now")
            context.tell(outcome := correct(context, objection, goal))
        except InputError as error:
            outcome = f"refused: {error.cause}"
        answers.append({"you said": objection.fields, "outcome": outcome})
        return None
    if questions >= MOST_QUESTIONS:
        return f"the model still asks after {questions} answers: {objection.text}"
    if not _is_attended(context):
        return f"the model asks, and nobody is there to answer: {objection.text}"
    question = f"The model asks: {objection.text}"
    answer = yield from ask(context, question, ())
    context.journal.write("answer", question=question, answer=answer, by_default=False)
    if answer is None:
        return f"no answer came to the model's question: {objection.text}"
    answers.append({"you asked": objection.text, "user's words": answer})
    return None


def accepts_reading(context: Context, text: str) -> Waiting[bool]:
    agreed = yield from approval(context, f"Is the goal {text}")
    context.control.reading_back &= not agreed
    context.control.publish()
    return agreed


def weigh_reading(context: Context, goal: Goal, text: str) -> Waiting[str | None]:
    """Gives the reason if the model's reading is not to be followed. One that holds checks nothing."""
    idle = not goal.commands and all(is_met(context.memory.world, stage) for stage in goal.stages)
    if not idle or context.settings.trust_model:
        agreed = yield from accepts_reading(context, text)
        return None if agreed else "the operator did not accept the model's reading of the goal"
    if (
        yield from _confirms(
            context, f"The model reads the goal as {text}, which holds already. Is that all?"
        )
    ):
        return None
    return f"unconfirmed: the model reads the goal as {text}, which was so before any step"


def weigh_claim(context: Context, task: Task, done: Fields) -> Waiting[str | None]:
    """For a goal without stages. Gives the reason if it ends unconfirmed.

    Raises:
        InputError: in words for the model, if what it says holds does not, or shows nothing.
    """
    if context.settings.trust_model:
        task.claimed = "model"
    elif isinstance(stated := done.get("holds"), str) and stated.strip():
        _adopt(context, task, stated)
    elif not _is_attended(context):
        return "unconfirmed: the model calls the goal reached, but names nothing that can be checked"
    elif (
        yield from _confirms(context, "The model calls the goal reached, and nothing can check that. Is it?")
    ):
        task.claimed = "operator"
    else:
        return "unconfirmed: the model calls the goal reached, and the operator does not"
    return None


def _confirms(context: Context, question: str) -> Waiting[bool]:
    if not _is_attended(context):
        return False
    answer = yield from ask(context, question, (YES, NO))
    context.journal.write("answer", question=question, answer=answer, by_default=False)
    return answer == YES


def _adopt(context: Context, task: Task, stated: str) -> None:
    """The relations become the goal, and are confirmed as any other."""
    world, start = context.memory.world, task.start
    goal = bind(parse_goal(stated, world.predicates), world)
    if len(goal.stages) != 1 or goal.sought or goal.commands or goal.findings or not goal.stages[0]:
        raise InputError('"holds" must be relations that are true now, joined by "and"')
    (stage,) = goal.stages
    if unmet := [write(world, relation) for relation in stage if not holds(world, relation)]:
        raise InputError(f"{' and '.join(unmet)} does not hold")
    known = start and all(id in start.things for it in stage for id in it.arguments if id in world.things)
    if len(context.result.steps) == task.first_step or (
        start and known and all(holds(start, it) for it in stage)
    ):
        raise InputError(f"{write_stage(world, stage)} was so before any step, so it shows nothing done")
    task.goal = replace(goal, untouched=task.goal.untouched | goal.untouched, by_model=True)
    context.result.read_by = "model"
    context.tell(f"the model says that the goal comes to: {task.goal.text(world)}")


def _is_attended(context: Context) -> bool:
    return context.operator is not None or context.attended
