"""RoboChrono's files, laid out as its docs/DATA_FORMAT.md describes."""

import json
import shutil

import numpy as np
import pytest
from PIL import Image

from robostream_bt.errors import ComponentError, InputError
from robostream_sim.benchmark.chrono.footage import Reel, Still
from robostream_sim.benchmark.chrono.model_query import as_question, wording
from robostream_sim.benchmark.chrono.questions import Kind
from robostream_sim.benchmark.chrono.quiz import gather
from robostream_sim.benchmark.chrono.video import Video, write_video

ACTIONS = {
    "lift_lid": "Lift the lid.",
    "add_pen": "Add the pen.",
    "shut": "Shut it.",
    "push": "Push it away.",
}
CLIP, FRAME = "media/clips/box_gim/file-000@main.mp4", "media/frames/box_gim/file-000@main@000010.jpg"
EPISODE = "media/episodes/box_gim/file-000@main.mp4"
BY_ACTION = {"input": {"clip_path": CLIP}, "options": [{"subtask": id} for id in ACTIONS]}
BY_PICTURE = {"options": [{"image_path": FRAME}] * 4}
STORED = {
    "current_action": BY_ACTION,
    "next_action": BY_ACTION,
    "next_action_with_goal": BY_ACTION,
    "frame_match": BY_PICTURE | {"input": {"clip_path": CLIP}},
    "view_match": BY_PICTURE | {"input": {"image_path": FRAME}, "target_camera": "wrist_right"},
    "frame_order": {
        "input": {"image_paths": [FRAME] * 3},
        "options": [{"order": order} for order in ([2, 3, 1], [2, 1, 3], [1, 2, 3], [3, 2, 1])],
    },
    "action_time": {"input": {"video_path": EPISODE}, "answer_seconds": {"start": 0.0, "end": 3.5}},
}
TEMPLATES = dict.fromkeys(STORED, "Which?\nOptions:\n{options}") | {
    "_note": ["no template"],
    "next_action_with_goal": "For {goal}?\nOptions:\n{options}",
    "frame_match": "Which frame?",
    "view_match": "Which is the {side} wrist?",
    "action_time": 'When is "{subtask}"?',
}


@pytest.fixture
def scenario(tmp_path):
    folder = tmp_path / "scenarios" / "box_gim"
    files = {
        "subtasks": {"box_gim": [{"id": id, "text": text, "evidence": 1} for id, text in ACTIONS.items()]},
        "scenarios": {"box_gim": {"goal": "boxing a pen", "embodiment": "gim"}},
        "dimensions": {"templates": TEMPLATES},
    }
    for kind, fields in STORED.items():
        options = [{"id": id} | option for id, option in zip("ABCD", fields.get("options", ()), strict=False)]
        shared = {"id": f"box_gim/file-000/s00@{kind}", "type": kind, "subtask": "lift_lid", "answer": "B"}
        files[kind] = {"items": [shared | fields | {"options": options}]}
    for name in (CLIP, FRAME, EPISODE, *(f"qa/{name}.json" for name in files)):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(json.dumps(files.get(name[3:-5]), indent=1))
    Image.new("RGB", (32, 24)).save(folder / FRAME)
    return folder


def read(folder, *kinds):
    return gather([folder], kinds or list(Kind), 50, 0)


def rewrite(scenario, name, old, new):
    path = scenario / "qa" / f"{name}.json"
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_ids_become_the_scenarios_own_words(scenario, ffmpeg):
    words = {item.query.kind: wording(item.query) for item in read(scenario.parent.parent).items}
    assert words[Kind.NEXT_ACTION_WITH_GOAL].startswith(
        "For boxing a pen?\nOptions:\nA. Lift the lid.\nB. Add"
    )
    assert words[Kind.VIEW_MATCH] == "Which is the right wrist?"
    assert "\nB. Image 2 -> Image 1 -> Image 3\n" in words[Kind.FRAME_ORDER]
    assert words[Kind.ACTION_TIME] == 'When is "Lift the lid"?'


def test_no_id_or_file_name_reaches_the_model(scenario):
    """RoboChrono's file names hold the frame numbers, which give the order away."""
    for item in read(scenario, Kind.FRAME_ORDER, Kind.VIEW_MATCH).items:
        assert "file-000" not in as_question(item.query, 8).text


def test_a_bare_list_and_a_file_saved_on_windows_read_the_same(scenario):
    path, before = scenario / "qa" / "frame_order.json", read(scenario, Kind.FRAME_ORDER).items
    text = json.dumps(json.loads(path.read_text())["items"], indent=1)
    path.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert read(scenario, Kind.FRAME_ORDER).items == before


def test_a_scenario_without_its_episodes_lacks_only_action_time(scenario, ffmpeg):
    shutil.rmtree(scenario / "media" / "episodes")
    assert list(read(scenario).missing) == [Kind.ACTION_TIME]


@pytest.mark.parametrize(
    ("name", "old", "new", "why"),
    [
        ("current_action", '"add_pen"', '"add_pin"', r"action\.json:3: .*did you mean 'add_pen'"),
        ("current_action", '"answer": "B"', '"answer": "F"', r"json:3: .*none of its options"),
        ("current_action", '"id": "B"', '"id": "A"', "a letter of its own"),
        ("current_action", "media/clips", "../clips", r"json:9: .*inside the scenario"),
        ("frame_match", '"items": [', '"items": [[', r"match\.json:\d+: not valid"),
        ("frame_order", '"items"', '"format": 2, "items"', r"json:2: format"),
        ("view_match", "000010.jpg", "000011.jpg", r"000011\.jpg: .*not there"),
        ("action_time", "3.5", "0", "end must come after"),
        ("subtasks", '"text"', '"words"', r"subtasks\.json:3: .*text"),
    ],
)
def test_a_fault_is_reported_with_its_place(scenario, name, old, new, why):
    rewrite(scenario, name, old, new)
    with pytest.raises(InputError, match=why):
        read(scenario, Kind(name) if name in STORED else Kind.FRAME_ORDER)


def test_clips_without_ffmpeg_give_the_remedy_and_pictures_need_none(scenario, monkeypatch):
    monkeypatch.setenv("PATH", str(scenario))
    assert len(read(scenario, Kind.FRAME_ORDER).items) == 1
    with pytest.raises(ComponentError, match="apt install ffmpeg"):
        read(scenario)


def test_a_file_that_is_no_video_is_bad_input(scenario, ffmpeg):
    with pytest.raises(InputError, match=r"main\.mp4: ffprobe failed"):
        Video(scenario / CLIP).frames(4)


def test_frames_come_at_the_protocols_rates_each_with_the_time_that_it_shows(scenario, tmp_path, ffmpeg):
    stills = tuple(Still(tmp_path / f"{half}.png", half / 2) for half in range(16))
    for still in stills:
        Image.new("L", (33, 25), round(still.time * 30)).save(still.path)
    (scenario / EPISODE).unlink()
    write_video(Reel(stills), scenario / EPISODE)
    shutil.copy(scenario / EPISODE, scenario / CLIP)
    clip, episode = (item.query for item in read(scenario, Kind.CURRENT_ACTION, Kind.ACTION_TIME).items)
    assert as_question(clip, 64).text.count("[picture]") == 16
    parts = as_question(episode, 64).parts[1:-1]
    assert list(parts[::2]) == [f"At {second}.5 s:" for second in range(8)]
    assert [np.mean(frame) / 30 for frame in parts[1::2]] == pytest.approx(np.arange(8) + 0.25, abs=0.35)
