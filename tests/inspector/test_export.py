import io
import json
import shutil
import subprocess
import sys
from collections import defaultdict

import numpy as np
import pytest
from mcap.reader import make_reader
from mcap_protobuf.decoder import DecoderFactory
from PIL import Image, ImageSequence

from robostream_bt.errors import ComponentError, InputError
from robostream_bt.geometry import Pose
from robostream_bt.inspector.export import export_run
from robostream_bt.inspector.export.film import BEAT, SIZE, shoot
from robostream_bt.inspector.export.playback import Playback
from robostream_bt.runs.journal import read_journal
from robostream_bt.runs.picture import draw_run, request

FAST = 40


def read_mcap(path):
    topics, schemas = defaultdict(list), {}
    with path.open("rb") as stream:
        reader = make_reader(stream, validate_crcs=True, decoder_factories=[DecoderFactory()])
        for schema, channel, _, message in reader.iter_decoded_messages():
            topics[channel.topic].append(message)
            schemas[channel.topic] = schema.name
    return topics, schemas


@pytest.fixture(scope="module")
def mcap(recorded, tmp_path_factory):
    path = tmp_path_factory.mktemp("export") / "new folder" / "RUN.MCAP"
    assert export_run(recorded("slid"), path) == []
    return read_mcap(path)


def xyz(vector):
    return np.array([vector.x, vector.y, vector.z])


def entity(update, label):
    return next(each for each in update.entities if each.texts[0].text.startswith(label))


def test_each_topic_has_one_of_foxgloves_schemas(mcap):
    assert {topic: name.removeprefix("foxglove.") for topic, name in mcap[1].items()} == {
        "/camera/calibration": "CameraCalibration",
        "/camera/color": "CompressedImage",
        "/camera/depth": "RawImage",
        "/joints": "JointStates",
        "/log": "Log",
        "/robot": "SceneUpdate",
        "/scene": "SceneUpdate",
        "/tf": "FrameTransforms",
        "/tree": "KeyValuePair",
    }


def test_scene_transform_calibration_colour_and_depth_agree_on_where_a_cube_is(mcap):
    topics = mcap[0]
    color, depth, lens = (topics[f"/camera/{name}"][0] for name in ("color", "depth", "calibration"))
    link = next(t for each in topics["/tf"] for t in each.transforms if t.child_frame_id == lens.frame_id)
    cube = entity(topics["/scene"][0], "red cube")
    assert cube.frame_id == link.parent_frame_id
    camera = Pose.from_list([*xyz(link.translation), *xyz(link.rotation), link.rotation.w])
    u, v, distance = np.reshape(lens.P, (3, 4)) @ [*camera.local(xyz(cube.cubes[0].pose.position)), 1]
    column, row = round(u / distance), round(v / distance)
    red, green, blue = Image.open(io.BytesIO(color.data)).getpixel((column, row))
    assert red > 2 * max(green, blue)
    millimetres = np.frombuffer(depth.data, "<u2").reshape(depth.height, depth.step // 2)
    assert millimetres[row, column] / 1000 == pytest.approx(distance - 0.025, abs=0.015)


def test_every_entity_is_in_a_frame_that_has_a_transform(mcap):
    links = mcap[0]["/tf"][-1].transforms
    frames = {link.child_frame_id for link in links} | {links[0].parent_frame_id}
    used = {each.frame_id for update in mcap[0]["/scene"] + mcap[0]["/robot"] for each in update.entities}
    assert len(used) > 7
    assert used <= frames


def test_the_scene_has_hidden_objects_and_a_prisms_triangles(mcap):
    last = mcap[0]["/scene"][-1]
    assert entity(last, "red cube (hidden)").cubes[0].color.a < 1
    assert len(entity(last, "yellow prism").triangles[0].points) == 8 * 3


def test_joints_statuses_and_the_result_are_the_journals(mcap, recorded):
    records, topics = list(read_journal(recorded("slid"))), mcap[0]
    last = [record["arm"]["positions"] for record in records if "arm" in record][-1]
    assert [joint.position for joint in topics["/joints"][-1].joints][:7] == last
    statuses = [(record["path"], record["status"]) for record in records if record["type"] == "node"]
    assert [(pair.key, pair.value) for pair in topics["/tree"]] == statuses
    assert topics["/log"][-1].message.endswith("red cube may no longer be under brown cup; uncover it")


def test_a_held_object_is_set_down_where_the_next_look_finds_it(recorded):
    playback = Playback(recorded("slid"))
    cups = {
        record["type"]: next(body for body in playback.bodies.values() if body.name.startswith("brown"))
        for record in playback
        if record["type"] == "hand" or record.get("outcome") == "ok"
    }
    assert cups["hand"].solid.center == pytest.approx(cups["step"].solid.center, abs=0.006)


def test_a_gif_shows_each_shot_for_its_time(recorded, tmp_path):
    export_run(recorded("slid"), tmp_path / "run.gif", FAST)
    with Image.open(tmp_path / "run.gif") as gif:
        shots = shoot(Playback(recorded("slid")), FAST)
        for frame, shot in zip(ImageSequence.Iterator(gif), shots, strict=True):
            assert frame.info["duration"] == round(1000 * BEAT * shot.beats)
            assert np.abs(np.asarray(frame.convert("RGB"), int) - shot.picture).mean() < 2
        assert np.percentile(np.abs(np.asarray(frame.convert("RGB"), int) - shot.picture), 99.9) < 16
        assert (gif.n_frames > 4, gif.info["loop"]) == (True, 0)


@pytest.mark.skipif(not shutil.which("ffprobe"), reason="ffmpeg is not installed")
@pytest.mark.parametrize(("suffix", "codec"), [(".mp4", "h264"), (".webm", "vp9")])
def test_a_video_is_one_that_ffprobe_reads(recorded, tmp_path, suffix, codec):
    export_run(recorded("impossible"), out := tmp_path / f"-a:b {suffix}")
    probed = subprocess.check_output(["ffprobe", "-v", "error", "-show_streams", "-of", "json", out])
    (stream,) = json.loads(probed)["streams"]
    assert (stream["codec_name"], stream["width"], stream["height"]) == (codec, *SIZE)


@pytest.mark.parametrize("name", ["run.gif", "run.mcap"])
def test_dropped_and_torn_pictures_are_left_out_and_counted(edited, tmp_path, name):
    run = edited("impossible")
    (run / "frames/00001/color.png").write_bytes((run / "frames/00001/color.png").read_bytes()[:900])
    (run / "frames/00001/camera.json").write_text("{")
    assert export_run(run, tmp_path / name) == [
        "pictures left out, as they are no longer in the run directory: 1"
    ]


def test_the_picture_of_a_run_leaves_out_dropped_frames(edited):
    run = edited("slid")
    (run / "frames/00001/color.png").unlink()
    sorted(run.glob("frames/*/labels.png"))[1].unlink()
    assert draw_run(run).is_file()
    shutil.rmtree(run / "frames")
    assert draw_run(run) is None


def test_a_record_cannot_name_a_picture_outside_the_run(edited, tmp_path):
    Image.new("RGB", (8, 8)).save(tmp_path / "private.jpg")
    glimpse = {"type": "glimpse", "picture": "../private.jpg"}
    export_run(edited("impossible", lambda all: [all[0], all[1] | glimpse]), tmp_path / "run.mcap")
    assert "/camera/color" not in read_mcap(tmp_path / "run.mcap")[0]


@pytest.mark.parametrize("kept", [True, False])
def test_without_the_robots_file_only_a_run_that_kept_no_robot_lacks_its_arm(edited, tmp_path, kept):
    def move_robot(records):
        records[0]["settings"]["robot"] = "gone.yaml"
        records[0] = {key: value for key, value in records[0].items() if kept or key != "robot"}
        return records

    notes = export_run(edited("impossible", move_robot), tmp_path / "run.gif")
    left_out = "the arm is left out: no robot or robot file 'gone.yaml'"
    assert [note[: len(left_out)] for note in notes] == [left_out] * (not kept)


def test_without_ffmpeg_the_remedy_is_given_and_an_earlier_file_is_kept(recorded, tmp_path, monkeypatch):
    run, out = recorded("impossible"), tmp_path / "run.mp4"
    out.write_text("earlier")
    monkeypatch.setenv("PATH", "")
    with pytest.raises(ComponentError, match="apt install ffmpeg"):
        export_run(run, out)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_without_the_extra_the_remedy_is_given(recorded, tmp_path, monkeypatch):
    monkeypatch.delitem(sys.modules, "robostream_bt.inspector.export.foxglove", raising=False)
    monkeypatch.setitem(sys.modules, "mcap_protobuf.writer", None)
    with pytest.raises(ComponentError, match=r"pip install '\.\[mcap\]'"):
        export_run(recorded("impossible"), tmp_path / "run.mcap")


@pytest.mark.parametrize(
    ("name", "speed", "cause"),
    [
        ("run.avi", 1, "choose from .gif"),
        ("run.gif", float("nan"), "--speed"),
        ("x/run.gif", 1, "cannot write"),
    ],
)
def test_bad_input_is_named(recorded, tmp_path, name, speed, cause):
    (tmp_path / "x").touch()
    with pytest.raises(InputError, match=cause):
        export_run(recorded("impossible"), tmp_path / name, speed)


@pytest.mark.parametrize(
    ("launch", "title"),
    [
        ({"blackboard": {"say": "Open the drawer."}}, "Open the drawer."),
        ({"blackboard": {"goal": "on(red, teal)"}}, "on(red, teal)"),
        ({"blackboard": {"image": "goal.png"}}, "A goal picture"),
        (None, "A behavior tree"),
    ],
)
def test_a_run_that_made_no_goal_is_titled_by_what_it_was_asked(launch, title):
    assert request({"type": "start", "launch": launch}) == title
