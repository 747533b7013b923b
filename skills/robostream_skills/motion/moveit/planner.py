"""Plans with moveit_py. Only MoveIt's own process imports this."""

from __future__ import annotations

import math
import pickle
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from itertools import dropwhile
from tempfile import TemporaryFile
from typing import Any

import numpy as np
import yaml
from moveit.core.planning_scene import PlanningScene
from moveit.core.robot_state import RobotState
from moveit.planning import MoveItPy, PlanRequestParameters

from robostream_bt.errors import ComponentError, InputError
from robostream_bt.geometry import Array, Pose
from robostream_bt.robot import MotionError, MotionRequest, Trajectory
from robostream_skills.motion.moveit.arches import routes
from robostream_skills.motion.moveit.backdrop import Backdrop
from robostream_skills.motion.moveit.configuration import ATTEMPTS, Configuration
from robostream_skills.motion.moveit.description import GROUP
from robostream_skills.motion.moveit.limits import CARTESIAN_LIMITS
from robostream_skills.motion.moveit.messages import stamped
from robostream_skills.motion.moveit.reasons import is_too_fast, reason_for
from robostream_skills.motion.moveit.resampling import resampled, spaced, waypoints
from robostream_skills.motion.moveit.scene import Scene
from robostream_skills.motion.moveit.surroundings import Surroundings
from robostream_skills.motion.posture import ARM_ROOM, goal_postures
from robostream_skills.motion.time_parameterization import joined

#: Keeps it off a move_group's topics under a middleware whose discovery cannot be turned off.
NAMESPACE = "robostream_moveit"
#: A free motion keeps the largest (m) that its ends allow.
_MARGINS = (2 * ARM_ROOM, ARM_ROOM, ARM_ROOM / 2, ARM_ROOM / 4, 0.0)
_GRAZE = -0.0005  # m: a straight motion may come this close, as fitted shapes are no more exact
_CHECK_STEP = 0.008  # rad between checked states: about 5 mm at the tool
_PAST_LIMIT = 0.002  # rad by which a measured start may lie past a limit; MoveIt allows none
_RAMP = 0.3  # s at least to reach a line's speed, so that Pilz's 0.1 s samples show the ramp
_LEAST_SCALING = 0.00011  # Pilz refuses a factor of 0.0001 or less
_SAME_POSITION, _SAME_ANGLE = 0.001, 0.005  # m and rad within which two tool poses agree
_POSTURES_COMPARED = 8

Scenes = Callable[[float], Scene]


class Planner:
    def __init__(self, configuration: Configuration) -> None:
        self._robot, self._description = configuration.robot, configuration.description
        self._parameters = configuration.parameters
        # Not config_dict, whose file is written for a node outside any namespace, and never removed.
        self._file = TemporaryFile("w")  # noqa: SIM115
        yaml.safe_dump({"/**": {"ros__parameters": dict(self._parameters)}}, self._file)
        self._file.flush()
        self._moveit = MoveItPy(
            node_name="planner",
            name_space=NAMESPACE,
            launch_params_filepaths=[f"/dev/fd/{self._file.fileno()}"],
            provide_planning_service=False,
        )
        self._check_model()
        self._component = self._moveit.get_planning_component(GROUP)
        self._empty = PlanningScene(self._moveit.get_robot_model())
        self._backdrops: dict[bytes, Backdrop] = {}

    def plan(self, request: MotionRequest, surroundings: Surroundings | None = None) -> Trajectory:
        start = np.clip(request.start, self._robot.lower, self._robot.upper)
        if (past := np.abs(start - request.start)).max() > _PAST_LIMIT:
            joint = self._description.joints[past.argmax()]
            raise MotionError(f"at the start, {joint} is {past.max():.3f} rad past its limit", request)
        request = replace(request, start=start)
        if not isinstance(request.goal, Pose):
            past = np.abs(np.clip(request.goal, self._robot.lower, self._robot.upper) - request.goal)
            if past.any():  # MoveIt would end at the limit instead, and call that a success
                joint = self._description.joints[past.argmax()]
                raise MotionError(
                    f"at the goal, {joint} would be {past.max():.3f} rad past its limit", request
                )
        scenes = self._scenes(request, surroundings or Surroundings())
        if request.straight and isinstance(request.goal, Pose):
            return self._straight(request, request.goal, scenes)
        return self._free(request, scenes)

    def _scenes(self, request: MotionRequest, surroundings: Surroundings) -> Scenes:
        lasting = replace(surroundings, octomap=None).above(request.table_height)
        if (key := pickle.dumps(lasting)) not in self._backdrops:
            self._backdrops = {key: Backdrop(self._empty, self._description, lasting)}
        if octomap := surroundings.octomap:
            known = list(request.obstacles.values())
            if (held := request.held) is not None:
                known.append(held.moved(self._robot.tool_pose(request.start) @ held.pose))
            octomap = octomap.without(request.table_height, known)
        return cache(partial(Scene, self._description, self._backdrops[key], octomap, request))

    def _straight(self, request: MotionRequest, goal: Pose, scenes: Scenes) -> Trajectory:
        scene = scenes(_GRAZE)
        if collision := scene.first_collision([request.start]):
            raise MotionError(f"at the start, {collision}", request)
        options = PlanRequestParameters(self._moveit, "straight")
        fastest, briskest = (
            self._parameters[f"{CARTESIAN_LIMITS}.max_trans_{end}"] for end in ("vel", "acc")
        )
        speed = min(float(request.speed), options.max_velocity_scaling_factor * fastest)
        acceleration = min(options.max_acceleration_scaling_factor * briskest, speed / _RAMP)
        if ramp := float(max(request.ramps)):  # Pilz speeds up as it slows down, so the longer ramp is both
            acceleration = min(acceleration, speed**2 / (2 * ramp))
        target = stamped(goal, self._description.base)
        self._component.set_goal_state(pose_stamped_msg=target, pose_link=self._description.tool)
        for attempt in range(ATTEMPTS):
            # Pilz refuses a line that a joint cannot follow, where it could have gone more slowly.
            options.max_velocity_scaling_factor = max(speed / fastest / 2**attempt, _LEAST_SCALING)
            options.max_acceleration_scaling_factor = max(
                acceleration / briskest / 4**attempt, _LEAST_SCALING
            )
            response = self._ask(request, scene, options)
            if not is_too_fast(response.error_code.val):
                break
        trajectory = self._trajectory(request, response, speed)
        # Pilz looks at no obstacle.
        path = spaced(trajectory.positions, _CHECK_STEP)
        if collision := scene.first_collision(path):
            raise MotionError(collision, request)
        if collision := _arm_alone(scenes, request.start).first_collision(path):
            raise MotionError(collision.replace("hit", f"come within {ARM_ROOM * 1000:g} mm of", 1), request)
        return trajectory

    def _free(self, request: MotionRequest, scenes: Scenes) -> Trajectory:
        goal, margin = self._goal(request, scenes)
        clear = (
            route
            for route in routes(self._robot, request.start, goal)
            if not any(map(scenes(margin).collides, spaced(route, _CHECK_STEP)))
        )
        legs = []
        for corner in next(clear, [request.start, goal])[1:-1]:
            legs.append(self._leg(replace(request, goal=corner), corner, scenes, margin))
            request = replace(request, start=legs[-1].positions[-1])
        return joined([*legs, self._leg(request, goal, scenes, margin)])

    def _leg(self, request: MotionRequest, goal: Array, scenes: Scenes, margin: float) -> Trajectory:
        self._component.set_goal_state(robot_state=scenes(margin).state(goal))
        for _ in range(ATTEMPTS):
            response = self._ask(request, scenes(margin), PlanRequestParameters(self._moveit, "free"))
            trajectory = self._trajectory(request, response)
            if not any(map(scenes(margin / 2).collides, spaced(trajectory.positions, _CHECK_STEP))):
                return trajectory
        raise MotionError("no path was found that stays clear once it is smoothed", request)

    def _goal(self, request: MotionRequest, scenes: Scenes) -> tuple[Array, float]:
        """A posture for the goal, and the margin that both ends have."""
        margins = list(dropwhile(lambda margin: scenes(margin).collides(request.start), _MARGINS))
        if not margins:
            raise MotionError(f"at the start, {scenes(0.0).first_collision([request.start])}", request)
        blocked = []
        # Given a pose, OMPL would end in any posture, from which the next line might not be possible.
        arm_alone = _arm_alone(scenes, request.start)
        for posture in goal_postures(self._robot, request, lambda along: not arm_alone.collides(along)):
            for margin in margins:
                if not scenes(margin).collides(posture):
                    return posture, margin
            blocked.append(posture)
        raise MotionError(
            scenes(0.0).first_collision(blocked) or "the pose is out of the arm's reach", request
        )

    def _ask(self, request: MotionRequest, scene: Scene, options: Any) -> Any:
        self._component.set_start_state(robot_state=scene.state(request.start))
        return self._component.plan(single_plan_parameters=options, planning_scene=scene.native)

    def _trajectory(
        self, request: MotionRequest, response: Any, tool_speed: float | None = None
    ) -> Trajectory:
        if not response:
            raise MotionError(reason_for(response.error_code.val, tool_speed is not None), request)
        message = response.trajectory.get_robot_trajectory_msg().joint_trajectory
        times, positions = waypoints(message, self._description.joints)
        tool_pose = self._robot.tool_pose
        goal = request.goal if isinstance(request.goal, Pose) else tool_pose(request.goal)
        starts_right = np.allclose(positions[0], request.start, atol=_SAME_ANGLE)
        if not (starts_right and _agree(tool_pose(positions[-1]), goal)):
            raise MotionError("MoveIt's path does not lead from the start to the goal", request)
        return resampled(times, positions, self._robot, tool_speed)

    def _check_model(self) -> None:
        """Raises unless MoveIt's arm has our joints, and puts the tool where ours does."""
        robot, description, model = self._robot, self._description, self._moveit.get_robot_model()
        fault = partial(InputError, file=description.file) if description.file else ComponentError
        joints = model.get_joint_model_group(GROUP).active_joint_model_names
        if set(joints) != set(description.joints):
            raise fault(
                f"MoveIt moves the tool with {', '.join(joints)}, not with the joints of '{robot.name}'"
            )
        state = RobotState(model)
        state.set_to_default_values()
        size = (_POSTURES_COMPARED, len(joints))
        for posture in np.random.default_rng(0).uniform(robot.lower, robot.upper, size):
            state.joint_positions = dict(zip(description.joints, posture.tolist(), strict=True))
            state.update()
            base, tool = (
                Pose.from_matrix(state.get_global_link_transform(link))
                for link in (description.base, description.tool)
            )
            theirs, ours = base.inverse() @ tool, robot.tool_pose(posture)
            if not _agree(theirs, ours):
                gap = math.dist(theirs.position, ours.position) * 1000, math.degrees(theirs.angle_to(ours))
                raise fault(
                    f"MoveIt puts {description.tool} {gap[0]:.1f} mm and {gap[1]:.1f}° from where the robot"
                    f" '{robot.name}' has it; the URDF and the robot file must describe the same arm and hand"
                )


def _arm_alone(scenes: Scenes, start: Array) -> Scene:
    """With the room that the arm's links keep, or as much of it as they have at the start."""
    alone = (scenes(margin).for_the_arm_alone() for margin in _MARGINS[1:])
    return next((it for it in alone if not it.collides(start)), None) or scenes(_GRAZE).for_the_arm_alone()


def _agree(first: Pose, second: Pose) -> bool:
    return (
        math.dist(first.position, second.position) < _SAME_POSITION and first.angle_to(second) < _SAME_ANGLE
    )
