"""The CSTG: lasting identities, relations, snapshots and the causal log."""

from robostream_bt.memory.action import Action, Touch
from robostream_bt.memory.cstg import Cstg
from robostream_bt.memory.events import Event, EventKind
from robostream_bt.memory.narration import inventory, whereabouts
from robostream_bt.memory.world import START, TABLE, Presence, Relation, Thing, World

__all__ = [
    "START",
    "TABLE",
    "Action",
    "Cstg",
    "Event",
    "EventKind",
    "Presence",
    "Relation",
    "Thing",
    "Touch",
    "World",
    "inventory",
    "whereabouts",
]
