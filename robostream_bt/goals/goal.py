"""A goal about particular objects."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from robostream_bt.geometry.pose import wrap
from robostream_bt.geometry.symmetry import period
from robostream_bt.goals.scope import Scope
from robostream_bt.memory import START, Relation, Thing, World
from robostream_bt.relations import holds, write

Stage = tuple[Relation, ...]

#: What a goal may ask of the robot itself, once its stages are done.
COMMANDS = HOME, OPEN_GRIPPER, CLOSE_GRIPPER = "home(arm)", "open(gripper)", "closed(gripper)"


@dataclass(frozen=True)
class Sought:
    """A name that fits nothing in view well, and may mean what is hidden.

    Attributes:
        error: why the goal cannot be read without it; empty if another object can stand in.
        in_view: it fits several objects, so only those are to be looked at.
    """

    name: str
    error: str = ""
    in_view: bool = False


@dataclass(frozen=True)
class Goal:
    """Stages to reach in order, each a set of relations that must hold together.

    Attributes:
        hollow: the objects that the goal treats as cups.
        snapshots: arrangements of its own that its ``restored`` relations refer to.
        topic: the objects that its sentence was last about.
        scope: what it was read against, if it speaks of all objects of a kind.
        sought: what is to be looked for, before it is read again.
        untouched: the objects that no step may grasp, push or knock.
        by_model: whether it is a model's reading of the user's words or picture.
        commands: those of COMMANDS that follow its last stage.
        findings: what each of its conditions was found to be, in words.
    """

    stages: tuple[Stage, ...]
    hollow: frozenset[str] = frozenset()
    snapshots: Mapping[str, Mapping[str, Thing]] = field(default_factory=dict)
    topic: tuple[str, ...] = field(default=(), compare=False, kw_only=True)
    scope: Scope | None = field(default=None, compare=False, kw_only=True)
    sought: Sought | None = field(default=None, compare=False, kw_only=True)
    untouched: frozenset[str] = field(default=frozenset(), kw_only=True)
    by_model: bool = field(default=False, compare=False, kw_only=True)
    commands: tuple[str, ...] = field(default=(), kw_only=True)
    findings: tuple[str, ...] = field(default=(), compare=False, kw_only=True)

    @property
    def arguments(self) -> list[str]:
        """What its relations are about, each once: the ids of objects and places, and any other words."""
        return list(dict.fromkeys(id for stage in self.stages for it in stage for id in it.arguments))

    def things(self, world: World) -> list[Thing]:
        return [world[id] for id in self.arguments if id in world.things]

    def text(self, world: World) -> str:
        stages = " then ".join(write_stage(world, stage) for stage in self.stages)
        spared = (write(world, Relation("untouched", (id,))) for id in sorted(self.untouched))
        return " then ".join(filter(None, (" and ".join(filter(None, (stages, *spared))), *self.commands)))

    def ending_in(self, commands: tuple[str, ...], world: World) -> Goal:
        """To go home is no reason to let go of what is in the hand."""
        keeps = world.held and commands and OPEN_GRIPPER not in commands and not any(self.stages)
        stages = ((Relation("held", (world.held.id,)),),) if keeps and world.held else self.stages
        return replace(self, stages=stages, commands=commands)

    def with_finds(self, world: World, finds: Mapping[str, str]) -> Goal:
        """To restore everything is also to leave what has been found in a drawer or a pot in that one."""

        def amended(stage: Stage) -> Stage:
            restored = [world.snapshots[name] for name in _restored_whole(world, stage)]
            unknown = (pair for pair in finds.items() if any(pair[0] not in was for was in restored))
            return tuple(dict.fromkeys((*stage, *(Relation("in", pair) for pair in unknown))))

        return replace(self, stages=tuple(map(amended, self.stages))) if finds else self

    def places(self, world: World) -> Iterator[str]:
        """A line for each place of its own that an object is not yet at."""
        for relation in dict.fromkeys(relation for stage in self.stages for relation in stage):
            id, snapshot = relation.arguments[0], relation.arguments[-1]
            if relation.name == "restored" and snapshot in self.snapshots and not holds(world, relation):
                solid = self.snapshots[snapshot][id].solid
                heading = (
                    f", turned to {math.degrees(wrap(solid.yaw, period(solid))):.0f}°"
                    if period(solid)
                    else ""
                )
                yield f"{world.name(id)} goes to x {solid.center[0]:.3f}, y {solid.center[1]:.3f}{heading}"


def write_stage(world: World, stage: Stage) -> str:
    """A stage as a goal would say it, with ``restored(all)`` where that is what it comes to."""
    for name in _restored_whole(world, stage):
        others = (r for r in stage if r.name != "restored" or r.arguments[1] != name)
        stage = (*others, Relation("restored", ("all", name)))
    return " and ".join(write(world, relation) for relation in stage)


def _restored_whole(world: World, stage: Stage) -> list[str]:
    """The snapshots of a whole scene of which the stage restores every object."""
    return [
        name
        for name, snapshot in world.snapshots.items()
        if (name == START or len(snapshot) == len(world.things))
        and len(snapshot) > 1
        and {Relation("restored", (id, name)) for id in snapshot} <= set(stage)
    ]
