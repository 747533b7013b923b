"""Makes the World that planners see from what memory keeps."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from robostream_bt.geometry.ambiguity import has_two_readings
from robostream_bt.memory.catalogue import is_as_listed, recognise
from robostream_bt.memory.graph import related
from robostream_bt.memory.joints import with_joints
from robostream_bt.memory.likeness import with_shades_told_apart
from robostream_bt.memory.recollection import Recollection, Viewpoint
from robostream_bt.memory.world import Thing, World
from robostream_bt.perception.name_contest import shared_out
from robostream_bt.robot import Cell, Robot

_LEAST_GAP = 0.003  # m: two or three pixels, which is more than the fits of two faces that touch differ by


def recall(kept: Recollection, view: Viewpoint, robot: Robot, cell: Cell) -> World:
    """The scene as it is remembered. The snapshots in ``kept`` are brought up to date with it."""
    things, tracks = {}, kept.tracks
    called = shared_out({id: (it.names, it.solid.shape) for id, it in tracks.items() if it.names})
    for id, track in tracks.items():
        name, solid = recognise(track, cell, called.get(id))
        things[id] = Thing(
            id,
            name,
            track.color,
            track.rgb,
            solid,
            presence=track.presence,
            hidden_by=track.hidden_by,
            fixed=id in kept.fixed,
            askew=track.askew and not is_as_listed(track, cell),
            unsure=track.unsure,
            names=called.get(id),
            plain=track.plain,
            partial=not track.measured,
            propped=track.gap > _LEAST_GAP,
            ambiguous=(track.toppled or not track.oriented) and has_two_readings(solid),
            lifted=track.lifted,
            renamed=name == track.called,
        )
    things = with_shades_told_apart(things)
    world = World(things, robot, cell, view.camera, view.intrinsics, view.table_height)
    moved = {id for id, track in kept.tracks.items() if track.moves}
    things = with_joints({id: related(world, thing) for id, thing in things.items()}, cell, moved)
    _refine_snapshots(kept, things)
    return replace(
        world,
        things=things,
        grip=kept.grip,
        snapshots=dict(kept.snapshots),
        offset=kept.hand_eye.offset,
        completed_actions=kept.completed_actions,
        aloft=kept.aloft,
        camera_on_hand=view.on_hand,
        occupied=kept.occupied,
    )


def _refine_snapshots(kept: Recollection, things: Mapping[str, Thing]) -> None:
    for name, moves in kept.moves_at.items():
        # Until an object moves, each new view of it is a better view of where it was.
        unmoved = [id for id, count in moves.items() if kept.tracks[id].moves == count and things[id].placed]
        kept.snapshots[name] = kept.snapshots[name] | {
            id: replace(
                was,
                solid=things[id].solid,
                joint=things[id].joint,
                supports=was.supports or things[id].supports,
            )
            for id in unmoved
            for was in [kept.snapshots[name][id]]
        }
