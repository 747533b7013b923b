"""Where an unseen object has gone when what hides it has moved."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from robostream_bt.geometry import Solid
from robostream_bt.geometry.forms import BodyForm, form_of, front_and_handle, share_a_frame
from robostream_bt.memory.catalogue import could_be_cup
from robostream_bt.memory.contact import TOUCHING
from robostream_bt.memory.containers import contents, lid_on, opens_on_joint
from robostream_bt.memory.world import Thing, World


def under_cup(
    was: Thing, before: World, moved: Mapping[str, Solid], planned: Collection[str]
) -> Solid | None:
    """A cup that slides takes its contents along. One that the arm lifts leaves them behind."""
    if was.cover is None or was.cover not in moved or was.cover in planned:
        return None
    start, end = before[was.cover].solid, moved[was.cover]
    if abs(end.bottom - start.bottom) > TOUCHING or not could_be_cup(end):
        return None
    return was.solid.moved(was.solid.pose.shifted(end.center - start.center))


def in_container(was: Thing, before: World, moved: Mapping[str, Solid]) -> tuple[str, Solid] | None:
    """The drawer or lidded vessel that has taken it along, and where to."""
    for id, end in moved.items():
        container = before[id]
        if (opens_on_joint(container) or lid_on(before, container)) and was in contents(before, container):
            start = container.solid
            if share_a_frame(start.shape, end.shape) and form_of(end.shape) is BodyForm.FRONTED_TRAY:
                # A drawer's front is measured. The middle of its tray is only worked out from that.
                start, end = front_and_handle(start)[0], front_and_handle(end)[0]
                change = end.pose.shifted((0, 0, start.center[2] - end.center[2])) @ start.pose.inverse()
                return id, was.solid.moved(change @ was.solid.pose)
            return id, was.solid.moved(was.solid.pose.shifted(end.center - start.center))
    return None
