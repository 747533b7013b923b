"""An action mode that takes one sample of a trajectory for each step of the simulator."""

from __future__ import annotations

from typing import Any

import numpy as np
from pyrep.const import ObjectType
from rlbench.action_modes.action_mode import ActionMode
from rlbench.backend.exceptions import InvalidActionError

_PASSES = 10  # the physics engine's 5 ms passes in one step, each of which reports its contacts


class Streaming(ActionMode):  # type: ignore[misc]
    """An action is the arm's joint targets, each finger's target and force, and 1 if the fingers press.

    RLBench's own modes plan their own paths, or drop their target after each step. Here it stands.

    Attributes:
        gripped: the graspable object that both fingers touch.
        force: the newtons with which the hand and that object meet anything else.
        attached: every object that has been made a child of the gripper.
    """

    def __init__(self, attach: bool) -> None:
        super().__init__(self, self)
        self._attach = attach
        self.gripped: Any = None
        self.force = 0.0
        self.attached: list[Any] = []
        self.graspable: list[Any] = []

    def set_control_mode(self, robot: Any) -> None:
        """RLBench calls this as it launches."""
        self.robot = robot
        robot.arm.set_control_loop_enabled(True)
        robot.gripper.set_control_loop_enabled(True)
        self._hand = _solid_parts(robot.gripper)
        self._fingers = [
            {part.get_handle() for part in _solid_parts(joint)} for joint in robot.gripper.joints
        ]

    def action_shape(self, scene: Any) -> int:
        return len(scene.robot.arm.joints) + 3

    def action(self, scene: Any, action: Any) -> None:
        if np.shape(action) != (self.action_shape(scene),) or not np.all(np.isfinite(action)):
            raise InvalidActionError(f"an action is {self.action_shape(scene)} finite numbers, not {action}")
        *targets, finger, force, pressing = map(float, action)
        gripper = scene.robot.gripper
        scene.robot.arm.set_joint_target_positions(targets)
        gripper.set_joint_target_positions([finger] * len(gripper.joints))
        gripper.set_joint_forces([force] * len(gripper.joints))
        if not pressing:
            gripper.release()
        elif self._attach and self.gripped is not None and gripper.grasp(self.gripped):
            self.attached += [self.gripped] * (self.gripped not in self.attached)
        scene.step()
        self.graspable = scene.task.get_graspable_objects()
        self._feel()

    def _feel(self) -> None:
        contacts = [contact for part in self._hand for contact in part.get_contact()]
        pairs = [set(contact["contact_handles"]) for contact in contacts]
        touched = [set().union(*(pair for pair in pairs if pair & finger)) for finger in self._fingers]
        between = [item for item in self.graspable if all(item.get_handle() in side for side in touched)]
        # An attached object no longer needs to touch the fingers.
        self.gripped = next(iter([*self.robot.gripper.get_grasped_objects(), *between]), None)
        own = {part.get_handle() for part in self._hand}
        if self.gripped is not None:
            contacts += self.gripped.get_contact()
            own.add(self.gripped.get_handle())
        outer = [contact["contact"][3:6] for contact in contacts if set(contact["contact_handles"]) - own]
        self.force = sum(float(np.linalg.norm(force)) for force in outer) / _PASSES


def _solid_parts(root: Any) -> list[Any]:
    shapes = root.get_objects_in_tree(object_type=ObjectType.SHAPE, exclude_base=False)
    return [shape for shape in shapes if shape.is_respondable()]
