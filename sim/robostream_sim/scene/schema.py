"""The keys of a scene file."""

from __future__ import annotations

import math
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from robostream_bt.errors import choices
from robostream_bt.files import Schema
from robostream_bt.geometry import WALL, Kind, Pose, Shape, Solid
from robostream_bt.geometry.colors import PALETTE, RGB, color_word
from robostream_bt.robot.cell_values import Length, Mass, Metres, ShapeWord, Size, shape_from
from robostream_sim.finishes import Motif
from robostream_sim.layout import CAMERA_EYE, CAMERA_TARGET, turned_camera
from robostream_sim.scene.contents import Disturbance
from robostream_sim.scene.forms import FORMS, assembled, form, require, square_lid
from robostream_sim.scene.mechanisms import Button, Door, Drawer, Knob, Mechanism
from robostream_sim.scene.racks import Seats, ring
from robostream_sim.sensor import FLAWS, Flaw

MAX_OBJECTS = 100
MAX_PARTS = 30
_WORDS = (
    *(kind.value for kind in Kind if kind is not Kind.OTHER),
    *FORMS,
    "parts",
    "mesh",
    "button",
    "drawer",
    "door",
    "knob",
)

Point = tuple[Metres, Metres, Metres]


def _paint(value: Any) -> Any:
    if isinstance(value, str) and (word := color_word(value)):
        return word
    if isinstance(value, list) and len(value) == 3 and all(type(v) is int and 0 <= v <= 255 for v in value):
        return value
    raise ValueError(f"give three whole numbers from 0 to 255, or a word; {choices(str(value), PALETTE)}")


Paint = Annotated[str | RGB, BeforeValidator(_paint)]


def _shape_word(value: Any) -> str:
    word = str(value).strip().lower()
    require(word in _WORDS, f"there is no shape '{value}'; {choices(word, _WORDS)}")
    return word


def _primitive(word: str, size: Size, round: bool | None) -> Shape:
    thin = word in ("cup", "tray") and min(*size[:2], 2 * size[2]) <= 2 * WALL
    require(not thin, f"this {word} is too small for walls of {WALL} m")
    return shape_from(word, size, round)


class Part(Schema):
    """A primitive of an object, with its centre ``at`` a point of the object's frame."""

    shape: ShapeWord
    size: Size
    at: Point = (0.0, 0.0, 0.0)
    yaw: float = 0.0
    pitch: float = 0.0
    roll: float = 0.0
    round: bool | None = None

    @property
    def solid(self) -> Solid:
        turns = map(math.radians, (self.yaw, self.pitch, self.roll))
        return Solid(_primitive(self.shape, self.size, self.round), Pose.at(self.at, *turns))

    @model_validator(mode="after")
    def _possible(self) -> Self:
        _primitive(self.shape, self.size, self.round)
        return self


class PrintEntry(Schema):
    motif: Motif
    colors: Annotated[tuple[Paint, ...], Field(min_length=1, max_length=8)]
    period: Annotated[float, Field(ge=0.002, le=1)] | None = None


class Entry(Schema):
    """One object of a scene.

    Attributes:
        name: its name in disturbances and in the result's ``truth``. Goals describe what the camera sees
            instead.
        shape: one of the shapes in the next table.
        size: its outer extent along x, y and z.
        parts: up to 30 primitives, each with a ``shape``, ``size``, ``at`` in the object's frame, and any of
            ``yaw``, ``pitch``, ``roll`` and ``round``.
        file: a mesh file, beside the scene file.
        color: a colour word, which the seed shades, or RGB from 0 to 255.
        print: a pattern, such as ``{motif: label, colors: [red, white]}``. The motifs are ``stripes``,
            ``checks``, ``spots``, ``blotches`` and ``label``. ``period`` is its size, by default 0.02.
        shiny: gives it a highlight, and depth readings mostly where it faces the camera.
        mass: its mass in kg, by default that of wood. Markers and mechanisms take none.
        at: the x and y of its centre. An object at a marker or a tray stands on it.
        on_top_of, inside: the object that it stands on or in. It stands in the middle unless ``at`` is given
            too.
        yaw, pitch, roll: its orientation. ``pitch: 90`` lays it on its side, and ``pitch: 180`` turns it
            over.
        round: by default a cup or lid is round, and a tray or marker is square.
        open: how far the top drawer is pulled out.
        drawers: how many drawers a cabinet has.
        hinge: the ``left`` or ``right`` edge of a door, as seen from the front.
        handle: a drawer's handle: ``block`` or ``bar``.
        seats: up to 24 pockets or pegs about the middle of a box, as ``{grid, pitch, pocket, depth}`` or
            ``{grid, pitch, peg}``.
        seat: which of those it stands in, if it is ``inside`` such a box.
        bore: the diameter of a hole that makes a cylinder a ring.
    """

    name: Annotated[str, Field(min_length=1, max_length=60)]
    shape: Annotated[str, BeforeValidator(_shape_word)]
    size: Size | None = None
    parts: Annotated[tuple[Part, ...], Field(max_length=MAX_PARTS)] = ()
    file: str | None = None
    color: Paint = "grey"
    print: PrintEntry | None = None
    shiny: bool = False
    mass: Mass | None = None
    at: tuple[Metres, Metres] | None = None
    on_top_of: str | None = None
    inside: str | None = None
    yaw: float | None = None
    pitch: float = 0.0
    roll: float = 0.0
    round: bool | None = None
    open: float | None = None
    drawers: Annotated[int, Field(ge=1, le=6)] | None = None
    hinge: Literal["left", "right"] | None = None
    handle: Literal["block", "bar"] | None = None
    seats: Seats | None = None
    seat: Annotated[int, Field(ge=1)] | None = None
    bore: Length | None = None

    @property
    def base(self) -> str | None:
        return self.on_top_of or self.inside

    @property
    def mechanism(self) -> Mechanism | None:
        if self.size is None or self.shape not in ("button", "drawer", "door", "knob"):
            return None
        if self.shape in ("button", "knob"):
            return Button(self.size) if self.shape == "button" else Knob(self.size)
        if self.shape == "door":
            return Door(self.size, -1 if self.hinge == "left" else 1)
        return Drawer(self.size, self.open or 0.0, self.drawers or 1, self.handle == "bar")

    def geometry(self) -> Shape:
        """For a mechanism, the box of its ``size``."""
        if self.size is None:
            return assembled([part.solid for part in self.parts]).shape
        if self.seats or self.bore:
            return self.seats.cut_into(self.size) if self.seats else ring(self.size, self.bore or 0.0)
        if self.shape in FORMS:
            square = self.shape == "lid" and self.round is False
            return square_lid(self.size) if square else form(self.shape, self.size)
        return _primitive("box" if self.mechanism else self.shape, self.size, self.round)

    @model_validator(mode="after")
    def _possible(self) -> Self:
        require((self.shape == "mesh") == bool(self.file), "a file goes with shape: mesh, which needs one")
        require(self.shape == "mesh" or "color" in self.model_fields_set, "color is missing")
        if self.shape == "parts":
            require(bool(self.parts) and not self.size, "shape: parts takes a list of parts, and no size")
        else:
            require(not self.parts, "a list of parts goes with shape: parts")
            require(self.size is not None or self.shape == "mesh", "size is missing")
        require(self.seats is None or self.shape == "box", "seats go with shape: box")
        require(self.bore is None or self.shape == "cylinder", "a bore goes with shape: cylinder")
        require(
            self.seat is None or bool(self.base and not self.at), "seat goes with inside, and not with at"
        )
        if self.shape != "mesh":  # which is read with the scene
            self.geometry()
        fixed = bool(self.mechanism) or self.shape == "marker"
        require(self.mass is None or not fixed, f"a {self.shape} is fixed to the table, and takes no mass")
        require(self.hinge is None or self.shape == "door", "hinge goes with shape: door")
        for key in ("open", "drawers", "handle"):
            require(getattr(self, key) is None or self.shape == "drawer", f"{key} goes with shape: drawer")
        require(not (self.on_top_of and self.inside), "give on_top_of or inside, not both")
        require(bool(self.at or self.base), "say where it stands, with at or on_top_of")
        level = not (self.base or self.pitch or self.roll)
        require(
            level or not self.mechanism, f"a {self.shape} stands level on the table: give only at and yaw"
        )
        return self


class CameraEntry(Schema):
    at: Point = CAMERA_EYE
    looking_at: Point = CAMERA_TARGET
    turn: Annotated[float, Field(ge=-180, le=180)] = 0.0

    @property
    def pose(self) -> Pose:
        return turned_camera(self.turn, self.at, self.looking_at)

    @model_validator(mode="after")
    def _possible(self) -> Self:
        require(self.at[2] > max(self.looking_at[2], 0.1), "the camera must look down, from over 0.1 m up")
        require(math.dist(self.at[:2], self.looking_at[:2]) > 0.001, "the camera cannot look exactly down")
        return self


class SceneFile(Schema):
    """A world for a simulator. The executive never reads it.

    Attributes:
        objects: up to 100 objects. Those that overlap, or stand off the table or outside the picture, are
            refused.
        disturbances: faults that happen during the run.
        camera: ``{turn: 30}`` carries the camera 30° anticlockwise round the work area.
            ``{at: [x, y, z], looking_at: [x, y, z]}`` puts it anywhere.
        flaws: the camera flaws to simulate. List only some to find out which one troubles a task.
    """

    format: Literal[1]
    objects: Annotated[tuple[Entry, ...], Field(max_length=MAX_OBJECTS)]
    disturbances: Annotated[tuple[Disturbance, ...], Field(max_length=MAX_OBJECTS)] | None = None
    camera: CameraEntry = CameraEntry()
    flaws: tuple[Flaw, ...] = FLAWS
