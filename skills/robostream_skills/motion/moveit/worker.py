"""MoveIt's process. It is sent a configuration, and then answers one request at a time."""

from __future__ import annotations

import fcntl
import os
import select
import signal
import sys
from multiprocessing.connection import Connection

from robostream_bt.errors import ComponentError, RobostreamError
from robostream_bt.robot import MotionError

_REMEDY = (
    "install it (sudo apt install ros-$ROS_DISTRO-moveit ros-$ROS_DISTRO-moveit-py) and source ROS's"
    " setup.bash, or use --motion builtin"
)


def serve(connection: Connection) -> None:
    """Each answer is a Trajectory, the reason why there is none, or an error for the executive to raise."""
    configuration = connection.recv()
    try:
        from robostream_skills.motion.moveit.planner import Planner

        planner = Planner(configuration)
    except ImportError as error:
        return connection.send(ComponentError(f"MoveIt's moveit_py cannot be imported ({error}); {_REMEDY}"))
    except RobostreamError as error:
        return connection.send(error)
    connection.send(None)
    while True:
        try:
            connection.send(planner.plan(*connection.recv()))
        except MotionError as error:
            connection.send(str(error))
        except RobostreamError as error:
            connection.send(error)


def _die_with_executive() -> None:
    """Have the kernel kill this process when its standard input closes.

    A thread could not watch for that, as moveit_py holds the GIL while it plans.
    """
    if sys.platform == "linux":
        fcntl.fcntl(0, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(0, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(0, fcntl.F_SETFL, os.O_ASYNC)
    if select.select([0], [], [], 0)[0]:
        os._exit(1)


def main() -> None:
    _die_with_executive()
    connection = Connection(int(sys.argv[1]))
    try:
        serve(connection)
    except Exception as error:  # pybind11 turns C++ exceptions into all kinds
        print(f"[FATAL] {type(error).__name__}: {error}", file=sys.stderr, flush=True)
    os._exit(1)  # MoveItPy's destructor can crash


if __name__ == "__main__":
    main()
