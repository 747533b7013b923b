"""A run's directory. The run touches only what it made there, and only its owner may read that."""

from __future__ import annotations

import secrets
import shutil
import time
from pathlib import Path

from robostream_bt.errors import InputError

JOURNAL = "journal.jsonl"
#: All that a run may write at the top of its directory.
OWN_NAMES = (
    *(JOURNAL, "checkpoint.json", "checkpoint.json.new", "commands", "result.json", "truth.json"),
    *("run.png", "plan.png", "goal-as-read.png", "frames", "inputs", "simulator"),
)


def unused_directory(wanted: Path | None = None, *also: str) -> Path:
    """The wanted directory if a run would overwrite nothing in it, or else a name in runs/ from the time.

    ``also`` are further names that will be written there.
    """
    if wanted is None:
        return Path("runs", f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}")
    if (wanted / JOURNAL).exists() or wanted.is_file():
        raise InputError("this is a file, or already holds a run; give another --out, or resume it", wanted)
    taken = [name for name in (*OWN_NAMES, *also) if (wanted / name).is_symlink() or (wanted / name).exists()]
    # A run that died before its first record leaves the draft of its journal.
    if taken and not (wanted / f"{JOURNAL}.new").exists():
        raise InputError(f"a run would overwrite {', '.join(taken)} here; give another --out", wanted)
    return wanted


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
    if not any(directory.glob(f"{JOURNAL}*")):
        for path in [directory] if made else [directory / name for name in OWN_NAMES]:
            if path.is_dir():
                shutil.rmtree(path, ignore_errors=True)
