"""Writes an animation's pictures as they come, so that a long run takes no more memory than a short one."""

from __future__ import annotations

import shutil
import subprocess
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np
from PIL import GifImagePlugin, Image

from robostream_bt.errors import ComponentError
from robostream_bt.geometry import Array
from robostream_bt.inspector.export.film import BEAT, SIZE, Still

CODECS = {
    ".mp4": ("-c:v", "libx264", "-preset", "veryfast", "-crf", "23", "-movflags", "+faststart"),
    ".webm": ("-c:v", "libvpx-vp9", "-deadline", "realtime", "-cpu-used", "6", "-crf", "34", "-b:v", "0"),
}
_NOISE = 6  # of 255: a pixel that changes by less is left as it is, which keeps sensor noise out of a GIF
_COLORS = 255  # in each picture's palette; one more index is the transparent one


def write_gif(shots: Iterable[Still], path: Path) -> None:
    """Pillow's ``save_all`` would hold every picture, so they are encoded one by one, as changes."""
    shown = np.full((SIZE[1], SIZE[0], 3), -255, np.int16)
    with path.open("wb") as stream:
        stream.writelines(GifImagePlugin.getheader(Image.new("P", SIZE), info={"loop": 0})[0])
        for shot in shots:
            pixels = np.asarray(shot.picture)
            far = np.abs(pixels - shown) > _NOISE
            changed = far[..., 0] | far[..., 1] | far[..., 2]
            changed[0, 0] |= not changed.any()
            palette, indices = _reduced(pixels[changed])
            # A colour that the palette misses differs from what is shown, so the next picture mends it.
            shown[changed] = np.frombuffer(palette, np.uint8).reshape(-1, 3)[indices]
            patch, corner = _patch(changed, palette, indices)
            options = {"transparency": _COLORS, "disposal": 1, "include_color_table": True}
            duration = round(shot.beats * BEAT * 1000)
            stream.writelines(GifImagePlugin.getdata(patch, corner, duration=duration, **options))
        stream.write(b";")


def _patch(changed: Array, palette: bytes, chosen: Array) -> tuple[Image.Image, tuple[int, int]]:
    """The changed pixels, in a palette of their own and transparent between, and where they belong."""
    rows, columns = np.flatnonzero(changed.any(axis=1)), np.flatnonzero(changed.any(axis=0))
    window = changed[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    indices = np.full(window.shape, _COLORS, np.uint8)
    indices[window] = chosen
    patch = Image.fromarray(indices)
    patch.putpalette(palette.ljust(3 * (_COLORS + 1), b"\0"))
    return patch, (int(columns[0]), int(rows[0]))


def _reduced(colors: Array) -> tuple[bytes, Array]:
    """A palette, and each colour's index in it. A colour weighs as the root of its count, or the table would
    take all the shades and leave none for a small object."""
    packed = colors.astype(np.uint32) @ np.array([1 << 16, 1 << 8, 1], np.uint32)
    _, first, which, counts = np.unique(packed, return_index=True, return_inverse=True, return_counts=True)
    weights = np.sqrt(counts).astype(int)
    sample = Image.fromarray(np.repeat(colors[first], weights, axis=0)[None]).quantize(_COLORS)
    indices = np.asarray(sample)[0, np.cumsum(weights) - 1]
    return bytes(sample.getpalette() or [])[: 3 * _COLORS], indices[which]


def write_video(shots: Iterable[Still], path: Path) -> None:
    if (ffmpeg := shutil.which("ffmpeg")) is None:
        raise ComponentError(
            f"writing {path.suffix} needs ffmpeg on the PATH; apt install ffmpeg, or write a .gif"
        )
    source = ("-f", "rawvideo", "-pix_fmt", "rgb24", "-s", f"{SIZE[0]}x{SIZE[1]}", "-r", f"{1 / BEAT:g}")
    target = (*CODECS[path.suffix], "-pix_fmt", "yuv420p", f"file:{path}")
    with tempfile.TemporaryFile() as complaints:
        command = [ffmpeg, "-v", "error", "-y", *source, "-i", "-", *target]
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stderr=complaints)
        assert process.stdin is not None
        try:
            with suppress(BrokenPipeError), process.stdin:  # its complaint says why it stopped reading
                for shot in shots:
                    process.stdin.writelines([shot.picture.tobytes()] * shot.beats)
        finally:
            process.wait()
        if process.returncode:
            complaints.seek(0)
            said = " ".join(complaints.read(500).decode(errors="replace").split())
            codec = CODECS[path.suffix][1]
            raise ComponentError(f"ffmpeg failed: {said}; it needs the encoder {codec}, or write a .gif")
