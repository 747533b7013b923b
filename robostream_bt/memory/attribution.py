"""Finds the robot's share in what has happened to objects that it was not to move."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from robostream_bt.geometry import Kind, Pose, Shape, Solid
from robostream_bt.memory.action import Action
from robostream_bt.memory.events import EventKind
from robostream_bt.memory.tracker import Change
from robostream_bt.memory.world import Thing, World
from robostream_bt.robot.occlusion import occluded

_BRUSH = 0.015  # m between two fitted shapes within which they may have touched
_STAYED = 0.002  # m from where the arm met it within which an object has not given way
_TOPPLED = 0.01  # m by which an object's top sinks when it falls over, at the least
_ACCIDENTS = (EventKind.MOVED_UNEXPECTEDLY, EventKind.COLLIDED)


def attributed(
    changes: Sequence[Change], before: World | None, after: World, action: Action | None
) -> list[Change]:
    """The changes, with all that the action knocked or brought into view put down to it."""
    if action is None or before is None:
        return list(changes)
    knocked, revised = _knocked(changes, before, after, action), []
    for change in changes:
        own, solid = replace(change, source=action.source), after[change.subject].solid
        knock = replace(own, kind=EventKind.COLLIDED)
        if change.kind is EventKind.APPEARED and _fell_at_a_contact(action, solid):
            revised += [change, knock]
        elif change.kind is EventKind.APPEARED:
            revised.append(own if _was_hidden(solid, before, action) else change)
        elif change.subject not in knocked:
            revised.append(change)
        else:
            revised += {EventKind.MOVED_UNEXPECTEDLY: [knock], EventKind.DISAPPEARED: [knock, own]}.get(
                change.kind, [own]
            )
    return revised


def _was_hidden(solid: Solid, before: World, action: Action) -> bool:
    """Whether it stands in space that was unknown, or under or behind what the action has moved."""
    moved = [before[id].solid for id in action.planned if before[id].placed]
    covered = any(it.top > solid.top and it.footprint.contains(solid.footprint.centroid) for it in moved)
    behind = occluded(solid.vertices, before.camera.position, moved).mean() > 0.5
    return bool(covered or behind or before.unknown.depth(solid.center) > 0)


def _knocked(changes: Sequence[Change], before: World, after: World, action: Action) -> set[str]:
    """Those that the arm hit, those that were hit by something that it sent flying, and what stood on any."""
    suspects = {
        change.subject
        for change in changes
        if change.kind in (EventKind.MOVED_UNEXPECTEDLY, EventKind.DISAPPEARED)
        and change.subject not in action.planned
        and before[change.subject].solid.shape.kind is not Kind.MARKER
        and not {before[change.subject].cover, *before[change.subject].supports} & set(action.planned)
    }
    knocked = {id for id in suspects if _was_hit(action, before[id], after[id])}
    flying = [
        *knocked,
        *(it.subject for it in changes if it.source == action.source and it.kind in _ACCIDENTS),
    ]
    for id in flying:
        passed_on = {other for other in suspects - knocked if _struck(before[id], after[id], before[other])}
        knocked |= passed_on
        flying += passed_on
    return knocked


def _was_hit(action: Action, was: Thing, now: Thing) -> bool:
    if any(_within(place, was.solid, _BRUSH) for place in action.contacts):
        return True
    if not now.placed:
        return action.came_near(was.id, was.solid)
    toppled = now.solid.height < was.solid.height - _TOPPLED or (now.askew and not was.askew)
    if any(_within(place, now.solid, max(now.solid.shape.size)) for place in action.contacts):
        return toppled or not any(_within(place, now.solid, _STAYED) for place in action.contacts)
    # Someone may have stood it in the way so late that nothing saw or felt it. People set things upright.
    return toppled and action.came_near(was.id, _stood_up(now.solid, was.solid.height))


def _fell_at_a_contact(action: Action, solid: Solid) -> bool:
    """Whether it lies within its own length of something that the arm ran into, and that was higher."""
    length = max(solid.shape.size)
    return solid.height < length - _TOPPLED and any(
        _within(place, solid, length) and solid.top < place.top - _TOPPLED for place in action.contacts
    )


def _stood_up(solid: Solid, height: float) -> Solid:
    """All the room that it can have stood in, before it fell and rolled."""
    room = Shape(Kind.CYLINDER, (2 * height, 2 * height, height))
    return Solid(room, Pose.at((*solid.center[:2], solid.bottom + height / 2)))


def _struck(was: Thing, now: Thing, other: Thing) -> bool:
    """Whether the other stood where the object came down, or on its way there along the table."""
    if not now.placed:
        return False
    corners = np.vstack([now.solid.vertices, *([was.solid.vertices] if was.placed else [])])
    return bool(shapely.multipoints(corners[:, :2]).convex_hull.distance(other.solid.footprint) < _BRUSH)


def _within(first: Solid, second: Solid, distance: float) -> bool:
    return bool(first.footprint.distance(second.footprint) < distance)
