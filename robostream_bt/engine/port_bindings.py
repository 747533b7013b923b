"""One node's settings, sorted into literals, blackboard keys and pre- and post-conditions."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from robostream_bt.engine.blackboard import Blackboard
from robostream_bt.engine.model import CONDITIONS, NodeModel, as_program
from robostream_bt.engine.ports import key_in
from robostream_bt.engine.status import FAILURE, RUNNING, SKIPPED, SUCCESS, UNSTARTED, Status
from robostream_bt.engine.templates import KEY, filled, filled_entry
from robostream_bt.errors import choices

_VERDICTS = (("_failureIf", FAILURE), ("_successIf", SUCCESS), ("_skipIf", SKIPPED))


class PortBindings:
    """Literals are converted and scripts parsed here, once, so that a tick only looks them up."""

    def __init__(self, model: NodeModel, settings: Mapping[str, Any]) -> None:
        self._model = model
        self.scripts = {name: as_program(settings[name]) for name in CONDITIONS if name in settings}
        self.keys: dict[str, str] = {}
        self.literals: dict[str, Any] = {}
        self._templates: dict[str, str] = {}
        for port, setting in model.with_defaults(settings):
            if (key := key_in(setting, port.name)) is not None:
                self.keys[port.name] = key
            elif model.fills(port) and isinstance(setting, str) and KEY.search(setting):
                self._templates[port.name] = setting
            elif port.reads:
                self.literals[port.name] = port.convert(setting)

    def read(self, name: str, blackboard: Blackboard) -> Any:
        if name in self.literals:
            return self.literals[name]
        port = self._model.ports.get(name)
        if port is None or not port.reads:
            inputs = [port.name for port in self._model.ports.values() if port.reads]
            raise ValueError(f"no input port '{name}' is declared; {choices(name, inputs)}")
        key = self.keys.get(name)
        try:
            if key is None:
                return port.convert(filled(self._templates[name], blackboard))
            return port.convert(filled_entry(key, blackboard) if self._model.fills(port) else blackboard[key])
        except KeyError:
            if port.default is None:
                return None
            raise ValueError(f"the port '{name}' reads {{{key}}}, which nothing has written") from None
        except ValueError as error:
            source = self._templates[name] if key is None else f"{{{key}}}"
            raise ValueError(f"the port '{name}' reads {source}: {error}") from None

    def write(self, name: str, value: Any, blackboard: Blackboard) -> None:
        port = self._model.ports.get(name)
        if port is None or not port.writes:
            outputs = [port.name for port in self._model.ports.values() if port.writes]
            raise ValueError(f"no output port '{name}' is declared; {choices(name, outputs)}")
        if name in self.keys:
            blackboard[self.keys[name]] = value

    def verdict(self, state: Status, blackboard: Blackboard) -> Status | None:
        """The status that a pre-condition gives in place of a tick. Only ``_while`` ends a running node."""
        if state in UNSTARTED:
            for name, status in _VERDICTS:
                if name in self.scripts and self.scripts[name].holds(blackboard):
                    return status
        elif state is not RUNNING:
            return None
        return SKIPPED if "_while" in self.scripts and not self.scripts["_while"].holds(blackboard) else None

    def run(self, blackboard: Blackboard, *postconditions: str) -> None:
        for name in postconditions:
            if name in self.scripts:
                self.scripts[name].run(blackboard)
