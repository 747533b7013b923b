"""Cabinets and lidded pots in noisy frames, and what memory makes of them."""

import json
import math

import pytest

from arms import PLAIN_PANDA
from furnished import CUBE, DRAWER, LID, POT_ENTRY, cabinet
from robostream_bt.geometry import Kind, Pose, Shape, Solid
from robostream_bt.geometry.colors import PALETTE
from robostream_bt.geometry.forms import front_and_handle
from robostream_bt.geometry.pose import wrap
from robostream_bt.memory import Action, Cstg, Presence, Relation, Touch, whereabouts
from robostream_bt.perception import Perceiver, label_of
from robostream_bt.perception.housings.housed_tray import HousedTray
from robostream_bt.relations import holds
from robostream_bt.robot import Cell
from robostream_sim.benchmark.suites import SUITES
from robostream_sim.embedded.backend import EmbeddedBackend
from robostream_sim.scene import Mount, Scene, SceneObject
from worlds import PANDA, id_of


def remember(*scenes, memory=None):
    memory = memory or Cstg(PANDA, Cell())
    for scene in scenes:
        frame = EmbeddedBackend(scene, PLAIN_PANDA, seed=1).camera.capture()
        memory.update(Perceiver().observe(frame, PLAIN_PANDA.solids(PANDA.home, 0.08), memory.expectations()))
    return memory


def names(world):
    return sorted(thing.name for thing in world.things.values())


def measured(world) -> HousedTray:
    part = world[id_of(world, "brown drawer")]
    return HousedTray(world[part.joint.parent].solid, part.solid)


def where(world, name):
    return whereabouts(world, world[id_of(world, name)])


@pytest.mark.parametrize(
    ("size", "yaw", "out"),
    [
        ([0.10, 0.10, 0.06], 0, 0.0),
        ([0.18, 0.12, 0.10], -68, 0.0),
        ([0.12, 0.18, 0.08], 30, 0.04),
        ([0.18, 0.18, 0.10], 5, 0.14),
        ([0.14, 0.15, 0.07], 70, 0.11),
    ],
)
def test_a_cabinet_is_measured_from_one_frame(scene, size, yaw, out):
    world = remember(scene(DRAWER | {"size": size, "yaw": yaw, "open": out})).world
    found = measured(world)
    assert names(world) == ["brown cabinet", "brown drawer"]
    assert found.housing.shape.size == pytest.approx(size, abs=0.004)
    assert found.out == pytest.approx(out, abs=0.0025)
    assert abs(wrap(found.housing.yaw - math.radians(yaw))) < math.radians(1.5)


@pytest.mark.parametrize("yaw", [0, 35, -65])
def test_a_drawer_that_is_five_millimetres_out_is_not_closed(scene, yaw):
    assert where(remember(scene(DRAWER | {"yaw": yaw, "open": 0.005})).world, "brown drawer") == "part open"


@pytest.mark.parametrize("seed", [2015, 2092])
def test_a_closed_drawer_is_seen_however_its_edge_falls_between_rows_of_pixels(seed):
    frame = EmbeddedBackend(SUITES["short-horizon"]["open-drawer"].scene(seed), PANDA, seed).camera.capture()
    tokens = Perceiver().observe(frame, PLAIN_PANDA.solids(PANDA.home, 0.08)).tokens
    assert {"cabinet", "drawer"} <= {label_of(token.solid.shape) for token in tokens}


def test_a_cabinet_of_another_make_is_measured_too():
    made = cabinet(out=0.06, yaw=25)
    bodies = (SceneObject(label_of(s.shape), s, PALETTE["brown"], Mount()) for s in (made.housing, made.part))
    found = measured(remember(Scene(tuple(bodies))).world)
    assert found.out == pytest.approx(made.out, abs=0.002)
    handle, true = (front_and_handle(one.part)[1].shape.size[:2] for one in (found, made))
    assert handle == pytest.approx(true, abs=0.004)


def test_a_box_with_a_block_against_it_is_no_cabinet():
    box = Solid(Shape(Kind.BOX, (0.14, 0.14, 0.07)), Pose.at((0.45, 0, 0.035)))
    block = Solid(Shape(Kind.BOX, (0.035, 0.025, 0.04)), Pose.at((0.538, 0, 0.02)))
    bodies = (SceneObject(f"o{n}", solid, PALETTE["brown"]) for n, solid in enumerate((box, block)))
    assert "brown drawer" not in names(remember(Scene(tuple(bodies))).world)


def test_an_upturned_mug_is_no_cabinet(scene):
    mug = {"name": "mug", "shape": "mug", "size": [0.125, 0.095, 0.08], "color": "brown", "roll": 180}
    assert "brown drawer" not in names(remember(scene(mug | {"at": [0.45, 0.0]})).world)


def test_a_cube_of_the_drawers_own_colour_is_seen_in_it(scene):
    world = remember(scene(DRAWER | {"open": 0.11}, CUBE | {"color": "brown", "inside": "drawer"})).world
    assert where(world, "brown cube") == "in brown drawer"


@pytest.fixture
def shut(scene):
    """A memory of a drawer that someone has shut on a cube."""
    return remember(scene(DRAWER | {"open": 0.11}, CUBE | {"inside": "drawer"}), scene(DRAWER))


def test_what_someone_shuts_in_a_drawer_is_remembered_across_a_checkpoint(shut):
    memory = Cstg(PANDA, Cell())
    memory.restore(json.loads(json.dumps(shut.save())))
    assert where(memory.world, "red cube") == "in brown drawer, which is closed"


def test_a_drawer_that_is_opened_and_empty_has_lost_its_contents(scene, shut):
    world = remember(scene(DRAWER | {"open": 0.11}), memory=shut).world
    assert world[id_of(world, "red cube")].presence is Presence.LOST


def test_contents_stay_in_a_drawer_that_was_pulled_in_vain(scene, shut):
    moving = [id_of(shut.world, name) for name in ("brown drawer", "red cube")]
    after = shut.world.with_moved(moving, Pose.at((0.11, 0, 0)))
    shut.action = Action(1, "open", {id: after[id].solid for id in moving}, Pose(), stroke=Touch("handle"))
    assert where(remember(scene(DRAWER), memory=shut).world, "red cube") == "in brown drawer, which is closed"


def test_a_pot_keeps_its_identity_when_its_lid_comes_off(scene):
    memory = remember(scene(POT_ENTRY, LID | {"on_top_of": "pot"}))
    before = {id: thing.name for id, thing in memory.things.items()}
    world = remember(scene(POT_ENTRY, LID | {"at": [0.55, 0.15]}), memory=memory).world
    assert {id: thing.name for id, thing in world.things.items()} == before
    assert {thing.solid.shape.kind for thing in world.placed} == {Kind.TRAY, Kind.OTHER}


@pytest.mark.parametrize(("aside", "closed"), [(0.0, True), (0.012, False)])
def test_a_lid_of_the_pots_own_colour_closes_it_only_if_it_is_seen_to(scene, aside, closed):
    lid = LID | {"color": POT_ENTRY["color"], "on_top_of": "pot"}
    x, y = POT_ENTRY["at"]
    world = remember(scene(POT_ENTRY, lid), scene(POT_ENTRY, lid | {"at": [x, y + aside]})).world
    assert holds(world, Relation("closed", (id_of(world, "blue pot"),))) is closed
