"""A behavior-tree task executive for robot arms that remembers the scene.

    from robostream_bt import Achieve, PlaceOn, Sequence, run

    tree = Sequence(PlaceOn(object="red cube", on="blue cube"), Achieve(goal="restored(all)"))
    print(run(tree, scene="scene.yaml").status)

Every XML tag is a class here, those of installed skills too. Names are imported on first use, so that the
command line can configure NumPy before it is loaded.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from robostream_bt.api import (
        Answer,
        Replay,
        Run,
        Session,
        ask,
        open_resume,
        open_run,
        open_session,
        replay,
        resume,
        run,
    )
    from robostream_bt.errors import ComponentError, InputError
    from robostream_bt.goals.request import GoalRequest
    from robostream_bt.nodes import RobotCondition, Routine
    from robostream_bt.nodes.composition import skill_node
    from robostream_bt.runs.result import Result

__all__ = [
    "Answer",
    "ComponentError",
    "GoalRequest",
    "InputError",
    "Replay",
    "Result",
    "RobotCondition",
    "Routine",
    "Run",
    "Session",
    "ask",
    "open_resume",
    "open_run",
    "open_session",
    "replay",
    "resume",
    "run",
    "skill_node",
]

_HOMES = ("errors", "engine", "nodes", "nodes.composition", "api")  # the lightest first


def __getattr__(name: str) -> Any:
    if name not in __all__ and not name[:1].isupper():
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    for home in _HOMES:
        if hasattr(module := import_module(f"{__name__}.{home}"), name) and (
            name in __all__ or name in getattr(module, "__all__", ())
        ):
            return getattr(module, name)
    classes = import_module(f"{__name__}.catalogue").node_registry().classes
    if name not in classes:
        raise AttributeError(f"module '{__name__}' has no attribute '{name}', and no such node is installed")
    return globals().setdefault(name, classes[name])
