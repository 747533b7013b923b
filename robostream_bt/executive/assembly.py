"""Makes the parts of an executive from its settings, and says in the journal what they are."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from robostream_bt import plugins
from robostream_bt.cameras.rig import CameraRig
from robostream_bt.catalogue import (
    EXECUTIVE_TREE,
    load_end_effector,
    load_grasp_sampler,
    load_predicates,
    load_skills,
)
from robostream_bt.consultation.demonstrations import read_demonstrations
from robostream_bt.execution.driver import Driver
from robostream_bt.execution.signals import Signals
from robostream_bt.memory import Cstg
from robostream_bt.models.chat import Model
from robostream_bt.models.factory import open_model
from robostream_bt.models.local import DEFAULT_MODEL
from robostream_bt.models.vision import open_perceiver, uses_namer
from robostream_bt.nodes import Context
from robostream_bt.perception import Perceiver
from robostream_bt.planning import Skills
from robostream_bt.robot import Backend, Cell, MotionPlanner, load_cell
from robostream_bt.robot.shipped import ROBOTS
from robostream_bt.robot.stored import stored
from robostream_bt.runs.checkpoint import Checkpoint, Resumption
from robostream_bt.runs.control import Control
from robostream_bt.runs.frames import RecordedCamera
from robostream_bt.runs.inbox import Inbox
from robostream_bt.runs.journal import Journal
from robostream_bt.runs.launch import Launch, kept_cell
from robostream_bt.runs.recorded import RecordedModel, RecordedMotion
from robostream_bt.runs.result import Result
from robostream_bt.runs.seal import seal_of
from robostream_bt.serialization import to_data
from robostream_bt.settings import Settings
from robostream_bt.signals.devices import Devices, NetworkDevices
from robostream_bt.signals.signal_file import SignalFile, file_beside, read_signal_file
from robostream_bt.signals.wiring import Wiring

HARDWARE_SPEED = 0.5  # share of the planned speed at which a real arm moves, unless the user sets another


@dataclass(frozen=True)
class Parts:
    """What a caller may give an Executive in place of what the settings would."""

    model: Model | None = None
    skills: Skills | None = None
    perceiver: Perceiver | None = None
    motion: MotionPlanner | None = None
    cell: Cell | None = None
    inbox: Inbox | None = None
    wiring: Wiring | None = None
    devices: Devices | None = None  # goes with ``wiring``; a replay has none


def assemble(
    backend: Backend, settings: Settings, directory: str | Path | Journal | None, parts: Parts
) -> Context:
    """The context's settings have the backend's defaults filled in."""
    approve = backend.hardware if settings.approve is None else settings.approve
    speed = settings.speed or (HARDWARE_SPEED if backend.hardware else 1.0)
    name = settings.motion or backend.motion
    naming = bool(settings.naming) if parts.inbox else uses_namer(settings)  # a replay does as the run did
    signals = settings.signals or (None if parts.cell else file_beside(settings.cell))
    if "robot" not in settings.model_fields_set and backend.robot.name in ROBOTS:
        settings = settings.model_copy(update={"robot": backend.robot.name})
    settings = settings.model_copy(
        update={"approve": approve, "speed": speed, "motion": name, "naming": naming, "signals": signals}
    )
    wiring, devices = (parts.wiring, parts.devices) if parts.wiring else _wired(backend, signals)
    cell = parts.cell or (load_cell(settings.cell) if settings.cell else Cell())
    demonstrations = () if parts.inbox else read_demonstrations(settings)  # a replay has them journalled
    model = parts.model if parts.inbox else parts.model or open_model(settings)  # and the model's replies
    skills = parts.skills or load_skills(settings.plugins)
    perceiver = parts.perceiver or open_perceiver(settings, cell.table_height, cell=cell)
    end_effector = load_end_effector(settings, backend.robot)
    memory = Cstg(
        backend.robot,
        cell,
        predicates=load_predicates(settings.plugins),
        grasp_sampler=load_grasp_sampler(settings),
        further_cameras=len(CameraRig.of(backend).cameras) > 1,
    )
    with ExitStack() as undo:
        motion = undo.enter_context(closing(parts.motion or plugins.load("motion", name)(backend.robot)))
        journal = (
            directory if isinstance(directory, Journal) else Journal(Path(directory) if directory else None)
        )
        undo.pop_all()
    inbox = parts.inbox or Inbox(backend, journal)
    control = Control(journal, approve)
    return Context(
        settings,
        backend,
        journal,
        inbox,
        control,
        RecordedCamera(CameraRig.of(backend), inbox, settings.disk_quota),
        Driver(backend, inbox, cell, speed, locked=settings.plan_only),
        end_effector,
        memory,
        perceiver,
        RecordedMotion(motion, inbox, backend.robot, cell),
        skills,
        model and RecordedModel(model, inbox),
        Signals(wiring, devices, inbox, control, locked=settings.plan_only),
        Result(
            planner=settings.chosen_planner, run_dir=str(journal.directory) if journal.directory else None
        ),
        demonstrations=demonstrations,
    )


def _wired(backend: Backend, path: str | None) -> tuple[Wiring, Devices]:
    document = read_signal_file(path) if path else None
    wiring = Wiring.of(document.content if document else SignalFile(), backend.hardware)
    return wiring, NetworkDevices(document, lambda: backend.arm.stop())


def introduce(
    context: Context,
    origin: Launch | Resumption,
    blackboard: Mapping[str, Any],
    so_far: Checkpoint | None,
    trusts_endpoint: bool,
) -> None:
    """Write a run's first record in this process: all that a replay needs to set it up alike.

    A later run of a session holds where things stand ``so_far``, so that it can be resumed from its start.
    """
    settings, journal = context.settings, context.journal
    setup = {
        "version": version("robostream_bt"),
        "settings": settings.portable().model_dump(mode="json"),
        "cell": kept_cell(journal, context.memory.cell).model_dump(mode="json"),
        "cameras": list(context.camera.rig.cameras),
        "has_model": context.model is not None,
        "attended": context.attended or context.operator is not None,
        "resumable": getattr(context.backend, "resumable", True),
    }
    if so_far is None or so_far.run == 1 or isinstance(origin, Resumption):
        setup["robot"] = stored(context.backend.robot)
    if context.driver.prepare is not None:
        setup["prepares"] = True
    if settings.signals:
        setup["wiring"] = to_data(context.signals.wiring)
    if trusts_endpoint and journal.directory is not None:
        setup["seal"] = seal_of(setup["settings"])
    if isinstance(origin, Resumption):
        journal.write("resume", **setup, resumption=to_data(origin))
    else:
        run = so_far.run if so_far else 1
        setup |= {"run": run, "launch": to_data(origin.kept(journal, blackboard, EXECUTIVE_TREE, run))}
        journal.write("start", **setup, **({"checkpoint": vars(so_far)} if so_far else {}))
    context.control.publish()
    if not trusts_endpoint:
        cause = "nothing shows that this run is your own"
        context.tell(f"{cause}, so {settings.endpoint} gets no API key unless --endpoint names it")
    if so_far is not None and so_far.run == 1:
        context.tell(f"beginning with the {len(context.memory.things)} objects that an earlier run remembers")
    if so_far is not None and so_far.run > 1:
        context.tell(f"run {so_far.run} of the session begins")
    elif settings.chosen_planner != "search":
        at = f" at {settings.endpoint}" if settings.chosen_planner == "endpoint" and settings.endpoint else ""
        default = DEFAULT_MODEL if settings.chosen_planner == "local" else "the model"
        context.tell(f"planning with {settings.model or default}{at}")
    elif settings.endpoint or settings.planner:
        context.tell("planning by search")
    else:
        context.tell("planning by search, as no model endpoint is configured")
