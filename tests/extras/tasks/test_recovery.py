import numpy as np
import pytest

from robostream_bt.engine import Action, Status
from robostream_bt.executive import Executive
from robostream_bt.geometry import Kind, Shape
from robostream_bt.robot import Cell, load_robot
from robostream_sim.embedded.backend import EmbeddedBackend
from scenes import run, scene_of
from worlds import piece, tower

RED, BLUE = piece("red cube", at=(0.5, 0.15)), piece("blue cube", at=(0.5, -0.15), yaw=25)
GOAL = "on(red cube, blue cube)"


def disturbed(**disturbance):
    done = run(scene_of(RED, BLUE, disturbances=[disturbance]), GOAL)
    assert (done.result.status, done.fault(GOAL)) == ("success", None)
    return done


def test_a_slip_interrupts_the_skill_and_is_put_down_to_the_action():
    done = disturbed(during_step=1, drop=True)
    assert done.outcomes == ["slipped", "ok"]
    assert [event["source"] for event in done.events("moved unexpectedly")] == ["action 1"]


def test_a_grasp_on_nothing_is_noticed():
    assert disturbed(during_step=1, miss=True).outcomes == ["missed", "ok"]


def test_a_destination_that_moves_interrupts_the_carry_and_the_object_is_not_put_down_meanwhile():
    done = disturbed(during_step=1, move="blue cube", to=(0.62, -0.05))
    assert done.outcomes == ["interrupted", "ok"]
    assert done.backend.record.steps[0].gripped == "red cube"
    assert [event["source"] for event in done.events("moved unexpectedly")] == ["outside"]


@pytest.mark.parametrize("how", [{"undo": True}, {"topple": "red cube"}])
def test_a_last_step_that_is_undone_is_no_success_until_it_is_done_again(how):
    done = disturbed(after_step=1, **how)
    assert done.outcomes == ["ok", "ok"]
    assert done.events("moved unexpectedly")[0]["source"] == "outside"


def test_a_blocked_camera_is_waited_for_and_makes_no_events():
    done = disturbed(after_step=1, block_camera=5)
    assert done.outcomes == ["ok"]
    assert done.events("occluded") == done.events("disappeared") == []


def test_a_camera_that_stays_blocked_is_no_success():
    done = run(scene_of(RED, BLUE, disturbances=[{"after_step": 1, "block_camera": 1000}]), GOAL)
    assert (done.result.status, "camera" in done.result.reason) == ("failure", True)


def test_a_cube_is_found_under_its_slid_cup():
    goal = "covers(brown cup, red cube) then restored(all)"
    slide = {"after_step": 1, "move": "brown cup", "to": (0.42, -0.05)}
    done = run(scene_of(RED, "brown cup", disturbances=[slide]), goal)
    assert (done.fault(goal), done.outcomes) == (None, ["ok"] * 5)
    assert done.result.steps[1].directive.startswith("uncover")


def test_a_goal_that_ends_hidden_is_verified_from_memory():
    done = run(scene_of(RED, "brown cup"), "covers(the cup, red cube)", robot=load_robot("fr3"))
    assert (done.result.verified, done.fault("covers(brown cup, red cube)")) == ("remembered", None)


def test_a_solid_that_was_taken_for_a_cup_fails_with_the_reason_and_is_put_down():
    solid = piece("brown cylinder", shape=Shape(Kind.CYLINDER, (0.07, 0.07, 0.07)))
    done = run(scene_of(RED, solid), "covers(brown cup, red cube)")
    assert (done.result.status, "may not be hollow" in done.result.reason) == ("failure", True)
    assert done.backend.record.end.gripped is None


def test_an_impossible_goal_fails_before_anything_moves():
    done = run(scene_of(RED, "blue prism"), "on(red cube, blue prism)")
    assert (done.result.exit_status, done.result.steps) == (1, [])
    assert "no flat top" in done.result.reason


def test_identical_twins_are_stacked_and_told_apart():
    done = run(scene_of(RED, RED | {"at": (0.6, -0.1)}), "on(red cube, red cube) then restored(all)")
    assert (done.outcomes, done.fault("restored(all)")) == (["ok", "ok"], None)


def test_a_fixture_is_left_alone():
    done = run(scene_of(*tower("red cube", "grey cube"), BLUE), GOAL, cell=Cell(fixtures=["grey cube"]))
    assert (done.result.steps, "grey cube" in done.result.reason) == ([], True)


def test_the_arm_and_its_load_stay_out_of_a_keep_out_volume():
    cell = Cell(keep_out=[{"min": [0.35, -0.01, 0], "max": [0.65, 0.01, 0.25]}])
    done = run(scene_of(RED | {"at": (0.5, 0.22)}, BLUE | {"at": (0.5, -0.22)}), GOAL, cell=cell)
    postures = [record["arm"]["positions"] for record in done.records if "arm" in record]
    tools = [done.backend.robot.tool_pose(np.array(positions)).position for positions in postures]
    assert done.fault(GOAL) is None
    assert min(z for x, y, z in tools if abs(y) < 0.03 and 0.35 < x < 0.65) > 0.27


@pytest.mark.parametrize("to", [(0.54, 0.15), (0.58, 0.16)])
def test_a_cup_that_is_slid_in_front_of_its_cubes_old_place_is_lifted_to_find_out(to):
    slide = {"after_step": 2, "move": "brown cup", "to": to}
    goal = "covers(brown cup, red cube) then on(green cube, blue cube) then restored(red cube)"
    done = run(scene_of(RED, BLUE, "green cube", piece("brown cup", at=(0.4, 0)), disturbances=[slide]), goal)
    assert (done.result.verified, done.fault(goal)) == ("observed", None)


def test_twins_that_stand_flush_are_told_apart_by_the_goal_that_calls_them_cubes():
    scene = scene_of(RED, ("red cube", "red cube"), BLUE)
    done = run(scene, "on(red cube, blue cube) then restored(all)")
    assert (done.outcomes, done.fault("on(red cube 2, blue cube) then restored(all)")) == (["ok"] * 2, None)


def test_a_cube_goes_back_flush_against_its_neighbour():
    goal = "on(green cube, red cube) then restored(all)"
    done = run(scene_of(RED, piece("green cube", at=(0.5, 0.11))), goal, seed=0)
    assert (done.outcomes, done.fault(goal)) == (["ok"] * 2, None)


def test_the_cup_is_no_plain_cube():
    done = run(scene_of(RED, BLUE), "on(the cup, blue cube)")
    assert (done.result.exit_status, "nothing in view fits" in done.result.reason) == (2, True)


def test_a_fixture_that_fits_nothing_is_reported():
    done = run(scene_of(RED), "on(red cube, table)", cell=Cell(fixtures=["grey cube"]))
    assert "fixture 'grey cube'" in done.notices()[-1]


def test_a_node_that_raises_as_it_is_halted_does_not_cost_the_result():
    class Stubborn(Action):
        def on_start(self):
            executive.halt()
            return Status.RUNNING

        def on_running(self):
            return Status.RUNNING

        def on_halted(self):
            raise ValueError("not now")

    executive = Executive(EmbeddedBackend(scene_of(RED), load_robot("panda")))
    assert executive.run(Stubborn()).status == "halted"
