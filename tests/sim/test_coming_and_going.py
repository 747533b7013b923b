"""Disturbances that add and remove objects, and those that wait for their moment."""

import pytest

from robostream_bt.errors import InputError
from robostream_sim.embedded.backend import EmbeddedBackend
from robostream_sim.remote import refuse_unsupported
from robostream_sim.scene import load_scene
from sim.support import glide, hover
from worlds import PANDA

SCENE = """\
format: 1
objects:
  - {name: base, shape: box, size: [0.05, 0.05, 0.05], color: red, at: [0.5, 0.15]}
  - {name: top, shape: box, size: [0.03, 0.03, 0.03], color: blue, on_top_of: base}
  - {name: can, shape: cylinder, size: [0.05, 0.05, 0.12], color: green, at: [0.5, -0.15]}
disturbances:
"""


@pytest.fixture
def scene(tmp_path):
    def with_disturbances(*lines):
        (tmp_path / "s.yaml").write_text(SCENE + "".join(f"  - {{{line}}}\n" for line in lines))
        return load_scene(tmp_path / "s.yaml")

    return with_disturbances


def step(backend, number):
    backend.step_started(number)
    backend.step_finished(number)


def green_pixels(backend):
    red, green, _ = backend.camera.capture().color.astype(int).transpose(2, 0, 1)
    return (green > red + 70).sum()


def test_an_object_is_neither_there_nor_seen_until_it_is_added(scene):
    backend = EmbeddedBackend(scene("after_step: 1, add: can"), PANDA)
    assert (set(backend.truth()), green_pixels(backend)) == ({"base", "top"}, 0)
    step(backend, 1)
    assert backend.truth()["can"].center == pytest.approx((0.5, -0.15, 0.06), abs=0.001)
    assert green_pixels(backend) > 1000


def test_an_added_object_lands_on_what_is_there(scene):
    backend = EmbeddedBackend(scene("after_step: 1, add: can, to: [0.5, 0.15]"), PANDA)
    step(backend, 1)
    assert backend.truth()["can"].bottom == pytest.approx(0.08, abs=0.001)


def test_an_object_goes_with_its_load_unless_it_is_lifted_out(scene):
    whole, alone = (
        EmbeddedBackend(scene(f"after_step: 1, remove: base, lift: {lift}"), PANDA) for lift in (False, True)
    )
    for backend in (whole, alone):
        backend.advance(2.0)
        step(backend, 1)
    assert set(whole.annotate({"steps": []})["truth"]) == {"can"}
    assert alone.truth()["top"].bottom == pytest.approx(0, abs=0.001)
    assert alone.record.harms == []


def test_an_object_can_go_and_come_back(scene):
    backend = EmbeddedBackend(scene("after_step: 2, add: can", "after_step: 1, remove: can"), PANDA)
    there = ["can" in backend.truth()]
    for number in (1, 2):
        step(backend, number)
        there.append("can" in backend.truth())
    assert there == [True, False, True]


def test_a_delay_counts_from_the_start_of_the_step_and_ends_with_it(scene):
    late = "during_step: 1, delay: 60, remove: top"
    backend = EmbeddedBackend(scene("during_step: 1, delay: 0.5, add: can", late), PANDA)
    backend.advance(1.0)
    backend.step_started(1)
    backend.advance(0.4)
    assert "can" not in backend.truth()
    backend.advance(0.2)
    assert set(backend.truth()) == {"base", "top", "can"}
    backend.step_finished(1)
    assert set(backend.truth()) == {"base", "can"}


def test_nothing_is_put_where_the_hand_is(scene):
    backend = EmbeddedBackend(scene("during_step: 1, delay: 0, add: can"), PANDA)
    hover(backend, (0.5, -0.15, 0.05))
    backend.step_started(1)
    backend.advance(0.5)
    assert "can" not in backend.truth()
    glide(backend, (0.5, -0.15, 0.3))
    assert "can" in backend.truth()


def test_a_resumed_world_has_what_had_been_added_and_removed(scene, tmp_path):
    script = scene("after_step: 1, add: can", "after_step: 1, remove: top")
    backend = EmbeddedBackend(script, PANDA, directory=tmp_path)
    step(backend, 1)
    backend.advance(0.05)
    backend.close()
    assert set(EmbeddedBackend(script, PANDA, directory=tmp_path, resume=True).truth()) == {"base", "can"}


@pytest.mark.parametrize(
    ("lines", "line", "cause"),
    [
        (["after_step: 1, add: cane"], 7, "no object is named 'cane'"),
        (["after_step: 1, add: can", "after_step: 2, add: can"], 8, "can is already on the table"),
        (["after_step: 2, add: can", "after_step: 1, move: can"], 8, "can is not on the table"),
        (["after_step: 1, add: base"], 4, "nothing can stand on it"),
        (["after_step: 1, delay: 2, remove: can"], 7, "delay goes with during_step"),
        (["after_step: 1, remove: can, to: [0.5, 0]"], 7, "to goes with move or add"),
    ],
)
def test_a_script_that_cannot_happen_is_refused_with_its_line(scene, lines, line, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        scene(*lines)
    assert refusal.value.line == line


def test_a_simulator_that_cannot_do_it_says_so(scene):
    with pytest.raises(InputError, match="Gazebo has no disturbances with add"):
        refuse_unsupported(scene("after_step: 1, add: can"), "Gazebo")
