import numpy as np

from robostream_bt.geometry import Pose
from robostream_bt.memory.hand_eye import HandEye

TRUE = np.array([0.002, -0.0015, 0.0])


def errors(turns, bias=0.0):
    """The error after each placement. A turn leaves the object ``bias`` off, between the fingers."""
    estimate, random = HandEye(), np.random.default_rng(0)
    for turn in turns:
        pick, release = Pose.at((0, 0, 0), 0.5), Pose.at((0, 0, 0), 0.5 + turn)
        left = TRUE - estimate.offset
        miss = left - release.rotation[:, 0] * (pick.rotation[:, 0] @ left)
        miss += np.sign(turn) * bias * release.rotation[:, 1]
        estimate.learn(pick, release, miss + random.normal(0, 0.0005, 3))
        yield np.linalg.norm(estimate.offset - TRUE)


def test_placements_that_turn_their_object_show_the_whole_offset():
    assert list(errors([1.5, -1.5] * 5))[-1] < 0.0006


def test_what_a_thousand_placements_cannot_show_does_not_wander_off():
    assert max(errors([0.005, -0.005] * 500, bias=0.0003)) < 0.004
