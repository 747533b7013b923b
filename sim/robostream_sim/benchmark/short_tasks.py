"""Short tasks after SIMPLER, Open6DOR V2 and RLBench. Each goal is a sentence."""

from __future__ import annotations

from collections.abc import Callable

from robostream_sim.benchmark.everyday_objects import Setting
from robostream_sim.benchmark.task import Task, VariedTask

_ANYTHING = ("cube", "cylinder", "lying cylinder", "mug", "bottle", "lying bottle", "carrot", "spoon")
_LANDMARKS = ("cube", "cylinder", "mug", "bottle")
_SIDES = {
    "left_of": "to the left of",
    "right_of": "to the right of",
    "in_front_of": "in front of",
    "behind": "behind",
}
_HEADINGS = {"left": "left", "right": "right", "front": "towards the camera", "back": "away from the camera"}
#: What can point, and how a sentence asks for it.
_POINTERS = {
    "bar": "it points",
    "carrot": "its tip points",
    "spoon": "its bowl points",
    "mug": "its handle points",
    "lying bottle": "its neck points",
}


def _pick_and_lift(setting: Setting) -> Task:
    name = setting.add(*_ANYTHING)
    return setting.task(f"Pick up the {name}.", f"held({name})")


def _move_near(setting: Setting) -> Task:
    name, other = setting.add(*_ANYTHING), setting.add(*_ANYTHING)
    judged = f"near({name}, {other}) and grounded({name})"
    return setting.task(f"Move the {name} near the {other}.", judged, bystanders=1)


def _put_on_plate(setting: Setting) -> Task:
    plate, name = setting.add("plate"), setting.add("carrot", "spoon")
    return setting.task(f"Put the {name.split()[1]} on the plate.", f"in({name}, {plate})", bystanders=1)


def _put_in_basket(setting: Setting) -> Task:
    basket, name = setting.add("basket"), setting.add("carrot", "lying bottle", "lying cylinder", "mug")
    return setting.task(f"Put the {name} in the basket.", f"in({name}, {basket})", bystanders=1)


def _slide_to_target(setting: Setting) -> Task:
    target, name = setting.add("target", central=True), setting.add("cube", "block")
    judged = f"on({name}, {target}) and pushed({name})"
    return setting.task(f"Slide the {name} onto the target.", judged, bystanders=1)


def _press_button(setting: Setting) -> Task:
    name, *_ = (setting.button() for _ in range(3))
    return setting.task(f"Press the {name}.", f"pressed({name})", bystanders=0)


def _take_lid_off(setting: Setting) -> Task:
    lid = setting.lid(pot := setting.add("pot"), on=True)
    return setting.task("Take the lid off the pot.", f"off({lid}, {pot}) and grounded({lid})")


def _open_drawer(setting: Setting) -> Task:
    drawer = setting.drawer()
    return setting.task("Open the drawer.", f"open({drawer})", bystanders=1)


def _close_drawer(setting: Setting) -> Task:
    drawer = setting.drawer(out=(0.5, 1.0))
    return setting.task("Close the drawer.", f"closed({drawer})", bystanders=1)


def _place(setting: Setting, name: str) -> tuple[str, str]:
    """A side of some other object, in words and as the judge has it."""
    side, other = setting.choose(list(_SIDES)), setting.add(*_LANDMARKS, central=True)
    return f"{_SIDES[side]} the {other}", f"{side}({name}, {other}) and grounded({name})"


def _heading(setting: Setting) -> tuple[str, str, str]:
    """An object that can point, and a heading for it in words and as the judge has it."""
    kind, heading = setting.choose(list(_POINTERS)), setting.choose(list(_HEADINGS))
    name = setting.add(kind)
    return name, f"so that {_POINTERS[kind]} {_HEADINGS[heading]}", f"points({name}, {heading})"


def _by_position(setting: Setting) -> Task:
    name = setting.add(*_ANYTHING)
    where, placed = _place(setting, name)
    return setting.task(f"Place the {name} {where}.", placed, bystanders=1)


def _by_rotation(setting: Setting) -> Task:
    way = setting.choose(["point"] * 4 + ["stand"] * 3 + ["lay"] * 2 + ["flip"])
    if way == "point":
        name, how, turned = _heading(setting)
        return setting.task(f"Turn the {name} {how}.", turned)
    if way == "stand":
        name = setting.add("lying bottle", "lying cylinder", "bar")
        return setting.task(f"Stand the {name} upright.", f"upright({name})")
    if way == "lay":
        name = setting.add("bottle", "cylinder", "standing bar")
        return setting.task(f"Lay the {name} on its side.", f"lying({name})")
    name = setting.add("mug")
    return setting.task(f"Turn the {name} upside down.", f"upside_down({name})", moves=2)


def _by_both(setting: Setting) -> Task:
    way = setting.choose(["point", "point", "stand", "lay"])
    if way == "point":
        name, how, turned = _heading(setting)
        say = f"Place the {name} {{}} {how}."
    elif way == "stand":
        name = setting.add("lying bottle", "lying cylinder", "bar")
        say, turned = f"Place the {name} upright {{}}.", f"upright({name})"
    else:
        name = setting.add("bottle", "cylinder", "standing bar")
        say, turned = f"Lay the {name} on its side {{}}.", f"lying({name})"
    where, placed = _place(setting, name)
    return setting.task(say.format(where), f"{placed} and {turned}", bystanders=1)


def _put_lid_on(setting: Setting) -> Task:
    lid = setting.lid(pot := setting.add("pot"), on=False)
    return setting.task("Put the lid on the pot.", f"seated({lid}, {pot})")


def _stow_and_fetch(setting: Setting) -> Task:
    drawer, name, target = setting.drawer(), setting.add("cube"), setting.add("target")
    say = f"Put the {name} in the drawer and close it. Then put the {name} on the target."
    judged = f"in({name}, {drawer}) and closed({drawer}) then on({name}, {target})"
    return setting.task(say, judged, bystanders=0, moves=5)


def _varied(summary: str, draw: Callable[[Setting], Task]) -> VariedTask:
    return VariedTask(f"from a sentence: {summary}", lambda random: draw(Setting(random)))


SHORT_HORIZON = {
    "pick-and-lift": _varied("pick an object up and hold it", _pick_and_lift),
    "move-near": _varied("move one object near another", _move_near),
    "put-on-plate": _varied("put a carrot or a spoon on a plate", _put_on_plate),
    "put-in-basket": _varied("put an object in a basket", _put_in_basket),
    "slide-to-target": _varied("push a cube, or a block too wide to grasp, onto a target", _slide_to_target),
    "press-button": _varied("press one button of three", _press_button),
    "take-lid-off": _varied("take the lid off a pot", _take_lid_off),
    "open-drawer": _varied("open a drawer", _open_drawer),
    "close-drawer": _varied("close a drawer", _close_drawer),
    "rearrange-position": _varied("put an object on one side of another", _by_position),
    "rearrange-rotation": _varied("turn an object, stand it up, lay it down or turn it over", _by_rotation),
    "rearrange-both": _varied("give an object a place and an orientation", _by_both),
}

STORAGE = {
    "put-lid-on": _varied("put the lid on a pot", _put_lid_on),
    "stow-and-fetch": _varied("shut a cube in a drawer, then fetch it", _stow_and_fetch),
}
