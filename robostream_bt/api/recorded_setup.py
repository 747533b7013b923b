"""Sets a recorded run up again, from its directory alone."""

from __future__ import annotations

import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from py_trees.behaviour import Behaviour

from robostream_bt.catalogue import EXECUTIVE_TREE, node_registry
from robostream_bt.engine import load_tree
from robostream_bt.errors import InputError
from robostream_bt.nodes.composition import Mission
from robostream_bt.nodes.signals import ROS_NODES
from robostream_bt.robot import Cell, load_cell, load_robot
from robostream_bt.robot.urdf.elements import Unexpanded
from robostream_bt.runs.journal import FILE_NAME, Record
from robostream_bt.runs.launch import LOOP, Launch, within
from robostream_bt.runs.seal import is_own
from robostream_bt.serialization import from_data
from robostream_bt.settings import Settings


@dataclass(frozen=True)
class Rebuilt:
    """``own`` says whether the recorded settings were the user's own choice."""

    settings: Settings
    cell: Cell
    tree: Path | Behaviour
    blackboard: dict[str, Any]
    own: bool


def rebuild(
    directory: Path,
    start: Record,
    setup: Record,
    root: Behaviour | None,
    blackboard: Mapping[str, Any] | None,
    changes: Mapping[str, Any],
    live: bool = True,
) -> Rebuilt:
    """From the run's first record and that of its start or resume, with these changes to its settings.

    ``live`` says that it will reach devices, as a replay does not.
    """
    try:
        launch, cell = from_data(Launch, start.get("launch")), from_data(Cell, setup.get("cell"))
        recorded = from_data(Settings, setup.get("settings"))
    except InputError as error:
        raise InputError(error.cause, directory / FILE_NAME, setup["n"] + 1) from None
    if "trust_model" not in setup["settings"]:  # Release 0.1.0 took the model's word.
        recorded = recorded.changed({"trust_model": True})
    if not (own := is_own(directory, setup)) and recorded.plugins and changes.get("plugins") is None:
        flags = " ".join(f"--plugin {shlex.quote(plugin)}" for plugin in recorded.plugins)
        cause = "nothing shows that this run is your own, so the code that it names is not loaded"
        raise InputError(f"{cause}; if you have read that and trust it, give {flags}", directory)
    if live and not own:
        try:
            load_robot(recorded.robot, macros=False)
        except Unexpanded:
            cause = "nothing shows that this run is your own, so the macros of its robot's xacro are not run"
            raise InputError(
                f"{cause}; if you trust that file, name it with --robot in a new run", directory
            ) from None
    unagreed = live and not own and changes.get("signals") is None
    if unagreed and recorded.signals:
        cause = "nothing shows that this run is your own, so the devices that it names are not contacted"
        remedy = f"if you have read the file and trust it, give --signals {shlex.quote(recorded.signals)}"
        raise InputError(f"{cause}; {remedy}", directory)
    settings, entries = recorded.changed(changes), launch.entries(directory) | dict(blackboard or {})
    cell = cell.with_mesh_files(partial(within, directory))
    if settings.cell and changes.get("cell"):
        cell = load_cell(settings.cell)
    if launch.tree == LOOP and root is None:
        return Rebuilt(settings, cell, EXECUTIVE_TREE, entries, own)
    if root is None and launch.tree is None:
        raise InputError("this run's tree was built in Python; build it again, and pass it in", directory)
    if root is None:
        root = load_tree(within(directory, str(launch.tree)), node_registry(settings.plugins), launch.main)
        if unagreed and any(isinstance(node, ROS_NODES) for node in root.iterate()):
            cause = "nothing shows that this run is your own, and its tree would command other ROS nodes"
            remedy = "if you have read it and trust it, give --signals a file, if only with 'format: 1'"
            raise InputError(f"{cause}; {remedy}", directory)
    return Rebuilt(settings, cell, Mission(root) if launch.mission else root, entries, own)
