"""The one way by which the outside reaches the tick: feedback, signals, finished jobs and commands."""

from __future__ import annotations

import json
import queue
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Generator
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from robostream_bt.robot import ArmState, Backend, GripperState, Outcome
from robostream_bt.runs.journal import Journal, Record
from robostream_bt.signals.reading import Reading

T = TypeVar("T")
#: Work that takes several ticks: a generator that yields once for each, and returns its result.
Waiting = Generator[None, None, T]

_STILL = 1e-4  # rad or m: smaller changes of feedback are not news


@dataclass(eq=False)
class Job:
    """Work off the tick. ``heard`` is what it was told by things that a replay does not have."""

    number: int
    name: str
    work: Callable[[], Any]
    heard: list[Record] = field(default_factory=list)
    result: Any = None
    error: Exception | None = None
    seconds: float = 0.0
    delivered: bool = False
    holds_clock: bool = True


def unchanged(value: Any) -> Any:
    return value


class Inbox:
    """What the tick may know of the outside. It changes only in ``collect``, to exactly what is journalled.

    Attributes:
        now: the run's time in seconds, as of this tick. It starts at 0, and a resume does not reset it.
        origin: the backend's clock when the run's time was 0.
        idle: how much of the run's time has not counted for the tree, such as pauses.
        arm, gripper: the feedback as of this tick.
        signals: what is known of each signal as of this tick.
        take_signals: gives the latest.
        seconds: the wall time that each kind of job has taken.
    """

    def __init__(self, backend: Backend, journal: Journal) -> None:
        self._backend, self.journal = backend, journal
        self._arrivals: queue.SimpleQueue[Job | str] = queue.SimpleQueue()
        self._early: list[Job | str] = []
        self._pending: dict[int, Job] = {}
        self._running = threading.local()
        self._jobs, self._informed = 0, False
        self.tick, self.now, self.idle = journal.tick, journal.time, 0.0
        self.origin = backend.now() - journal.time
        self.seconds: dict[str, float] = defaultdict(float)
        self.arm = ArmState(self.now, backend.robot.home, Outcome.ARRIVED)
        self.gripper = GripperState(backend.robot.max_width, moving=False)
        self.signals: dict[str, Reading] = {}
        self.take_signals: Callable[[], dict[str, Reading]] = dict

    @property
    def busy(self) -> bool:
        """Whether a node is waiting for a job, for which a simulator in lockstep waits too."""
        return any(job.holds_clock and not job.delivered for job in self._pending.values())

    @property
    def jobs(self) -> int:
        """How many have been started."""
        return self._jobs

    def clock(self) -> float:
        """The time that timeouts go by."""
        return self.now - self.idle

    def post(self, command: str) -> None:
        """Hand an operator's command to the next tick. Safe from any thread, and from a signal handler."""
        self._arrivals.put(command)

    def call(self, name: str, work: Callable[[], T], holds_clock: bool = True) -> Waiting[T]:
        """Run ``work`` on a thread, and give its result or raise its error. A halted caller gets neither."""
        self._jobs += 1
        job = self._pending[self._jobs] = Job(self._jobs, name, work, holds_clock=holds_clock)
        self._start(job)
        try:
            while not job.delivered:
                yield
        finally:
            del self._pending[job.number]
        if job.error is not None:
            raise job.error
        return job.result

    def reserve(self, count: int) -> range:
        """Give out the numbers of so many jobs, for a replay that does not do them."""
        self._jobs += count
        return range(self._jobs - count + 1, self._jobs + 1)

    def fetch(
        self,
        name: str,
        work: Callable[[], T],
        encode: Callable[[T], Any] = unchanged,
        decode: Callable[[Any], T] = unchanged,
    ) -> Waiting[T]:
        """``call`` for work that reaches a device or a person. A replay does not do it again.

        Its result must be JSON data, or be made so by ``encode``.
        """
        return self.call(name, lambda: self.outside(name, work, encode, decode))

    def await_device(self, reply: Future[Any]) -> Waiting[Any]:
        """``fetch`` for JSON data that takes as long as it takes, while the robot's time goes on."""
        return self.call("devices", lambda: self.outside("device", reply.result), holds_clock=False)

    def outside(
        self,
        source: str,
        work: Callable[[], T],
        encode: Callable[[T], Any] = unchanged,
        decode: Callable[[Any], T] = unchanged,
        asked: Record | None = None,
    ) -> T:
        """Within a job: what ``work`` gives or raises. A replay takes it from the journal instead.

        Args:
            encode, decode: as for ``fetch``.
            asked: JSON data on what was asked for. A replay that asks for something else has diverged.
        """
        entry: Record = {"source": source} | ({} if asked is None else {"asked": asked})
        self._heard.append(entry)
        try:
            value = work()
            entry["value"] = json.loads(json.dumps(encode(value)))  # so that a bad one fails its own job
        except Exception as error:
            entry["error"] = [type(error).__name__, str(error)]
            raise
        return value

    def wait(self, seconds: float) -> None:
        """Sleep until something arrives, or for at most this long."""
        try:
            self._early.append(self._arrivals.get(timeout=seconds))
        except queue.Empty:
            return

    def collect(self) -> list[str]:
        """Begin a tick: take in all that has arrived, and return the operator's commands."""
        self.tick += 1
        now, news = self._gather()
        moved_on, self.now = now != self.now, now
        if arm := news.get("arm"):
            positions, outcome = np.array(arm["positions"]), Outcome(arm["outcome"])
            self.arm = ArmState(now, positions, outcome, fault=arm["fault"], lag=arm.get("lag", 0.0))
        if gripper := news.get("gripper"):
            self.gripper = GripperState(**gripper)
        self.signals |= {name: Reading(**fields) for name, fields in news.get("signals", {}).items()}
        for number, *_ in news.get("jobs", ()):
            job = self._pending[number]
            job.delivered = True
            self.seconds[job.name] += job.seconds
        self.journal.tick, self.journal.time = self.tick, now
        if moved_on or news:
            self.journal.write("inbox", **news)
        return news.get("commands", [])

    @property
    def _heard(self) -> list[Record]:
        return getattr(self._running, "heard", [])

    def _start(self, job: Job) -> None:
        threading.Thread(
            target=lambda: self._arrivals.put(self._run(job)), name=job.name, daemon=True
        ).start()

    def _run(self, job: Job) -> Job:
        started, self._running.heard = time.perf_counter(), job.heard
        try:
            job.result = job.work()
        except Exception as error:
            job.error = error
        job.seconds = time.perf_counter() - started
        return job

    def _gather(self) -> tuple[float, Record]:
        """The time, and the fields of this tick's ``inbox`` record."""
        news = self._feedback()
        arrivals, self._early = self._early, []
        while not self._arrivals.empty():
            arrivals.append(self._arrivals.get())
        jobs = [job for job in arrivals if isinstance(job, Job) and job.number in self._pending]
        if jobs:
            news["jobs"] = [[job.number, job.name, job.heard] for job in jobs]
        if commands := [command for command in arrivals if isinstance(command, str)]:
            news["commands"] = commands
        # Last, so that an arm that has been stopped, or an output that has been set, comes with its signals.
        if changed := {name: it for name, it in self.take_signals().items() if it != self.signals.get(name)}:
            news["signals"] = {
                name: {"problem": it.problem} if it.value is None else {"value": it.value}
                for name, it in changed.items()
            }
        return max(round(self._backend.now() - self.origin, 3), self.now), news

    def _feedback(self) -> Record:
        news: Record = {}
        arm, gripper = self._backend.arm.state(), self._backend.gripper.state()
        first, self._informed = not self._informed, True
        changed = (arm.outcome, arm.fault) != (self.arm.outcome, self.arm.fault)
        changed |= (lag := round(arm.lag, 3)) != self.arm.lag
        if first or changed or np.abs(arm.positions - self.arm.positions).max() > _STILL:
            positions = np.round(arm.positions, 6).tolist()
            news["arm"] = {"positions": positions, "outcome": arm.outcome, "fault": arm.fault}
            news["arm"] |= {"lag": lag} if lag else {}
        change = max(abs(gripper.width - self.gripper.width), abs(gripper.signal - self.gripper.signal))
        if first or gripper.moving != self.gripper.moving or change > _STILL:
            news["gripper"] = {"width": round(float(gripper.width), 6), "moving": bool(gripper.moving)}
            news["gripper"] |= {"signal": round(float(gripper.signal), 6)} if gripper.signal else {}
        return news
