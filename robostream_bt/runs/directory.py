"""A run's directory. The run touches only what it made there, and only its owner may read that."""

from __future__ import annotations

import secrets
import shutil
import time
from enum import StrEnum
from itertools import chain
from pathlib import Path

from robostream_bt.errors import InputError


class Entry(StrEnum):
    """All that a run may write at the top of its directory."""

    JOURNAL = "journal.jsonl"
    CHECKPOINT = "checkpoint.json"
    COMMANDS = "commands"
    RESULT = "result.json"
    TRUTH = "truth.json"
    RUN_PICTURE = "run.png"
    PLAN_PICTURE = "plan.png"
    GOAL_PICTURE = "goal-as-read.png"
    FRAMES = "frames"
    INPUTS = "inputs"
    SIMULATOR = "simulator"


def draft_of(name: str) -> str:
    """What a file is called until it is whole."""
    return f"{name}.new"


#: The journal's draft is left out: one that a dead process left is taken over.
OWN_NAMES = (*map(str, Entry), draft_of(Entry.CHECKPOINT))


def unused_directory(wanted: Path | None = None, *also: str) -> Path:
    """The wanted directory if a run would overwrite nothing in it, or else a name in runs/ from the time.

    ``also`` are further names that will be written there.
    """
    if wanted is None:
        return Path("runs", f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}")
    if wanted.is_file():
        raise InputError("this is a file; give --out a folder for the run", wanted)
    if (wanted / Entry.JOURNAL).exists():
        raise InputError("this already holds a run; give another --out, or resume it", wanted)
    taken = [name for name in (*OWN_NAMES, *also) if (wanted / name).is_symlink() or (wanted / name).exists()]
    if taken:
        died = (wanted / draft_of(Entry.JOURNAL)).exists()
        remedy = "give another --out" + ", or remove what a run that never began has left" * died
        raise InputError(f"a run would overwrite {', '.join(taken)} here; {remedy}", wanted)
    return wanted


def refuse_links(directory: Path) -> None:
    """A run makes none, and to carry it on would write to whatever one leads to. Raises InputError."""
    entries = [directory / name for name in OWN_NAMES]
    below = (path for entry in entries if entry.is_dir() for path in entry.rglob("*"))
    for link in filter(Path.is_symlink, chain(entries, below)):
        raise InputError("this is a link, and a run writes only within its directory; put a copy here", link)


def private_folder(path: Path) -> Path:
    """Made for its owner alone, unless it is there with something in it."""
    path.mkdir(0o700, parents=True, exist_ok=True)
    if not any(path.iterdir()):
        path.chmod(0o700)
    return path


def private_file(path: Path) -> Path:
    """Made empty and for its owner alone, unless it is there."""
    path.touch(0o600)
    return path


def remove_if_unused(directory: Path, made: bool) -> None:
    """Remove what a run that never began has left, and the directory too if it was ``made`` for the run."""
    if not any(directory.glob(f"{Entry.JOURNAL}*")):
        for path in [directory] if made else [directory / name for name in OWN_NAMES]:
            if path.is_dir():
                shutil.rmtree(path, ignore_errors=True)
