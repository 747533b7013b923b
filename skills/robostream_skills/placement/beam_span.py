"""Whether a beam reaches across two piers, and where it then lies."""

from __future__ import annotations

import math

import shapely

from robostream_bt.geometry import Kind
from robostream_bt.geometry.pose import wrap
from robostream_bt.geometry.symmetry import SAME_SIDE, long_heading, outline
from robostream_bt.memory import TABLE, Relation, Thing, World
from robostream_bt.planning import Directive, Refusal
from robostream_skills.placement.carry_skill import Destinations
from robostream_skills.placement.spot_scores import BEARING
from robostream_skills.placement.spots import standing


def _foot(world: World, thing: Thing) -> Thing:
    """The object at the bottom of the column that this one is to stand in."""
    for _ in world.things:
        wanted = [r.arguments[1] for r in world.intent if r.name == "on" and r.arguments[0] == thing.id]
        below = world.things.get(next(iter(wanted or thing.supports), TABLE))
        if below is None or below.solid.shape.kind in (Kind.MARKER, Kind.TRAY):
            break
        thing = below
    return thing


def spans(world: World, directive: Directive) -> Refusal | None:
    beam, first, second = (world[id] for id in directive.values)
    feet = sorted((_foot(world, pier) for pier in (first, second)), key=lambda foot: not foot.fixed)
    piers = f"{world.name(first.id)} and {world.name(second.id)}"
    for pair in (feet, (first, second)):
        line = shapely.linestrings([pier.solid.center[:2] for pier in pair])  # along which the beam lies
        gap = line.difference(shapely.union_all([pier.solid.footprint for pier in pair])).length
        if gap + 2 * BEARING > max(outline(beam.solid)):
            either = (Relation("near", (one.id, other.id)) for one, other in (feet[::-1], feet))
            closer = tuple(it for it in either if pair is feet and not world[it.arguments[0]].fixed)
            return Refusal(
                f"{piers} stand {gap * 1000:.0f} mm apart, too far for {world.name(beam.id)}",
                directive.values,
                closer,
            )
    if (step := abs(first.solid.top - second.solid.top)) > SAME_SIDE:
        alike = abs(first.solid.height - second.solid.height) <= SAME_SIDE
        raised = (
            it.id for it in (first, second) if alike and it.solid.bottom > world.table_height + SAME_SIDE
        )
        down = tuple(Relation("on", (id, TABLE)) for id in raised)
        return Refusal(f"the tops of {piers} differ by {step * 1000:.0f} mm", directive.values[1:], down)
    return None


def across(world: World, directive: Directive) -> Destinations:
    beam, first, second = (world[id].solid for id in directive.values)
    x, y, _ = second.center - first.center
    turn = wrap(math.atan2(y, x) - long_heading(beam), math.pi)
    return [standing(beam, (first.center + second.center) / 2, max(first.top, second.top), turn)]
