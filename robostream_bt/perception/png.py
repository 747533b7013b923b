"""Writes camera images as PNG several times faster than Pillow, which tries filters that noise defeats."""

from __future__ import annotations

import struct
import zlib
from pathlib import Path

import numpy as np

from robostream_bt.geometry import Array

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_GREY, _RGB = 0, 2
_FROM_ABOVE = 2  # the filter that keeps each byte's difference from the row above


def write_png(image: Array, path: Path) -> None:
    """``image`` is uint8 RGB, or uint16 with one channel."""
    height, width = image.shape[:2]
    rows = np.ascontiguousarray(image, image.dtype.newbyteorder(">")).view(np.uint8).reshape(height, -1)
    filtered = np.insert(np.diff(rows, axis=0, prepend=np.uint8(0)), 0, _FROM_ABOVE, axis=1)
    packer = zlib.compressobj(1, strategy=zlib.Z_RLE)
    header = struct.pack(">IIBB3x", width, height, 8 * image.itemsize, _RGB if image.ndim == 3 else _GREY)
    chunks = (b"IHDR" + header, b"IDAT" + packer.compress(filtered.tobytes()) + packer.flush(), b"IEND")
    framed = (
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )
    path.write_bytes(_SIGNATURE + b"".join(framed))
