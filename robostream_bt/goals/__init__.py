"""Goals: stages of relations between objects."""

from robostream_bt.goals.goal import Goal, Stage, bind, write_stage
from robostream_bt.goals.relations import RELATIONS, holds, references, write
from robostream_bt.goals.syntax import Phrase, Stages, parse_goal

__all__ = [
    "RELATIONS",
    "Goal",
    "Phrase",
    "Stage",
    "Stages",
    "bind",
    "holds",
    "parse_goal",
    "references",
    "write",
    "write_stage",
]
