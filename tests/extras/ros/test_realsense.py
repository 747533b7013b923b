"""The RealSense camera through the real SDK: on recordings, and live on its software device."""

import runpy
import subprocess
import sys
import threading
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pyrealsense2 as rs
import pytest

from robostream_bt.cameras import realsense
from robostream_bt.cameras.realsense import RealSenseCamera
from robostream_bt.errors import ComponentError, InputError
from robostream_bt.geometry import Pose
from robostream_bt.perception import read_frame

software = SimpleNamespace(**runpy.run_path(str(Path(__file__).with_name("software_camera.py"))))
SoftwareCamera = software.SoftwareCamera
TRUE_DEPTH, TRUE_BLOCK = software.view(software.COLOR.rays, Pose())


def first_frame(folder, **kind):
    with closing(RealSenseCamera(SoftwareCamera(**kind).record(folder / "a.db3", [0, 0]))) as camera:
        return camera.capture()


def mark_of(frame):
    return int(frame.color[0, 0, 0])


def middle(mask):
    return np.argwhere(mask).mean(axis=0)


def test_a_recording_gives_each_frame_once_in_order_and_then_says_that_it_has_ended(tmp_path):
    with closing(RealSenseCamera(SoftwareCamera().record(tmp_path / "a.db3", [10, 20, 30, 40]))) as camera:
        frames = [camera.capture() for _ in range(4)]
        with pytest.raises(ComponentError, match=r"a\.db3 has no more frames"):
            camera.capture()
    assert [mark_of(frame) for frame in frames] == [10, 20, 30, 40]


def test_a_frame_has_the_colour_intrinsics_the_given_clock_and_the_calibration(tmp_path):
    path, pose = SoftwareCamera().record(tmp_path / "a.db3", [0, 0]), Pose.at((1, 2, 3))
    with closing(RealSenseCamera(str(path), lambda: 12.5, pose)) as camera:
        frame = camera.capture()
    assert (frame.intrinsics, frame.time, frame.camera_to_base) == (software.COLOR, 12.5, pose)


def test_depth_is_metres_along_the_colour_cameras_axis(tmp_path):
    depth = first_frame(tmp_path).depth
    assert depth.dtype == np.float32
    assert np.quantile(np.abs(depth - TRUE_DEPTH), 0.95) < 0.001


@pytest.mark.parametrize("format", ["rgb8", "bgr8", "bgra8", "yuyv"])
def test_every_colour_format_comes_out_as_rgb(tmp_path, format):
    color = first_frame(tmp_path, format=format).color
    assert np.median(color[TRUE_BLOCK], axis=0) == pytest.approx(software.RED, abs=2)


@pytest.mark.parametrize(
    "model", ["none", "brown_conrady", "inverse_brown_conrady", "modified_brown_conrady"]
)
def test_colour_and_depth_show_a_block_where_a_pinhole_would(tmp_path, model):
    frame = first_frame(tmp_path, distortion=model)
    for seen in (frame.color[..., 0] > 160, (frame.depth > 0) & (frame.depth < 0.55)):
        assert np.abs(middle(seen) - middle(TRUE_BLOCK)).max() < 1


def test_files_that_are_no_usable_recording_are_named(tmp_path):
    (tmp_path / "text.db3").write_text("not a recording")
    SoftwareCamera(with_color=False).record(tmp_path / "depth.db3", [0, 0])
    for name, cause in {"gone": "no such recording", "text": "cannot read", "depth": "both colour"}.items():
        with pytest.raises(InputError, match=f"{name}.db3: .*{cause}"):
            RealSenseCamera(tmp_path / f"{name}.db3")


def test_snapshot_writes_what_perceive_reads(tmp_path):
    recording = SoftwareCamera().record(tmp_path / "a.db3", [70, 80])
    command = ["snapshot", "--realsense", recording, "--out", tmp_path]
    launch = "from robostream_bt.cli.main import main; main()"
    subprocess.run([sys.executable, "-c", launch, *command], check=True, timeout=120)
    frame = read_frame(*(tmp_path / name for name in ("color.png", "depth.png", "camera.json")))
    assert mark_of(frame) == 70
    assert np.median(np.abs(frame.depth - TRUE_DEPTH)) < 0.001


@pytest.fixture
def plug_in(monkeypatch):
    """The SDK does not list software devices, so its list of devices is the one thing replaced."""

    def plug_in(*cameras):
        monkeypatch.setattr(rs.context, "query_devices", lambda _: [camera.device for camera in cameras])
        return cameras

    return plug_in


@contextmanager
def streaming(device, streams=slice(None)):
    """Each frame is marked with its number."""
    done = threading.Event()

    def send():
        while not done.wait(0.01):
            with suppress(RuntimeError):  # the camera has been closed
                device.send(min(device.sent + 1, 255), streams)

    sender = threading.Thread(target=send)
    sender.start()
    try:
        yield
    finally:
        done.set()
        sender.join()


def test_a_live_camera_warms_up_and_never_gives_a_frame_that_was_under_way(plug_in):
    [device] = plug_in(SoftwareCamera())
    with closing(RealSenseCamera()) as camera, streaming(device):
        assert mark_of(camera.capture()) > realsense.WARM_UP
        exposed = device.sent + realsense.IN_FLIGHT - 1
        assert mark_of(camera.capture()) >= min(exposed, 255)


def test_a_camera_whose_colour_has_frozen_gives_no_frame(plug_in, monkeypatch):
    monkeypatch.setattr(realsense, "TIMEOUT", 0.6)
    monkeypatch.setattr(realsense, "WARM_UP", 2)
    [device] = plug_in(SoftwareCamera())
    with closing(RealSenseCamera()) as camera:
        device.send()
        with streaming(device, slice(1)), pytest.raises(ComponentError, match="no colour or no depth"):
            camera.capture()


def test_unplugging_is_reported_as_that(plug_in, monkeypatch):
    plug_in(SoftwareCamera())
    with closing(RealSenseCamera()) as camera:
        monkeypatch.setattr(rs.device, "is_connected", lambda _: False)
        with pytest.raises(ComponentError, match="0123456789 was unplugged"):
            camera.capture()


def test_a_closed_camera_says_so(plug_in):
    plug_in(SoftwareCamera())
    camera = RealSenseCamera()
    camera.close()
    camera.close()
    with pytest.raises(ComponentError, match="has been closed"):
        camera.capture()


def test_one_of_several_cameras_is_chosen_by_its_serial_number(plug_in):
    _, second = plug_in(SoftwareCamera(serial="111"), SoftwareCamera(serial="222"))
    with pytest.raises(InputError, match="name one: 111, 222"):
        RealSenseCamera()
    with pytest.raises(ComponentError, match=r"serial number 333; .*111, 222"):
        RealSenseCamera("333")
    with closing(RealSenseCamera("222")) as camera, streaming(second):
        assert mark_of(camera.capture())


def test_no_camera_is_a_missing_component(plug_in):
    plug_in()
    with pytest.raises(ComponentError, match="no RealSense camera is connected"):
        RealSenseCamera()
