import pytest

from arms import BARE, BARE_FILE, FILE, PLAIN_PANDA, changed, joint, link, own_arm, scaled, with_more
from robostream_bt.geometry import Kind, Shape
from robostream_bt.robot import load_robot
from robostream_bt.settings import Settings
from robostream_sim.benchmark.episodes import run_episode
from scenes import run, scene_of
from worlds import piece

GOAL = "on(red cube, blue cube)"
SCENE = scene_of(piece("red cube", at=(0.36, 0.12), yaw=30), piece("blue cube", at=(0.38, -0.1)))


@pytest.mark.parametrize(
    ("factor", "home"), [(0.6, "[-25, -115, 75, -50, -90, 0]"), (1.6, "[-45, -125, 110, -75, -90, 0]")]
)
def test_a_smaller_or_larger_arm_with_a_described_gripper_stacks(tmp_path, factor, home):
    urdf = with_more(scaled(BARE, factor), link("world"), joint("bolt", "fixed", "world", "base_link"))
    urdf = changed(urdf, ('3_joint" type="revolute', '3_joint" type="continuous'))
    robot = own_arm(tmp_path, urdf, changed(BARE_FILE, ("[-28, -113, 76, -53, -90, -118]", home)))
    done = run(SCENE, GOAL, robot=robot)
    assert (done.outcomes, done.fault(GOAL)) == (["ok"], None)


def test_a_run_tells_of_a_home_that_hides_the_work_area(tmp_path):
    file = changed(FILE, ("[-28, -113, 76, -53, -90, -118]", "[-13, -70, 90, -110, -90, 0]"))
    done = run(scene_of("red cube"), "on(red cube, table)", robot=own_arm(tmp_path, file=file))
    assert any("choose another 'home'" in notice for notice in done.notices())


def test_a_side_camera_reads_a_picture_in_which_a_shaded_white_side_is_as_grey_as_the_table():
    assert run_episode("bridge-side-view", 107, Settings(robot=PLAIN_PANDA.file)).reason is None


def test_a_2f85_takes_a_die_though_its_fingers_grow_longer_as_they_close():
    done = run(
        scene_of(piece("red cube", shape=Shape(Kind.BOX, (0.014,) * 3)), piece("blue cube", at=(0.45, 0.15))),
        GOAL,
        robot=load_robot("ur5e-2f85"),
    )
    assert (done.outcomes, done.fault(GOAL), done.result.collisions) == (["ok"], None, [])
