"""What an object might be or hide, going by how it looks."""

from __future__ import annotations

from robostream_bt.geometry import WALL, Kind
from robostream_bt.geometry.forms import BodyForm, form_of
from robostream_bt.geometry.symmetry import Posture, is_upright, posture
from robostream_bt.memory import Thing, World, containers
from robostream_bt.memory.blind_spots import SIDES
from robostream_bt.relations.support import is_flat

_SQUARE_CUP = 0.05  # m across, at the least
_LONGEST_UNSEEN = 0.1  # m


def is_recognised(thing: Thing) -> bool:
    """A model takes it for one everyday object, whose shape no view will make simple."""
    return bool(thing.names and thing.names.kinds)


def is_shut(world: World, thing: Thing) -> bool:
    return containers.can_open(thing) and not containers.is_open(world, thing)


def _has_doubtful_shape(thing: Thing) -> bool:
    unclear = thing.partial or thing.askew or thing.solid.shape.is_rough
    return unclear and not (thing.fixed or is_flat(thing))


def is_unclear(thing: Thing) -> bool:
    return _has_doubtful_shape(thing) and thing.plain


def may_be_several(thing: Thing) -> bool:
    """Whatever its colours, unless a model has recognised it."""
    return _has_doubtful_shape(thing) and not is_recognised(thing)


def is_lump(thing: Thing) -> bool:
    """Its shape only wraps what was seen, and may have taken in what it lies on or what lies on it."""
    return thing.solid.shape.is_rough and may_be_several(thing)


def is_borne_unseen(thing: Thing) -> bool:
    return (thing.propped or not thing.supports) and not (thing.fixed or thing.lifted or is_recognised(thing))


def unseen_reach(world: World, thing: Thing) -> float:
    """How far it may go on below its shape. What seems to hang in the air may reach down out of sight."""
    return min(thing.solid.bottom - world.table_height, _LONGEST_UNSEEN) if thing.propped else 0.0


def may_cover(thing: Thing) -> bool:
    """A lump may lie on something, which is then taken for a part of it."""
    lump = thing.solid.shape.is_rough and thing.solid.height > 2 * SIDES[0] and not thing.fixed
    return lump or may_be_hollow(thing)


def may_be_hollow(thing: Thing) -> bool:
    """An upturned cup looks like a cylinder, and a square one like a large block."""
    shape = thing.solid.shape
    roomy = min(shape.size) > 2 * (SIDES[0] + WALL) and is_upright(thing.solid)
    square = (
        shape.kind is Kind.BOX and abs(shape.size[0] - shape.size[1]) < WALL and min(shape.size) > _SQUARE_CUP
    )
    upturned = form_of(shape) is BodyForm.HANDLED_VESSEL and posture(thing.solid) is Posture.UPSIDE_DOWN
    hollow = upturned or (roomy and (square or shape.kind in (Kind.CUP, Kind.CYLINDER)))
    return hollow and thing.joint is None and not thing.fixed


def may_be_a_stack(thing: Thing) -> bool:
    """A neck with no shoulder looks just like one cylinder that stands on another."""
    shape = thing.solid.shape
    return form_of(shape) is BodyForm.NECKED and len(shape.pieces) == 2 and is_upright(thing.solid)


def middle(thing: Thing) -> tuple[float, ...]:
    return tuple(thing.solid.center.tolist())
