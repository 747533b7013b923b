"""Frames on disk, and the command that reads them."""

import json
from dataclasses import astuple

import numpy as np
import pytest
import typer
from PIL import ExifTags, Image
from typer.testing import CliRunner

from perception.scenes import shoot, thing, tower
from robostream_bt.cli.perceive import perceive
from robostream_bt.errors import InputError
from robostream_bt.goals.picture.image_file import load_picture
from robostream_bt.perception import read_frame, write_frame

SIZE = (480, 640)


@pytest.fixture(scope="module")
def frame():
    return shoot(thing("red")).frame


@pytest.fixture(scope="module")
def written(frame, tmp_path_factory):
    folder = tmp_path_factory.mktemp("frames") / "new"
    write_frame(frame, folder)
    return {
        "color_path": folder / "color.png",
        "depth_path": folder / "depth.png",
        "camera_path": folder / "camera.json",
    }


def saved(array, path):
    if path.suffix == ".npy":
        np.save(path, array)
    else:
        Image.fromarray(array).save(path)
    return path


def camera_with(written, folder, **changes):
    path = folder / "camera.json"
    content = json.loads(written["camera_path"].read_text()) | changes
    path.write_text(json.dumps({key: value for key, value in content.items() if value is not None}, indent=1))
    return path


def run(written, *options):
    app = typer.Typer()
    app.command()(perceive)
    arguments = [written["color_path"], written["depth_path"], "--camera", written["camera_path"], *options]
    return CliRunner().invoke(app, [str(argument) for argument in arguments], catch_exceptions=False).stdout


def test_a_written_frame_reads_back(frame, written):
    again = read_frame(**written)
    assert np.array_equal(again.color, frame.color)
    assert np.allclose(again.depth, frame.depth, atol=1e-6)
    assert again.intrinsics == frame.intrinsics
    assert np.allclose(again.camera_to_base.matrix, frame.camera_to_base.matrix)


@pytest.mark.parametrize("name", ["depth.npy", "depth.tiff"])
def test_float_depth_in_metres_may_mark_holes_with_nan(frame, written, tmp_path, name):
    depth = saved(np.where(frame.depth > 0, frame.depth, np.float32("nan")), tmp_path / name)
    again = read_frame(written["color_path"], depth, camera_with(written, tmp_path, depth_scale=1))
    assert np.array_equal(again.depth, frame.depth)


@pytest.mark.parametrize(
    ("name", "depth", "cause"),
    [
        ("a.png", np.zeros(SIZE, np.uint16), "empty: every value is 0"),
        ("a.npy", np.full(SIZE, np.nan), "empty: every value is NaN"),
        ("a.tiff", np.full(SIZE, 0.8, np.float32), "wrong unit.*metres, set it to 1$"),
        ("a.png", np.full(SIZE, 8000, np.uint16), "wrong unit.*set it to 0.0001"),
        ("a.png", np.full(SIZE, 80, np.uint8), "8-bit"),
        ("a.png", np.zeros((*SIZE, 3), np.uint8), "one channel"),
        ("a.png", np.full((240, 320), 800, np.uint16), "320×240 but the colour image is 640×480"),
        ("a.npy", np.array([{}]), "not a NumPy array of numbers"),
    ],
    ids=["empty", "nan", "metres", "tenths", "8-bit", "colour", "size", "pickle"],
)
def test_bad_depth_is_refused_with_file_and_cause(written, tmp_path, name, depth, cause):
    with pytest.raises(InputError, match=rf"{name}: .*{cause}"):
        read_frame(**written | {"depth_path": saved(depth, tmp_path / name)})


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"fx": None}, ":1: fx: this is required"),
        ({"fy": -525}, ":6: fy: .*greater than 0"),
        ({"fx": 1.93}, ":5: fx: 1.93 is no focal length in pixels"),
        ({"cx": 0.5}, ":7: cx: 0.5 is not in the image"),
        ({"format": 2}, ":2: format"),
        ({"height": 400}, ": the camera is 640×400 but the images are 640×480"),
        ({"camera_to_base": np.diag([2, 1, 1, 1]).tolist()}, ":10: .*not a rotation"),
        ({"camera_to_base": np.diag([-1, 1, 1, 1]).tolist()}, ":10: .*mirror"),
        ({"camera_to_base": (np.eye(4) + np.eye(4, k=-3)).tolist()}, ":10: .*transposed"),
        ({"camera_to_base": (np.eye(4) + 900 * np.eye(4, k=3)).tolist()}, ":10: .*give metres"),
    ],
)
def test_a_bad_camera_file_is_refused_with_line_and_cause(written, tmp_path, changes, cause):
    with pytest.raises(InputError, match=f"camera.json{cause}"):
        read_frame(**written | {"camera_path": camera_with(written, tmp_path, **changes)})


def test_swapped_images_are_noticed(written):
    with pytest.raises(InputError, match="the colour image comes first"):
        read_frame(written["depth_path"], written["color_path"], written["camera_path"])


@pytest.mark.parametrize(
    ("length", "cause"), [(None, "No such file"), (0, "not an image"), (2000, "truncated")]
)
def test_a_missing_or_damaged_image_is_refused(written, tmp_path, length, cause):
    path = tmp_path / "color.png"
    if length is not None:
        path.write_bytes(written["color_path"].read_bytes()[:length])
    with pytest.raises(InputError, match=cause):
        read_frame(**written | {"color_path": path})


def test_the_command_prints_a_table_of_objects(written):
    assert "red cube" in run(written)


def test_the_command_prints_one_json_object(written):
    report = json.loads(run(written, "--json"))
    found = [(entry["name"], entry["pose"][:3]) for entry in report["objects"]]
    assert (report["format"], found) == (1, [("red cube", pytest.approx([0.5, 0, 0.02], abs=0.001))])


def objects_in(shot, folder, *options):
    write_frame(shot.miscalibrated, folder)
    files = {
        f"{name.split('.')[0]}_path": folder / name for name in ("color.png", "depth.png", "camera.json")
    }
    return sorted(entry["name"] for entry in json.loads(run(files, "--json", *options))["objects"])


@pytest.mark.parametrize("tool_at", [None, (0.5, 0.05, 0.06), (0.35, -0.2, 0.15), (0.6, 0.1, 0.25)])
def test_the_command_leaves_out_the_robot_and_nothing_else(tmp_path, tool_at):
    things = [*tower("grey", "white", "black", at=(0.6, -0.2)), thing("white", at=(0.65, 0.28))]
    found = objects_in(shoot(*things, tool_at=tool_at), tmp_path)
    assert found == ["black cube", "grey cube", "white cube", "white cube"]


def test_without_a_robot_its_base_is_an_object(tmp_path):
    assert objects_in(shoot(), tmp_path, "--robot", "none")


def test_the_command_writes_labels_and_a_picture(written, tmp_path):
    run(written, "--labels-out", tmp_path / "labels.png", "--picture", tmp_path / "picture.png")
    labels, picture = (np.array(Image.open(tmp_path / f"{name}.png")) for name in ("labels", "picture"))
    assert (set(labels.ravel()), picture.shape) == ({0, 1}, (*SIZE, 3))


def test_an_unknown_segmenter_is_refused_with_the_choices(written):
    with pytest.raises(InputError, match="'geometric', 'sam2' or 'sam3', not 'sam'"):
        run(written, "--segmenter", "sam")


def test_an_output_that_cannot_be_written_is_bad_input(written, tmp_path):
    with pytest.raises(InputError, match="cannot write"):
        run(written, "--picture", tmp_path / "missing" / "picture.png")


@pytest.mark.parametrize(
    ("options", "remedy"), [(("--find", "mug"), "[models]"), (("--segmenter", "sam3"), "--find")]
)
def test_words_need_a_model_and_sam3_needs_words(written, options, remedy):
    with pytest.raises(InputError, match=remedy):
        run(written, *options)


def test_a_number_with_a_leading_zero_is_decimal(written, tmp_path):
    text = "width: 0640\nheight: 480\nfx: 0525\nfy: 525\ncx: 0320\ncy: 240\ndepth_scale: 0.001\nname: 007\n"
    (tmp_path / "camera.yaml").write_text(text)
    frame = read_frame(**written | {"camera_path": tmp_path / "camera.yaml"})
    assert (frame.intrinsics.fx, frame.intrinsics.cx, frame.camera_name) == (525, 320, "007")


CALIBRATION = """image_width: 640
image_height: 480
camera_name: head
camera_matrix: {rows: 3, cols: 3, data: [520, 0, 318, 0, 521, 238, 0, 0, 1]}
distortion_model: plumb_bob
distortion_coefficients: {rows: 1, cols: 5, data: [0.1, 0, 0, 0, 0]}
projection_matrix: {rows: 3, cols: 4, data: [525, 0, 319, 0, 0, 526, 239, 0, 0, 0, 1, 0]}
"""
MESSAGE = (
    "header: {frame_id: head}\nheight: 480\nwidth: 640\nd: []\nk: [525, 0, 319, 0, 526, 239, 0, 0, 1]\n---\n"
)


@pytest.mark.parametrize("text", [CALIBRATION, MESSAGE])
def test_ros_camera_info_is_a_camera_file_for_millimetres_or_float_metres(frame, written, tmp_path, text):
    (tmp_path / "info.yaml").write_text(text)
    np.save(tmp_path / "metres.npy", frame.depth)
    for depth in (written["depth_path"], tmp_path / "metres.npy"):
        read = read_frame(written["color_path"], depth, tmp_path / "info.yaml")
        assert astuple(read.intrinsics) == (640, 480, 525, 526, 319, 239)
        assert np.allclose(read.depth, frame.depth, atol=0.001)


def test_what_is_too_large_is_refused_before_it_is_decoded(written, tmp_path):
    Image.new("1", (8000, 8000)).save(tmp_path / "wide.png")
    with (tmp_path / "long.png").open("wb") as stream:
        stream.truncate(1_000_000_000)
    camera = json.loads(written["camera_path"].read_text()) | {"width": 5000, "height": 5000}
    (tmp_path / "camera.json").write_text(json.dumps(camera))
    for key, name, limit in [
        ("color_path", "wide.png", "52,000,000 pixels"),
        ("depth_path", "long.png", "100,000,000 bytes"),
        ("camera_path", "camera.json", "13,000,000 pixels"),
    ]:
        with pytest.raises(InputError, match=f"{name}.*limit of {limit}"):
            read_frame(**written | {key: tmp_path / name})


def test_a_goal_photo_is_turned_as_its_exif_tag_says(frame, tmp_path):
    (exif := Image.Exif())[ExifTags.Base.Orientation] = 3
    Image.fromarray(frame.color[::-1, ::-1]).save(tmp_path / "photo.png", exif=exif)
    assert np.array_equal(load_picture(tmp_path / "photo.png", None, frame).color, frame.color)
