import numpy as np
import pytest

from robostream_bt.errors import InputError
from robostream_bt.robot import BackendOptions, load_robot
from robostream_sim.embedded.backend import open_backend


def one_step(folder, config=None):
    """Close the fingers, stand still for long, and take a frame."""
    folder.mkdir(exist_ok=True)
    scene = folder / "scene.yaml"
    scene.write_text(
        "format: 1\nobjects: [{name: a, shape: box, size: [.04, .04, .04], color: red, at: [.5, 0]}]"
    )
    if config is not None:
        (path := folder / "mujoco.yaml").write_text(config)
    backend = open_backend(
        BackendOptions(load_robot("panda"), scene, directory=folder, config=config and path)
    )
    backend.step_started(1)
    backend.gripper.move(0.03)
    for _ in range(20):
        backend.advance(0.25)
    backend.close()
    return backend.camera.capture()


def test_filming_is_off_unless_asked_for_and_changes_no_frame_of_the_executives(tmp_path):
    plain, filmed = one_step(tmp_path / "plain"), one_step(tmp_path / "filmed", "Film: yes")
    assert [path.parent.name for path in tmp_path.glob("*/film")] == ["filmed"]
    assert np.array_equal(plain.color, filmed.color)


def test_nothing_is_filmed_while_nothing_moves(tmp_path):
    one_step(tmp_path, "film: true")
    assert 1 <= len(list(tmp_path.glob("film/*/*-wrist.jpg"))) <= 3


def test_a_misspelt_setting_is_bad_input(tmp_path):
    with pytest.raises(InputError, match=r"mujoco\.yaml:1: .*did you mean 'film'"):
        one_step(tmp_path, "flim: true")
