"""One simulator and one executive node serve most tests. ROS is imported only by the tests that use it."""

import json
from contextlib import closing

import pytest


@pytest.fixture(scope="session")
def probe():
    from robostream_bt.ros.connection import Connection

    with closing(Connection.anonymous("probe")) as connection:
        connection.start()
        yield connection


@pytest.fixture(scope="session")
def _simulator(probe):
    from cell import NAMESPACE, Simulator, end, start_node

    process = start_node("simulator", publish_clock=True, real_time_factor=4.0, frame_rate=1.5)
    yield Simulator(probe, f"/{NAMESPACE}/simulator", process)
    end(process)


@pytest.fixture
def simulator(_simulator):
    """A soft FR3 before the scene of hide-and-restore, as at its start."""
    _simulator.set(failure="none")
    _simulator.call("reset")
    _simulator.after(0.2)
    return _simulator


@pytest.fixture(scope="session")
def start_executive(probe, tmp_path_factory):
    """Starts the node with the shipped parameter file, on simulated time."""
    from cell import INSTALLED, NAMESPACE, PATIENT, Executive, end, start_node

    processes = []

    def start(name, *arguments, **parameters):
        parameters = (
            PATIENT | {"use_sim_time": True, "runs": str(tmp_path_factory.mktemp("runs"))} | parameters
        )
        file = INSTALLED / "share/robostream_bt/config/executive.yaml"
        processes.append(
            start_node("executive", "-r", f"__node:={name}", "--params-file", file, *arguments, **parameters)
        )
        return Executive(probe, f"/{NAMESPACE}/{name}", processes[-1])

    yield start
    for process in processes:
        end(process)


@pytest.fixture
def config_file(tmp_path):
    """Writes a file for --backend-config."""
    from cell import NAMESPACE, PATIENT

    def write(**keys):
        path = tmp_path / "ros.json"
        path.write_text(json.dumps(PATIENT | {"namespace": NAMESPACE, "use_sim_time": True} | keys))
        return path

    return write


@pytest.fixture
def connect(config_file):
    """Opens the backend in this process."""
    from robostream_bt.robot import BackendOptions, load_robot
    from robostream_bt.ros.backend import open_backend

    backends = []

    def opened(robot="fr3", **keys):
        config = config_file(**{"watchdog": False} | keys)
        options = BackendOptions(load_robot(robot or "panda"), config=config, robot_named=bool(robot))
        backends.append(open_backend(options))
        return backends[-1]

    yield opened
    for backend in backends:
        backend.close()
