"""A driver of which nothing is known but its trajectory controller."""

from __future__ import annotations

from robostream_bt.errors import ComponentError

#: What ends each message about a stop that ``recover`` can undo.
RECOVER = "clear the cause, then run 'robostream resume RUN_DIR --recover', or 'robostream recover'"


class ArmDriver:
    """``poll``, ``problem`` and ``speed_share`` never block. The rest may, and raise ComponentError."""

    def poll(self, now: float) -> None:
        """Take in what has come."""

    def problem(self, now: float) -> str | None:
        """Why the arm cannot move, as far as its topics say."""
        return None

    @property
    def speed_share(self) -> float:
        """The share of its planned speed at which the controller runs a trajectory."""
        return 1.0

    def why_stopped(self) -> str | None:
        """After any trouble: the cause, if the driver can be asked for one."""
        return None

    def threshold_problem(self) -> str | None:
        """Why ``prepare`` could not set the arm's collision thresholds."""
        return None

    def prepare(self) -> None:
        """Before the first motion."""

    def recover(self) -> str:
        """Undo the arm's own stop, as ``Hardware.recover`` describes. Says what was done."""
        raise ComponentError(
            "only a Franka or a UR with its 'mode_topic' can be recovered; use the arm's own tools"
        )
