"""Finds the objects of a recorded run by the names that goals would use."""

from __future__ import annotations

import re

from robostream_bt.errors import InputError
from robostream_bt.goals.naming import find
from robostream_bt.memory import World, inventory
from robostream_bt.runs.explanation.history import History, Look
from robostream_bt.runs.explanation.words import names_in
from robostream_bt.runs.scenes import recorded_world

_QUESTION = re.compile(r"^\s*where(\s+is|\s+was|'s)\s+|[?.\s]+$", re.IGNORECASE)


def meant_by(history: History, words: str, look: int) -> list[str]:
    """The ids of all the objects that fit. Raises InputError, listing what there is, if none does."""
    words = " ".join(_QUESTION.sub("", words).split())
    bare, known = words.lower().removeprefix("the "), history.looks[look].things
    # A name that it has at any time will do: a catalogue's, or "cylinder" for what proved a cup.
    called = {
        id for each in history.looks for id, thing in each.things.items() if thing["name"].lower() == bare
    }
    if exact := [id for id in known if id in called]:
        return exact
    world = world_at(history, look)
    if things := find(world, re.sub(r"[_-]", " ", words)).things:
        return [thing.id for thing in things]
    raise InputError(f"no object that the run had seen fits '{words}'; {inventory(world)}")


def named_in(look: Look, text: str) -> list[str]:
    """The ids of the objects that a reason or a directive names."""
    ids = {thing["name"]: id for id, thing in look.things.items()}
    return list(dict.fromkeys(ids[found] for found in names_in(look).findall(text)))


def world_at(history: History, look: int) -> World:
    """What memory held then, with each object under its latest name."""
    then = history.looks[look]
    return recorded_world(then.record, history.cell, {id: history.last_known(id) for id in then.things})
