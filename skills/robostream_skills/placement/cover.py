"""Skills that put a cup over an object and take it off again."""

from __future__ import annotations

from robostream_bt.geometry import WALL, Kind, Solid
from robostream_bt.geometry.cavities import floor_of
from robostream_bt.geometry.symmetry import outline, turn_between
from robostream_bt.memory import TABLE, Relation, Thing, World
from robostream_bt.memory.contact import encloses
from robostream_bt.planning import Argument, Directive, Precondition, Refusal
from robostream_skills.placement.carry_skill import Destinations, carrying_skill, set_aside
from robostream_skills.placement.place import DISTINCT
from robostream_skills.placement.spots import Area, standing

_CLEARANCE = 0.002  # m that the inside of a cup must be wider and higher than what it covers


def _cup_fits(world: World, directive: Directive) -> Refusal | None:
    thing, cup = world[directive["object"]], world[directive["with"]]
    name, cup_name = world.name(thing.id), world.name(cup.id)
    if cup.solid.shape.kind is not Kind.CUP:
        return Refusal(f"{cup_name} is not known to be an upturned cup", (cup.id,))
    inner = [*sorted(side - 2 * WALL for side in outline(cup.solid)), cup.solid.height - WALL]
    across = [2 * thing.solid.radius] * 2 if cup.solid.shape.round else sorted(outline(thing.solid))
    for measure, needed, room in zip(
        ("across", "across", "high"), [*across, thing.solid.height], inner, strict=True
    ):
        if needed + _CLEARANCE > room:
            sizes = f"{name} is {needed * 1000:.0f} mm {measure}, and {cup_name} {room * 1000:.0f} mm inside"
            return Refusal(sizes, (thing.id, cup.id))
    return None


def _exposed(world: World, directive: Directive) -> Refusal | None:
    thing = world[directive["object"]]
    name = world.name(thing.id)
    if thing.cover:
        return Refusal(
            f"{name} is already under {world.name(thing.cover)}",
            (thing.cover,),
            (Relation("uncovered", (thing.id,)),),
        )
    if loads := world.resting_on(thing.id):
        return set_aside(world, loads, f"{world.name(loads[0].id)} rests on {name}")
    return None


def _rim_lands(world: World, directive: Directive) -> Refusal | None:
    thing = world[directive["object"]]
    rim = _over(world, thing, world[directive["with"]]).footprint
    for base in (world[id] for id in thing.supports if id != TABLE):
        inset = WALL + _CLEARANCE if base.solid.shape.kind is Kind.TRAY else 0.0
        if base.solid.shape.kind is not Kind.MARKER and not base.solid.footprint.buffer(-inset).contains(rim):
            return set_aside(
                world,
                [thing],
                f"{world.name(base.id)} leaves no place for the rim around {world.name(thing.id)}",
            )
    return None


def _over(world: World, thing: Thing, cup: Thing) -> Solid:
    floors = [world.table_height if id == TABLE else floor_of(world[id].solid) for id in thing.supports]
    return standing(
        cup.solid,
        thing.solid.center,
        max(floors, default=thing.solid.bottom),
        turn_between(cup.solid, thing.solid),
    )


def _cover_destinations(world: World, directive: Directive) -> Destinations:
    return [_over(world, world[directive["object"]], world[directive["with"]])]


COVER = carrying_skill(
    "cover",
    "Put an upturned cup down over an object that has nothing on it.",
    [Argument("object"), Argument("with")],
    destinations=_cover_destinations,
    expected=lambda world, directive: [Relation("covers", directive.values[::-1])],
    achieves=lambda world, relation: relation.arguments[::-1] if relation.name == "covers" else None,
    preconditions=[
        DISTINCT,
        Precondition("fits", _cup_fits),
        Precondition("clear", _exposed),
        Precondition("stable", _rim_lands),
    ],
    moves=lambda world, directive: directive["with"],
)


def _cup_of(world: World, directive: Directive) -> str | None:
    """The cup over the object, or the one that an unfinished step has lifted off it and still holds."""
    thing, held = world[directive["object"]], world.held
    lifted = held is not None and held is not thing and encloses(held.solid, thing.solid)
    return thing.cover or (held.id if held and lifted else None)


def _covered(world: World, directive: Directive) -> Refusal | None:
    id = directive["object"]
    return None if _cup_of(world, directive) else Refusal(f"no cup is over {world.name(id)}", (id,))


def _achieves_uncovered(world: World, relation: Relation) -> tuple[str, ...] | None:
    wanted = relation.name in ("uncovered", "clear") and world[relation.arguments[0]].cover
    return relation.arguments if wanted else None


UNCOVER = carrying_skill(
    "uncover",
    "Lift the cup off an object, and set the cup on a free spot of the table.",
    [Argument("object")],
    destinations=lambda world, directive: [Area()],
    expected=lambda world, directive: [Relation("uncovered", directive.values)],
    achieves=_achieves_uncovered,
    preconditions=[Precondition("covered", _covered)],
    moves=_cup_of,
)
