"""Tells the views how a goal stands: which relations hold, which do not, and why any is unknown."""

from __future__ import annotations

from robostream_bt.execution.context import Context
from robostream_bt.execution.task import Task
from robostream_bt.memory import Relation, World
from robostream_bt.relations import evaluate, write
from robostream_bt.runs.journal import Record


def report_findings(context: Context, task: Task) -> None:
    """Of the stage in hand, or else the last, if they have changed."""
    world, stages, state = context.memory.world, task.goal.stages, task.verification
    if context.journal.directory is None or not stages:
        return
    number = min(task.stage + 1, len(stages))
    stage = stages[number - 1]
    doubts = dict.fromkeys((it.claim, it.cause) for it in (*state.due, *state.early) if task.remaining)
    findings = {
        "stage": number,
        "stages": len(stages),
        "relations": world.memo(("findings", stage), lambda: [_finding(world, it) for it in stage]),
        "doubts": [{"claim": claim, "cause": cause} for claim, cause in doubts],
    }
    if findings != task.findings:
        task.findings = findings
        context.journal.write("findings", **findings)


def _finding(world: World, relation: Relation) -> Record:
    found = evaluate(world, relation)
    return {"text": write(world, relation), "holds": found.holds, "why": found.fact}
