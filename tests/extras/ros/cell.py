"""Starts the installed nodes as processes, and talks to them as a user's own node would."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
from ament_index_python import get_package_prefix
from rcl_interfaces.srv import SetParameters
from rclpy.action import ActionClient
from rclpy.parameter import Parameter
from robostream_interfaces.action import RunTask
from std_srvs.srv import Trigger

from robostream_bt.runs.journal import read_journal

INSTALLED = Path(get_package_prefix("robostream_bt"))
NAMESPACE = "cell"
#: Wider than the defaults, since simulated time runs fast and a test machine may be busy.
PATIENT = {"state_timeout": 2.0, "frame_timeout": 8.0, "watchdog_timeout": 2.0, "connect_timeout": 60.0}
#: So slow that a motion outlasts each of those timeouts by far.
CRAWL = 0.03


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition did not come to hold"
        time.sleep(0.03)
    return value


def start_node(executable, *arguments, namespace=NAMESPACE, **parameters):
    """As `ros2 run` does."""
    command = [
        INSTALLED / "lib/robostream_bt" / executable,
        "--ros-args",
        "-r",
        f"__ns:=/{namespace}",
        *arguments,
    ]
    for name, value in parameters.items():
        command += ["-p", f"{name}:={json.dumps(value)}"]
    return subprocess.Popen(command)


def end(process):
    process.send_signal(signal.SIGCONT)
    process.terminate()
    try:
        process.wait(60)
    finally:
        process.kill()


def last_goal(run_directory):
    """The joint positions that the run's latest motion was to reach."""
    return np.array([record for record in read_journal(run_directory) if "goal" in record][-1]["goal"])


class Peer:
    """A node in another process."""

    def __init__(self, probe, name, process):
        self.probe, self.name, self.process, self._clients = probe, name, process, {}

    def on_probe(self, work):
        results = []
        self.probe.soon(lambda: results.append(work()))
        return until(lambda: results)[0]

    def call(self, service, kind=Trigger, **fields):
        if service not in self._clients:
            self._clients[service] = self.probe.node.create_client(kind, f"{self.name}/{service}")
        client = self._clients[service]
        until(lambda: client.service_is_ready() or self.process.poll() is not None)
        assert self.process.poll() is None, f"{self.name} has ended"
        future = self.on_probe(lambda: client.call_async(kind.Request(**fields)))
        until(future.done)
        return future.result()

    def set(self, **values):
        parameters = [Parameter(name, value=value).to_parameter_msg() for name, value in values.items()]
        return self.call("set_parameters", SetParameters, parameters=parameters).results[-1]

    def listen(self, kind, topic, qos=100):
        heard = []
        self.probe.node.create_subscription(kind, os.path.join(self.name, topic), heard.append, qos)  # noqa: PTH118
        return heard


class Simulator(Peer):
    def truth(self):
        return json.loads(self.call("truth").message)

    def when(self, condition):
        return until(lambda: condition(truth := self.truth()) and truth)

    def after(self, seconds):
        due = self.truth()["time"] + seconds
        return self.when(lambda truth: truth["time"] >= due)

    def under_way(self):
        start = np.array(self.truth()["positions"])
        return self.when(lambda truth: np.abs(truth["positions"] - start).max() > 0.03)

    def resting_short_of(self, goal):
        """Wait until the joints have stood still for a second, and check that they did not just arrive."""
        while (
            np.abs(np.subtract(self.truth()["positions"], (truth := self.after(1.0))["positions"])).max()
            > 1e-3
        ):
            pass
        assert np.abs(truth["positions"] - goal).max() > 0.05
        return truth


class Executive(Peer):
    def __init__(self, probe, name, process):
        super().__init__(probe, name, process)
        self._client = ActionClient(probe.node, RunTask, f"{name}/run_task")

    def send(self, cancel_at_once=False, **fields):
        until(self._client.server_is_ready)
        return Sent(self, self._client, RunTask.Goal(**fields), cancel_at_once)


class Sent:
    def __init__(self, executive, client, goal, cancel_at_once):
        self._executive, self.feedback, self._asked = executive, [], 0

        def send():
            sent = client.send_goal_async(goal, lambda message: self.feedback.append(message.feedback))
            if cancel_at_once:
                sent.add_done_callback(lambda answer: answer.result().cancel_goal_async())
            return sent

        until((sent := executive.on_probe(send)).done)
        self.handle = sent.result()
        self.future = executive.on_probe(self.handle.get_result_async) if self.handle.accepted else None

    def cancel(self):
        self._executive.on_probe(self.handle.cancel_goal_async)

    def question(self):
        """Wait for a question that this has not given before; None if the task ends first."""
        until(
            lambda: self.future.done() or (len(self.feedback) > self._asked and self.feedback[-1].question),
            300,
        )
        self._asked = len(self.feedback)
        return None if self.future.done() else self.feedback[-1].question

    def outcome(self):
        """The action's status, and its result."""
        until(self.future.done, 600)
        return self.future.result().status, self.future.result().result
