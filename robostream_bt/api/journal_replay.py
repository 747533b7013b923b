"""Runs the executive again on a run's journal, with no robot, motion planner or model."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, cast

from py_trees.behaviour import Behaviour

from robostream_bt.api.recorded_setup import Rebuilt, rebuild
from robostream_bt.errors import InputError
from robostream_bt.executive import Executive
from robostream_bt.executive.call_player import CallPlayer
from robostream_bt.robot import Backend, Robot
from robostream_bt.robot.stored import robot_of
from robostream_bt.runs.checkpoint import Checkpoint, Past, Resumption
from robostream_bt.runs.decisions import Divergence
from robostream_bt.runs.journal import FILE_NAME, Journal, Record
from robostream_bt.runs.launch import Launch
from robostream_bt.runs.replay import Recording, ReplayInbox, ReplayOver
from robostream_bt.runs.result import Result, read_report
from robostream_bt.serialization import from_data
from robostream_bt.signals.wiring import Wiring


@dataclass(frozen=True)
class Replay:
    """What a replay found.

    Attributes:
        decisions: how many were the same as the run's.
        altered_frames: those whose pixels are not as they were recorded.
        result: the last run's own; or, after a divergence, a failure with the steps that came before it.
        other_version: the version that recorded the part replayed last, unless it is this one.
    """

    decisions: int
    divergence: Divergence | None
    altered_frames: tuple[str, ...]
    result: Result
    other_version: str | None = None

    @property
    def identical(self) -> bool:
        return self.divergence is None

    def to_json(self) -> dict[str, Any]:
        """What ``--json`` prints."""
        report = read_report(self.result) if self.identical else self.result.to_json()
        found = {key: value for key, value in asdict(self).items() if key != "result"}
        return report | {"replay": {"identical": self.identical} | found}


class _Absent:
    """Stands in for the backend, the motion planner and the model. It obeys by doing nothing."""

    lockstep, hardware, motion = True, False, "builtin"

    def __init__(self, robot: Robot, cameras: Iterable[str]) -> None:
        self.robot, self.arm, self.gripper, self.camera = robot, self, self, self
        self.cameras = dict.fromkeys(cameras, self)

    def __getattr__(self, name: str) -> Callable[..., float]:
        return lambda *_: 0.0


def replay(
    directory: str | Path,
    tree: Callable[[], Behaviour] | None = None,
    *,
    blackboard: Mapping[str, Any] | None = None,
    **settings: Any,
) -> Replay:
    """Nothing in the run directory changes. Raises InputError if the run cannot be replayed.

    Args:
        tree: builds again a tree that was built in Python; it is called for each start or resume of one.
        settings: those that are to differ from the run's own. Someone else's run needs its ``plugins`` named.
    """
    directory = Path(directory)
    past, recording = Past.read(directory), Recording(directory)
    if past.missing is not None:
        raise InputError(
            f"record {past.missing} is missing, so the run cannot be replayed", directory / FILE_NAME
        )
    other_version, start, ended = None, past.start, True
    executives: list[Executive] = []  # one for each process
    for setup in recording.beginnings():
        other_version = (
            None if setup.get("version") == version("robostream_bt") else str(setup.get("version"))
        )
        start = setup if setup["type"] == "start" else start
        root = tree() if tree and start["launch"].get("tree") is None else None
        again = rebuild(directory, start, setup, root, blackboard, settings, live=False)
        if setup["type"] == "resume" or not executives:
            executives.append(_executive(directory, again, setup, recording))
            if "checkpoint" in setup:
                executives[-1].inherit(from_data(Checkpoint, setup["checkpoint"]))
        elif not ended:
            cause = (
                f"run {setup.get('run')} follows one that was cut off from outside, so it cannot be replayed"
            )
            raise InputError(
                f"{cause}; the {recording.decisions:,} decisions before it are as recorded", directory
            )
        executive, ended = executives[-1], False
        executive.context.attended = bool(setup.get("attended"))
        origin = from_data(Resumption, setup.get("resumption")) if setup["type"] == "resume" else Launch()
        try:
            with suppress(ReplayOver):
                executive.run(again.tree, again.blackboard, origin)
                ended = True
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            if other_version is None:
                cause = f"the journal is damaged at tick {executive.context.inbox.tick}: {error!r}"
                raise InputError(cause, directory / FILE_NAME) from error
            recording.diverge("a record in that version's form", f"no use for it ({error!r})")
    if recording.problem is not None:
        raise recording.problem
    result = _result(directory, past, recording)
    altered = (frame for executive in executives for frame in executive.context.camera.altered)
    return Replay(recording.decisions, recording.divergence, tuple(altered), result, other_version)


def _executive(directory: Path, again: Rebuilt, setup: Record, recording: Recording) -> Executive:
    absent = cast(Backend, _Absent(robot_of(setup), setup.get("cameras", ())))
    journal = Journal()
    journal.tick, journal.time = setup["tick"], setup["time"]
    inbox, model = ReplayInbox(absent, journal, recording), absent if setup.get("has_model") else None
    wiring = from_data(Wiring, setup.get("wiring", {}))
    executive = Executive(
        absent,
        again.settings,
        journal,
        inbox=inbox,
        cell=again.cell,
        motion=absent,
        model=model,
        wiring=wiring,
    )
    executive.context.driver.prepare = (lambda: False) if setup.get("prepares") else None
    executive.user_nodes = partial(CallPlayer, recording)
    executive.context.camera.recording = directory
    return executive


def _result(directory: Path, past: Past, recording: Recording) -> Result:
    if past.end is not None:
        result = from_data(Result, past.end.get("result"))
    else:
        known = past.resumption
        result = Result("halted", reason="the run has not ended", steps=known.steps, refused=known.refused)
    result = replace(result, run_dir=str(directory), exit_status=0)
    if (divergence := recording.divergence) is None:
        return result
    steps = past.resumption.steps[: max(divergence.step - 1, 0)]
    return Result(reason=str(divergence), planner=result.planner, run_dir=result.run_dir, steps=steps)
