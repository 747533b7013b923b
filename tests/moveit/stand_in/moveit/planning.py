import copy
import ctypes
import os
import signal
from pathlib import Path

from builtin_interfaces.msg import Duration
from geometry_msgs.msg import PoseStamped
from moveit_msgs import msg
from strict_message import crossed
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from moveit import _ompl, _pilz
from moveit._parameters import Parameters
from moveit._problem import Problem, Refusal
from moveit.core.robot_model import RobotModel

_PLANNERS = {"ompl_interface/OMPLPlanner": _ompl, "pilz_industrial_motion_planner/CommandPlanner": _pilz}
_REQUEST_ADAPTERS = {
    f"default_planning_request_adapters/{name}": check
    for name, check in {
        "ValidateWorkspaceBounds": lambda problem: None,
        "CheckStartStateBounds": lambda problem: (
            not problem.within_bounds(problem.start) and "START_STATE_INVALID"
        ),
        "CheckStartStateCollision": lambda problem: (
            problem.collides(problem.start) and "START_STATE_IN_COLLISION"
        ),
    }.items()
}
_TIMING = "default_planning_response_adapters/AddTimeOptimalParameterization"


class MoveItPy:
    """The errors are those of MoveItCpp's constructor and PlanningPipeline::configure."""

    def __init__(
        self, node_name="moveit_py", name_space="", launch_params_filepaths=(), provide_planning_service=True
    ):
        node = "/" + f"{name_space}/{node_name}".lstrip("/")
        self._parameters = parameters = Parameters(launch_params_filepaths, node)
        if not {"robot_description", "robot_description_semantic"} <= parameters.keys():
            raise RuntimeError("Unable to configure planning scene monitor")
        self._model = RobotModel(parameters)
        self._pipelines = parameters.typed("planning_pipelines.pipeline_names", [])
        if not self._pipelines:
            raise RuntimeError("Failed to load planning pipelines from parameter server")
        for name in self._pipelines:
            planners = parameters.typed(f"{name}.planning_plugins", ["UNKNOWN"])
            adapters = [*self._adapters(name, "request"), *self._adapters(name, "response")]
            for plugin in {*planners, *adapters} - {*_PLANNERS, *_REQUEST_ADAPTERS, _TIMING}:
                raise RuntimeError(f"The plugin class {plugin} of that base class does not exist")
            if _PLANNERS[planners[0]] is _pilz:
                _pilz.initialize(parameters)

    def get_robot_model(self):
        return self._model

    def get_planning_component(self, planning_component_name):
        if planning_component_name not in self._model._groups:
            raise RuntimeError(f"Could not find joint model group '{planning_component_name}'.")
        return PlanningComponent(planning_component_name, self)

    def _adapters(self, pipeline, kind):
        return self._parameters.typed(f"{pipeline}.{kind}_adapters", [])


class PlanRequestParameters:
    """The defaults are those of PlanRequestParameters::load."""

    __slots__ = (
        "max_acceleration_scaling_factor",
        "max_velocity_scaling_factor",
        "planner_id",
        "planning_attempts",
        "planning_pipeline",
        "planning_time",
    )

    def __init__(self, moveit, namespace, /):
        for name, default in zip(self.__slots__, (1.0, 1.0, "", 5, "", 1.0), strict=True):
            setattr(self, name, moveit._parameters.typed(f"{namespace}.plan_request_params.{name}", default))


class PlanningComponent:
    def __init__(self, joint_model_group_name, moveit_py_instance):
        self._group, self._moveit = joint_model_group_name, moveit_py_instance
        self._start = self._goal = None

    def set_start_state(self, *, robot_state):
        self._start = copy.copy(robot_state)
        self._start.update()
        return True

    def set_goal_state(self, *, robot_state=None, pose_stamped_msg=None, pose_link=None):
        if (robot_state is None) == (pose_stamped_msg is None) or (pose_stamped_msg is None) != (
            pose_link is None
        ):
            raise ValueError("Must specify one goal, and a pose with its link")  # the binding's setGoal
        self._goal = copy.copy(robot_state) or crossed(pose_stamped_msg, PoseStamped), pose_link
        return True

    def plan(self, single_plan_parameters=None, *, planning_scene):
        if single_plan_parameters is None:
            raise ValueError("Cannot specify planning scene without specifying plan parameters")
        if code := _injected_fault():
            return MotionPlanResponse(code)
        # PlanningComponent::plan replaces the scene's state, and with it whatever was attached.
        planning_scene.current_state = copy.copy(self._start)
        problem = Problem(planning_scene, self._group, self._start, single_plan_parameters)
        try:
            trajectory = RobotTrajectory(problem.joints, *self._generate(problem))
        except Refusal as refusal:
            return MotionPlanResponse(getattr(msg.MoveItErrorCodes, str(refusal)))
        return MotionPlanResponse(msg.MoveItErrorCodes.SUCCESS, trajectory)

    def _generate(self, problem):
        """PlanningPipeline::generatePlan, which passes on a code and never its message."""
        pipeline, parameters = problem.options.planning_pipeline, self._moveit._parameters
        if self._goal is None:
            raise Refusal("INVALID_GOAL_CONSTRAINTS")  # PlanningComponent::plan
        if pipeline not in self._moveit._pipelines:
            raise Refusal("FAILURE")  # planWithSinglePipeline
        for adapter in self._moveit._adapters(pipeline, "request"):
            if code := _REQUEST_ADAPTERS[adapter](problem):
                raise Refusal(code)
        planner = _PLANNERS[parameters[f"{pipeline}.planning_plugins"][0]]
        times, path = planner.solve(problem, self._goal, parameters)
        if _TIMING in self._moveit._adapters(pipeline, "response"):
            return _ompl.timed(problem, path, parameters)
        return times, path


class MotionPlanResponse:
    def __init__(self, code, trajectory=None):
        self.error_code, self.trajectory = msg.MoveItErrorCodes(val=code), trajectory

    def __bool__(self):
        return self.error_code.val == msg.MoveItErrorCodes.SUCCESS


class RobotTrajectory:
    def __init__(self, joints, times, path):
        self._joints, self._times, self._path = joints, times, path

    def get_robot_trajectory_msg(self, joint_filter=()):
        """The joints come last first, as the message promises no order."""
        stamps = [divmod(int(time * 1e9), 10**9) for time in self._times]
        points = [
            JointTrajectoryPoint(positions=row[::-1], time_from_start=Duration(sec=sec, nanosec=nanosec))
            for row, (sec, nanosec) in zip(self._path.tolist(), stamps, strict=True)
        ]
        return msg.RobotTrajectory(
            joint_trajectory=JointTrajectory(joint_names=self._joints[::-1], points=points)
        )


def _injected_fault():
    file = Path(os.environ.get("STAND_IN_FAULT", ""))
    fault = file.read_text() if file.is_file() else ""
    if fault == "crash":
        os.kill(os.getpid(), signal.SIGSEGV)
    if fault == "hang":
        file.with_suffix(".pid").write_text(str(os.getpid()))
        ctypes.PyDLL(None).sleep(600)  # with the GIL held, as in the real plan()
    return int(fault or 0)
