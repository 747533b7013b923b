"""The judge's rules for orientation, contact and mechanisms, each on both sides of its limit."""

import math

import pytest

from robostream_bt.geometry import Kind, Pose, Shape, Solid
from robostream_sim.benchmark.judge import judge
from robostream_sim.benchmark.rules import stages_of
from robostream_sim.benchmark.suites import TASKS
from robostream_sim.benchmark.task import Episode
from robostream_sim.layout import turned_camera
from robostream_sim.scene import Scene, SceneObject, resting
from robostream_sim.scene.forms import form
from robostream_sim.scene.mechanisms import Drawer
from robostream_sim.truth import Moment, Truth

BAR, CUBE = Shape(Kind.BOX, (0.09, 0.03, 0.03)), Shape(Kind.BOX, (0.03, 0.03, 0.03))
MUG, BOTTLE = form("mug", (0.085, 0.06, 0.09)), form("bottle", (0.04, 0.04, 0.1))
LID, POT = form("lid", (0.09, 0.09, 0.03)), Shape(Kind.TRAY, (0.09, 0.09, 0.05), round=True)


def stood(shape, at=(0.5, 0), yaw=0, pitch=0, height=0.0):
    return resting(Solid(shape, Pose.at((*at, 0), math.radians(yaw), math.radians(pitch))), height)


def passes(goal, end, start=None, *, objects=None, camera=0, gripped=None, **marks):
    start = start or end
    objects = objects or tuple(SceneObject(name, solid, (0, 0, 0)) for name, solid in start.items())
    truth = Truth(Moment(start), [], Moment(end, gripped=gripped), **{"handled": {"a"}} | marks)
    scene = Scene(objects, camera=turned_camera(camera))
    return judge(Episode(scene, stages_of(goal), {}), truth).fault is None


@pytest.mark.parametrize(
    ("goal", "solid", "verdict"),
    [
        ("points(a, left)", stood(BAR, yaw=-76), True),
        ("points(a, left)", stood(BAR, yaw=90), True),
        ("points(a, left)", stood(BAR, yaw=-74), False),
        ("points(a, left)", stood(MUG, yaw=-90), True),
        ("points(a, left)", stood(MUG, yaw=90), False),
        ("points(a, front)", stood(BOTTLE, pitch=90), True),
        ("points(a, front)", stood(BOTTLE), False),
        ("upright(a)", stood(BAR, pitch=-90), True),
        ("upright(a)", stood(BAR), False),
        ("upright(a)", stood(BOTTLE, pitch=180), False),
        ("upside_down(a)", stood(MUG, pitch=180), True),
        ("lying(a)", stood(BOTTLE, pitch=76), True),
        ("lying(a)", stood(BOTTLE, pitch=74), False),
    ],
)
def test_a_rotation_must_be_met_within_fifteen_degrees_up_to_symmetry(goal, solid, verdict):
    assert passes(goal, {"a": solid}) == verdict


def test_directions_are_those_of_the_scenes_camera():
    assert passes("points(a, front)", {"a": stood(MUG, yaw=30)}, camera=30)
    assert not passes("points(a, front)", {"a": stood(MUG)}, camera=30)


@pytest.mark.parametrize(
    ("height", "gripped", "verdict"), [(0.06, "a", True), (0.04, "a", False), (0.06, None, False)]
)
def test_held_means_gripped_and_raised(height, gripped, verdict):
    assert (
        passes("held(a)", {"a": stood(CUBE, height=height)}, {"a": stood(CUBE)}, gripped=gripped) == verdict
    )


def test_what_was_lifted_was_not_pushed():
    start, end = {"a": stood(CUBE)}, {"a": stood(CUBE, (0.5, 0.1))}
    assert passes("pushed(a)", end, start, handled=set())
    assert not passes("pushed(a)", end, start, lifted={"a"})


@pytest.mark.parametrize(("pressed", "verdict"), [({"a"}, True), (set(), False), ({"a", "b"}, False)])
def test_only_the_named_button_may_be_pressed(pressed, verdict):
    assert passes("pressed(a)", {"a": stood(CUBE)}, pressed=pressed) == verdict


@pytest.mark.parametrize(("y", "verdict"), [(0.009, True), (0.011, False)])
def test_a_lid_is_seated_within_ten_millimetres(y, verdict):
    assert passes("seated(a, pot)", {"a": stood(LID, (0.5, y), height=0.05), "pot": stood(POT)}) == verdict


@pytest.mark.parametrize(
    ("goal", "out", "verdict"),
    [("open", 0.07, True), ("open", 0.065, False), ("closed", 0.004, True), ("closed", 0.006, False)],
)
def test_a_drawer_is_judged_by_how_far_it_is_out_and_its_load_rides_along(goal, out, verdict):
    def built(out):
        drawer = Drawer((0.14, 0.15, 0.07), out)
        room = stood(drawer.room, (0.5, 0))
        load = SceneObject("load", stood(CUBE, (0.43 + out, 0), height=0.011), (0, 0, 0))
        return (*drawer.objects("d", room, (0, 0, 0)), load)

    start, end = ({item.name: item.solid for item in built(out)} for out in (0.035, out))
    assert passes(f"{goal}(d)", end, start, objects=built(0.035)) == verdict


def test_the_side_view_is_from_thirty_degrees_on_either_side():
    eyes = [TASKS["bridge-side-view"].scene(seed).camera.position for seed in (0, 1)]
    assert [math.degrees(math.atan2(y, x - 0.5)) for x, y, _ in eyes] == pytest.approx([30, -30])


def test_the_seed_draws_a_short_tasks_objects_too():
    assert len({TASKS["pick-and-lift"].scene(seed).objects[0].name.split()[1] for seed in range(8)}) > 2
