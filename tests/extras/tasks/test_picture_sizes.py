"""Goal pictures that show more of an object than the start scene does."""

from dataclasses import replace

import pytest
from PIL import Image

from robostream_bt import run
from robostream_bt.geometry import Kind, Solid
from robostream_bt.goals.picture import ForeignPicture, read_picture
from robostream_bt.memory import Cstg
from robostream_bt.perception import Perceiver
from robostream_bt.robot import Cell
from robostream_sim.benchmark.suites import TASKS
from robostream_sim.embedded.backend import EmbeddedBackend
from robostream_sim.scene import Scene, SceneObject
from worlds import PANDA

FLAWS = ("waves", "offset", "pattern")  # In shadow, a cube in a tray of its colour is refused.
SEED = 64  # The tower hides one end of the purple tray, and nothing of the yellow one.


def read(folder, seed=SEED, **lengths):
    """The world at the start, and its goal picture as read, with the trays of these colours resized."""
    episode, memory = TASKS["containers-hard"].episode(seed), Cstg(PANDA, Cell())
    frame = EmbeddedBackend(replace(episode.scene, flaws=FLAWS), PANDA, seed).camera.capture()
    memory.update(Perceiver().observe(frame, PANDA.solids(PANDA.home, PANDA.max_width)))
    solids = dict(episode.pictured)
    for color, length in lengths.items():
        tray = solids[f"{color} tray"]
        solids[f"{color} tray"] = Solid(replace(tray.shape, size=(length, *tray.shape.size[1:])), tray.pose)
    end = Scene(
        tuple(SceneObject(item.name, solids[item.name], item.rgb) for item in episode.scene.objects),
        flaws=FLAWS,
    )
    Image.fromarray(EmbeddedBackend(end, PANDA, seed).camera.capture().color).save(folder / "goal.png")
    return memory.world, read_picture(folder / "goal.png", None, memory.world, memory.observation)


@pytest.mark.parametrize(("seed", "color"), [(SEED, "purple"), (71, "yellow")])
def test_a_half_hidden_tray_is_as_long_as_the_picture_shows_it(tmp_path, seed, color):
    world, goal = read(tmp_path, seed)
    (tray,) = (t for t in world.placed if t.color == color and t.solid.shape.kind is Kind.TRAY)
    assert tray.solid.shape.size[0] < 0.12
    assert goal.pictured[tray.id].shape.size == pytest.approx((0.14, 0.09, 0.02), abs=0.003)
    assert [relation.name for relation in goal.stages[0]].count("in") >= 2


def test_a_tray_that_was_seen_whole_does_not_grow(tmp_path):
    with pytest.raises(ForeignPicture):
        read(tmp_path, yellow=0.17)


def test_a_tray_does_not_grow_beyond_what_hides_it(tmp_path):
    with pytest.raises(ForeignPicture):
        read(tmp_path, purple=0.2)


@pytest.mark.parametrize(
    ("task", "seed", "robot"),
    [("stack-three-side-view", 1504, "panda"), ("containers-hard", 1502, "ur5e")],
    ids=["a cube that is fitted a little turned", "a cube that was measured 5 mm too long"],
)
def test_an_outline_that_is_a_pixel_off_all_round_is_no_other_shape(task, seed, robot):
    assert run(task, seed=seed, robot=robot, plan_only=True).exit_status == 0
