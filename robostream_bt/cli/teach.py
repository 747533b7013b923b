"""``robostream teach``."""

from __future__ import annotations

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer
from PIL import Image

from robostream_bt.api.single_frame import cell_of
from robostream_bt.cameras.rig import CameraRig
from robostream_bt.catalogue import open_backend
from robostream_bt.cli import options
from robostream_bt.cli.flags import ROBOT, Flags, with_flags
from robostream_bt.errors import InputError, choices
from robostream_bt.goals.naming import find_one
from robostream_bt.goals.open_names import own_name
from robostream_bt.memory import Cstg
from robostream_bt.models.pretrained import INSTALL
from robostream_bt.models.vision import open_perceiver, uses_namer
from robostream_bt.perception import describe
from robostream_bt.perception.frames import read_color
from robostream_bt.perception.portraits import labels_of, portraits
from robostream_bt.perception.taught_objects import MAX_PICTURES, TaughtObjects, taught_file
from robostream_bt.robot import Backend, Cell
from robostream_bt.settings import Settings, load_settings
from robostream_bt.tasks import world_task

_WHICH = "Which object in view it is, such as 'the left box' or '#2', if there are several."


@with_flags(*ROBOT, "cell", "taught")
def teach(
    name: Annotated[
        str, typer.Argument(metavar="NAME", help="What goals will call it, such as 'spare fuse'.")
    ],
    pictures: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[PHOTO]...", help="Close-ups of the object. With none, the cameras look at it."
        ),
    ] = None,
    which: Annotated[str | None, typer.Option("--object", metavar="DESCRIPTION", help=_WHICH)] = None,
    forget: Annotated[bool, typer.Option("--forget", help="Remove what was taught under the name.")] = False,
    scene: options.SceneOption = None,
    *,
    flags: Flags,
    config: options.ConfigOption = None,
) -> None:
    """Teach the robot an object's name, from its cameras or from photos. Nothing moves.

    Turn the object and run it again, to add its other sides.
    """
    settings, name = load_settings(flags, config), " ".join(name.lower().split()).removeprefix("the ")
    taught = TaughtObjects.read(path := taught_file(settings.taught, settings.cell))
    if bool(pictures) + forget + bool(which or scene) > 1:
        raise InputError(
            "give pictures, or --forget, or the cameras' --object and --scene, and not two of these"
        )
    if forget:
        if name not in taught.objects:
            raise InputError(f"'{name}' has not been taught; {choices(name, taught.objects)}", path)
        taught.without(name).write(path)
        print(f"Forgot '{name}' in {path}")
        return
    name = own_name(name, cell_of(settings))
    if len(pictures or ()) > MAX_PICTURES:
        raise InputError(f"a name has at most {MAX_PICTURES} pictures")
    shown = [Image.fromarray(read_color(file, upright=True)) for file in pictures or ()]
    taught = taught.with_pictures(name, shown or _from_cameras(settings, scene, which))
    taught.write(path)
    count = len(taught.objects[name])
    print(f"'{name}' is known by {count} picture{'s' * (count > 1)}, in {path}")
    if not uses_namer(settings):
        print(f"To find it, a run needs the naming model: run {INSTALL}, and leave 'naming' on.")


def _from_cameras(settings: Settings, scene: str | Path | None, which: str | None) -> list[Image.Image]:
    world = task.open(settings) if (task := world_task(scene)) else None
    with closing(world.backend if world else open_backend(settings, scene)) as backend:
        return _portraits(backend, settings, world.cell if world else cell_of(settings), which)


def _portraits(backend: Backend, settings: Settings, cell: Cell, which: str | None) -> list[Image.Image]:
    first, *further = map((rig := CameraRig.of(backend)).capture, rig.cameras)
    arm = backend.robot.solids(backend.arm.state().positions, backend.gripper.state().width)
    perceiver = open_perceiver(settings, cell.table_height, cell=cell)
    seen, memory = perceiver.observe(first, arm if first.camera_to_base else ()), Cstg(backend.robot, cell)
    memory.update(seen)
    if which is None and len(memory.things) > 1:
        there = ", ".join(f"{thing.name} {id}" for id, thing in memory.things.items())
        raise InputError(f"say with --object which it is, or show it alone; from the left there is: {there}")
    thing = find_one(memory.world, which or "object").things[0]
    index, solids = memory.in_view[thing.id], [token.solid for token in seen.tokens]
    views = [(seen.frame, seen.camera_pose, seen.labels)]
    views += [(it, pose, labels_of(it, pose, solids)) for it in further if (pose := it.camera_to_base)]
    found = [picture for view in views for picture, _ in portraits(*view, [index]).values()]
    if not found:
        raise InputError(f"too little of {thing.name} shows; put it nearer to a camera")
    print(f"Looking at {describe(thing.color, thing.solid.shape)} {thing.id}")
    return found
