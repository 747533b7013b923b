"""The ``simulator`` node's process."""

from __future__ import annotations

from robostream_bt.ros.main import node_process, on_signals


def main() -> None:
    with node_process("simulator", "control_msgs.action", "tf2_msgs.msg") as connection:
        from robostream_sim.ros.node import SimulatorNode

        simulator = SimulatorNode(connection)
        on_signals(simulator.ending.set)
        simulator.run()
