"""``robostream teach`` and its file. tests/extras/models finds what was taught, with the real model."""

import json

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from robostream_bt.cli.app import build_app
from robostream_bt.errors import InputError
from robostream_bt.perception.taught_objects import MAX_PICTURES, TaughtObjects

SCENE = """\
format: 1
objects:
  - {name: a, shape: box, size: [0.05, 0.04, 0.03], color: red, at: [0.45, -0.1]}
  - {name: b, shape: cylinder, size: [0.04, 0.04, 0.06], color: blue, at: [0.5, 0.1]}
"""


@pytest.fixture
def teach(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "scene.yaml").write_text(SCENE)
    (tmp_path / "bench.yaml").write_text("format: 1\n")
    for shade in range(MAX_PICTURES + 1):
        Image.new("RGB", (60, 40), (10 * shade, 0, 0)).save(f"{shade}.png")
    return lambda *words: CliRunner().invoke(build_app(), ["teach", *words], catch_exceptions=False).output


def middles(path, name):
    return [picture.getpixel((112, 112)) for picture in TaughtObjects.read(path).pictures(name)]


def test_the_cameras_picture_the_object_that_is_described_and_the_file_lies_beside_the_cell(teach, tmp_path):
    said = teach(
        "The Spare Fuse", "--scene", "scene.yaml", "--object", "the cylinder", "--cell", "bench.yaml"
    )
    assert "Looking at blue cylinder" in said
    assert {int(np.argmax(rgb)) for rgb in middles(tmp_path / "bench.taught.json", "spare fuse")} == {2}
    assert json.loads((tmp_path / "bench.taught.json").read_text())["format"] == 1


def test_pictures_add_up_until_the_oldest_makes_room_and_one_name_is_forgotten_alone(teach, tmp_path):
    teach("gasket", "0.png")
    teach("fuse", "0.png")
    teach("fuse", *(f"{shade}.png" for shade in range(1, MAX_PICTURES + 1)))
    reds = [rgb[0] for rgb in middles(tmp_path / "robostream.taught.json", "fuse")]
    assert reds == pytest.approx(range(10, 10 * MAX_PICTURES + 1, 10), abs=3)
    teach("fuse", "--forget")
    assert list(TaughtObjects.read(tmp_path / "robostream.taught.json").objects) == ["gasket"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("fuse", "--scene", "scene.yaml"), "say with --object which it is.*red block #1, blue cylinder #2"),
        (("red cube", "0.png"), "cannot be taught"),
        (("left fuse", "0.png"), "cannot be taught"),
        (("fuse", "scene.yaml"), "scene.yaml"),
        (("fuse", "0.png", "--forget"), "not two of these"),
        (("fuse", "--forget"), "has not been taught"),
    ],
)
def test_a_wrong_request_writes_nothing(teach, tmp_path, words, message):
    with pytest.raises(InputError, match=message):
        teach(*words)
    assert not list(tmp_path.glob("*.json"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"format": 1,\n"objects": ', "line 2"),
        ('{"format": 2}', "format"),
        ('{"objects": {"fuse": ["AAAA"]}}', "fuse.*no JPEG picture"),
    ],
)
def test_a_damaged_file_is_refused_and_kept(teach, tmp_path, text, message):
    (file := tmp_path / "robostream.taught.json").write_text(text)
    with pytest.raises(InputError, match=message):
        teach("fuse", "0.png")
    assert file.read_text() == text
