"""How long a controller has been silent, by a ROS clock that the test sets."""

from types import SimpleNamespace

import pytest

from robostream_bt.ros import action_goal


@pytest.mark.parametrize(
    ("ros_seconds", "wall_seconds", "silence"),
    [(3.0, 3.0, 3.0), (5.0, 0.25, 0.25), (0.0, 9.0, 0.0)],
    ids=["a real robot", "a clock that leaps", "a paused simulator"],
)
def test_silence_counts_only_as_far_as_both_clocks_agree(monkeypatch, ros_seconds, wall_seconds, silence):
    wall = iter([100.0, 100.0 + wall_seconds])
    monkeypatch.setattr(action_goal, "time", SimpleNamespace(monotonic=lambda: next(wall)))
    connection = SimpleNamespace(now=lambda: 7.0, soon=lambda work: None)
    goal = action_goal.ActionGoal(SimpleNamespace(connection=connection), None)
    assert goal.silence(7.0 + ros_seconds) == silence
