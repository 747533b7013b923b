"""Holds a run directory to its quota by dropping the oldest frames. It never touches anything else."""

from __future__ import annotations

import queue
import shutil
from collections.abc import Callable
from pathlib import Path

from robostream_bt.runs.directory import OWN_NAMES, Entry

FOLDER = Entry.FRAMES

_ALWAYS_KEPT = 2  # the newest, one of which may still be waiting for its masks


class FrameQuota:
    """``store`` is for the journal's thread, and ``take_dropped`` for the tick's."""

    def __init__(self, directory: Path | None, megabytes: float) -> None:
        self._directory, self._limit = directory, megabytes * 1e6
        self._dropped: queue.SimpleQueue[str] = queue.SimpleQueue()
        earlier = sorted(directory.glob(f"{FOLDER}/*")) if directory else []
        self._sizes = {entry: _size(entry) for entry in earlier}  # of each frame or glimpse, oldest first

    def store(self, save: Callable[[Path], None], path: Path) -> None:
        """Have ``save`` write a frame, or a file of one, and then make room."""
        assert self._directory is not None
        frames = self._directory / FOLDER
        entry = frames / path.relative_to(frames).parts[0]
        frames.mkdir(0o700, exist_ok=True)
        path.parent.mkdir(exist_ok=True)
        save(path)
        self._sizes[entry] = _size(entry)
        others = sum(_size(self._directory / other) for other in OWN_NAMES if other != FOLDER)
        excess = others + sum(self._sizes.values()) - self._limit
        while excess > 0 and len(self._sizes) > _ALWAYS_KEPT:
            oldest = next(iter(self._sizes))
            excess -= self._sizes.pop(oldest)
            shutil.rmtree(oldest) if oldest.is_dir() else oldest.unlink(missing_ok=True)
            self._dropped.put(f"{FOLDER}/{oldest.name}")

    def take_dropped(self) -> list[str]:
        return [self._dropped.get() for _ in range(self._dropped.qsize())]


def _size(entry: Path) -> int:
    """Of a file, or of the files in a folder."""
    try:
        return sum(file.stat().st_size for file in (entry.iterdir() if entry.is_dir() else [entry]))
    except OSError:  # another writer has replaced or removed it meanwhile
        return 0
