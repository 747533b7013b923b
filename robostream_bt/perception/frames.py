"""Frames on disk: a colour image, a depth image and a camera file."""

from __future__ import annotations

import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from robostream_bt.errors import InputError
from robostream_bt.geometry import Array, Frame, Pose
from robostream_bt.perception.camera_file import CameraFile, read_camera, write_camera
from robostream_bt.perception.table import BlindFrame
from robostream_bt.perception.view import clean_depth

MAX_IMAGE_BYTES, MAX_IMAGE_PIXELS = 100_000_000, 52_000_000

_NEAREST, _FURTHEST = 0.1, 5.0  # m, between which the median depth of a tabletop view lies
_UNITS = {1.0: "metres", 0.001: "millimetres", 0.0001: "tenths of a millimetre"}
_MILLIMETRE = 0.001
_DEPTH_FORMATS = "a 16-bit PNG, a float TIFF or a .npy array"


def read_frame(color_path: str | Path, depth_path: str | Path, camera_path: str | Path) -> Frame:
    """Read and check a frame. Depth is a 16-bit PNG, a float TIFF or a .npy array, in the file's unit.

    Raises:
        InputError: naming the file and what is wrong with it.
    """
    camera = read_camera(camera_path)
    color, raw = read_color(color_path), read_depth(depth_path)
    if raw.shape != color.shape[:2]:
        cause = f"the depth image is {_size(raw)} but the colour image is {_size(color)}"
        raise InputError(f"{cause}; align depth to colour", depth_path)
    if raw.shape != (camera.intrinsics.height, camera.intrinsics.width):
        size = f"{camera.intrinsics.width}×{camera.intrinsics.height}"
        raise InputError(f"the camera is {size} but the images are {_size(raw)}", camera_path)
    scale = camera.depth_scale or (1.0 if raw.dtype.kind == "f" else _MILLIMETRE)
    depth = _in_metres(raw, scale, depth_path, camera_path)
    return Frame(color, depth, camera.intrinsics, camera.camera_to_base, camera_name=camera.name)


def write_frame(frame: Frame, directory: str | Path) -> None:
    """Write color.png, depth.png in millimetres, and camera.json. The directory is made if need be."""
    folder = Path(directory)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        write_png(frame.color, folder / "color.png")
        write_png(_millimetres(frame.depth), folder / "depth.png")
        camera = CameraFile(frame.intrinsics, _MILLIMETRE, frame.camera_to_base, frame.camera_name)
        write_camera(camera, folder / "camera.json")
    except OSError as error:
        raise InputError(f"cannot write the frame: {error.strerror or error}", folder) from None


def write_png(image: Array, path: Path) -> None:
    """``image`` is uint8 RGB, or uint16 with one channel. Sensor noise defeats any slower compression."""
    Image.fromarray(image).save(path, "PNG", compress_level=1, compress_type=zlib.Z_RLE)


def as_written(frame: Frame) -> Frame:
    """What ``read_written`` will give back for this frame, but for its time."""
    pose = frame.camera_to_base
    if pose is not None:
        left, _, right = np.linalg.svd((matrix := pose.matrix.round(9))[:3, :3])
        pose = Pose(matrix[:3, 3], left @ right)
    depth = clean_depth(_millimetres(frame.depth) * _MILLIMETRE)
    return replace(frame, depth=depth, camera_to_base=pose)


def read_written(folder: Path) -> Frame:
    """The frame that ``write_frame`` wrote, even if it shows nothing."""
    camera, color = read_camera(folder / "camera.json"), read_color(folder / "color.png")
    raw = read_depth(folder / "depth.png")
    if not raw.shape == color.shape[:2] == (camera.intrinsics.height, camera.intrinsics.width):
        raise InputError("the frame's images and its camera file differ in size", folder)
    depth = clean_depth(raw * (camera.depth_scale or _MILLIMETRE))
    return Frame(color, depth, camera.intrinsics, camera.camera_to_base, camera_name=camera.name)


def _millimetres(depth: Array) -> Array:
    millimetres = np.round(clean_depth(depth) / _MILLIMETRE)
    return np.where(millimetres > np.iinfo(np.uint16).max, 0, millimetres).astype(np.uint16)


def _check_bytes(path: str | Path) -> None:
    if Path(path).stat().st_size > MAX_IMAGE_BYTES:
        raise InputError(f"the file is larger than the limit of {MAX_IMAGE_BYTES:,} bytes", path)


def _open(path: str | Path, upright: bool = False) -> Image.Image:
    try:
        _check_bytes(path)
        with Image.open(path) as image:
            if image.width * image.height > MAX_IMAGE_PIXELS:
                cause = f"{image.width}×{image.height} is more than the limit of {MAX_IMAGE_PIXELS:,} pixels"
                raise InputError(f"{cause}; scale it down", path)
            return ImageOps.exif_transpose(image) if upright else image.copy()
    except UnidentifiedImageError:
        raise InputError("this is not an image file", path) from None
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise InputError(
            f"cannot read the image: {getattr(error, 'strerror', None) or error}", path
        ) from None


def read_color(path: str | Path, upright: bool = False) -> Array:
    """With ``upright``, a photo is turned as its EXIF tag says."""
    image = _open(path, upright)
    if image.mode.startswith(("I", "F")):
        raise InputError("this looks like a depth image; the colour image comes first", path)
    return np.array(image.convert("RGB"))


def read_depth(path: str | Path) -> Array:
    depth = _read_array(path) if Path(path).suffix.lower() == ".npy" else np.array(_open(path))
    if depth.ndim == 3 and depth.shape[2] == 1:
        depth = depth[..., 0]
    if depth.ndim != 2:
        raise InputError(
            f"depth has one channel, but this has shape {depth.shape}; give {_DEPTH_FORMATS}", path
        )
    if depth.dtype.kind not in "uif" or depth.dtype.itemsize == 1:
        kind = "8-bit" if depth.dtype.itemsize == 1 else str(depth.dtype)
        raise InputError(f"{kind} values cannot hold depth; give {_DEPTH_FORMATS}", path)
    return depth


def _read_array(path: str | Path) -> Array:
    try:
        _check_bytes(path)
        # Mapping the file checks its header against its length before any memory is claimed.
        return np.array(np.lib.format.open_memmap(path, mode="r"))
    except OSError as error:
        raise InputError(f"cannot read the file: {error.strerror}", path) from None
    except (ValueError, EOFError):
        raise InputError("this is not a NumPy array of numbers", path) from None


def _in_metres(raw: Array, scale: float, path: str | Path, camera_path: str | Path) -> Array:
    readings = raw[np.isfinite(raw) & (raw > 0)]
    if not readings.size:
        what = "NaN" if np.isnan(raw).all() else "0" if not raw.any() else "0, negative or not finite"
        raise BlindFrame(f"the depth image is empty: every value is {what}", path)
    median = float(np.median(readings))
    if not _NEAREST <= median * scale <= _FURTHEST:
        likely = next((unit for unit in _UNITS if _NEAREST <= median * unit <= _FURTHEST), None)
        fix = f"if the values are {_UNITS[likely]}, set it to {likely:g}" if likely else "check it"
        cause = f"with depth_scale {scale:g} from {camera_path}, the scene would be {median * scale:g} m away"
        raise InputError(f"depth is in the wrong unit: {cause}; {fix}", path)
    return clean_depth(raw.astype(np.float64) * scale)


def _size(image: Array) -> str:
    return f"{image.shape[1]}×{image.shape[0]}"
