"""Carries on a run that was killed, halted or has failed. Of a session's runs, it is the last."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from py_trees.behaviour import Behaviour

from robostream_bt.api.recorded_setup import rebuild
from robostream_bt.catalogue import open_backend
from robostream_bt.errors import InputError
from robostream_bt.execution.context import Operator
from robostream_bt.executive import Executive, Run, RunSpec
from robostream_bt.models.factory import open_model
from robostream_bt.robot import Backend, Hardware
from robostream_bt.runs.checkpoint import Past
from robostream_bt.runs.directory import refuse_links
from robostream_bt.runs.journal import Journal
from robostream_bt.runs.remote import discard_commands
from robostream_bt.runs.result import Result
from robostream_bt.serialization import from_data
from robostream_bt.settings import Settings

#: Memory would not fit a run in which one of these differed.
_FIXED = ("backend", "robot", "end_effector", "cell", "seed")


class AlreadyDone(InputError):
    """The run has succeeded, so there is nothing to carry on."""

    def __init__(self, directory: Path, result: Result) -> None:
        super().__init__("this run has already succeeded", directory)
        self.result = result


def recoverable(backend: Backend) -> Hardware:
    if not isinstance(backend, Hardware):
        raise InputError("only a robot on ROS stops by itself, so there is nothing to recover")
    return backend


def resume(directory: str | Path, tree: Behaviour | None = None, **options: Any) -> Result:
    """Carry a run on to its end. One that has succeeded gives its result again, and nothing moves."""
    try:
        with open_resume(directory, tree, **options) as opened:
            return opened.execute()
    except AlreadyDone as done:
        return done.result


@contextmanager
def open_resume(
    directory: str | Path,
    tree: Behaviour | None = None,
    *,
    blackboard: Mapping[str, Any] | None = None,
    operator: Operator | None = None,
    recover: bool = False,
    **settings: Any,
) -> Iterator[Run]:
    """Take the run's lock, check its files, and open its backend. Raises InputError or ComponentError.

    Args:
        tree, blackboard: a tree that was built in Python, and first entries that were no JSON data, again.
        recover: first undo a stop of the arm's own, such as a reflex, whose cause has been cleared.
        settings: those that are to differ from the run's own. Someone else's run needs its ``plugins`` named,
            and its ``endpoint`` too if that is to get the API key.
    """
    directory = Path(directory)
    for name in filter(settings.__contains__, _FIXED):
        raise InputError(f"a run cannot be resumed with another {name}")
    refuse_links(directory)
    with ExitStack() as stack:
        journal = stack.enter_context(closing(Journal(directory, reopen=True)))
        past = Past.read(directory)
        discard_commands(directory)
        if past.end and (result := from_data(Result, past.end.get("result"))).status == "success":
            Settings().changed(settings)  # so that a mistake in them is still told
            raise AlreadyDone(directory, result)
        journal.count, journal.tick, journal.time = past.last["n"] + 1, past.last["tick"], past.last["time"]
        resumption = past.resume_from(directory)
        if past.approving and settings.get("approve") is None:
            settings["approve"] = True
        again = rebuild(directory, past.start, past.setup, tree, blackboard, settings)
        chosen = again.settings
        if not (again.own or chosen.approve) and settings.get("approve") is None:
            chosen = chosen.model_copy(update={"approve": None})  # only the user can waive it for their arm
        if chosen.plan_only:
            raise InputError(
                "this run only planned, so there is nothing to carry on; start another", directory
            )
        vouched = again.own or settings.get("backend_config") is not None
        backend = stack.enter_context(closing(open_backend(chosen, None, directory, True, vouched)))
        if recover:
            recoverable(backend).recover()
        trusted = again.own or chosen.endpoint is None or settings.get("endpoint") is not None
        model = open_model(chosen, keyed=trusted)
        executive = stack.enter_context(
            closing(Executive(backend, chosen, journal, cell=again.cell, model=model))
        )
        executive.context.operator, executive.trusts_endpoint = operator, trusted
        yield Run(executive, RunSpec(again.tree, again.blackboard, resumption))
