"""The ``ros`` entry point, and ROS as a tree's device. Both can be loaded where there is no ROS."""

from __future__ import annotations

from contextlib import ExitStack

from robostream_bt.errors import InputError
from robostream_bt.robot import Backend, BackendOptions
from robostream_bt.ros.config import load_config
from robostream_bt.ros.packages import require
from robostream_bt.signals.device import Device
from robostream_bt.signals.monitor import Monitor


def open_backend(options: BackendOptions) -> Backend:
    """Join ROS with a node of its own. A task's scene is ignored: the robot has the scene before it."""
    config = load_config(options.config)
    if not options.trusted and config.loosens_thresholds:
        cause = "this run may not be your own, and its config would raise the arm's collision thresholds"
        raise InputError(
            f"{cause}; if you agree, give --with backend_config={options.config}", options.config
        )
    for module in ("rclpy", "sensor_msgs.msg", "trajectory_msgs.msg"):
        require(module)
    from robostream_bt.ros.connection import Connection
    from robostream_bt.ros.robot import RosBackend

    with ExitStack() as undo:
        connection = Connection.anonymous("robostream", config.namespace, config.use_sim_time)
        undo.callback(connection.close)
        connection.start()
        connection.wait_for(connection.problem, config.connect_timeout)
        backend = RosBackend(
            connection, config, options.robot, options.robot_named, on_close=connection.close
        )
        undo.pop_all()
    return backend


def open_device(namespace: str, monitor: Monitor) -> Device:
    """Join ROS for a tree's leaves and for the signals that are topics."""
    require("rclpy")
    from robostream_bt.ros.connection import Connection
    from robostream_bt.ros.ros_device import RosDevice

    connection = Connection.anonymous("robostream_signals", namespace)
    connection.start()
    return RosDevice(connection, monitor)
