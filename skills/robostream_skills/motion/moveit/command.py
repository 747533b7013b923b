"""``robostream check-moveit``."""

from __future__ import annotations

import json
import sys
from contextlib import closing

import typer

from robostream_bt.cli import options
from robostream_bt.cli.flags import Flags, with_flags
from robostream_bt.cli.panels import Job, for_job
from robostream_bt.robot import load_robot
from robostream_bt.ros.packages import is_installed
from robostream_bt.settings import load_settings
from robostream_skills.motion.moveit import MoveItMotion
from robostream_skills.motion.moveit.configuration import configure
from robostream_skills.motion.moveit.move_group import watch


@for_job(Job.SET_UP)
@with_flags("robot")
def check_moveit(
    *, flags: Flags, config: options.ConfigOption = None, as_json: options.JsonOption = False
) -> None:
    """Test the installed MoveIt on known motions. It needs no robot, and nothing moves."""
    from robostream_skills.motion.moveit.selftest import fault, trials  # it imports MuJoCo

    robot, checks = load_robot(load_settings(flags, config).robot), []

    def report(claim: str, problem: str | None) -> None:
        checks.append({"claim": claim, "ok": problem is None, "reason": problem})
        line = f"ok      {claim}" if problem is None else f"FAILED  {claim}: {problem}"
        print(line, file=sys.stderr if as_json else sys.stdout, flush=True)

    with closing(MoveItMotion(robot, move_group=False)) as planner:
        report(f"MoveIt starts, and its model agrees with the robot '{robot.name}'", None)
        for trial in trials(robot):
            report(trial.claim, fault(planner, robot, trial))
    configuration = configure(robot)
    if configuration.move_group is not False and is_installed("rclpy"):
        with closing(watch(configuration)) as move_group:
            surroundings = move_group.surroundings()
        if surroundings.node:
            report(f"the scene of {surroundings.node} is read: {surroundings.summary}", None)
        else:
            print("No move_group is running for this arm.", file=sys.stderr)
    passed = all(check["ok"] for check in checks)
    if as_json:
        print(json.dumps({"format": 1, "status": "success" if passed else "failure", "checks": checks}))
    raise typer.Exit(0 if passed else 1)
