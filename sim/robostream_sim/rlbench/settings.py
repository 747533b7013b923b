"""The file that --backend-config names."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from robostream_bt.files import Schema, read_document

_Name = Annotated[str, BeforeValidator(lambda text: text.strip().lower() if isinstance(text, str) else text)]


class RLBenchSettings(Schema):
    """The file that --backend-config names.

    Attributes:
        task: one of RLBench's own tasks. ``--seed`` sets its layout.
        variation: which of that task's variations.
        attach: fixes a grasped object to the gripper, as is the default for RLBench's own tasks. Otherwise
            friction holds it.
        python: the Python that has RLBench, as a command or a path from this file. The default is the
            executive's own.
        gui: opens CoppeliaSim's window.
        patience: seconds after which a call to RLBench counts as hung.
    """

    format: Literal[1] = 1
    task: _Name | None = None
    variation: Annotated[int, Field(ge=0)] = 0
    attach: bool | None = None
    python: Annotated[str, Field(min_length=1, pattern=r"^[^\x00]*$")] = sys.executable
    gui: bool = False
    patience: Annotated[float, Field(gt=0, le=3600)] = 120.0

    @property
    def attaches(self) -> bool:
        """Some of RLBench's success checks count an object as grasped only while it is attached."""
        return self.task is not None if self.attach is None else self.attach


def load_settings(path: Path | None) -> RLBenchSettings:
    if path is None:
        return RLBenchSettings()
    document = read_document(path, RLBenchSettings)
    own = document.content
    if own.variation and not own.task:
        raise document.error("a variation goes with one of RLBench's tasks; name the task", "variation")
    if os.sep not in own.python:
        return own
    python = os.path.expanduser(own.python)  # noqa: PTH111  # Path raises for an unknown user
    return own.model_copy(update={"python": str(path.parent.absolute() / python)})
