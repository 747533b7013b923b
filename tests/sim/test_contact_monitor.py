import pytest

from robostream_bt.geometry import Kind, Pose, Shape, Solid
from robostream_sim.embedded.backend import EmbeddedBackend
from robostream_sim.scene import Disturbance, Scene, SceneObject
from sim.support import glide, hover
from worlds import PANDA


def box(name, x, y, size=(0.04, 0.04, 0.04), bottom=0.0):
    return SceneObject(
        name, Solid(Shape(Kind.BOX, size), Pose.at((x, y, bottom + size[2] / 2))), (200, 40, 40)
    )


def in_step(*objects, moves, names=(), script=(), **options):
    backend = EmbeddedBackend(Scene(objects, script), PANDA, **options)
    truth = backend.truth()
    backend.step_announced(truth[moves], tuple(truth[name] for name in (moves, *names)))
    backend.step_started(1)
    return backend


def harms(backend):
    return {harm.name: harm for harm in backend.record.harms}


def peak_force(backend):
    return backend.annotate({"steps": []})["peak_force"]


def take(backend, point):
    hover(backend, point)
    backend.gripper.grasp(20)
    backend.advance(1.0)


def sweep(backend):
    """With shut fingers, through the place 0.5, 0."""
    backend.gripper.move(0.0)
    hover(backend, (0.44, 0.0, 0.02))
    glide(backend, (0.53, 0.0, 0.02))


CUBE, FAR = box("cube", 0.5, 0.0), box("far", 0.5, 0.25)
BOOK = box("book", 0.5, 0.0, (0.15, 0.15, 0.03))


def test_what_the_step_moves_may_be_pushed():
    backend = in_step(CUBE, FAR, moves="cube")
    sweep(backend)
    assert backend.truth()["cube"].center[0] > 0.54
    assert (harms(backend), peak_force(backend)) == ({}, 0)


def test_the_same_push_harms_a_bystander_and_what_that_runs_into():
    backend = in_step(CUBE, box("next", 0.55, 0.0), FAR, moves="far")
    sweep(backend)
    assert harms(backend)["cube"].shift == pytest.approx(backend.truth()["cube"].center[0] - 0.5, abs=0.002)
    assert harms(backend)["next"].shift > 0.03
    assert not any(harm.unforeseeable for harm in backend.record.harms)
    assert 0 < peak_force(backend) < 25


def test_the_force_on_a_bystander_is_what_the_wrist_feels_and_outlives_the_process(tmp_path):
    backend = in_step(BOOK, FAR, moves="far", directory=tmp_path)
    hover(backend, (0.5, 0.0, 0.05))
    free = backend._physics.data.sensordata[2]
    glide(backend, (0.5, 0.0, 0.03), 2.0)
    felt = abs(backend._physics.data.sensordata[2] - free)
    assert felt > 25
    assert harms(backend)["book"].force == pytest.approx(felt, rel=0.15)
    backend.close()
    resumed = EmbeddedBackend(Scene((BOOK, FAR)), PANDA, directory=tmp_path, resume=True)
    assert peak_force(resumed) == peak_force(backend) == round(harms(backend)["book"].force, 1)
    assert peak_force(backend) == 0  # as for a session's next run


def test_the_table_counts_for_the_peak_force():
    backend = in_step(FAR, moves="far")
    hover(backend, (0.5, 0.0, 0.0))
    assert peak_force(backend) > 25


@pytest.mark.parametrize(("names", "harmed"), [((), {"book"}), (("book",), set())])
def test_a_load_may_press_only_on_what_the_step_names(names, harmed):
    backend = in_step(box("cube", 0.5, 0.2), BOOK, moves="cube", names=names)
    take(backend, (0.5, 0.2, 0.03))
    glide(backend, (0.5, 0.2, 0.1))
    glide(backend, (0.5, 0.0, 0.1))
    glide(backend, (0.5, 0.0, 0.056))
    assert set(harms(backend)) == harmed
    assert (peak_force(backend) > 5) == bool(harmed)


def test_what_rides_along_is_not_harmed():
    backend = in_step(CUBE, box("die", 0.5, 0.0, (0.01, 0.01, 0.01), 0.04), moves="cube")
    take(backend, (0.5, 0.0, 0.02))
    glide(backend, (0.5, 0.0, 0.1))
    assert backend.truth()["die"].bottom > 0.1
    assert harms(backend) == {}


@pytest.mark.parametrize(("wait", "unforeseeable"), [(0.0, True), (0.6, False)])
def test_a_contact_is_unforeseeable_for_half_a_second_after_something_appears(wait, unforeseeable):
    script = (Disturbance(during_step=2, delay=0, add="cube"),)
    backend = in_step(CUBE, FAR, moves="far", script=script)
    backend.gripper.move(0.0)
    hover(backend, (0.44, 0.0, 0.03))
    backend.step_started(2)
    backend.advance(wait)
    glide(backend, (0.5, 0.0, 0.03), 0.5)
    (harm,) = backend.record.harms
    assert (harm.name, harm.step, harm.unforeseeable) == ("cube", 2, unforeseeable)
    assert harm.shift > 0.01


def test_what_someone_else_topples_is_not_held_against_the_robot():
    tower = CUBE, box("top", 0.5, 0.0, bottom=0.04)
    backend = in_step(*tower, FAR, moves="far", script=(Disturbance(after_step=1, topple="top"),))
    backend.step_finished(1)
    assert backend.truth()["top"].bottom < 0.01
    assert harms(backend) == {}
