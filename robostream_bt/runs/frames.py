"""The cameras as the executive uses them: each frame is kept beside the journal, and seen as it is kept."""

from __future__ import annotations

import threading
import zlib
from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from functools import cache, partial
from pathlib import Path

import numpy as np
from PIL import Image

from robostream_bt.cameras.rig import CameraRig
from robostream_bt.errors import InputError
from robostream_bt.geometry import Array, Frame
from robostream_bt.perception import Sighting, write_frame
from robostream_bt.perception.frames import as_written, read_written, write_png
from robostream_bt.runs.inbox import Inbox, Waiting
from robostream_bt.runs.journal import Record
from robostream_bt.runs.quota import FOLDER, FrameQuota

Sightings = Mapping[str, Sighting]

_GLIMPSE_QUALITY = 75


def frame_folder(number: int) -> str:
    return f"{FOLDER}/{number:05d}"


class RecordedCamera:
    """Stamps frames with the run's time.

    Attributes:
        count: how many frames have been asked for.
        recording: the run directory from which a replay takes its frames.
        altered: the frames that a replay found changed since they were recorded.
    """

    def __init__(self, rig: CameraRig, inbox: Inbox, megabytes: float) -> None:
        self.rig, self._inbox, self._journal = rig, inbox, inbox.journal
        self._quota = FrameQuota(self._journal.directory, megabytes)
        self._glimpses = self.count = 0
        self.recording = Path()
        self.altered: list[str] = []
        self._live: tuple[tuple[float, int], Callable[[], Frame]] | None = None

    def take(self, camera: str | None = None) -> Waiting[tuple[Frame, str]]:
        """A new frame of that camera or the first, and its folder in the run directory. Raises InputError."""
        camera = self.rig.resolve(camera)
        self.note_dropped()
        self.count, self._glimpses = self.count + 1, 0
        folder = frame_folder(self.count)
        capture = partial(self._capture, camera, folder)
        frame = yield from self._inbox.fetch("camera", capture, partial(_note, folder), self._recall)
        return frame, folder

    def note_dropped(self) -> None:
        """Record the frames that the quota has deleted since the last time."""
        if dropped := self._quota.take_dropped():
            self._journal.write("dropped", frames=dropped)

    def keep_labels(self, folder: str, labels: Array) -> None:
        self._keep(f"{folder}/labels.png", lambda path: write_png(labels.astype(np.uint16), path))

    def live(self, afresh: bool = False) -> Callable[[], Frame]:
        """Captures a frame that is not kept, within a job. Guards that ask at one time share that frame."""
        moment = self._inbox.now, self.count
        if afresh or self._live is None or self._live[0] != moment:
            lock, once = threading.Lock(), cache(self.rig.capture)

            def capture() -> Frame:
                with lock:
                    return once()

            self._live = moment, capture
        return self._live[1]

    def glimpse(self, look: Callable[[Frame], Sightings]) -> Waiting[Sightings]:
        """What ``look`` makes of a new frame. Only that and a small picture are kept: guards look often."""
        self._glimpses += 1
        name = f"{frame_folder(self.count)}-{self._glimpses:02d}.jpg"
        capture = self.live()

        def glance() -> Sightings:
            frame = capture()
            self._keep(name, lambda path: Image.fromarray(frame.color).save(path, quality=_GLIMPSE_QUALITY))
            return look(frame)

        sightings = yield from self._inbox.fetch(
            "guards",
            glance,
            lambda sightings: {id: asdict(sighting) for id, sighting in sightings.items()},
            lambda data: {id: Sighting(**fields) for id, fields in data.items()},
        )
        self._journal.write("glimpse", picture=name, camera=self.rig.resolve(None))
        return sightings

    def _capture(self, camera: str, folder: str) -> Frame:
        frame = self.rig.capture(camera)
        self._keep(folder, partial(write_frame, frame))
        return replace(as_written(frame), time=round(frame.time - self._inbox.origin, 3))

    def _keep(self, name: str, save: Callable[[Path], None]) -> None:
        self._journal.attach(name, partial(self._quota.store, save))

    def _recall(self, note: Record) -> Frame:
        folder = self.recording / FOLDER / Path(note["frame"]).name
        if not folder.is_dir():
            raise InputError("this frame is gone, so the run cannot be replayed; raise disk_quota", folder)
        frame = replace(read_written(folder), time=note["time"])
        if _checksum(frame) != note["checksum"]:
            self.altered.append(note["frame"])
        return frame


def _note(folder: str, frame: Frame) -> Record:
    return {"frame": folder, "camera": frame.camera_name, "time": frame.time, "checksum": _checksum(frame)}


def _checksum(frame: Frame) -> int:
    return zlib.crc32(frame.depth.tobytes(), zlib.crc32(frame.color.tobytes()))
