"""Writes a run as a file for other programs: MCAP for Foxglove, an animation, or a mesh."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable
from pathlib import Path

from robostream_bt.errors import ComponentError, InputError, choices
from robostream_bt.inspector.export.encoders import CODECS, write_gif, write_video
from robostream_bt.inspector.export.film import shoot
from robostream_bt.inspector.export.playback import Playback

SUFFIXES = (".mcap", ".gif", *CODECS, ".ply")
_SLOWEST, _FASTEST = 0.1, 1000.0

__all__ = ["SUFFIXES", "export_run"]


def export_run(directory: str | Path, out: str | Path, speed: float = 3.0) -> list[str]:
    """Write a live or finished run to ``out``, as its suffix says. Returns notes on what had to be left out.

    ``out`` is replaced only once the new file is whole. ``speed`` is an animation's, in times real time.
    """
    out, playback = Path(out), Playback(Path(directory))
    write = _writer(out, speed)
    draft = out.absolute().with_name(f".{out.stem}.{os.getpid()}{out.suffix.lower()}")
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        draft.touch()
        try:
            write(playback, draft)
            draft.replace(out)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write this file: {error.strerror or error}", out) from None
    return playback.notes


def _writer(out: Path, speed: float) -> Callable[[Playback, Path], None]:
    suffix = out.suffix.lower()
    if suffix not in SUFFIXES:
        raise InputError(f"the suffix says what to write; {choices(suffix, SUFFIXES)}", out)
    if not _SLOWEST <= speed <= _FASTEST:
        raise InputError(f"--speed must be between {_SLOWEST:g} and {_FASTEST:g}, not {speed:g}")
    if suffix == ".ply":
        return _write_last_scene
    if suffix != ".mcap":
        encode = write_gif if suffix == ".gif" else write_video
        return lambda playback, path: encode(shoot(playback, speed), path)
    try:
        from robostream_bt.inspector.export.foxglove import write_mcap
    except ImportError as error:
        raise ComponentError(
            f"writing MCAP needs the extra 'mcap' ({error}); in the source folder: pip install '.[mcap]'"
        ) from None
    return write_mcap


def _write_last_scene(playback: Playback, path: Path) -> None:
    from robostream_bt.cameras.ply import write_ply

    last = deque((record["things"] for record in playback if record["type"] == "scene"), maxlen=1)
    write_ply(last[0] if last else [], path)
