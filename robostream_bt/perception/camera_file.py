"""Camera files: intrinsics, the unit of depth, and perhaps the calibration."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import Field, model_validator

from robostream_bt.files import Document, Schema, read_document
from robostream_bt.geometry import Array, Intrinsics, Pose

_MAX_SIDE = 8192  # pixels
_MAX_PIXELS = 13_000_000  # Perceiving such a frame takes about a gigabyte.
_MAX_DISTANCE = 20.0  # m from the robot's base to its camera
_ROUNDING = 0.01  # how far from orthonormal a rotation typed with few decimals may be

Row = tuple[float, float, float, float]


class _CameraFile(Schema):
    """A camera's model, as JSON or YAML.

    Attributes:
        width, height: the size of the images, in pixels.
        fx, fy, cx, cy: the pinhole model, in pixels.
        depth_scale: metres for each unit of the depth image. The median depth must come to between 0.1 and 5
            m.
        camera_to_base: the 4×4 pose of the optical frame (x right, y down, z forward), in metres.
        name: which of a backend's cameras took the frame.
    """

    format: Annotated[int, Field(ge=1, le=1)] = 1
    width: Annotated[int, Field(gt=0, le=_MAX_SIDE)]
    height: Annotated[int, Field(gt=0, le=_MAX_SIDE)]
    fx: Annotated[float, Field(gt=0)]
    fy: Annotated[float, Field(gt=0)]
    cx: float
    cy: float
    depth_scale: Annotated[float, Field(gt=0)] | None
    camera_to_base: tuple[Row, Row, Row, Row] | None = None
    name: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_camera_info(cls, data: Any) -> Any:
        """ROS's calibration file or its CameraInfo message. Its rectified images have the projection P."""
        given = {str(key).lower(): value for key, value in data.items()}
        if not {"camera_matrix", "k"} & given.keys():
            return data
        matrices = (given.get(key) for key in ("projection_matrix", "p", "camera_matrix", "k"))
        lists = (matrix.get("data") if isinstance(matrix, dict) else matrix for matrix in matrices)
        numbers = next((one for one in lists if isinstance(one, list) and any(one)), [])
        if len(numbers) not in (9, 12):
            raise ValueError("this camera_info has no 3×3 or 3×4 matrix; has the camera been calibrated?")
        row = len(numbers) // 3
        own = {key: given[key] for key in ("depth_scale", "camera_to_base") if key in given}
        sides = {side: given.get(f"image_{side}", given.get(side)) for side in ("width", "height")}
        lens = {"fx": numbers[0], "cx": numbers[2], "fy": numbers[row + 1], "cy": numbers[row + 2]}
        return {"depth_scale": None} | own | sides | lens


@dataclass(frozen=True)
class CameraFile:
    """What a camera file says. ``depth_scale`` is metres for each unit of the depth image.

    ROS's files have none: there, integers are millimetres and floats are metres.
    """

    intrinsics: Intrinsics
    depth_scale: float | None
    camera_to_base: Pose | None = None
    name: str | None = None


def read_camera(path: str | Path) -> CameraFile:
    """Raises :class:`InputError` with the line of any value that no camera can have."""
    document = read_document(path, _CameraFile)
    file = document.content
    if file.width * file.height > _MAX_PIXELS:
        cause = f"{file.width}×{file.height} is more than the limit of {_MAX_PIXELS:,} pixels for a frame"
        raise document.error(f"{cause}; scale the images down", "width")
    for key, focal_length in (("fx", file.fx), ("fy", file.fy)):
        if not file.width / 10 < focal_length < file.width * 20:
            cause = f"{key}: {focal_length:g} is no focal length in pixels for an image {file.width} wide"
            raise document.error(cause, key)
    for key, center, side in (("cx", file.cx, file.width), ("cy", file.cy, file.height)):
        if not 1 < center < side:
            raise document.error(
                f"{key}: {center:g} is not in the image; give pixels, near {side / 2:g}", key
            )
    intrinsics = Intrinsics(file.width, file.height, file.fx, file.fy, file.cx, file.cy)
    return CameraFile(intrinsics, file.depth_scale, _calibration(document), file.name)


def write_camera(camera: CameraFile, path: Path) -> None:
    content = {"format": 1, **asdict(camera.intrinsics), "depth_scale": camera.depth_scale}
    if camera.camera_to_base is not None:
        content["camera_to_base"] = camera.camera_to_base.matrix.round(9).tolist()
    if camera.name is not None:
        content["name"] = camera.name
    lines = ",\n".join(f'  "{key}": {json.dumps(value)}' for key, value in content.items())
    path.write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")


def _calibration(document: Document[_CameraFile]) -> Pose | None:
    if document.content.camera_to_base is None:
        return None
    try:
        return camera_pose(np.array(document.content.camera_to_base))
    except ValueError as error:
        raise document.error(f"camera_to_base: {error}", "camera_to_base") from None


def camera_pose(matrix: Array) -> Pose:
    """From a 4×4 matrix. Raises ValueError if no camera can have it."""
    rotation, position = matrix[:3, :3], matrix[:3, 3]
    if np.abs(matrix[3] - (0, 0, 0, 1)).max() > _ROUNDING:
        cause = "the last row must be 0, 0, 0, 1; is the matrix transposed?"
    elif np.abs(rotation).max() > 2 or np.abs(rotation @ rotation.T - np.eye(3)).max() > 2 * _ROUNDING:
        cause = "the upper left 3×3 is not a rotation"
    elif np.linalg.det(rotation) < 0:
        cause = "the upper left 3×3 is a mirror image; the camera's axes are x right, y down, z forward"
    elif np.abs(position).max() > _MAX_DISTANCE:
        cause = f"the camera would be {np.abs(position).max():g} m from the base; give metres"
    else:
        left, _, right = np.linalg.svd(rotation)
        return Pose(position, left @ right)
    raise ValueError(cause)
