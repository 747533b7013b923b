"""What the suite does not do to a backend that may be a real arm."""

from unittest import SkipTest

import pytest

from robostream_sim.conformance import CHECKS

NEEDS_NOTHING = {"members", "clock", "feedback", "result", "frame", "fresh-frame", "depth-units", "table"}


def as_hardware(commands):
    def alter(backend):
        backend.hardware = True
        for owner, name in ((backend.arm, "execute"), (backend.gripper, "move"), (backend.gripper, "grasp")):
            real = getattr(owner, name)
            setattr(owner, name, lambda *given, real=real: (commands.append(given), real(*given)))

    return alter


def test_nothing_moves_when_the_one_question_is_answered_no(altered):
    commands, questions = [], []
    with altered(as_hardware(commands), may_move=lambda: bool(questions.append(1))) as suite:
        verdicts = {name: suite.run(name) for name in CHECKS}
    assert (commands, questions) == ([], [1])
    assert {name for name in CHECKS if verdicts[name].status == "passed"} == NEEDS_NOTHING | {"close"}
    unseen = {name for name in CHECKS if "known scene" in verdicts[name].measured}
    assert unseen == {"deprojection", "colour", "contact", "grasp"}


def test_a_test_is_skipped_unless_it_allows_hardware_to_move(altered):
    with altered(as_hardware([])) as suite, pytest.raises(SkipTest, match="not allowed"):
        suite.require("reach")


def test_with_leave_it_moves_at_half_speed(altered):
    durations = []
    for hardware in (False, True):
        commands = []

        def alter(backend, commands=commands, hardware=hardware):
            as_hardware(commands)(backend)
            backend.hardware = hardware

        with altered(alter, may_move=lambda: True) as suite:
            suite.require("reach")
        durations.append(commands[0][0].duration)
    assert durations[1] == pytest.approx(2 * durations[0])


def test_hardware_is_not_moved_after_a_failure(altered):
    commands = []

    def alter(backend):
        as_hardware(commands)(backend)
        backend.annotate = lambda _: {}

    with altered(alter, may_move=lambda: True, scene_built=True) as suite:
        statuses = [suite.run(name).status for name in ("result", "reach", "colour")]
    assert (statuses, commands) == (["failed", "not run", "passed"], [])


def test_a_motion_into_a_keep_out_is_not_made(altered, tmp_path):
    (cell := tmp_path / "cell.yaml").write_text("keep_out: [{min: [0.4, 0.1, 0], max: [0.6, 0.3, 0.3]}]")
    commands = []
    with altered(as_hardware(commands), may_move=lambda: True, cell=cell) as suite:
        verdict = suite.run("reach")
    assert (verdict.status, commands) == ("not run", [])
    assert "keep-out" in verdict.measured
