"""Controls that choose one branch."""

from __future__ import annotations

from robostream_bt.engine.kinds import Control
from robostream_bt.engine.ports import Input, Port
from robostream_bt.engine.status import FAILURE, FINISHED, RUNNING, SKIPPED, SUCCESS, Status
from robostream_bt.engine.values import TOLERANCE, compared_as_number

_THEN, _ELSE = 1, 2


def _branch_after(condition: Status) -> int:
    if condition is SKIPPED:
        raise ValueError("its first child was skipped, so no branch can be chosen")
    return _THEN if condition is SUCCESS else _ELSE


class IfThenElse(Control):
    """Ticks its first child until it finishes, then the second on success or the third on failure.

    The choice stands until the branch finishes. With no third child, a failed condition fails it.
    """

    child_count = (2, 3)
    saved_attributes = ("_branch",)
    _branch: int | None = None

    def on_tick(self) -> Status:
        self.set_running()
        if self._branch is None:
            condition = self.children[0].execute()
            if condition is RUNNING or _branch_after(condition) == len(self.children):
                return condition
            self._branch = _branch_after(condition)
        status = self.children[self._branch].execute()
        if status is not RUNNING:
            self.halt_children()
            self._branch = None
        return status

    def on_halted(self) -> None:
        self._branch = None


class WhileDoElse(Control):
    """An IfThenElse that ticks its first child every time, and halts a branch when the answer changes."""

    child_count = (2, 3)

    def on_tick(self) -> Status:
        self.set_running()
        condition = self.children[0].execute()
        if condition is RUNNING:
            return RUNNING
        branch = _branch_after(condition)
        if len(self.children) > _ELSE:
            self.children[_THEN if branch == _ELSE else _ELSE].halt()
        status = self.children[branch].execute() if branch < len(self.children) else FAILURE
        if status is not RUNNING:
            self.halt_children()
        return status


class _Switch(Control):
    """Compares on every tick, and halts a running child when another case comes to match."""

    saved_attributes = ("_running",)
    _running: int | None = None

    def on_tick(self) -> Status:
        variable, default = self.read("variable"), len(self.children) - 1
        cases = (index for index in range(default) if _matches(variable, self.read(f"case_{index + 1}")))
        chosen = next(cases, default)
        if self._running is not None and self._running != chosen:
            self.children[self._running].halt()
        status = self.children[chosen].execute()
        self._running = chosen if status is RUNNING else None
        if status in FINISHED:
            self.halt_children()
        return status

    def on_halted(self) -> None:
        self._running = None


def _matches(variable: str | None, case: str | None) -> bool:
    if variable is None or case is None:
        return False
    try:
        return abs(compared_as_number(variable) - compared_as_number(case)) <= TOLERANCE
    except ValueError:
        return variable == case


def _switch_ports(cases: int) -> tuple[Port, ...]:
    return (
        Input("variable", str, None, "The value to compare, as text or as a number."),
        *(
            Input(f"case_{case}", str, None, f"The value that picks child {case}.")
            for case in range(1, cases + 1)
        ),
    )


class Switch2(_Switch):
    """Ticks the child of the first of 2 cases that equals the variable, or else its last child."""

    ports = _switch_ports(2)
    child_count = (3, 3)


class Switch3(_Switch):
    """Ticks the child of the first of 3 cases that equals the variable, or else its last child."""

    ports = _switch_ports(3)
    child_count = (4, 4)


class Switch4(_Switch):
    """Ticks the child of the first of 4 cases that equals the variable, or else its last child."""

    ports = _switch_ports(4)
    child_count = (5, 5)


class Switch5(_Switch):
    """Ticks the child of the first of 5 cases that equals the variable, or else its last child."""

    ports = _switch_ports(5)
    child_count = (6, 6)


class Switch6(_Switch):
    """Ticks the child of the first of 6 cases that equals the variable, or else its last child."""

    ports = _switch_ports(6)
    child_count = (7, 7)
