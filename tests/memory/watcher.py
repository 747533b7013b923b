"""A memory that is fed by the real camera and perception, on scenes that are changed between frames."""

from dataclasses import replace

import numpy as np

from robostream_bt.geometry import Pose
from robostream_bt.memory import Action, Cstg
from robostream_bt.perception import Perceiver
from robostream_bt.robot import Cell
from robostream_sim.embedded.backend import EmbeddedBackend
from scenes import scene_of
from worlds import PANDA, id_of


class Watcher:
    def __init__(self, *pieces, cell=None):
        self.memory, self.time = Cstg(PANDA, cell or Cell()), 0
        self.first = self.show(*pieces)

    def show(self, *pieces):
        self.camera = EmbeddedBackend(scene_of(*pieces), PANDA, seed=4).camera
        return self.look()

    def look(self):
        self.time += 1
        frame, arm = replace(self.camera.capture(), time=self.time), PANDA.solids(PANDA.home, 0.08)
        events = self.memory.update(Perceiver().observe(frame, arm, self.memory.expectations()))
        return {(event.kind.value, self.memory.world.name(event.subject), event.source) for event in events}

    def act(self, name, to, path=()):
        solid, id = self[name].solid, self[name].id
        planned = solid.moved(Pose(np.array([*to, solid.center[2]]), solid.pose.rotation))
        self.memory.action = Action(
            1, "a step", {id: planned}, Pose(), Pose(), [(np.array(p), 0.02) for p in path]
        )

    def __getitem__(self, name):
        return self.memory.world[id_of(self.memory.world, name)]
