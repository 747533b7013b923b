"""The executive, unchanged, on Gazebo's physics and under its shadows."""

from contextlib import closing

import numpy as np
import pytest

from robostream_bt.geometry.symmetry import same_place
from robostream_bt.goals.picture import PICTURE, read_picture
from robostream_bt.memory import Cstg
from robostream_bt.perception import Perceiver
from robostream_bt.robot import BackendOptions, Cell
from robostream_bt.settings import Settings
from robostream_sim.benchmark.episodes import run_episode
from robostream_sim.benchmark.suites import TASKS
from robostream_sim.gazebo.backend import open_backend
from worlds import PANDA, id_of


def test_hide_and_restore_satisfies_the_judge():
    score = run_episode("hide-and-restore", 3, Settings(backend="gazebo"))
    assert (score.success, score.moves) == (True, score.optimum), score.reason


def test_a_2f85s_swinging_fingers_stack():
    score = run_episode("stack-three", 3, Settings(backend="gazebo", robot="ur5e-2f85"))
    assert (score.success, score.moves) == (True, score.optimum), score.reason


def pictured(task, seed, folder):
    """The true scene after the goal's picture was taken, the world as seen then, and the goal as read."""
    with closing(open_backend(BackendOptions(PANDA, task.scene(seed), seed))) as backend:
        request = task.request(seed, backend, folder)
        truth, frame = backend.truth(), backend.camera.capture()
    memory = Cstg(PANDA, Cell())
    memory.update(Perceiver().observe(frame, PANDA.solids(PANDA.home, PANDA.max_width)))
    return truth, memory.world, read_picture(request.image, None, memory.world, memory.observation)


def test_a_shadow_on_a_grey_table_is_not_taken_for_the_white_bar(tmp_path):
    _, world, goal = pictured(TASKS["bridge"], 1001, tmp_path)
    assert "bridges(white bar" in goal.text(world)


def test_a_goal_picture_is_taken_in_gazebo_leaves_the_scene_as_it_was_and_is_read(tmp_path):
    task, seed = TASKS["containers"], 3
    truth, world, goal = pictured(task, seed, tmp_path)
    for item in task.scene(seed).objects:
        assert truth[item.name].center == pytest.approx(item.solid.center, abs=3e-4)
    assert "in(blue cube, yellow tray)" in goal.text(world)
    place = goal.snapshots[PICTURE][id_of(world, "red cube")].solid
    assert same_place(place, task.episode(seed).pictured["red cube"], 0.008, np.radians(8))
