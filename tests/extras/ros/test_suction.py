"""A suction cup, and the services that tell the arm its load."""

import json
import subprocess
from types import SimpleNamespace

import numpy as np
import pytest
from cell import Simulator, end, start_node, until
from franka_msgs.srv import SetLoad
from geometry_msgs.msg import Inertia
from ur_msgs.srv import SetPayload

from robostream_bt.errors import ComponentError
from robostream_bt.robot import Load, Outcome, load_robot
from robostream_bt.ros.config import RosConfig
from robostream_bt.ros.load_services import open_load_service
from robostream_bt.runs.journal import read_journal

SLAB = "name: slab, shape: box, size: [0.1, 0.1, 0.02], mass: 0.4"
SCENE = f"""format: 1
objects:
  - {{{SLAB}, color: red, at: [0.5, 0.1]}}
  - {{name: base, shape: box, size: [0.12, 0.12, 0.03], color: blue, at: [0.5, -0.12]}}
"""
ROBOT, SPACE = "fr3-suction", "cup"
LOAD = Load(0.5, np.array([0.0, 0.0, 0.019]), np.diag([1e-4, 2e-4, 3e-4]))  # 0.14 m from the flange
UR_IO = {"vacuum_switch": "ur", "vacuum_output": 16, "vacuum_sensor": "ur", "vacuum_input": 16}


@pytest.fixture(scope="module")
def cup(probe, tmp_path_factory):
    (scene := tmp_path_factory.mktemp("cup") / "scene.yaml").write_text(SCENE)
    clock = {"publish_clock": True, "real_time_factor": 3.0, "frame_rate": 0.75}
    process = start_node("simulator", namespace=SPACE, robot=ROBOT, scene=str(scene), **clock)
    yield Simulator(probe, f"/{SPACE}/simulator", process)
    end(process)


def finish(backend):
    until(lambda: backend.arm.state().outcome is not Outcome.MOVING and not backend.gripper.state().moving)


def test_a_heavy_slab_is_lifted_and_each_kind_of_sensor_reads_the_seal(cup, config_file, connect, tmp_path):
    (cell := tmp_path / "cell.yaml").write_text(f"format: 1\nobjects:\n  - {{{SLAB}}}\n")
    command = ["robostream", "run", "--goal", "held(slab)", "--no-approve", "--json", "--backend", "ros"]
    command += [
        "--robot",
        ROBOT,
        "--cell",
        cell,
        "--backend-config",
        config_file(namespace=SPACE, load="franka"),
    ]
    run = subprocess.run(command, cwd=tmp_path, stdout=subprocess.PIPE, timeout=600, check=False)
    result, truth = json.loads(run.stdout), cup.truth()
    assert (result["status"], result["reason"], len(result["steps"])) == ("success", None, 1)
    assert (truth["gripped"], truth["told_mass"]) == ("slab", 0.4)
    assert [it["mass"] for it in read_journal(tmp_path / result["run_dir"]) if "mass" in it] == [0, 0.4]

    backends = [
        connect(ROBOT, namespace=SPACE, **it)
        for it in (UR_IO, {"vacuum_sensor": "bool"}, {"vacuum_sensor": "epick"})
    ]
    assert [backend.gripper.state().signal for backend in backends] == [60, 60, 60]
    backends[0].gripper.move(0.0)
    finish(backends[0])
    until(lambda: not any(backend.gripper.loaded for backend in backends))
    assert cup.truth()["gripped"] is None


def test_a_cup_in_the_air_finds_no_seal_and_a_silent_gauge_is_a_fault(cup, connect):
    backend = connect(ROBOT, namespace=SPACE)
    backend.gripper.grasp(20.0)
    finish(backend)
    assert 0 < backend.gripper.state().signal < 10
    cup.set(failure="gauge")
    try:
        with pytest.raises(ComponentError, match="vacuum/pressure is stale"):
            until(lambda: backend.advance(0.1))
    finally:
        cup.set(failure="none")


@pytest.fixture
def driver(probe):
    """Serves one of a maker's services, and keeps its requests."""
    services = []

    def serve(kind, success):
        def answer(request, response):
            requests.append(request)
            response.success = success
            return response

        requests = []
        services.append(probe.node.create_service(kind, f"/{SPACE}/{kind.__name__}", answer))
        return requests

    yield serve
    for service in services:
        probe.node.destroy_service(service)


def test_a_ur_is_told_of_the_tool_and_the_load_together(cup, connect, driver):
    requests, tool = driver(SetPayload, True), {"tool_mass": 1.5, "tool_center": [0, 0, 0.047]}
    backend = connect(ROBOT, namespace=SPACE, load="ur", load_service="SetPayload", **tool)
    for load in (LOAD, None):
        backend.arm.set_load(load)
        finish(backend)
    told = [(request.mass, request.center_of_gravity.z) for request in requests]
    assert np.array(told) == pytest.approx(np.array([(2.0, 0.097), (1.5, 0.047)]))  # from the last link


def test_a_later_ur_driver_is_told_the_inertia_too(probe):
    config = RosConfig(load="ur", tool_mass=0.5, tool_center=(0, 0, 0.06))
    teller = open_load_service(probe, config, load_robot("ur5e-suction"))
    service = teller._service
    service.kind = SimpleNamespace(Request=lambda: SimpleNamespace(payload=Inertia()))
    service.call = lambda request, _: request.payload
    told = teller.tell(LOAD)
    assert (told.m, told.com.z, told.ixx, told.ixy, told.izz) == pytest.approx((1, 0.11, 0.0026, 0, 3e-4))


def test_a_franka_that_refuses_its_load_gets_its_controller_back(cup, connect, driver):
    requests = driver(SetLoad, False)
    backend = connect(ROBOT, namespace=SPACE, load="franka", load_service="SetLoad")
    backend.arm.set_load(LOAD)
    finish(backend)
    assert (backend.arm.state().outcome, "SetLoad refused" in backend.arm.state().fault) == (
        Outcome.FAULT,
        True,
    )
    assert (requests[0].mass, *requests[0].center_of_mass) == pytest.approx((0.5, 0, 0, 0.14))
    assert cup.after(0.1)["controlling"]
