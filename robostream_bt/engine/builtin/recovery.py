"""Controls that answer a failure with another branch."""

from __future__ import annotations

from robostream_bt.engine.kinds import Control
from robostream_bt.engine.ports import Input
from robostream_bt.engine.status import FAILURE, RUNNING, SKIPPED, SUCCESS, Status


class RecoveryNode(Control):
    """Ticks its first child; when that fails, ticks the second to recover and tries the first again.

    It succeeds when the first child does. It fails when the retries are spent, or when the recovery
    fails or is skipped. This is Nav2's node.
    """

    ports = (Input("number_of_retries", int, 1, "How often to recover and try again."),)
    child_count = (2, 2)
    saved_attributes = ("_recovering", "_retries")
    _recovering = False
    _retries = 0

    def on_tick(self) -> Status:
        allowed = self.read("number_of_retries")
        work, recovery = self.children
        self.set_running()
        while True:
            child = recovery if self._recovering else work
            status = child.execute()
            if status is RUNNING:
                return RUNNING
            child.halt()
            if child is work and status is FAILURE and self._retries < allowed:
                self._recovering = True
            elif child is recovery and status is SUCCESS:
                self._recovering = False
                self._retries += 1
            else:
                self._recovering, self._retries = False, 0
                return status if child is work else FAILURE

    def on_halted(self) -> None:
        self._recovering, self._retries = False, 0


class TryCatch(Control):
    """A Sequence of all children but the last. If one fails, it runs the last to clean up, then fails.

    With catch_on_halt, a halt gives the last child a single tick too.
    """

    ports = (Input("catch_on_halt", bool, False, "Whether a halt also ticks the last child, once."),)
    child_count = (2, None)
    saved_attributes = ("_index", "_skipped")
    _index = 0
    _skipped = 0

    def on_tick(self) -> Status:
        self.set_running()
        catch = len(self.children) - 1
        while self._index < catch:
            status = self.children[self._index].execute()
            if status is RUNNING:
                return RUNNING
            if status is FAILURE:
                self.halt_children()
                self._index = catch
                break
            self._index += 1
            self._skipped += status is SKIPPED
            if self._index == catch:
                return self._finish(SKIPPED if self._skipped == catch else SUCCESS)
        return RUNNING if self.children[catch].execute() is RUNNING else self._finish(FAILURE)

    def on_halted(self) -> None:
        was_trying = self._index < len(self.children) - 1
        self._index = self._skipped = 0
        if was_trying and self.read("catch_on_halt"):
            self.children[-1].execute()
            self.children[-1].halt()

    def _finish(self, status: Status) -> Status:
        self.halt_children()
        self._index = self._skipped = 0
        return status
