"""Slow work, halts and faults, against the simulator's arm. Ticks are counted; nothing is timed."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from compose.support import stands_on
from robostream_bt import Achieve, Condition, Fallback, PlaceOn, ReactiveSequence, Withdraw, open_run
from robostream_bt.executive import Executive
from robostream_bt.models.chat import Reply
from robostream_bt.robot import BackendOptions, Outcome, load_robot
from robostream_sim.embedded.backend import open_backend


class WatchedArm:
    """Logs each command. After a stop it claims to be moving for ``braking`` more readings."""

    def __init__(self, arm):
        self._arm, self._slowing, self.braking, self.log = arm, 0, 0, []

    def __getattr__(self, name):
        return getattr(self._arm, name)

    def execute(self, trajectory, contact_limit=None):
        self.log.append("execute while braking" if self._slowing else "execute")
        self._arm.execute(trajectory, contact_limit)

    def stop(self):
        self.log.append("stop")
        self._slowing = self.braking
        self._arm.stop()

    def state(self):
        if not self._slowing:
            return self._arm.state()
        self._slowing -= 1
        return replace(self._arm.state(), outcome=Outcome.MOVING)


class Guard(Condition):
    def __init__(self, test):
        super().__init__()
        self._test = test

    def check(self):
        return self._test()


@pytest.fixture
def backend(scene):
    backend = open_backend(BackendOptions(load_robot("panda"), scene))
    backend.arm = WatchedArm(backend.arm)
    return backend


def move():
    return PlaceOn(object="blue cube", on="green cube")


def under_way(backend):
    return bool(backend.arm.log) and backend.now() > 0.7


def test_guards_tick_while_a_model_call_lasts(backend):
    asked, released, ticks = threading.Event(), threading.Event(), []

    class SlowModel:
        def ask(self, question):
            asked.set()
            released.wait()
            return Reply("")

    def guard():
        ticks.append(asked.is_set())
        return sum(ticks) < 10

    tree = ReactiveSequence(Guard(guard), Achieve(goal="on(blue cube, green cube)"))
    result = Executive(backend, model=SlowModel()).run(tree)
    released.set()
    assert (sum(ticks), result.model_calls, backend.arm.log) == (10, 1, [])


def test_a_halt_before_the_motion_starts_keeps_it_from_the_arm(backend):
    executive = Executive(backend)
    executive.journal.subscribe(lambda record: record["type"] == "intent" and executive.halt())
    assert (executive.run(move()).status, backend.arm.log) == ("halted", [])


def test_a_guard_that_fails_during_a_motion_stops_the_arm_once(backend):
    Executive(backend).run(ReactiveSequence(Guard(lambda: not under_way(backend)), move()))
    assert (backend.arm.log, backend.arm.state().outcome) == (["execute", "stop"], Outcome.STOPPED)


def test_halts_from_other_threads_stop_the_arm_once(backend):
    executive = Executive(backend)

    def halt_from_afar():
        if under_way(backend):
            with ThreadPoolExecutor(3) as pool:
                for _ in range(3):
                    pool.submit(executive.halt)
        return True

    result = executive.run(ReactiveSequence(Guard(halt_from_afar), move()))
    assert (result.exit_status, backend.arm.log) == (130, ["execute", "stop"])


def test_a_slow_stop_delays_the_next_motion_and_not_the_tick(backend):
    backend.arm.braking, waited = 40, []
    count = Guard(lambda: waited.append(backend.arm.log[-1:] == ["stop"]) or True)
    interrupted = ReactiveSequence(Guard(lambda: not under_way(backend)), move())
    Executive(backend).run(ReactiveSequence(count, Fallback(interrupted, Withdraw())))
    assert backend.arm.log[:3] == ["execute", "stop", "execute"]
    assert sum(waited) >= 40


def test_a_node_that_raises_stops_the_arm_and_fails_with_its_path(backend):
    def faulty():
        if under_way(backend):
            raise OSError("the cable fell out")
        return True

    result = Executive(backend).run(ReactiveSequence(Guard(faulty), move()))
    assert result.reason == "node ReactiveSequence/Guard: OSError: the cable fell out"
    assert (result.status, backend.arm.log) == ("failure", ["execute", "stop"])


def test_two_executives_run_side_by_side_in_one_process(scene):
    def stack(color):
        tree = PlaceOn(object="{color} cube", on="green cube")
        with open_run(tree, scene=scene, blackboard={"color": color}) as run:
            run.execute()
        return [name for name in ("blue", "yellow") if stands_on(run.report["truth"], name, "green")]

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(stack, ["blue", "yellow"])) == [["blue"], ["yellow"]]
