"""MoveIt's error codes in words."""

from __future__ import annotations

from moveit_msgs.msg import MoveItErrorCodes

_NO_PATH = "no collision-free path was found"
_OUT_OF_LIMITS = "the arm starts outside its joint limits"
_BAD_GOAL = "the goal is outside the joint limits, or in collision"
_MISCONFIGURED = "MoveIt's parameters do not fit the request; try 'robostream check-moveit'"
_FREE = {
    "PLANNING_FAILED": _NO_PATH,
    "TIMED_OUT": f"{_NO_PATH} in the planning time",
    "INVALID_MOTION_PLAN": "the path that was found is not valid",
    "START_STATE_IN_COLLISION": "the arm starts in collision",
    "START_STATE_INVALID": _OUT_OF_LIMITS,
    "INVALID_ROBOT_STATE": _OUT_OF_LIMITS,
    "GOAL_IN_COLLISION": _BAD_GOAL,
    "INVALID_GOAL_CONSTRAINTS": _BAD_GOAL,
    "NO_IK_SOLUTION": "the pose is out of the arm's reach",
    "INVALID_GROUP_NAME": _MISCONFIGURED,
    "INVALID_LINK_NAME": _MISCONFIGURED,
    "FAILURE": _MISCONFIGURED,
}
_STRAIGHT = _FREE | {
    "PLANNING_FAILED": "a joint would have to move too fast along the line, as near a singularity",
    "NO_IK_SOLUTION": "the line leaves the arm's reach",
}


def reason_for(code: int, straight: bool) -> str:
    """What it means for the motion, and then MoveIt's own name for it."""
    codes = {getattr(MoveItErrorCodes, name): name for name in dir(MoveItErrorCodes) if _is_code(name)}
    name = codes.get(code, f"error {code}")
    return f"{(_STRAIGHT if straight else _FREE).get(name, 'no motion was found')} (MoveIt: {name})"


def is_too_fast(code: int) -> bool:
    """Whether Pilz has refused a line for a joint's speed or acceleration."""
    return bool(code == MoveItErrorCodes.PLANNING_FAILED)


def _is_code(name: str) -> bool:
    return name.isupper() and isinstance(getattr(MoveItErrorCodes, name), int)
