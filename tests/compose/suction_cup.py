"""A user's suction cup, in one file: what its feedback means, and where it can take hold."""

import numpy as np

from robostream_bt.geometry import Pose
from robostream_bt.planning.grasp import Grasp

SEALED = 0.5  # of a full vacuum
LIP = 0.009  # m past the tool point


class SuctionCup:
    def __init__(self, robot):
        pass

    def missed(self, now, name, width, tolerance):
        return None if self.may_hold(now) else f"the cup did not seal on {name}"

    def has_lost(self, gripped, now):
        return self.may_hold(gripped) and not self.may_hold(now)

    def has_let_go(self, gripped, now):
        return not self.may_hold(now)

    def may_hold(self, now):
        return now.signal > SEALED

    def load(self, now):
        return "something" if self.may_hold(now) else None

    def is_open(self, now, width):
        return not self.may_hold(now)

    def may_open_under_way(self, now, width):
        return False

    def loosened(self, now):
        return None


class FlatTops:
    def grasps(self, world, thing):
        if not thing.solid.shape.round:
            yield self.held(
                world, thing, Pose.at((*thing.solid.center[:2], thing.solid.top + LIP + 0.002), roll=np.pi)
            )

    def held(self, world, thing, tool):
        return Grasp(tool, 0.0, 0.0)
