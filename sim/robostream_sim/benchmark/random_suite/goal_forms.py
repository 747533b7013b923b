"""The goals of the random suite: every relation that a goal can ask for, and what it needs on the table."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from robostream_sim.benchmark.rules import SIDES

BLOCKS = ("cube", "cube", "box", "bar", "cylinder", "prism")
LOOSE = (*BLOCKS, *BLOCKS, "mug", "bottle", "spoon", "carrot", "object")
_BASES = ("cube", "box", "cylinder", "marker")
_LANDMARKS = (*LOOSE, "tray", "marker", "cup")
_FRONTED = ("bar", "mug", "spoon", "carrot")


@dataclass(frozen=True)
class GoalForm:
    """A goal with a letter for each object.

    Attributes:
        text: ``{way}`` is a direction, ``{side}`` a relation of sides, and ``every {a}`` has several objects.
        nouns: what each letter may be.
        stacked: letters that start on another letter's object. The goal need not name them.
        tipped: whether a letter starts tipped over, where that is not left to chance.
        weight: how often it is drawn, against the others.
    """

    text: str
    nouns: Mapping[str, tuple[str, ...]]
    stacked: Mapping[str, str] = field(default_factory=dict)
    tipped: Mapping[str, bool] = field(default_factory=dict)
    weight: float = 1.0


GOAL_FORMS = (
    GoalForm("on({a}, {b})", {"a": LOOSE, "b": _BASES}, weight=3),
    GoalForm("on({a}, table)", {"b": ("cube", "box", "tray"), "a": LOOSE}, {"a": "b"}),
    GoalForm("on({a}, {b}) and on({c}, {a})", {"a": ("cube", "box"), "b": _BASES, "c": BLOCKS}),
    GoalForm("in({a}, {b})", {"b": ("tray", "tray", "pot"), "a": LOOSE}, weight=3),
    GoalForm("in(every {a}, {b})", {"b": ("tray",), "a": ("cube", "cylinder")}, weight=3),
    GoalForm("covers({a}, {b})", {"a": ("cup",), "b": BLOCKS}, tipped={"a": False}),
    GoalForm("covers({a}, {b}) then uncovered({b})", {"a": ("cup",), "b": BLOCKS}, tipped={"a": False}),
    GoalForm("bridges({a}, {b}, {c})", {"a": ("bar",), "b": ("cube",), "c": ("cube",)}, tipped={"a": False}),
    GoalForm("near({a}, {b})", {"a": LOOSE, "b": _LANDMARKS}),
    GoalForm("between({a}, {b}, {c})", {"a": LOOSE, "b": _LANDMARKS, "c": _LANDMARKS}),
    GoalForm("{side}({a}, {b})", {"a": LOOSE, "b": _LANDMARKS}, weight=len(SIDES) / 2),
    GoalForm("on({a}, {b}) then restored({a})", {"a": BLOCKS, "b": _BASES}),
    GoalForm("clear({a})", {"a": (*_BASES, "tray"), "b": LOOSE}, {"b": "a"}, {"a": False}, weight=2),
    GoalForm("upright({a})", {"a": ("cylinder", "bar", "bottle", "mug", "prism")}, tipped={"a": True}),
    GoalForm("lying({a})", {"a": ("cylinder", "bottle", "mug")}),
    GoalForm("upside_down({a})", {"a": ("mug",)}, weight=0.5),
    GoalForm("points({a}, {way})", {"a": _FRONTED}),
    GoalForm("held({a})", {"a": LOOSE}),
    GoalForm("pushed({a}) and on({a}, {b})", {"b": ("marker",), "a": ("cube", "box", "cylinder")}),
    GoalForm("pressed({a})", {"a": ("button",)}, weight=0.5),
    GoalForm("open({a})", {"a": ("drawer",)}, weight=0.5),
    GoalForm("closed({a})", {"a": ("drawer",)}, weight=0.5),
    GoalForm("open({a})", {"a": ("pot",), "b": ("lid",)}, {"b": "a"}, {"b": False}, weight=0.5),
    GoalForm("closed({a})", {"a": ("pot",), "b": ("lid",)}, tipped={"b": False}, weight=0.5),
)
