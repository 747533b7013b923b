"""Turns the RealSense SDK's framesets into RGB and metres on one pinhole grid."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy import ndimage

from robostream_bt.errors import InputError
from robostream_bt.geometry import Array, Intrinsics

_CHANNELS = {"rgb8": [0, 1, 2], "rgba8": [0, 1, 2], "bgr8": [2, 1, 0], "bgra8": [2, 1, 0]}
_KNOTS = 8  # pixels between those that the SDK's lens model is asked about; the rest are interpolated


class Converter:
    """For the framesets of one camera."""

    def __init__(self, sdk: Any) -> None:
        self._sdk = sdk
        self._aligner, self._decoder = sdk.align(sdk.stream.color), sdk.yuy_decoder()
        self._sources: Array | None = None

    def convert(self, frameset: Any) -> tuple[Array, Array, Intrinsics]:
        """Colour, depth and their intrinsics, in memory that the SDK will not use again."""
        color_frame, depth_frame = frameset.get_color_frame(), frameset.get_depth_frame()
        lens = color_frame.profile.as_video_stream_profile().intrinsics
        intrinsics = Intrinsics(lens.width, lens.height, lens.fx, lens.fy, lens.ppx, lens.ppy)
        aligned = self._aligner.process(frameset).get_depth_frame()
        color = self._rgb(color_frame)
        depth = np.asarray(aligned.get_data()) * np.float32(depth_frame.get_units())
        if any(lens.coeffs) and lens.model != self._sdk.distortion.none:
            if self._sources is None:
                self._sources = self._distorted_pixels(lens, intrinsics)
            planes = np.moveaxis(color, 2, 0)
            color = np.dstack(
                [ndimage.map_coordinates(p, self._sources, order=1, mode="nearest") for p in planes]
            )
            # The SDK's aligner (SSE and NEON) applies this model alone, and takes any other for a pinhole.
            if lens.model == self._sdk.distortion.modified_brown_conrady:
                depth = ndimage.map_coordinates(depth, self._sources, order=0)
        offset = depth_frame.profile.get_extrinsics_to(color_frame.profile)
        return color, _along_color_axis(depth, intrinsics, offset), intrinsics

    def _rgb(self, frame: Any) -> Array:
        if frame.profile.format() == self._sdk.format.yuyv:
            frame = self._decoder.process(frame)
        if (name := frame.profile.format().name) not in _CHANNELS:
            raise InputError(f"the colour stream is {name}; record it as {', '.join(_CHANNELS)} or yuyv")
        return np.asarray(frame.get_data()).take(_CHANNELS[name], axis=2)

    def _distorted_pixels(self, lens: Any, ideal: Intrinsics) -> Array:
        """The row and the column at which the lens shows what a pinhole would at each pixel."""
        rows, columns = (np.arange(0, side + _KNOTS, _KNOTS) for side in (ideal.height, ideal.width))
        project = self._sdk.rs2_project_point_to_pixel
        across, down = (columns - ideal.cx) / ideal.fx, (rows - ideal.cy) / ideal.fy
        knots = np.array([[project(lens, [x, y, 1.0]) for x in across] for y in down])
        between = np.mgrid[: ideal.height, : ideal.width] / _KNOTS
        return np.array([ndimage.map_coordinates(knots[..., axis], between, order=1) for axis in (1, 0)])


def _along_color_axis(depth: Array, intrinsics: Intrinsics, depth_to_color: Any) -> Array:
    """The aligner moves each reading to its colour pixel, but leaves it along the depth camera's axis."""
    axis = np.array(depth_to_color.rotation[6:], np.float32)  # the matrix is stored by columns
    origin = np.array(depth_to_color.translation, np.float32)
    return np.where(depth > 0, (depth + axis @ origin) / (intrinsics.rays @ axis), np.float32(0))
