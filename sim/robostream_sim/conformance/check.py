"""What a check is, and how it says that the contract is broken."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from robostream_sim.conformance.rig import Rig


class Breach(AssertionError):
    """The backend did something other than the contract says."""

    def __init__(self, measured: str, wanted: str) -> None:
        super().__init__(f"{measured}; wanted: {wanted}")
        self.measured, self.wanted = measured, wanted


class NotRun(Exception):
    """The check cannot be made in this cell. That is no fault of the backend's."""


@dataclass(frozen=True)
class Check:
    """``run`` gives what it measured, or raises Breach. Its name and docstring are the check's.

    Attributes:
        moves: whether it commands the arm or the gripper.
        scene: whether the known scene must be on the table.
        simulated: whether it has a meaning only where the backend builds its own world.
    """

    run: Callable[[Rig], str]
    moves: bool = False
    scene: bool = False
    simulated: bool = False

    @property
    def name(self) -> str:
        return self.run.__name__.replace("_", "-")

    @property
    def claim(self) -> str:
        return self.run.__doc__ or self.name


def expect(holds: object, measured: str, wanted: str) -> str:
    if not holds:
        raise Breach(measured, wanted)
    return measured


def mm(metres: float) -> str:
    return f"{1000 * metres:.1f} mm"
