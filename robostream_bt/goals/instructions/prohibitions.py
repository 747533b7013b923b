"""The objects that a sentence says to leave alone."""

from __future__ import annotations

from robostream_bt.goals.instructions.discourse import Discourse
from robostream_bt.goals.instructions.reference import resolve
from robostream_bt.goals.instructions.scene import ImaginedScene
from robostream_bt.language import lexicon
from robostream_bt.language.instructions.sequence import read_prohibitions
from robostream_bt.language.selector import Selector
from robostream_bt.language.words import NotUnderstoodError
from robostream_bt.memory import World
from robostream_bt.memory.likeness import are_twins


def untouched_in(text: str, world: World) -> frozenset[str]:
    """As they stand at the start. The rest of the sentence need not be understood. Raises InputError."""
    return frozenset(id for selector in read_prohibitions(text, world) for id in _meant(selector, world))


def _meant(selector: Selector, world: World) -> set[str]:
    if selector.listed:
        return {id for item in selector.listed for id in _meant(item, world)}
    if selector.other or selector.pronoun:
        raise NotUnderstoodError(f"cannot tell what '{selector}' is to leave alone; name the objects")
    ids = set(resolve(Discourse(world, ImaginedScene(world)), selector).ids)
    if selector.rankings or selector.constraints or any(map(lexicon.is_id, selector.words)):
        return ids
    # Any twin will do to be moved, but it is not known which of them is to stay.
    return ids | {it.id for it in world.things.values() if any(are_twins(it, world[id]) for id in ids)}
