from types import SimpleNamespace

import numpy as np
import pytest

from robostream_bt.geometry import Pose
from robostream_bt.ros.tracking_error import Stillness, off_path
from robostream_bt.ros.transforms import Transforms


def stamped(parent, child, values):
    shift, turn = (
        SimpleNamespace(**dict(zip("xyzw", part, strict=False))) for part in (values[:3], values[3:])
    )
    transform = SimpleNamespace(translation=shift, rotation=turn)
    return SimpleNamespace(header=SimpleNamespace(frame_id=parent), child_frame_id=child, transform=transform)


def test_a_camera_on_another_branch_of_tf_is_found_from_the_base():
    base, stand, eye = Pose.at((1, 0, 0), 1.0), Pose.at((0, 2, 1), 0.3, 0.5), Pose.at((0, 0.1, 0), roll=1.2)
    transforms = Transforms()
    links = (("world", "base", base), ("/world", "stand", stand), ("stand", "eye", eye))
    transforms.add(stamped(parent, child, pose.to_list()) for parent, child, pose in links)
    assert transforms.pose("eye", "base").matrix == pytest.approx(
        (base.inverse() @ stand @ eye).matrix, abs=1e-5
    )


def test_loops_and_broken_transforms_join_nothing():
    transforms, same = Transforms(), Pose().to_list()
    transforms.add([stamped("a", "b", same), stamped("b", "a", same), stamped("a", "base", [0.0] * 7)])
    assert transforms.pose("b", "base") is None


def test_an_arm_between_two_far_samples_is_on_its_path():
    path = np.array([[0.0, 0.0], [0.0, 0.0], [1.0, 0.0], [1.0, 1.0]])
    assert off_path(path, np.array([0.5, 0.02])) == pytest.approx([0, 0.02])


def test_a_slow_drift_is_not_stillness():
    stillness = Stillness(0.001)
    assert max(stillness.see(tick / 100, np.array([tick * 0.0002])) for tick in range(100)) < 0.06
