"""The node that puts one of the run's settings on the blackboard."""

from __future__ import annotations

from robostream_bt.engine import Input, Output
from robostream_bt.errors import choices
from robostream_bt.nodes.bases import Instant
from robostream_bt.settings import Settings


def _known(name: str) -> str:
    if name not in Settings.model_fields:
        raise ValueError(f"there is no setting '{name}'; {choices(name, Settings.model_fields)}")
    return name


class ReadSetting(Instant):
    """Give the value that a setting has in this run."""

    ports = (Input("setting", description="such as max_refusals", parse=_known), Output("value", object))

    def act(self) -> bool:
        self.write("value", getattr(self.context.settings, self.read("setting")))
        return True
