from types import SimpleNamespace

import numpy as np
import pytest

from robostream_bt.ros.images import ImageError, decode_color, decode_depth, decode_frame

RGB = np.random.default_rng(0).integers(0, 256, (6, 8, 3), np.uint8)
METRES = np.random.default_rng(1).integers(300, 2000, (6, 8)) / 1000


def message(pixels, encoding, padding=0, frame="eye"):
    rows = [row.tobytes() + b"\xff" * padding for row in pixels]
    return SimpleNamespace(
        header=SimpleNamespace(frame_id=frame),
        height=pixels.shape[0],
        width=pixels.shape[1],
        encoding=encoding,
        is_bigendian=pixels.dtype.byteorder == ">",
        step=len(rows[0]),
        data=b"".join(rows),
    )


def info(width=8, height=6, focal=9.0, d=(), model="plumb_bob"):
    k = [focal, 0, width / 2, 0, focal, height / 2, 0, 0, 1]
    p = [7.0, 0, width / 2, 0, 0, 7.0, height / 2, 0, 0, 0, 1, 0]
    return SimpleNamespace(width=width, height=height, k=k, p=p, d=d, distortion_model=model)


COLOR, DEPTH = message(RGB, "rgb8"), message(METRES.astype("<f4"), "32FC1")


@pytest.mark.parametrize("padding", [0, 5])
@pytest.mark.parametrize(
    ("encoding", "channels"),
    [("rgb8", [0, 1, 2]), ("bgr8", [2, 1, 0]), ("bgra8", [2, 1, 0, 0]), ("rgba8", [0, 1, 2, 0])],
)
def test_colour_reads_the_same_in_every_encoding(encoding, channels, padding):
    assert np.array_equal(decode_color(message(RGB[..., channels], encoding, padding)), RGB)


@pytest.mark.parametrize("padding", [0, 3])
@pytest.mark.parametrize(
    ("encoding", "kind"), [("16UC1", "<u2"), ("16UC1", ">u2"), ("32FC1", "<f4"), ("32FC1", ">f4")]
)
def test_depth_reads_as_metres_in_every_encoding(encoding, kind, padding):
    values = np.round(METRES * 1000) if encoding == "16UC1" else METRES
    assert decode_depth(message(values.astype(kind), encoding, padding)) == pytest.approx(METRES)


def test_depth_that_is_no_reading_becomes_zero():
    assert decode_depth(message(np.array([[np.nan, np.inf, -np.inf, -1, 1]], "<f4"), "32FC1")).tolist() == [
        [0, 0, 0, 0, 1]
    ]


@pytest.mark.parametrize(
    ("color", "depth", "camera", "reason"),
    [
        (message(RGB, "yuv422"), DEPTH, info(), "yuv422"),
        (COLOR, message(RGB[..., 0], "mono8"), info(), "mono8"),
        (SimpleNamespace(**vars(COLOR) | {"data": COLOR.data[:-1]}), DEPTH, info(), "143 bytes"),
        (COLOR, message(METRES[:3].astype("<f4"), "32FC1"), info(), "not aligned"),
        (COLOR, message(METRES.astype("<f4"), "32FC1", frame="depth_eye"), info(), "not aligned"),
        (COLOR, DEPTH, info(width=16), "CameraInfo is for 16×6"),
        (COLOR, DEPTH, info(focal=0), "no focal length"),
        (COLOR, DEPTH, info(d=(0.1, 0, 0, 0), model="equidistant"), "equidistant"),
    ],
)
def test_messages_that_make_no_frame_say_why(color, depth, camera, reason):
    with pytest.raises(ImageError, match=reason):
        decode_frame(color, depth, camera, rectified=False)


def test_a_point_seen_through_a_lens_is_moved_to_where_a_pinhole_would_show_it():
    # The ray (0.5, 0) of a lens with k1 = -0.2 lands at 0.5 × (1 - 0.2 × 0.25) = 0.475.
    depth = np.zeros((100, 400), "<f4")
    depth[50, 200 + 95] = 1.0
    color, lens = (
        message(np.zeros((100, 400, 3), np.uint8), "rgb8"),
        info(400, 100, 200.0, (-0.2, 0, 0, 0, 0)),
    )
    _, undone, _ = decode_frame(color, message(depth, "32FC1"), lens, rectified=False)
    assert np.argwhere(undone).tolist() == [[50, 200 + 100]]


def test_rectified_images_are_left_as_they_are_and_take_the_projection_matrix():
    color, _, camera = decode_frame(COLOR, DEPTH, info(d=(0.3, 0, 0, 0, 0)), rectified=True)
    assert (np.array_equal(color, RGB), camera.fx) == (True, 7.0)
