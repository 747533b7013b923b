"""Video files, through the ffmpeg on PATH."""

from __future__ import annotations

import math
import shutil
import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from robostream_bt.errors import ComponentError, InputError
from robostream_sim.benchmark.chrono.footage import Reel, Still

WRITTEN_RATE = 2  # frames a second: the most that RoboChrono's protocol looks at
TIME_LIMIT = 300.0  # s for one call of ffmpeg
# A playlist that passes for a video could otherwise make ffmpeg open other files, or the network.
_ONE_FILE = ("-protocol_whitelist", "file", "-format_whitelist", "mov,matroska,avi")


@dataclass(frozen=True)
class Video:
    """Footage in an MP4, Matroska, WebM or AVI file."""

    path: Path

    @cached_property
    def seconds(self) -> float:
        duration = ("-show_entries", "format=duration", "-of", "csv=p=0")
        text = _call("ffprobe", self.path, *_ONE_FILE, *duration, f"file:{self.path}").strip()
        if not text.replace(".", "", 1).isdecimal() or float(text) == 0:
            raise InputError("this video has no length", self.path)
        return float(text)

    def frames(self, count: int) -> list[tuple[float, Image.Image]]:
        period = self.seconds / count
        # The fps filter keeps the last frame up to half a period past each tick.
        sampling = ("-vf", f"fps={1 / period}:eof_action=pass", "-frames:v", str(count))
        with TemporaryDirectory() as folder:
            source = ("-nostdin", *_ONE_FILE, "-i", f"file:{self.path}")
            _call("ffmpeg", self.path, *source, *sampling, f"file:{folder}/%05d.ppm")
            paths = sorted(Path(folder).iterdir())
            return [((number + 0.5) * period, Still(path).load()) for number, path in enumerate(paths)]


def write_video(reel: Reel, path: Path) -> None:
    """Write the stills as an MP4 file in which each comes at its time, or up to one frame later."""
    ticks = np.arange(math.ceil(reel.seconds * WRITTEN_RATE) + 1) / WRITTEN_RATE
    width, height = (side - side % 2 for side in reel.stills[0].load().size)
    with TemporaryDirectory() as folder:
        for number, still in enumerate(reel.at(ticks)):
            still.load().resize((width, height)).save(f"{folder}/{number:05d}.jpg", quality=95)
        source = ("-nostdin", "-framerate", str(WRITTEN_RATE), "-i", f"file:{folder}/%05d.jpg")
        coding = ("-pix_fmt", "yuv420p", "-preset", "veryfast", "-q:v", "2")
        _call("ffmpeg", path, *source, *coding, f"file:{path}")


def require_ffmpeg() -> None:
    if not (shutil.which("ffmpeg") and shutil.which("ffprobe")):
        raise ComponentError("videos need ffmpeg and ffprobe on PATH; install them: apt install ffmpeg")


def _call(program: str, video: Path, *arguments: str) -> str:
    require_ffmpeg()
    try:
        done = subprocess.run(
            [program, "-v", "error", *arguments], capture_output=True, timeout=TIME_LIMIT, errors="replace"
        )
    except subprocess.TimeoutExpired:
        raise InputError(f"{program} took more than {TIME_LIMIT:g} s over this video", video) from None
    if done.returncode:
        complaint = done.stderr.strip().rpartition("\n")[2].removeprefix(f"file:{video}: ")
        raise InputError(f"{program} failed on this video: {complaint}", video)
    return done.stdout
