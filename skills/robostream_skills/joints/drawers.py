"""Skills that open and close a drawer by its handle."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from robostream_bt.geometry import Kind
from robostream_bt.memory import Relation, Thing, World
from robostream_bt.memory.contact import TOUCHING
from robostream_bt.memory.containers import (
    CLOSED_GAP,
    OPEN_SHARE,
    cabinet_of,
    drawer_of,
    is_closed,
    is_drawer,
    is_lid,
    is_vessel,
)
from robostream_bt.planning import Argument, Directive, Precondition, Refusal, Skill
from robostream_skills.grasping.pick_checks import can_move, hand_free, listing, set_aside
from robostream_skills.joints.handles import Slide

_PAST_SHUT = 0.005  # m that the hand aims past where the drawer seems to be closed
_MARGIN = 0.004  # m that a moving drawer keeps from other things
_BRUSH = 0.001  # m by which two fitted outlines may overlap and still be side by side


def _slide(state: str, world: World, directive: Directive) -> Slide:
    def work_out() -> Slide:
        drawer = world[directive["drawer"]]
        cabinet = cabinet_of(world, drawer)
        assert cabinet is not None, "the first precondition sees to it"
        if state == "closed":
            return Slide(world, drawer, cabinet, 0.0, _PAST_SHUT, _PAST_SHUT + 2 * CLOSED_GAP)
        return Slide(world, drawer, cabinet, cabinet.travel, 0.0, cabinet.travel - OPEN_SHARE * cabinet.depth)

    return world.memo(("slide", directive), work_out)


def _slides(state: str, world: World, directive: Directive) -> Refusal | None:
    thing = world[directive["drawer"]]
    name, cabinet = world.name(thing.id), cabinet_of(world, thing)
    if cabinet is None:
        lid = "has no lid in view" if is_vessel(thing) else "takes no lid"
        reason = f"{name} is no drawer and {lid}, so it cannot be {'opened' if state == 'open' else state}"
        reason = f"the cabinet of {name} is nowhere in view" if is_drawer(thing) else reason
        return Refusal(reason, (thing.id,))
    if state == "open" and cabinet.is_right_out:
        return Refusal(f"{name} is already as far out as it goes", (thing.id,))
    if state == "closed" and is_closed(world, thing):
        return Refusal(f"{name} is already closed", (thing.id,))
    return None


def _low_enough(slide: Slide) -> Refusal | None:
    world, highest = slide.world, max(slide.load[1:], key=lambda thing: thing.solid.top, default=None)
    if slide.opens or highest is None or (excess := highest.solid.top - slide.cabinet.ceiling) <= 0:
        return None
    names = f"{world.name(highest.id)} stands {max(excess * 1000, 1):.0f} mm too high"
    return Refusal(f"{names} for {world.name(slide.drawer.id)} to close", (highest.id, slide.drawer.id))


def _obstructs(slide: Slide, thing: Thing) -> bool:
    """Whether it lies across the drawer, or stands where the drawer is going."""
    cabinet, solid = slide.cabinet, thing.solid
    if thing.id in slide.ids or solid is cabinet.housing or solid.shape.kind is Kind.MARKER:
        return False
    if slide.drawer.id in thing.supports:
        return True
    if solid.bottom > cabinet.housing.top - TOUCHING:
        return False
    if not slide.opens:
        return bool(cabinet.ahead(0.0, cabinet.out).footprint.buffer(-_BRUSH).intersects(solid.footprint))
    path = cabinet.ahead(cabinet.out + _MARGIN, slide.out + cabinet.nose)
    return bool(path.footprint.distance(solid.footprint) < _MARGIN)


def _way_free(slide: Slide) -> Refusal | None:
    world = slide.world
    blockers = [thing for thing in world.placed if _obstructs(slide, thing)]
    if not blockers:
        return None
    verb = "is" if len(blockers) == 1 else "are"
    return set_aside(
        world, blockers, f"{listing(world, blockers)} {verb} in the way of {world.name(slide.drawer.id)}"
    )


def _handle_in_reach(slide: Slide) -> Refusal | None:
    if next(slide.ways(), None):
        return None
    world, ids = slide.world, (slide.drawer.id,)
    handle = f"the handle of {world.name(slide.drawer.id)}"
    if not slide.grasps:
        return Refusal(f"{handle} is too wide or too short for the fingers", ids)
    crowds = [slide.crowd(grasp) for grasp in slide.grasps if not slide.keep_out(grasp)]
    if not crowds:
        return Refusal(
            f"at {handle}, the hand would enter the keep-out volume '{slide.keep_out(slide.grasps[0])}'", ids
        )
    if not any(crowds):
        return Refusal(f"{handle} is out of the arm's reach for a part of its way", ids)
    crowd = min(filter(None, crowds), key=lambda things: (not all(map(can_move, things)), len(things)))
    return set_aside(world, crowd, f"the hand has no room at {handle} beside {listing(world, crowd)}")


def _achieves(state: str, world: World, relation: Relation) -> tuple[str, ...] | None:
    if relation.name not in (state, "restored"):
        return None
    thing = world[relation.arguments[0]]
    if relation.name == state:
        # What no lid would help either is offered too, so that the refusal says why it cannot be done.
        lidded = is_vessel(thing) and any(map(is_lid, world.things.values()))
        return None if lidded else ((drawer_of(world, thing) or thing).id,)
    was = world.snapshots[relation.arguments[1]].get(thing.id)
    then = was and cabinet_of(world, was)
    return (
        (thing.id,) if then and (then.is_right_out if state == "open" else then.out <= CLOSED_GAP) else None
    )


def _sliding_skill(name: str, summary: str, state: str) -> Skill:
    slide = partial(_slide, state)

    def of_slide(name: str, test: Callable[[Slide], Refusal | None], costly: bool = False) -> Precondition:
        return Precondition(name, lambda world, directive: test(slide(world, directive)), costly)

    return Skill(
        name,
        summary,
        (Argument("drawer"),),
        (
            Precondition("movable", partial(_slides, state)),
            of_slide("hand free", lambda it: hand_free(it.world, it.drawer)),
            of_slide("fits", _low_enough),
            of_slide("destination free", _way_free),
            of_slide("graspable", _handle_in_reach, costly=True),
        ),
        effect=lambda world, directive: slide(world, directive).after,
        programs=lambda world, directive: map(
            slide(world, directive).program, slide(world, directive).ways()
        ),
        expected=lambda world, directive: [Relation(state, directive.values)],
        achieves=partial(_achieves, state),
    )


OPEN_DRAWER = _sliding_skill("open_drawer", "Pull a drawer out by its handle, with what is in it.", "open")
CLOSE_DRAWER = _sliding_skill(
    "close_drawer", "Push a drawer shut by its handle, with what is in it.", "closed"
)
