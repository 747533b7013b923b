"""Runs the checks on one backend, and decides which may run."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self
from unittest import SkipTest

from robostream_bt import plugins
from robostream_bt.errors import InputError, choices
from robostream_bt.robot import Backend, BackendOptions, Cell, load_cell, load_robot
from robostream_sim.conformance import basics, grip, lifetime, motion, sight
from robostream_sim.conformance.check import Breach, Check, NotRun
from robostream_sim.conformance.known import SCENE
from robostream_sim.conformance.rig import Rig

_CHECKS = {check.name: check for part in (basics, sight, motion, grip, lifetime) for check in part.CHECKS}
#: The checks' names, in the order in which they are best run.
CHECKS = tuple(_CHECKS)


@dataclass(frozen=True)
class Verdict:
    """``measured`` is what the check found, or why it was not run. Only a failure has ``wanted``."""

    name: str
    claim: str
    status: Literal["passed", "failed", "not run"]
    measured: str
    wanted: str | None = None


class Suite:
    """Keeps the backend open from one check to the next. A simulator is opened anew after a failure.

    Args:
        backend: the name of an installed backend, or the function that its entry point would name.
        robot, config, cell, seed: as --robot, --backend-config, --cell and --seed.
        may_move: asked once, before a backend with ``hardware`` first moves. By default it does not.
        scene_built: whether the blocks of SCENE stand on the hardware's table.
    """

    def __init__(
        self,
        backend: str | Callable[[BackendOptions], Backend],
        *,
        robot: str = "panda",
        config: str | Path | None = None,
        cell: str | Path | None = None,
        seed: int = 0,
        may_move: Callable[[], bool] = lambda: False,
        scene_built: bool = False,
    ) -> None:
        opener = plugins.load("backends", backend) if isinstance(backend, str) else backend
        options = BackendOptions(load_robot(robot), SCENE, seed, config=Path(config) if config else None)
        self._rig = Rig(opener, options, load_cell(cell) if cell else Cell(), scene_built)
        self._may_move = may_move
        self._allowed: bool | None = None
        self._first_failure: str | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._rig.close()

    def run(self, name: str) -> Verdict:
        """One check. What opening the backend raises is not a verdict, and is passed on."""
        if name not in _CHECKS:
            raise InputError(f"there is no check '{name}'; {choices(name, CHECKS)}")
        check, backend = _CHECKS[name], self._rig.backend
        hardware = getattr(backend, "hardware", True)  # one that does not say may be a real arm
        try:
            if hardware:
                self._admit(check)
            return Verdict(name, check.claim, "passed", self._measure(check))
        except NotRun as reason:
            return Verdict(name, check.claim, "not run", str(reason))
        except Exception as error:  # a user's backend can raise anything
            self._first_failure = self._first_failure or name
            if not hardware:
                with suppress(Exception):
                    self._rig.close()
            if isinstance(error, Breach):
                return Verdict(name, check.claim, "failed", error.measured, error.wanted)
            return Verdict(name, check.claim, "failed", f"{type(error).__name__}: {error}", "no exception")

    def require(self, name: str) -> None:
        """For a test: raises AssertionError if the check fails, and SkipTest if it is not run."""
        verdict = self.run(name)
        if verdict.status == "not run":
            raise SkipTest(verdict.measured)
        if verdict.wanted is not None:
            raise Breach(verdict.measured, verdict.wanted)

    def _admit(self, check: Check) -> None:
        """Raises NotRun unless the check may be made on hardware."""
        if check.simulated:
            raise NotRun("only a simulator builds its own world")
        if check.scene and not self._rig.has_scene:
            raise NotRun("it needs the known scene on the table")
        if not check.moves:
            return
        if self._first_failure:
            raise NotRun(f"hardware is not moved once '{self._first_failure}' has failed")
        if self._allowed is None:
            self._allowed = self._may_move()
        if not self._allowed:
            raise NotRun("it moves hardware, and that was not allowed")

    def _measure(self, check: Check) -> str:
        if not check.moves:
            return check.run(self._rig)
        try:
            measured = check.run(self._rig)
            self._rig.go_home()  # out of the camera's way, for whichever check comes next
        except BaseException:
            with suppress(Exception):
                self._rig.stop()
            raise
        return measured
