"""What the arm cannot see, and what comes into its way."""

from dataclasses import replace

import numpy as np
import pytest

from robostream_bt.execution.path_watch import PathWatch
from robostream_bt.geometry import Kind, Shape
from robostream_sim.embedded.backend import EmbeddedBackend
from scenes import run, scene_of
from worlds import piece

GOAL = "on(orange cube, purple marker)"
CUBE, MARKER = piece("orange cube", at=(0.48, -0.24)), piece("purple marker", at=(0.52, 0.24))
POST = piece("green post", at=(0.5, 0.1), shape=Shape(Kind.BOX, (0.06, 0.06, 0.24)))


def harms(done):
    return [harm for harm in done.backend.record.harms if harm.shift > 0.01 or harm.force > 25]


@pytest.mark.parametrize(("side", "y"), [(-1, 0.065), (1, 0.065), (1, 0.074)])
def test_what_hides_beside_the_object_is_not_hit(side, y):
    screen = piece("white screen", at=(0.66, 0.0), shape=Shape(Kind.BOX, (0.02, 0.14, 0.27)))
    hidden = piece("cyan slab", at=(0.5, side * y), shape=Shape(Kind.BOX, (0.07, 0.02, 0.08)))
    cube = piece("orange cube", at=(0.5, side * 0.12), yaw=35)
    done = run(scene_of(cube, piece("purple marker", at=(0.44, side * 0.26)), screen, hidden), GOAL)
    assert (done.result.status, done.fault(GOAL), harms(done)) == ("success", None, [])


def test_what_is_put_in_the_way_stops_the_arm_and_is_gone_round():
    done = run(scene_of(CUBE, MARKER, POST, disturbances=[{"during_step": 1, "add": "green post"}]), GOAL)
    assert (done.outcomes[0], done.outcomes[-1], done.fault(GOAL)) == ("interrupted", "ok", None)
    assert "something has come into the way" in done.result.steps[0].reason
    assert (harms(done), done.result.collisions) == ([], [])


def test_what_the_arm_knocks_is_the_robots_doing_even_if_the_goal_is_reached(monkeypatch):
    def look_away(watch, whole):
        while True:
            yield

    monkeypatch.setattr(PathWatch, "watch", look_away)
    monkeypatch.setattr(PathWatch, "confirm", lambda watch, whole: iter(()))
    post = {**POST, "at": (0.36, -0.08)}
    moved = {"during_step": 1, "move": "green post", "to": POST["at"]}
    done = run(scene_of(CUBE, MARKER, post, disturbances=[moved]), GOAL)
    assert [harm.name for harm in harms(done)] == ["green post"]
    assert (done.result.status, bool(done.result.collisions)) == ("success", True)
    assert {event["source"] for event in done.events("collided")} == {"action 1"}


def test_what_gives_no_depth_is_not_taken_for_empty_space(monkeypatch):
    black = {**POST, "name": "black post"}
    capture = EmbeddedBackend.__init__

    def without_depth_where_dark(backend, *arguments, **options):
        capture(backend, *arguments, **options)
        take = backend.camera.capture

        def blinded():
            frame = take()
            return replace(frame, depth=np.where(frame.color.max(axis=2) < 50, 0, frame.depth))

        backend.camera.capture = blinded

    monkeypatch.setattr(EmbeddedBackend, "__init__", without_depth_where_dark)
    done = run(scene_of(CUBE, MARKER, black), GOAL)
    assert sum(event["source"] == "initial scene" for event in done.events("appeared")) == 2
    assert (done.result.status, done.fault(GOAL), harms(done)) == ("success", None, [])
