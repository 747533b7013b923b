"""The one way by which the outside reaches the tick: feedback, finished jobs and operator commands."""

from __future__ import annotations

import queue
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from robostream_bt.robot import ArmState, Backend
from robostream_bt.runs.journal import Journal

T = TypeVar("T")
#: Work that takes several ticks: a generator that yields once for each, and returns its result.
Waiting = Generator[None, None, T]

_STILL = 1e-4  # rad or m: smaller changes of feedback are not news


@dataclass(eq=False)
class _Job:
    number: int
    name: str
    result: Any = None
    error: Exception | None = None
    seconds: float = 0.0
    delivered: bool = False


class Inbox:
    """What the tick may know of the outside. It changes only in ``collect``, which journals each change.

    Attributes:
        now, arm, gripper: the backend's clock and feedback as of this tick.
        seconds: the wall time that each kind of job has taken.
    """

    def __init__(self, backend: Backend, journal: Journal) -> None:
        self._backend, self._journal = backend, journal
        self._arrivals: queue.SimpleQueue[_Job | str] = queue.SimpleQueue()
        self._early: list[_Job | str] = []
        self._pending: set[_Job] = set()
        self._jobs = 0
        self.tick = 0
        self.seconds: dict[str, float] = defaultdict(float)
        self.now, self.arm, self.gripper = (
            backend.now(),
            _rounded(backend.arm.state()),
            backend.gripper.state(),
        )

    @property
    def busy(self) -> bool:
        """Whether a node is waiting for a job."""
        return bool(self._pending)

    def post(self, command: str) -> None:
        """Hand an operator's command to the next tick. Safe from any thread, and from a signal handler."""
        self._arrivals.put(command)

    def call(self, name: str, work: Callable[[], T]) -> Waiting[T]:
        """Run ``work`` on a thread, and give its result or raise its error. A halted caller gets neither."""
        self._jobs += 1
        job = _Job(self._jobs, name)
        self._pending.add(job)
        threading.Thread(target=self._work, args=(job, work), name=name, daemon=True).start()
        try:
            while not job.delivered:
                yield
        finally:
            self._pending.discard(job)
        if job.error is not None:
            raise job.error
        return job.result

    def wait(self, seconds: float) -> None:
        """Sleep until something arrives, or for at most this long."""
        try:
            self._early.append(self._arrivals.get(timeout=seconds))
        except queue.Empty:
            return

    def collect(self) -> list[str]:
        """Begin a tick: take in all that has arrived, and return the operator's commands."""
        arrivals, self._early = self._early, []
        while not self._arrivals.empty():
            arrivals.append(self._arrivals.get())
        jobs = [job for job in arrivals if isinstance(job, _Job) and job in self._pending]
        commands = [command for command in arrivals if isinstance(command, str)]
        for job in jobs:
            job.delivered = True
            self.seconds[job.name] += job.seconds
        self.tick += 1
        news = self._feedback() | {"jobs": [[job.number, job.name] for job in jobs], "commands": commands}
        moved_on, self.now = self._backend.now() != self.now, self._backend.now()
        self._journal.tick, self._journal.time = self.tick, self.now
        if moved_on or any(news.values()):
            self._journal.write("inbox", **{key: value for key, value in news.items() if value})
        return commands

    def _feedback(self) -> dict[str, Any]:
        news: dict[str, Any] = {}
        arm, gripper = _rounded(self._backend.arm.state()), self._backend.gripper.state()
        if (
            self.tick == 1
            or arm.outcome != self.arm.outcome
            or np.abs(arm.positions - self.arm.positions).max() > _STILL
        ):
            self.arm = arm
            news["arm"] = {"positions": arm.positions.tolist(), "outcome": arm.outcome, "fault": arm.fault}
        if (
            self.tick == 1
            or gripper.moving != self.gripper.moving
            or abs(gripper.width - self.gripper.width) > _STILL
        ):
            self.gripper = gripper
            news["gripper"] = {"width": gripper.width, "moving": gripper.moving}
        return news

    def _work(self, job: _Job, work: Callable[[], Any]) -> None:
        started = time.perf_counter()
        try:
            job.result = work()
        except Exception as error:
            job.error = error
        job.seconds = time.perf_counter() - started
        self._arrivals.put(job)


def _rounded(state: ArmState) -> ArmState:
    """The tick sees exactly what the journal keeps."""
    return ArmState(state.time, np.round(state.positions, 6), state.outcome, state.effort, state.fault)
