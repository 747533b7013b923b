"""A skill and a node of your own.

robostream run examples/row.xml --scene examples/row.scene.yaml --plugin examples/lining_up.py
"""

from collections.abc import Iterator

from robostream_bt import Input, RobotCondition
from robostream_bt.geometry import Pose, Solid
from robostream_bt.geometry.symmetry import outline, turn_between
from robostream_bt.goals.naming import find_one
from robostream_bt.memory import TABLE, Relation, World
from robostream_bt.planning import Argument, Directive, Precondition, Refusal
from robostream_skills import carrying_skill, standing

GAP = 0.02  # m between two objects of a row


def in_line(world: World, directive: Directive) -> Iterator[Solid]:
    """Where the object may end: square to its neighbour, to its left or its right."""
    solid, neighbour = world[directive["object"]].solid, world[directive["with"]].solid
    axes = Pose.at((0, 0, 0), neighbour.yaw).rotation.T[:2]
    sideways, extent = max(zip(axes, outline(neighbour), strict=True), key=lambda pair: abs(pair[0][1]))
    pitch = extent / 2 + GAP + max(outline(solid)) / 2
    for side in (1, -1):
        center = neighbour.center + side * pitch * sideways
        yield standing(solid, center, world.table_height, turn_between(solid, neighbour))


def neighbour_on_table(world: World, directive: Directive) -> Refusal | None:
    """A refusal's remedies tell the search planner what to bring about first."""
    neighbour = directive["with"]
    if neighbour == directive["object"]:
        return Refusal(f"{world.name(neighbour)} cannot be its own neighbour", (neighbour,))
    if world[neighbour].supports == (TABLE,):
        return None
    remedy = Relation("on", (neighbour, TABLE))
    return Refusal(f"{world.name(neighbour)} is not on the table", (neighbour,), remedies=(remedy,))


LINE_UP = carrying_skill(
    "line_up",
    "Put an object in a row with another: square to it, and 2 cm from it.",
    [Argument("object"), Argument("with")],
    destinations=lambda world, directive: list(in_line(world, directive)),
    expected=lambda world, directive: [Relation("near", directive.values)],
    achieves=lambda world, relation: relation.arguments if relation.name == "near" else None,
    preconditions=[Precondition("neighbour on the table", neighbour_on_table)],
)


class IsLowerThan(RobotCondition):
    """The object's top is less than so many metres above the table."""

    ports = (Input("object", description="an object's name or id"), Input("height", float))

    def check(self) -> bool:
        world = self.context.memory.world
        thing = find_one(world, self.read("object")).things[0]
        top = thing.solid.top - world.table_height
        return top < self.read("height") or self.no(f"{world.name(thing.id)} reaches up to {top:.3f} m")
