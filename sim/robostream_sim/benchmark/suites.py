"""The benchmark suites. docs/results.md describes them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from robostream_bt.geometry import Kind, Shape
from robostream_sim.benchmark.short_tasks import SHORT_HORIZON, STORAGE
from robostream_sim.benchmark.structures import Structure, apart, gate, side_by_side, tower
from robostream_sim.benchmark.task import Task, VariedTask

_SHAPES = {
    "cube": Shape(Kind.BOX, (0.04, 0.04, 0.04)),
    "small cube": Shape(Kind.BOX, (0.03, 0.03, 0.03)),
    "large cube": Shape(Kind.BOX, (0.05, 0.05, 0.05)),
    "bar": Shape(Kind.BOX, (0.12, 0.035, 0.025)),
    "short bar": Shape(Kind.BOX, (0.08, 0.04, 0.025)),
    "cylinder": Shape(Kind.CYLINDER, (0.04, 0.04, 0.04)),
    "tall cylinder": Shape(Kind.CYLINDER, (0.035, 0.035, 0.06)),
    "prism": Shape(Kind.PRISM, (0.06, 0.035, 0.03)),
    "cup": Shape(Kind.CUP, (0.07, 0.07, 0.07), round=True),
    "box": Shape(Kind.CUP, (0.06, 0.06, 0.06)),
    "tray": Shape(Kind.TRAY, (0.14, 0.09, 0.02)),
    "small tray": Shape(Kind.TRAY, (0.08, 0.08, 0.02)),
    "marker": Shape(Kind.MARKER, (0.08, 0.08, 0.001)),
}


def _task(
    summary: str,
    start: tuple[Structure, ...],
    solution: str,
    end: tuple[Structure, ...] = (),
    *,
    goal: str | None = None,
    say: str | None = None,
    judged: str | None = None,
) -> Task:
    """A piece is named by its colour and its shape. ``solution`` reads "piece > base, piece, ..."."""
    pieces = {
        slot.piece: _SHAPES[slot.piece.split(" ", 1)[1]] for structure in start for slot in structure.slots
    }
    moves = [move.partition(" > ") for move in solution.split(", ")]
    return Task(
        summary, pieces, start, tuple((piece, base) for piece, _, base in moves), end, goal, say, judged
    )


RED, GREEN, BLUE, YELLOW, PURPLE = FIVE = tuple(
    f"{color} cube" for color in ("red", "green", "blue", "yellow", "purple")
)
_TARGET = replace(tower("green marker"), y=(-0.3, 0.15))  # with room on its right
_STACK_THREE = "green cube > red cube, blue cube > green cube"
_STACK_FIVE = f"{_STACK_THREE}, yellow cube > blue cube, purple cube > yellow cube"
_THREE_STACKED = "on(green cube, red cube) and on(blue cube, green cube)"
_BOTTOM_HIDDEN = (
    "red cube, green cube, brown cup > blue cube, brown cup, green cube > blue cube, red cube > green cube"
)
_COLORS = ("red", "green", "blue", "yellow")

BASIC = {
    "tower-three": _task("stack three scattered cubes", apart(*FIVE[:3]), _STACK_THREE, goal=_THREE_STACKED),
    "tower-five": _task(
        "stack five scattered cubes",
        apart(*FIVE),
        _STACK_FIVE,
        goal=f"{_THREE_STACKED} and on(yellow cube, blue cube) and on(purple cube, yellow cube)",
    ),
    "hide-and-restore": _task(
        "hide a tower's bottom cube under a cup, then restore everything",
        (tower(BLUE, GREEN, RED), tower("brown cup")),
        _BOTTOM_HIDDEN,
        goal="covers(brown cup, blue cube) then restored(all)",
    ),
}

LONG_HORIZON = {
    "bridge": _task(
        "from a picture: two columns and a beam across them",
        (gate([RED], [BLUE]), *apart(GREEN, YELLOW, "white bar")),
        "green cube > red cube, yellow cube > blue cube, white bar > green cube",
        (gate([RED, GREEN], [BLUE, YELLOW], "white bar"),),
    ),
    "cover-top": _task(
        "from a sentence: hide a tower's top cube on the target, then put it back",
        (tower(BLUE, GREEN, RED), _TARGET, tower("brown box")),
        "red cube > green marker, brown box > red cube, brown box, red cube > green cube",
        say="Put the top block on the target and cover it with the brown box. Then move the box to "
        "the right of the target, and then put the red block back on the green block.",
        judged="on(red cube, green marker) and covers(brown box, red cube) then right_of(brown box, "
        "green marker) then on(red cube, green cube)",
    ),
    "cover-bottom": _task(
        "from a sentence: hide a tower's bottom cube on the target, then rebuild the tower there",
        (tower(BLUE, GREEN, RED), _TARGET, tower("brown box")),
        "red cube, green cube, blue cube > green marker, brown box > blue cube, brown box, green "
        "cube > blue cube, red cube > green cube",
        say="Put the bottom block on the target and cover it with the brown box. Then move the box to "
        "the right of the target. After that, stack the green block on the blue block and the red "
        "block on the green block.",
        judged="on(blue cube, green marker) and covers(brown box, blue cube) then right_of(brown box, "
        "green marker) then on(blue cube, green marker) and on(green cube, blue cube) and on(red "
        "cube, green cube)",
    ),
    "containers": _task(
        "from a picture: two cubes of a tower into two trays",
        (tower(*FIVE[:3]), *apart("yellow tray", "purple tray")),
        "blue cube > yellow tray, green cube > purple tray",
        (tower(RED), tower("yellow tray", BLUE), tower("purple tray", GREEN)),
    ),
    "containers-hard": _task(
        "from a picture: four cubes of a tower into two trays",
        (tower(*FIVE), *apart("yellow tray", "purple tray")),
        "purple cube > purple tray, yellow cube > yellow tray, blue cube > yellow tray, green "
        "cube > purple tray",
        (tower(RED), side_by_side("purple tray", PURPLE, GREEN), side_by_side("yellow tray", YELLOW, BLUE)),
    ),
    "stack-three": _task(
        "from a picture: a tower of three", apart(*FIVE[:3]), _STACK_THREE, (tower(*FIVE[:3]),)
    ),
    "stack-five": _task("from a picture: a tower of five", apart(*FIVE), _STACK_FIVE, (tower(*FIVE),)),
    "unstack-stack": _task(
        "from a sentence: each cube of a tower into the tray of its colour, then the same tower "
        "on the target",
        (tower(*FIVE[:4]), *apart("green marker", *(f"{color} small tray" for color in _COLORS))),
        ", ".join(f"{color} cube > {color} small tray" for color in reversed(_COLORS))
        + f", red cube > green marker, {_STACK_THREE}, yellow cube > blue cube",
        say="Put each block in the tray of its matching colour, then stack them in the same order on "
        "the target.",
        judged=" and ".join(f"in({color} cube, {color} small tray)" for color in _COLORS)
        + f" then on(red cube, green marker) and {_THREE_STACKED} and on(yellow cube, blue cube)",
    ),
}

#: Each structure, and the pieces of the same colours but other shapes that stand around it.
_BUILDS: dict[str, tuple[Structure, tuple[str, ...]]] = {
    "easy-1": (tower("red large cube", "blue cube"), ("blue cylinder",)),
    "easy-2": (tower("yellow cube", "green cylinder", "red small cube"), ("green cube",)),
    "easy-3": (tower("blue short bar", "orange cube", "purple prism"), ("purple cube",)),
    "medium-1": (
        tower("purple large cube", "yellow cube", "blue cylinder", "green small cube"),
        ("yellow cylinder",),
    ),
    "medium-2": (gate(["red cube"], ["blue cylinder"], "yellow bar", "green prism"), ("red cylinder",)),
    "medium-3": (
        gate(["green tall cylinder"], ["orange tall cylinder"], "blue bar", "red small cube"),
        ("orange cube",),
    ),
    "hard-1": (gate([RED, GREEN], [BLUE, YELLOW], "orange bar", "purple small cube", "red prism"), ()),
    "hard-2": (
        gate(
            ["blue cylinder", "orange cube"],
            ["purple cube", "red cylinder"],
            "green bar",
            "yellow short bar",
            "blue prism",
        ),
        (),
    ),
    "hard-3": (
        gate(
            ["yellow large cube", "purple small cube"],
            ["orange cube", "green cylinder"],
            "red bar",
            "blue cube",
            "yellow prism",
        ),
        (),
    ),
}


def _build_and_take_apart(name: str, structure: Structure, others: tuple[str, ...]) -> dict[str, Task]:
    first, *rest = structure.slots
    loose = (replace(structure, slots=(first,)), *apart(*(slot.piece for slot in rest), *others))
    whole = (structure, *apart(*others))
    building = ", ".join(" > ".join((slot.piece, *slot.on[:1])) for slot in rest)
    clearing = ", ".join(slot.piece for slot in reversed(rest) if slot.on)
    count = len(structure.slots)
    return {
        f"build-{name}": _task(f"from a picture: a structure of {count} pieces", loose, building, whole),
        f"take-apart-{name}": _task(
            f"from a picture: lay out a structure of {count} pieces", whole, clearing, loose
        ),
    }


_HIDDEN_THEN = "covers(brown cup, {}) then {}restored(all)"
TABLETOP = {
    **dict(
        sorted(
            item for name, build in _BUILDS.items() for item in _build_and_take_apart(name, *build).items()
        )
    ),
    "hide-free": _task(
        "from a sentence: hide a free cube, then restore all",
        apart(RED, BLUE, "yellow cylinder", "brown cup"),
        "brown cup > blue cube, brown cup",
        say="Hide the blue cube with the cup, then restore the original state.",
        judged=_HIDDEN_THEN.format(BLUE, ""),
    ),
    "hide-bottom": _task(
        "from a sentence: hide a tower's bottom cube, then restore all",
        (tower(BLUE, GREEN, RED), tower("brown cup")),
        _BOTTOM_HIDDEN,
        say="Hide the bottom cube under the cup, then restore everything.",
        judged=_HIDDEN_THEN.format(BLUE, ""),
    ),
    "hide-distract": _task(
        "from a sentence: hide a cube, put another right of the cup, then restore all",
        (
            replace(tower(PURPLE), y=(-0.1, 0.15)),
            replace(tower(YELLOW), y=(-0.3, -0.1)),
            *apart(GREEN, "brown cup"),
        ),
        "brown cup > purple cube, yellow cube, yellow cube, brown cup",
        say="Cover the purple cube with the cup, then put the yellow cube to the right of the cup, "
        "then restore all.",
        judged=_HIDDEN_THEN.format(
            PURPLE, "covers(brown cup, purple cube) and right_of(yellow cube, brown cup) then "
        ),
    ),
}

DISTURBED = {
    f"{name}-disturbed": replace(task, summary=f"{name}, with one seeded fault", disturbed=True)
    for name, task in LONG_HORIZON.items()
}

SIDE_VIEW = {
    f"{name}-side-view": replace(task, summary=f"{name}, with the camera 30° to one side", camera_turn=30)
    for name, task in LONG_HORIZON.items()
}

SUITES: dict[str, Mapping[str, Task | VariedTask]] = {
    "basic": BASIC,
    "long-horizon": LONG_HORIZON,
    "tabletop": TABLETOP,
    "disturbed": DISTURBED,
    "side-view": SIDE_VIEW,
    "short-horizon": SHORT_HORIZON,
    "storage": STORAGE,
}
TASKS = {name: task for suite in SUITES.values() for name, task in suite.items()}
