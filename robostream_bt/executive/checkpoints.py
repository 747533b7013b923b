"""Writes a run's checkpoint whenever its progress changes, and takes one up again."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, replace
from functools import partial
from pathlib import PurePath, PurePosixPath
from typing import Any

from robostream_bt.engine import Kind, Node, Status, Tree
from robostream_bt.errors import InputError
from robostream_bt.execution.context import OpenStep
from robostream_bt.execution.task import Task
from robostream_bt.goals import Goal
from robostream_bt.goals.request import GoalRequest
from robostream_bt.nodes import NODES, Context
from robostream_bt.nodes.checks import CheckResult, Clearance
from robostream_bt.nodes.composition.library import LIBRARY_REVISION, TREES
from robostream_bt.nodes.observation import Glance
from robostream_bt.nodes.planner_choice import Proposal
from robostream_bt.nodes.step_lifecycle import OneStep
from robostream_bt.robot import GripperState
from robostream_bt.runs.checkpoint import FILE_NAME, Checkpoint, Resumption
from robostream_bt.runs.journal import Record
from robostream_bt.runs.result import Result
from robostream_bt.serialization import from_data, to_data

#: The records that show a change which a resumed run must know of.
_PROGRESS = frozenset({"scene", "step", "hand", "goal", "model", "answer"})
#: Blackboard values that are worthless once the scene may have changed. OneStep works them out again.
_FLEETING = (Glance, Proposal, CheckResult, Clearance)


@dataclass
class _Progress:
    """The part of a Task that outlasts a crash. A model's claim does not, as the scene may have changed."""

    request: dict[str, str | None]
    goal: Goal
    first_step: int
    stage: int
    allowance: int | None
    shortest: tuple[int, int] | None
    shortest_at: int
    setbacks: Counter[str]


class Saver:
    """A checkpoint is also due when an action has ended that may have done something outside the tree."""

    def __init__(self, context: Context, tree: Tree, run: int) -> None:
        self._context, self._tree, self._run = context, tree, run
        self._acting = {node.path for node in tree.nodes if _may_act_outside(node)}
        context.journal.subscribe(self._note)

    def save_if_due(self) -> None:
        """Call it between ticks."""
        journal = self._context.journal
        if journal.checkpoint_due and journal.directory is not None:
            journal.replace(FILE_NAME, vars(self.checkpoint()))
        journal.checkpoint_due = False

    def close(self) -> None:
        self._context.journal.unsubscribe(self._note)

    def _note(self, record: Record) -> None:
        ended = record.get("status") in (Status.SUCCESS.name, Status.FAILURE.name)
        if record["type"] in _PROGRESS or (ended and record.get("path") in self._acting):
            self._context.journal.checkpoint_due = True

    def checkpoint(self) -> Checkpoint:
        context, result, grip = self._context, self._context.result, self._context.driver.grip
        return Checkpoint(
            tree=self._tree.save(_encode),
            memory=context.memory.save(),
            result=to_data(
                replace(result, steps=result.steps[-1:], refused=[], robot_seconds=context.driver.seconds)
            ),
            steps=len(result.steps),
            step=to_data(context.step) if context.step else None,
            frames=context.frames,
            commands=context.driver.commands,
            grip_width=grip.width if grip else None,
            grip_signal=grip.signal if grip else 0.0,
            run=self._run,
            earlier_topic=context.earlier_topic,
            library=LIBRARY_REVISION,
        )


def restore(context: Context, tree: Tree, resumption: Resumption, entries: Mapping[str, Any]) -> None:
    """Bring a new context and tree to where the run was. Raises InputError.

    ``entries`` are those that the tree was given this time, with the goal's pictures where they are now.
    """
    context.camera.count, context.control.declined = resumption.frames, set(resumption.declined)
    if (saved := resumption.checkpoint) is None:
        return
    directory = context.journal.directory
    path = directory and directory / FILE_NAME
    try:
        _take_up(context, tree, saved, resumption.result(), partial(_relocated, resumption.pictures, entries))
    except InputError as error:
        raise InputError(error.cause, path) from None
    except (LookupError, TypeError, AttributeError):
        raise InputError("the checkpoint is damaged, so the run cannot be resumed", path) from None
    if lost := [entry["key"] for entry in saved.tree["unsaved"] if entry["key"] not in entries]:
        context.tell(f"these blackboard keys held no JSON data, and are gone: {', '.join(lost)}")


def _take_up(
    context: Context, tree: Tree, saved: Checkpoint, result: Result, relocated: Callable[[Any], Any]
) -> None:
    vars(context.result).update(vars(result), run_dir=context.result.run_dir)
    context.memory.restore(saved.memory)
    context.earlier_topic = saved.earlier_topic
    context.step = None if saved.step is None else from_data(OpenStep, saved.step)
    context.frames, context.driver.commands = saved.frames, saved.commands
    context.driver.seconds = result.robot_seconds
    if saved.grip_width is not None:
        context.driver.grip = GripperState(saved.grip_width, False, saved.grip_signal)
    if (saved.frames and context.memory.is_empty) or (context.step and context.step.number != saved.steps):
        raise LookupError
    tree.restore(
        saved.tree if saved.library == LIBRARY_REVISION else _migrated(saved.tree, tree),
        partial(_decode, relocated),
    )
    tree.blackboard.entries = {key: relocated(value) for key, value in tree.blackboard.entries.items()}


def _migrated(saved: dict[str, Any], tree: Tree) -> dict[str, Any]:
    """Progress that was saved with other shipped trees. Nodes that have moved within those start afresh.

    A node that is missing anywhere else shows another tree, which the restore then refuses.
    """
    nodes = {node.path: node for node in tree.nodes}
    for path in saved["nodes"].keys() - nodes.keys():
        above = next((nodes[str(up)] for up in PurePosixPath(path).parents if str(up) in nodes), None)
        if above is None or not any(map(_is_shipped, [above, *above.children])):
            return saved
    fresh = tree.save(lambda value: None)
    return saved | {
        "structure": fresh["structure"],
        "blackboards": fresh["blackboards"] | saved["blackboards"],
    }


def _is_shipped(node: Node) -> bool:
    return (
        bool(node.former_ids)
        or isinstance(node, OneStep)
        or bool(node.origin and node.origin[0].parent == TREES)
    )


def _relocated(pictures: Mapping[str, str], entries: Mapping[str, Any], value: Any) -> Any:
    """The run's own copy for the name of a goal's picture, or of that copy before the run was moved."""
    for key, name in pictures.items() if isinstance(value, str) else ():
        if value == name or PurePath(value).parts[-2:] == PurePath(entries[key]).parts[-2:]:
            return entries[key]
    return value


def _may_act_outside(node: Node) -> bool:
    ours = isinstance(node, NODES) or type(node).__module__.startswith("robostream_bt.engine.builtin")
    return node.kind is not Kind.CONDITION and not node.children and not ours


def _encode(value: Any) -> Any:
    if isinstance(value, Task):
        kept = {field.name: getattr(value, field.name) for field in fields(_Progress)}
        kept["request"] = vars(value.request)
        return {"task": to_data(_Progress(**kept))}
    if isinstance(value, _FLEETING):
        return None
    raise TypeError(type(value).__name__)


def _decode(relocated: Callable[[Any], Any], data: Any) -> Task | None:
    if data is None:
        return None
    kept = vars(from_data(_Progress, data["task"]))
    request = {key: relocated(text) for key, text in kept["request"].items() if text is not None}
    kept["request"] = GoalRequest(**request)
    return Task(**kept)
