"""The pictures of a run that may be served, and the outlines of their masks."""

from __future__ import annotations

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from PIL import Image

from robostream_bt.geometry import Pose

_ENDINGS = {".png": b"IEND\xaeB`\x82", ".jpg": b"\xff\xd9"}
_SMOOTHING = 0.9  # pixels by which an outline may leave its mask, which is enough to lose the stairs


def picture(directory: Path, name: str) -> bytes:
    """A picture under frames/. Raises OSError if there is none, or while it is being written."""
    path = _inside(directory, name)
    if path.suffix not in _ENDINGS or not (data := path.read_bytes()).endswith(_ENDINGS[path.suffix]):
        raise FileNotFoundError(name)
    return data


def masks(directory: Path, folder: str) -> dict[str, Any]:
    """A frame's calibration, and each label's outline as rings of pixel corners. Raises as ``picture``.

    A frame that memory has not taken in has no outlines.
    """
    camera = json.loads(_inside(directory, f"{folder}/camera.json").read_bytes())
    labels, matrix = (
        np.zeros((0, 0)),
        camera.get("camera_to_base") and np.array(camera["camera_to_base"], float),
    )
    with (
        suppress(FileNotFoundError),
        Image.open(_inside(directory, f"{folder}/labels.png"), formats=["PNG"]) as image,
    ):
        labels = np.asarray(image)
    return {
        "camera": {key: camera[key] for key in ("width", "height", "fx", "fy", "cx", "cy")},
        "pose": None if matrix is None else Pose(matrix[:3, 3], matrix[:3, :3]).to_list(),
        "outlines": {int(label): _rings(labels == label) for label in np.unique(labels[labels > 0])},
    }


def _inside(directory: Path, name: str) -> Path:
    """A run directory may come from someone else, so its links are not trusted either."""
    path = (directory / name).resolve()
    if not path.is_relative_to(directory.resolve() / "frames") or not path.is_file():
        raise FileNotFoundError(name)
    return path


def _rings(mask: np.ndarray) -> list[list[list[float]]]:
    rows, columns = np.nonzero(np.diff(mask, prepend=False, append=False))
    runs = shapely.box(columns[::2], rows[::2], columns[1::2], rows[::2] + 1)
    outline = shapely.simplify(shapely.union_all(runs), _SMOOTHING)
    return [shapely.get_coordinates(ring).tolist() for ring in shapely.get_rings(shapely.get_parts(outline))]
