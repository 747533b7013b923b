"""A task of an outside simulator: a shipped one, or one of a user's adapter."""

from __future__ import annotations

import re
import shlex
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from robostream_bt.errors import InputError
from robostream_bt.files import read_document, read_text
from robostream_bt.settings import Settings
from robostream_bt.tasks import TaskWorld
from robostream_sim.outside.backend import NAME, Adapter, OutsideBackend, OutsideSettings


@dataclass(frozen=True)
class OutsideTask:
    """``name`` is what the adapter's ``reset`` is given."""

    adapter: Callable[[], Adapter]
    name: str
    summary: str = ""

    def open(self, settings: Settings) -> TaskWorld:
        for key in ("backend", "robot"):
            if (value := getattr(settings, key)) not in (Settings.model_fields[key].default, NAME):
                raise InputError(f"this task brings its own simulator and robot; leave out --{key} {value}")
        file = settings.backend_config
        own = read_document(file, OutsideSettings).content if file else OutsideSettings()
        backend = OutsideBackend(self.adapter(), self.name, settings.seed, settings.realtime, own.patience)
        chosen = settings.model_copy(update={"backend": NAME, "robot": backend.robot_name})
        return TaskWorld(backend, chosen, backend.setup.cell, backend.request)


class _OwnTasks(dict[str, OutsideTask]):
    """Lists none, and knows any ``FILE.py`` or ``FILE.py/TASK``."""

    def __missing__(self, name: str) -> OutsideTask:
        for end in re.finditer(r"(?<=\.py)(/|$)", name):
            if not (file := Path(name[: end.start()]).expanduser()).is_dir():
                return OutsideTask(partial(_users_adapter, file), name[end.end() :])
        raise KeyError(name)


def _users_adapter(file: Path) -> Adapter:
    """It runs in the Python that its ``#!`` line names, from its own folder, or else in ours."""
    first = read_text(file).partition("\n")[0]
    try:
        python = shlex.split(first[2:]) if first.startswith("#!") else []
    except ValueError as error:
        raise InputError(f"cannot read the command after '#!': {error}", file, 1) from None
    if python and "/" in python[0]:  # not resolved, as a venv's Python is a link
        python[0] = str(file.absolute().parent / Path(python[0]).expanduser())
    remedy = (
        "A .py file is run as a simulator's adapter; give one with skills or nodes to --plugin. "
        "An adapter's first line can name the Python that has the simulator, as in #!/opt/sim/bin/python"
    )
    return Adapter(file.stem, file.absolute(), python or [sys.executable], remedy)


OWN_TASKS = _OwnTasks()
