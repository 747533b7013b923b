import numpy as np

from pyrep.objects import Dummy, Object
from pyrep.world import WORLD


class _Component(Object):
    def __init__(self, name, rows):
        super().__init__(name)
        self._rows = rows
        self.joints = [Object(f"{name}_joint{n + 1}") for n in range(rows.stop - rows.start)]

    def get_joint_positions(self):
        return WORLD.positions[self._rows].tolist()

    def get_joint_velocities(self):
        return WORLD.built().data.qvel[self._rows].tolist()

    def set_joint_positions(self, positions, disable_dynamics=False):
        """The physics engine pulls a dynamic joint straight back."""
        if disable_dynamics:
            self._set(WORLD.positions, positions)
            self._set(WORLD.targets, positions)
            WORLD.physics = None

    def set_joint_target_positions(self, positions):
        self._set(WORLD.targets, positions)

    def set_joint_forces(self, forces):
        self._set(WORLD.forces, forces)

    def set_control_loop_enabled(self, value):
        WORLD.controlled[self._rows] = value

    def _set(self, array, values):
        if len(values) != len(self.joints):
            raise RuntimeError(f"{len(values)} values were given for {len(self.joints)} joints")
        array[self._rows] = values


class Panda(_Component):
    def __init__(self):
        super().__init__("Panda", slice(0, 7))

    def get_tip(self):
        return Dummy("Panda_tip")


class PandaGripper(_Component):
    def __init__(self):
        super().__init__("Panda_gripper", slice(7, 9))
        self._attach_point, self._parents = Object("Panda_gripper_attachPoint"), []

    def grasp(self, obj):
        near = np.linalg.norm(obj.get_position() - self._attach_point.get_position()) < 0.06
        detected = near and "detectable" in obj._node.flags
        if detected and obj not in self.get_grasped_objects():
            self._parents.append((obj, obj.get_parent()))
            obj.set_parent(self._attach_point)
        return detected

    def release(self):
        while self._parents:
            held, parent = self._parents.pop()
            held.set_parent(parent)

    def get_grasped_objects(self):
        return [held for held, _ in self._parents]
