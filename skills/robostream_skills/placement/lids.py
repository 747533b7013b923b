"""Skills that take the lid off a vessel and put it on."""

from __future__ import annotations

from robostream_bt.geometry.lids import misfit
from robostream_bt.geometry.symmetry import is_upright, turn_between
from robostream_bt.memory import TABLE, Relation, Thing, World
from robostream_bt.memory.contact import is_over
from robostream_bt.memory.containers import contents, is_lid, is_vessel, lid_on
from robostream_bt.planning import Argument, Directive, Precondition, Refusal
from robostream_skills.placement.carry_skill import Destinations, carrying_skill, set_aside
from robostream_skills.placement.place import DISTINCT
from robostream_skills.placement.spots import Area, standing

_HEADROOM = 0.002  # m by which a thing may seem to stand above the rim and still be under the lid


def _lid_of(world: World, directive: Directive) -> str | None:
    """The lid on the vessel, or the one that an unfinished step has lifted off it and still holds."""
    vessel, held = world[directive["vessel"]], world.held
    if lid := lid_on(world, vessel):
        return lid.id
    return held.id if held and is_lid(held) and is_over(held.solid, vessel.solid) else None


def _lidded(world: World, directive: Directive) -> Refusal | None:
    id = directive["vessel"]
    return None if _lid_of(world, directive) else Refusal(f"no lid is on {world.name(id)}", (id,))


def _achieves_off(world: World, relation: Relation) -> tuple[str, ...] | None:
    if (subject := world.things.get(relation.arguments[0])) is None:
        return None
    if relation.name == "open" and is_vessel(subject):
        return relation.arguments
    if is_lid(subject) and relation == Relation("on", (subject.id, TABLE)) and not subject.askew:
        return next(((vessel.id,) for vessel in world.placed if lid_on(world, vessel) is subject), None)
    return None


TAKE_LID_OFF = carrying_skill(
    "take_lid_off",
    "Lift the lid off a vessel, and set the lid on a free spot of the table.",
    [Argument("vessel")],
    destinations=lambda world, directive: [Area()],
    expected=lambda world, directive: [Relation("open", directive.values)],
    achieves=_achieves_off,
    preconditions=[Precondition("covered", _lidded)],
    moves=_lid_of,
)


def _lid_fits(world: World, directive: Directive) -> Refusal | None:
    lid, vessel = (world[id] for id in directive.values)
    name, vessel_name = world.name(lid.id), world.name(vessel.id)
    if not is_lid(lid):
        return Refusal(f"{name} is no lid", (lid.id,))
    if not is_vessel(vessel):
        return Refusal(f"{vessel_name} is not open above, so no lid goes on it", (vessel.id,))
    if not is_upright(lid.solid):
        return Refusal(f"{name} does not lie knob up", (lid.id,), (Relation("upright", (lid.id,)),))
    if misfit(lid.solid, vessel.solid):
        return Refusal(
            f"{name} is {_span(lid)}, and does not fit {vessel_name} of {_span(vessel)}", directive.values
        )
    return None


def _span(thing: Thing) -> str:
    return " × ".join(f"{side * 1000:.0f}" for side in thing.solid.shape.size[:2]) + " mm"


def _rim_free(world: World, directive: Directive) -> Refusal | None:
    lid, vessel = (world[id] for id in directive.values)
    name = world.name(vessel.id)
    for thing in contents(world, vessel):
        if thing is not lid and (excess := thing.solid.top - vessel.solid.top) > _HEADROOM:
            reason = f"{world.name(thing.id)} stands {excess * 1000:.0f} mm above the rim of {name}"
            return Refusal(reason, (thing.id, vessel.id))
    for other in (lid_on(world, vessel), *world.resting_on(vessel.id)):
        if other and other is not lid and other.solid.top > vessel.solid.top + _HEADROOM:
            return set_aside(world, [other], f"{world.name(other.id)} is on {name}")
    return None


def _on_rim(world: World, directive: Directive) -> Destinations:
    lid, vessel = (world[id].solid for id in directive.values)
    return [standing(lid, vessel.center, vessel.top, turn_between(lid, vessel))]


def _best_lid(world: World, vessel: Thing) -> Thing | None:
    """Of those that fit: its own, or one that closes nothing else, and then the nearest in size."""
    in_use = [lid_on(world, other) for other in world.placed if other is not vessel]

    def cost(lid: Thing) -> tuple[float, bool, float]:
        taken = any(other is lid for other in in_use)
        return misfit(lid.solid, vessel.solid), taken, abs(lid.solid.radius - vessel.solid.radius)

    return min(filter(is_lid, world.things.values()), key=cost, default=None)


def _achieves_on(world: World, relation: Relation) -> tuple[str, ...] | None:
    first, last = world.things.get(relation.arguments[0]), world.things.get(relation.arguments[-1])
    if first is None or last is None or not is_vessel(last):
        return None
    if relation.name == "closed" and (lid := _best_lid(world, last)):
        return lid.id, last.id
    return relation.arguments if relation.name == "on" and is_lid(first) else None


PUT_LID_ON = carrying_skill(
    "put_lid_on",
    "Put a lid on the rim of a vessel that it fits.",
    [Argument("lid"), Argument("on")],
    destinations=_on_rim,
    expected=lambda world, directive: [Relation("closed", directive.values[1:])],
    achieves=_achieves_on,
    preconditions=[DISTINCT, Precondition("fits", _lid_fits), Precondition("destination free", _rim_free)],
)
