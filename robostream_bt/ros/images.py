"""Reads sensor_msgs' Image and CameraInfo, given as any objects with their fields."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import numpy as np

from robostream_bt.geometry import Array, Intrinsics

#: For each encoding, a pixel's number of channels and which of them are red, green and blue.
_COLORS = {"rgb8": (3, [0, 1, 2]), "bgr8": (3, [2, 1, 0]), "rgba8": (4, [0, 1, 2]), "bgra8": (4, [2, 1, 0])}
#: For each encoding, a pixel's type and its unit in metres (REP 118).
_DEPTHS = {"16UC1": ("u2", 0.001), "mono16": ("u2", 0.001), "32FC1": ("f4", 1.0)}
_MODELS = ("plumb_bob", "rational_polynomial")


class ImageError(ValueError):
    """A message that cannot be read. The caller knows where it came from."""


def decode_color(message: Any) -> Array:
    if message.encoding not in _COLORS:
        raise ImageError(f"the colour encoding is '{message.encoding}', not one of {', '.join(_COLORS)}")
    channels, order = _COLORS[message.encoding]
    return np.ascontiguousarray(_pixels(message, "u1", channels)[..., order])


def decode_depth(message: Any) -> Array:
    """Metres, with 0 for no reading."""
    if message.encoding not in _DEPTHS:
        raise ImageError(f"the depth encoding is '{message.encoding}', not one of {', '.join(_DEPTHS)}")
    kind, unit = _DEPTHS[message.encoding]
    depth = _pixels(message, kind, 1)[..., 0].astype(np.float32) * np.float32(unit)
    return np.where(np.isfinite(depth) & (depth > 0), depth, np.float32(0))


def decode_frame(color: Any, depth: Any, info: Any, rectified: bool) -> tuple[Array, Array, Intrinsics]:
    """Colour, depth and their pinhole model. Unless they are ``rectified``, distortion is undone."""
    sizes = [f"{message.width}×{message.height}" for message in (color, depth, info)]
    if sizes[0] != sizes[1] or color.header.frame_id != (depth.header.frame_id or color.header.frame_id):
        raise ImageError(
            f"depth ({sizes[1]} in {depth.header.frame_id}) is not aligned to colour "
            f"({sizes[0]} in {color.header.frame_id}); start realsense-ros with align_depth.enable:=true"
        )
    if sizes[0] != sizes[2]:
        raise ImageError(f"the CameraInfo is for {sizes[2]}, but the images are {sizes[0]}")
    matrix = np.reshape(info.p, (3, 4)) if rectified else np.reshape(info.k, (3, 3))
    (fx, _, cx), (_, fy, cy) = matrix[:2, :3].tolist()
    if not (np.isfinite(matrix).all() and fx > 0 and fy > 0):
        raise ImageError("the CameraInfo has no focal length; calibrate the camera's intrinsics")
    camera = Intrinsics(info.width, info.height, fx, fy, cx, cy)
    pixels, metres = decode_color(color), decode_depth(depth)
    if rectified or not any(info.d):
        return pixels, metres, camera
    if info.distortion_model not in _MODELS or len(info.d) > 8:
        raise ImageError(f"'{info.distortion_model}' distortion cannot be undone; use rectified topics")
    rows, columns, inside = _sources(camera, tuple(info.d))
    return pixels[rows, columns], metres[rows, columns] * inside, camera


def _pixels(message: Any, kind: str, channels: int) -> Array:
    height, width, step = message.height, message.width, message.step
    dtype = np.dtype((">" if message.is_bigendian else "<") + kind)
    used = width * channels * dtype.itemsize
    if not height or not width or step < used or len(message.data) < height * step:
        raise ImageError(
            f"{len(message.data)} bytes in rows of {step} are no {width}×{height} {message.encoding} image"
        )
    rows = np.frombuffer(message.data, np.uint8, height * step).reshape(height, step)
    return np.ascontiguousarray(rows[:, :used]).view(dtype).reshape(height, width, channels)


@lru_cache(maxsize=2)
def _sources(camera: Intrinsics, coefficients: tuple[float, ...]) -> tuple[Array, Array, Array]:
    """The raw pixel nearest to each ideal one, and whether there is one. Blending would invent depths."""
    k1, k2, p1, p2, k3, k4, k5, k6 = (*coefficients, *[0.0] * 8)[:8]
    x, y = camera.rays[..., 0], camera.rays[..., 1]
    square = x * x + y * y
    radial = np.polyval([k3, k2, k1, 1], square) / np.polyval([k6, k5, k4, 1], square)
    columns = np.rint((x * radial + 2 * p1 * x * y + p2 * (square + 2 * x * x)) * camera.fx + camera.cx)
    rows = np.rint((y * radial + 2 * p2 * x * y + p1 * (square + 2 * y * y)) * camera.fy + camera.cy)
    near_rows, near_columns = np.clip(rows, 0, camera.height - 1), np.clip(columns, 0, camera.width - 1)
    return near_rows.astype(int), near_columns.astype(int), (near_rows == rows) & (near_columns == columns)
