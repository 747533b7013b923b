"""A RealSense made of the SDK's software device, which looks at a tilted wall with a block before it."""

import time
from dataclasses import dataclass, field

import numpy as np
import pyrealsense2 as rs

from robostream_bt.geometry import Intrinsics, Kind, Pose, Shape, Solid
from robostream_bt.geometry.surfaces import raycast

COLOR = Intrinsics(320, 240, 300.0, 301.0, 161.0, 118.0)
DEPTH = Intrinsics(424, 240, 212.0, 212.0, 211.0, 121.0)
#: In the colour camera's frame, as are the solids. A D435's depth camera is 15 mm to the side.
DEPTH_POSE = Pose.at((0.015, 0.0, 0.001), pitch=0.01)
WALL = Solid(Shape(Kind.BOX, (4.0, 4.0, 0.02)), Pose.at((0, 0, 0.8), pitch=0.2))
BLOCK = Solid(Shape(Kind.BOX, (0.1, 0.1, 0.02)), Pose.at((0.16, 0.1, 0.5)))
RED, GREY = (200, 40, 30), (120, 120, 120)
UNIT = 0.0001  # m, as a D405 has it


def view(rays, pose):
    """The depth along each ray, and whether it meets the block."""
    wall, block = (raycast(s, pose.position, rays.reshape(-1, 3) @ pose.rotation.T) for s in (WALL, BLOCK))
    return np.minimum(wall, block).reshape(rays.shape[:2]), (block < wall).reshape(rays.shape[:2])


@dataclass
class SoftwareCamera:
    """The top left of each colour frame is painted with the ``mark`` that it was sent with."""

    format: str = "rgb8"
    distortion: str = "none"
    serial: str = "0123456789"
    with_color: bool = True
    sent: int = field(default=0, init=False)

    def __post_init__(self):
        self.device = rs.software_device()
        self.device.register_info(rs.camera_info.serial_number, self.serial)
        self.device.create_matcher(rs.matchers.default)
        depth = np.round(view(DEPTH.rays, DEPTH_POSE)[0] / UNIT).astype(np.uint16)
        self.streams = [self._stream("depth", "z16", _lens(DEPTH, "none"), depth)]
        self.streams[0][0].add_read_only_option(rs.option.depth_units, UNIT)
        if self.with_color:
            lens = _lens(COLOR, self.distortion)
            self.streams.append(
                self._stream("color", self.format, lens, _picture(self.distortion, self.format))
            )
            offset = rs.extrinsics()
            offset.rotation, offset.translation = DEPTH_POSE.rotation.T.ravel(), DEPTH_POSE.position
            self.streams[0][1].register_extrinsics_to(self.streams[1][1], offset)

    def _stream(self, kind, format, lens, pixels):
        sensor, stream = self.device.add_sensor(kind), rs.video_stream()
        stream.type, stream.fmt = getattr(rs.stream, kind), getattr(rs.format, format)
        stream.uid = 1 if kind == "depth" else 2
        stream.width, stream.height, stream.fps, stream.intrinsics = lens.width, lens.height, 30, lens
        stream.bpp = pixels[0, 0].nbytes
        return sensor, sensor.add_video_stream(stream, True), pixels

    def send(self, mark=0, streams=slice(None)):
        self.sent += 1
        for sensor, profile, pixels in self.streams[streams]:
            if pixels.ndim == 3:
                pixels[:8, :8] = mark
            frame = rs.software_video_frame()
            frame.pixels, frame.bpp, frame.stride = pixels.copy(), pixels[0, 0].nbytes, pixels[0].nbytes
            frame.profile, frame.depth_units = profile.as_video_stream_profile(), UNIT
            frame.frame_number, frame.timestamp = self.sent, self.sent * 1000 / 30
            frame.domain = rs.timestamp_domain.hardware_clock
            sensor.on_video_frame(frame)

    def record(self, path, marks):
        recorder = rs.recorder(str(path), self.device)
        for sensor, profile, _ in self.streams:
            sensor.open(profile)
            sensor.start(lambda frame: None)
        for mark in marks:
            self.send(mark)
            time.sleep(1 / 30)
        for sensor, _, _ in self.streams:
            sensor.stop()
            sensor.close()
        del recorder
        return path


def _lens(camera, distortion):
    lens = rs.intrinsics()
    lens.width, lens.height, lens.fx, lens.fy = camera.width, camera.height, camera.fx, camera.fy
    lens.ppx, lens.ppy, lens.model = camera.cx, camera.cy, getattr(rs.distortion, distortion)
    lens.coeffs = [0.0] * 5 if distortion == "none" else [-0.15, 0.06, 0.001, -0.001, 0.0]
    return lens


def _picture(distortion, format):
    # The SDK projects alike by these two models, but can undo only one.
    lens = _lens(COLOR, distortion.replace("modified", "inverse"))
    pixels = ([column, row] for row in range(lens.height) for column in range(lens.width))
    rays = COLOR.rays
    if any(lens.coeffs):
        rays = np.reshape([rs.rs2_deproject_pixel_to_point(lens, pixel, 1) for pixel in pixels], rays.shape)
    rgb = np.where(view(rays, Pose())[1][..., None], RED, GREY).astype(np.uint8)
    if format == "yuyv":
        luma = 16 + rgb @ np.array([0.257, 0.504, 0.098])
        blue, red = (
            128 + rgb @ np.array([-0.148, -0.291, 0.439]),
            128 + rgb @ np.array([0.439, -0.368, -0.071]),
        )
        return np.dstack([luma, np.where(np.arange(lens.width) % 2, red, blue)]).round().astype(np.uint8)
    ordered = rgb[..., ::-1] if format.startswith("bgr") else rgb
    return np.ascontiguousarray(np.dstack([ordered, rgb[..., :1] | 255]) if "a" in format else ordered)
