"""A small task in the manner of RLBench's own: two blocks of the variation's colour, and one other."""

import numpy as np
from pyrep.const import PrimitiveShape
from pyrep.objects import Dummy, Shape

from rlbench.backend.task import Task

_COLORS = (("red", (0.8, 0.15, 0.15)), ("blue", (0.15, 0.3, 0.8)))
_SIDE = 0.05
_PLACES = {"target0": (0, -0.12), "target1": (-0.03, 0.12), "distractor0": (0.1, 0)}


class StackBlocks(Task):
    def load(self):
        base = Dummy.create()
        base.set_name(self.name)
        for name, (x, y) in _PLACES.items():
            block = Shape.create(PrimitiveShape.CUBOID, [_SIDE] * 3)
            block.set_name(f"stack_blocks_{name}")
            block.set_detectable(True)
            block.set_position([x, y, _SIDE / 2])
            block.set_parent(base)
        return base

    def init_task(self):
        self._blocks = [Shape(f"stack_blocks_{name}") for name in _PLACES]
        self.register_graspable_objects(self._blocks)
        self.register_success_conditions([self])

    def init_episode(self, index):
        for block, shade in zip(self._blocks, (index, index, 1 - index), strict=True):
            block.set_color(_COLORS[shade][1])
        return [f"stack 2 {_COLORS[index][0]} blocks", f"make a tower of the {_COLORS[index][0]} blocks"]

    def variation_count(self):
        return len(_COLORS)

    def condition_met(self):
        apart = np.abs(self._blocks[0].get_position() - self._blocks[1].get_position())
        stacked = np.all(np.abs(apart - (0, 0, _SIDE)) < 0.01)
        return stacked and not self.robot.gripper.get_grasped_objects(), False
