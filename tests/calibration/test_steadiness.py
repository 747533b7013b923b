"""A bumped camera ends a run. Nothing else that changes the picture does."""

import numpy as np
import pytest

from camera_rig import PLACEMENTS, Rig, misshapen
from robostream_bt.engine import Action, Sequence, Status
from robostream_bt.executive import Executive
from robostream_bt.geometry import Pose
from robostream_bt.nodes import RobotNode
from robostream_bt.nodes.composition.library import Look
from robostream_bt.robot.ik import solve_ik
from scenes import scene_of
from worlds import PANDA, piece, tower

SPOTS = {"red cube": (0.6, -0.12), "green cube": (0.45, 0.0), "blue cylinder": (0.58, 0.14)}
SPREAD = scene_of(*(piece(name, at=spot) for name, spot in SPOTS.items()))
TOWER = scene_of(*tower("red cube", "green cube", at=(0.5, 0.1)))
WITHOUT_THE_ROBOT = Pose.looking((0.5, -0.45, 0.6), (0.62, 0.0, 0.0))


class Meanwhile(RobotNode, Action):
    def __init__(self, deed):
        super().__init__()
        self._deed = deed

    def on_start(self):
        self._deed(self.context)
        return Status.SUCCESS


def looks(rig, *deeds):
    """Look, and look again after each deed. Gives the result and the kinds of event."""
    executive = Executive(rig)
    between = [node for deed in deeds for node in (Meanwhile(deed), Look())]
    result = executive.run(Sequence(Look(), *between))
    return result, {event.kind.value for event in executive.context.memory.log}


def resumed(context):
    """A new process has memory, and no earlier frame."""
    context.bearings = None


def assert_stopped(result, events, sign):
    assert (result.status, result.exit_status) == ("failure", 1)
    assert sign in result.reason
    assert "calibrate again" in result.reason
    assert events <= {"appeared"}


@pytest.mark.parametrize(
    ("bump", "sign"),
    [
        ({"shift": (0.007, 0.007, 0)}, "robot seems to have shifted"),
        ({"shift": (0, 0, -0.01)}, "mm higher"),
        ({"turn": (0, 2, 0)}, "tilted by 2.0°"),
        ({"turn": (0, 0, -2)}, "robot seems to have shifted"),
        ({"turn": (0, 0, 12)}, "robot is missing"),
    ],
)
def test_a_bump_ends_the_run_before_memory_takes_it_for_a_move(bump, sign):
    rig = Rig(TOWER, PANDA, 1)
    assert_stopped(*looks(rig, lambda _: rig.bump(**bump)), sign)


def test_an_arm_that_is_unlike_its_model_passes_until_the_camera_is_bumped():
    rig = Rig(TOWER, PANDA, 4, built=misshapen(PANDA, 4), pose=PLACEMENTS["side"])
    result, _ = looks(rig, lambda _: None, lambda _: rig.bump((0, 0.01, 0)))
    assert "shifted by 10 mm" in result.reason


def test_a_slow_creep_adds_up():
    rig = Rig(TOWER, PANDA, 2)
    result, _ = looks(rig, *[lambda _: rig.bump((0.0035, 0, 0))] * 3)
    assert "robot seems to have shifted" in result.reason


@pytest.mark.parametrize(
    ("bump", "sign"), [({"shift": (0, 0.01, 0)}, "3 separate objects"), ({"turn": (2, 0, 0)}, "tilted")]
)
def test_a_bump_is_noticed_from_memory_after_a_resume(bump, sign):
    rig = Rig(SPREAD, PANDA, 3)
    assert_stopped(*looks(rig, lambda context: (resumed(context), rig.bump(**bump))), sign)


def test_a_run_can_be_resumed_once_the_bumped_camera_is_calibrated_again():
    rig = Rig(SPREAD, PANDA, 1)

    def mend(context):
        resumed(context)
        rig.bump((0.02, 0, 0.03), (0, 3, 2))
        rig.calibration = rig.pose

    assert looks(rig, mend)[0].status == "success"


def test_the_objects_show_a_bump_where_the_robot_is_out_of_view():
    rig = Rig(SPREAD, PANDA, 1, pose=WITHOUT_THE_ROBOT)
    assert_stopped(*looks(rig, lambda _: rig.bump((0.01, 0, 0))), "3 separate objects")


@pytest.mark.parametrize("forget", [lambda _: None, resumed])
def test_objects_that_were_all_pushed_alike_are_no_bump(forget):
    rig = Rig(SPREAD, PANDA, 2)
    result, events = looks(
        rig, lambda context: [forget(context), *(rig.push(n, (0, 0.02, 0)) for n in SPOTS)]
    )
    assert (result.status, events) == ("success", {"appeared", "moved unexpectedly"})


@pytest.mark.parametrize("hidden", [np.s_[:130, 300:420], np.s_[:130, 230:420]])
def test_something_in_front_of_the_robot_is_no_bump(hidden):
    rig = Rig(TOWER, PANDA, 1)
    capture = rig.capture

    def with_a_board():
        frame = capture()
        frame.depth[hidden] = np.linspace(0.98, 1.03, 130)[:, None]
        return frame

    assert looks(rig, lambda _: setattr(rig, "capture", with_a_board))[0].status == "success"


def test_a_wrong_calibration_is_noticed_at_the_first_look():
    rig = Rig(TOWER, PANDA, 1)
    rig.calibration = rig.pose.shifted((0, 0.025, 0))
    assert_stopped(*looks(rig), "the robot is seen 25 mm from where it is")


def test_a_bump_during_a_step_stops_the_task_after_it():
    rig = Rig(SPREAD, PANDA, 1)
    rig.step_started = lambda _: rig.bump((0, -0.01, 0))
    result = Executive(rig).achieve("on(red cube, green cube) and on(blue cylinder, red cube)")
    assert (result.status, len(result.steps)) == ("failure", 1)
    assert "the camera has moved" in result.reason


@pytest.mark.parametrize("spot", [(0.5, 0.1, 0.1), (0.5, 0.07, 0.12), (0.45, -0.08, 0.1), (0.55, 0.12, 0.15)])
def test_the_robots_own_hand_before_its_base_is_no_bump(spot):
    rig = Rig(TOWER, PANDA, 0)
    over_the_work = solve_ik(PANDA, Pose.at(spot, yaw=1.5, roll=np.pi), PANDA.home)
    assert looks(rig, lambda _: rig.put_arm(over_the_work))[0].reason is None
