"""Cell files: what an operator knows about the work cell, and the executive may use."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from robostream_bt.errors import InputError, choices
from robostream_bt.files import Document, Schema, read_document
from robostream_bt.geometry import Array, Kind, Pose, Shape, Solid
from robostream_bt.robot.cell_values import Metres, Name
from robostream_bt.robot.known_objects import KnownObject
from robostream_bt.robot.places import Place, seated_shape
from robostream_bt.robot.poses import NamedPose

MAX_ENTRIES = 200
MAX_PLACES = 2000  # with those of the grids
MAX_MESHES = 20  # each is tried on every new object


class Volume(Schema):
    """A box along the base frame's axes."""

    name: Name = "keep-out"
    min: tuple[Metres, Metres, Metres]
    max: tuple[Metres, Metres, Metres]

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if any(low >= high for low, high in zip(self.min, self.max, strict=True)):
            raise ValueError("min must be below max on every axis")
        return self

    @property
    def solid(self) -> Solid:
        low, high = np.array(self.min), np.array(self.max)
        return Solid(Shape(Kind.BOX, tuple(high - low)), Pose.at((low + high) / 2))

    def holds(self, point: Array) -> bool:
        return bool(np.all(point >= self.min) and np.all(point <= self.max))


class Cell(Schema):
    """What an operator knows about the work cell. Every part is optional.

    Attributes:
        table_height: the table's height. A table measured within 6 mm of this is taken to be exactly there,
            and one within 5 cm is used as measured.
        workspace: the box, from ``min`` to ``max``, in which objects may be picked up and put down. The
            fingers stay above its floor, so raise that for a glass top.
        keep_out: boxes, each with a ``name``, ``min`` and ``max``, that neither the arm nor a held object
            enters.
        fixtures: objects that must not be moved, named as in a goal. Others may be put on them.
        places: spots that a goal can name, as in ``on(red cube, slot 3)``.
        poses: poses of the arm that a tree can name.
        objects: the catalogue of known objects.
    """

    format: Literal[1] = 1
    table_height: Metres = 0.0
    workspace: Volume | None = None
    keep_out: Annotated[tuple[Volume, ...], Field(max_length=MAX_ENTRIES)] = ()
    fixtures: Annotated[tuple[Name, ...], Field(max_length=MAX_ENTRIES)] = ()
    places: Annotated[tuple[Place, ...], Field(max_length=MAX_ENTRIES)] = ()
    poses: Annotated[tuple[NamedPose, ...], Field(max_length=MAX_ENTRIES)] = ()
    objects: Annotated[tuple[KnownObject, ...], Field(max_length=MAX_ENTRIES)] = ()

    def takes_in(self, solid: Solid) -> bool:
        """Whether any of it is within the workspace, as seen from above. With none given, all is."""
        return self.workspace is None or self.workspace.solid.footprint.intersects(solid.footprint)

    def place(self, name: str) -> Place | None:
        return self.named_places.get(name)

    @cached_property
    def named_places(self) -> dict[str, Place]:
        """All that have a name: a grid, and then each of its places."""
        return {each.name: each for place in self.places for each in (place, *place.members)}

    @property
    def racks(self) -> list[tuple[Shape, str | None]]:
        """The shape and the colour of each catalogue entry that has pockets or pegs."""
        return [(shape, known.color) for known in self.objects if (shape := self.rack(known))]

    @property
    def parts(self) -> list[tuple[Shape, str | None]]:
        """The same of each entry that is a primitive."""
        return [(shape, known.color) for known in self.objects if (shape := known.geometry)]

    def rack(self, known: KnownObject) -> Shape | None:
        """Raises ValueError if its seats do not fit it."""
        own = (place for place in self.places if place.is_seat and place.carrier == known.name)
        seats = [member for place in own for member in place.members]
        return seated_shape(known.geometry, known.name, seats) if seats else None

    @property
    def meshes(self) -> list[KnownObject]:
        return [known for known in self.objects if known.mesh]

    def with_mesh_files(self, moved: Callable[[str], str | Path]) -> Cell:
        """With each mesh's file under another name."""
        objects = tuple(
            known.model_copy(update={"mesh": str(moved(known.mesh))}) if known.mesh else known
            for known in self.objects
        )
        return self.model_copy(update={"objects": objects})


def load_cell(path: str | Path) -> Cell:
    """Read a cell file, and check its meshes, which are named relative to it."""
    document = read_document(path, Cell)
    _check_places(document)
    names = [pose.name for pose in document.content.poses]
    for index in (index for index, name in enumerate(names) if name in names[:index]):
        raise document.error(f"two poses are named '{names[index]}'", "poses", index)
    folder = Path(path).absolute().parent
    cell = document.content.with_mesh_files(lambda name: folder / name.replace("\\", "/"))
    if len(cell.meshes) > MAX_MESHES:
        raise document.error(f"there are more than the limit of {MAX_MESHES} meshes", "objects")
    for index, known in enumerate(cell.objects):
        try:
            if known.mesh:
                known.read_mesh()
        except InputError as error:
            raise document.error(f"objects[{index}].mesh: {error}", "objects", index, "mesh") from None
    return cell


def _check_places(document: Document[Cell]) -> None:
    cell, taken = document.content, {"table", "all"}
    entries = {known.name: known for known in cell.objects}
    for index, place in enumerate(cell.places):
        for name in dict.fromkeys(each.name for each in (place, *place.members)):
            if name in taken or name == place.carrier:
                raise document.error(f"the name '{name}' is taken; give the place another", "places", index)
            taken.add(name)
        if len(taken) > MAX_PLACES:
            raise document.error(f"there are more than the limit of {MAX_PLACES} places", "places", index)
        if place.carrier is not None and place.carrier not in entries:
            cause = f"'{place.carrier}' is none of the cell's objects; {choices(place.carrier, entries)}"
            raise document.error(cause, "places", index, "carrier")
    last = {place.carrier: index for index, place in enumerate(cell.places) if place.is_seat}
    for carrier, index in last.items():
        try:
            cell.rack(entries[str(carrier)])
        except ValueError as error:
            raise document.error(str(error), "places", index) from None
