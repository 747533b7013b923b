"""MoveIt 2, through moveit_py, as a motion planner. See docs/reference/moveit.md."""

from robostream_skills.motion.moveit.motion import MoveItMotion

__all__ = ["MoveItMotion"]
