"""A RealSense camera, live or from a recording, through pyrealsense2."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from robostream_bt.cameras.framesets import Converter
from robostream_bt.cameras.libraries import realsense_sdk
from robostream_bt.errors import ComponentError, InputError, choices
from robostream_bt.geometry import Frame, Pose

#: Width, height and rate, best first. A D400's depth is best at 848×480; USB 2 offers only the last two.
MODES = ((848, 480, 30), (640, 480, 30), (640, 480, 15))
#: Frames dropped after the start, while exposure and white balance settle.
WARM_UP = 30
#: Frames that may have been exposed but not yet delivered, in the camera and the USB driver.
IN_FLIGHT = 4
TIMEOUT = 5.0  # s without a new frame at which the camera counts as dead
_POLL = 0.005  # s


class RealSenseCamera:
    """Colour and depth on one undistorted pinhole grid. It streams from its construction until ``close``.

    Args:
        source: a serial number, a recording, or None for the one camera that is plugged in. A recording
            gives its frames in order, one for each capture.
        clock: stamps each frame as it arrives.
        camera_to_base: the pose of the colour camera's optical frame, if it has been calibrated.

    Raises:
        ComponentError: without the SDK or the camera; from ``capture``, once no more frames come.
        InputError: for a recording that cannot be read, or several cameras and no serial number.
    """

    def __init__(
        self,
        source: str | Path | None = None,
        clock: Callable[[], float] = time.monotonic,
        camera_to_base: Pose | None = None,
    ) -> None:
        sdk = realsense_sdk()
        self._clock, self._camera_to_base = clock, camera_to_base
        self._busy, self._closed = threading.Lock(), threading.Event()
        self._converter = Converter(sdk)
        self._stream: _Live | _Recording
        if source is None or (isinstance(source, str) and source.isdecimal()):
            self._stream = _Live(sdk, source, self._closed)
        else:
            self._stream = _Recording(sdk, Path(source))

    def capture(self) -> Frame:
        """A frame exposed after this call began."""
        with self._busy:
            if self._closed.is_set():
                raise ComponentError(f"{self._stream.name} has been closed")
            try:
                frameset, stamp = self._stream.next(), self._clock()
                return Frame(*self._converter.convert(frameset), self._camera_to_base, stamp)
            except RuntimeError as error:
                raise ComponentError(f"{self._stream.name} failed: {error}") from None

    def problem(self) -> str | None:
        """Says so if the camera has been unplugged. It does not wait, and is safe from any thread."""
        return (
            self._stream.problem() if isinstance(self._stream, _Live) and not self._closed.is_set() else None
        )

    def close(self) -> None:
        """Release the camera. A capture that is waiting ends with an error."""
        if not self._closed.is_set():
            self._closed.set()
            with self._busy:
                self._stream.pipeline.stop()


class _Live:
    def __init__(self, sdk: Any, serial: str | None, closed: threading.Event) -> None:
        self._closed, self._to_drop = closed, WARM_UP
        try:
            context = sdk.context()
            self._device, serial = _chosen_device(sdk, context, serial)
            self.name = f"the RealSense camera {serial}"
            self.pipeline = sdk.pipeline(context)
            self.pipeline.set_device(self._device)
            self.pipeline.start(self._best_mode(sdk))
        except RuntimeError as error:
            raise ComponentError(
                f"the RealSense camera cannot be started: {error}; close what else uses it, such as "
                "realsense-viewer or the ROS driver, and install librealsense's udev rules"
            ) from None

    def next(self) -> Any:
        """The SDK repeats one stream's last frame while the other goes on, so each stream is counted."""
        counts, latest = [0, 0], [None, None]
        deadlines = [time.monotonic() + TIMEOUT] * 2
        self.pipeline.poll_for_frames()  # it has been waiting since the last capture
        while True:
            # The SDK's own waits spend 15 s on reconnecting to a camera that is gone.
            if frameset := self.pipeline.poll_for_frames():
                for stream, frame in enumerate((frameset.get_color_frame(), frameset.get_depth_frame())):
                    if frame and frame.frame_number != latest[stream]:
                        counts[stream] += 1
                        latest[stream], deadlines[stream] = frame.frame_number, time.monotonic() + TIMEOUT
                if min(counts) > self._to_drop:
                    self._to_drop = IN_FLIGHT
                    return frameset
            self._check(min(deadlines))

    def problem(self) -> str | None:
        if self._device.is_connected():
            return None
        return f"{self.name} was unplugged; plug it into a USB 3 port and start again"

    def _check(self, deadline: float) -> None:
        if self._closed.wait(_POLL):
            raise ComponentError(f"{self.name} has been closed")
        if problem := self.problem():
            raise ComponentError(problem)
        if time.monotonic() > deadline:
            raise ComponentError(
                f"{self.name} has sent no colour or no depth for {TIMEOUT:g} s; check its USB 3 cable"
            )

    def _best_mode(self, sdk: Any) -> Any:
        for width, height, rate in (*MODES, (0, 0, 0)):  # 0 leaves it to the camera
            config = sdk.config()
            config.enable_stream(sdk.stream.depth, width, height, sdk.format.z16, rate)
            config.enable_stream(sdk.stream.color, width, height, sdk.format.rgb8, rate)
            if config.can_resolve(self.pipeline):
                return config
        raise ComponentError(f"{self.name} offers no colour and depth streams; use one that has both")


def _chosen_device(sdk: Any, context: Any, serial: str | None) -> tuple[Any, str]:
    key = sdk.camera_info.serial_number
    devices = {device.get_info(key): device for device in context.query_devices() if device.supports(key)}
    if not devices:
        raise ComponentError(
            "no RealSense camera is connected; plug one into USB 3, and install librealsense's udev rules"
        )
    if serial is None:
        serial, *others = sorted(devices)
        if others:
            raise InputError(
                f"several RealSense cameras are connected; name one: {', '.join(sorted(devices))}"
            )
    if serial not in devices:
        raise ComponentError(
            f"no RealSense camera has the serial number {serial}; {choices(serial, devices)}"
        )
    return devices[serial], serial


class _Recording:
    def __init__(self, sdk: Any, path: Path) -> None:
        if not path.is_file():
            raise InputError("there is no such recording; give a .db3 or .bag file, or a serial number", path)
        self.name, self._stopped = f"the recording {path}", sdk.playback_status.stopped
        self.pipeline, config = sdk.pipeline(), sdk.config()
        try:
            config.enable_device_from_file(str(path), repeat_playback=False)
            profile = config.resolve(self.pipeline)
            recorded = {stream.stream_type() for stream in profile.get_streams()}
            if not recorded >= {sdk.stream.color, sdk.stream.depth}:
                raise InputError("the recording needs both colour and depth; record both streams", path)
            config.enable_stream(sdk.stream.depth)
            config.enable_stream(sdk.stream.color)
            self._playback = config.resolve(self.pipeline).get_device().as_playback()
            self._playback.set_real_time(False)  # so that it waits for each capture, and drops nothing
            self._playback.pause()  # or it begins with the first stream, and drops the other's first frames
            self.pipeline.start(config)
            self._playback.resume()
        except RuntimeError as error:
            raise InputError(f"the SDK cannot read this as a RealSense recording: {error}", path) from None

    def next(self) -> Any:
        deadline = time.monotonic() + TIMEOUT
        while time.monotonic() < deadline:
            ended = self._playback.current_status() == self._stopped
            arrived, frameset = self.pipeline.try_wait_for_frames(200)
            if arrived:
                return frameset
            if ended:
                break
        raise ComponentError(f"{self.name} has no more frames")
