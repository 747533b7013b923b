"""Cell files: what an operator knows about the work cell, and the executive may use."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from robostream_bt.errors import choices
from robostream_bt.files import Schema, read_document
from robostream_bt.geometry import Array, Kind, Pose, Shape, Solid
from robostream_bt.geometry.colors import PALETTE, color_word

MAX_ENTRIES = 200


def _known_color(text: str) -> str:
    if (word := color_word(text)) is None:
        raise ValueError(f"'{text}' is no colour word; {choices(text, PALETTE)}")
    return word


def _lower(value: Any) -> Any:
    return " ".join(value.lower().split()) if isinstance(value, str) else value


def _in_metres(size: tuple[float, float, float]) -> tuple[float, float, float]:
    if min(size) <= 0 or max(size) > 1:
        raise ValueError(f"sizes are in metres, above 0 and at most 1, not {list(size)}")
    return size


Name = Annotated[str, BeforeValidator(_lower), Field(pattern=r"^\w[\w -]*$", max_length=60)]
ColorWord = Annotated[str, AfterValidator(_known_color)]
ShapeWord = Annotated[Literal["box", "cylinder", "prism", "cup", "tray", "marker"], BeforeValidator(_lower)]
Size = Annotated[tuple[float, float, float], AfterValidator(_in_metres)]
Metres = Annotated[float, Field(ge=-5, le=5)]


def shape_from(word: str, size: tuple[float, float, float], round: bool | None) -> Shape:
    """The shape that a file means: a cup is round unless it says otherwise, and a tray or marker square."""
    kind = Kind(word)
    if round and kind in (Kind.BOX, Kind.PRISM):
        raise ValueError(f"a {kind} cannot be round")
    shape = Shape(kind, size, kind is Kind.CUP if round is None else round)
    if shape.round and abs(size[0] - size[1]) > 1e-6:
        raise ValueError(f"a round {kind} has the size [diameter, diameter, height], not {list(size)}")
    return shape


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


class Place(Schema):
    """A named spot on the table, with a heading in degrees if that matters."""

    name: Name
    at: tuple[Metres, Metres]
    yaw: float | None = None


class KnownObject(Schema):
    """A catalogue entry. A seen object of this size, outline and colour takes its name and shape."""

    name: Name
    shape: ShapeWord
    size: Size
    color: ColorWord | None = None
    round: bool | None = None

    @property
    def geometry(self) -> Shape:
        return shape_from(self.shape, self.size, self.round)

    @model_validator(mode="after")
    def _possible(self) -> Self:
        shape_from(self.shape, self.size, self.round)
        return self


class Cell(Schema):
    """Every part is optional.

    Attributes:
        workspace: where objects may be picked up and put down.
        keep_out: volumes that neither the arm nor a held object enters.
        fixtures: names of objects that must not be moved, as a goal would name them.
    """

    format: Literal[1] = 1
    table_height: Metres = 0.0
    workspace: Volume | None = None
    keep_out: Annotated[tuple[Volume, ...], Field(max_length=MAX_ENTRIES)] = ()
    fixtures: Annotated[tuple[Name, ...], Field(max_length=MAX_ENTRIES)] = ()
    places: Annotated[tuple[Place, ...], Field(max_length=MAX_ENTRIES)] = ()
    objects: Annotated[tuple[KnownObject, ...], Field(max_length=MAX_ENTRIES)] = ()

    def place(self, name: str) -> Place | None:
        return next((place for place in self.places if place.name == name), None)


def load_cell(path: str | Path) -> Cell:
    """Read a cell file."""
    document = read_document(path, Cell)
    taken = {"table", "all"}
    for index, place in enumerate(document.content.places):
        if place.name in taken:
            raise document.error(f"the name '{place.name}' is taken; give the place another", "places", index)
        taken.add(place.name)
    return document.content
