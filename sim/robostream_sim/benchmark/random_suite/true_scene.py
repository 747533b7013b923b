"""What each relation means in a scene of any poses. It shares no test with the executive."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import shapely

from robostream_bt.geometry import Solid
from robostream_bt.goals import Phrase
from robostream_sim.benchmark.rules import PLACE_DISTANCE, ROTATION, Facts
from robostream_sim.scene import is_paint
from robostream_sim.scene.supports import basin

TABLE = "table"
EVERY = "every "
_BETWEEN = 0.15, 0.25  # shares of the line: from either end at least, and to either side at most


@dataclass(frozen=True)
class TrueScene(Facts):
    """Unlike the designed suites' facts, it takes what rests on what from contacts, so things may lean."""

    def holds(self, phrase: Phrase) -> bool:
        first, *others = phrase.names
        if first.startswith(EVERY):
            return all(self.holds(Phrase(phrase.relation, (name, *others))) for name in self.every(first))
        if self.missing(phrase):
            return False
        rule = _RULES.get(phrase.relation)
        return bool(rule(self, *phrase.names)) if rule else super().holds(phrase)

    def every(self, words: str) -> list[str]:
        """Objects that the same words fit have a number after them."""
        return [name for name in self.now.solids if re.sub(r" \d+$", "", name) == words.removeprefix(EVERY)]

    def missing(self, phrase: Phrase) -> list[str]:
        """The objects that it names, and that are not there."""
        names = phrase.names[:1] if phrase.relation == "points" else phrase.names
        return [n for n in names if n not in self.now.solids and n != TABLE and not n.startswith(EVERY)]

    @cached_property
    def supports(self) -> dict[str, set[str]]:
        """What bears each object. A marker bears what has its centre on it."""
        from robostream_sim.embedded.statics import supports  # MuJoCo is not needed to list tasks

        found = supports(replace(self.item(name), solid=solid) for name, solid in self.now.solids.items())
        markers = {name: solid for name, solid in self.now.solids.items() if is_paint(solid)}
        for name, bases in found.items():
            if TABLE in bases:
                bases |= {marker for marker, solid in markers.items() if _is_over(self[name], solid)}
        return found

    def loads(self, name: str) -> set[str]:
        """What rests on it, stands in it or covers it, and so on upwards."""
        found = [name]
        for base in found:
            found += [
                other
                for other in self.now.solids
                if other not in found and (base in self.supports[other] or _covers(self, other, base))
            ]
        return set(found[1:])


def _is_over(solid: Solid, base: Solid) -> bool:
    return bool(shapely.contains_xy(base.footprint, *solid.center[:2]))


def _on(scene: TrueScene, name: str, *bases: str) -> bool:
    """One that leans on its base from the table is not on it."""
    borne = {base for base in scene.supports[name] if base == TABLE or not is_paint(scene[base])}
    if bases == (TABLE,):
        return borne == {TABLE}
    return scene.supports[name] >= set(bases) and (TABLE not in borne or is_paint(scene[bases[0]]))


def _in(scene: TrueScene, name: str, vessel: str) -> bool:
    """On its floor, against its wall, or on a heap in it; not across its rim."""
    solid, tray = scene[name], basin(scene[vessel])
    if tray is None or TABLE in scene.supports[name] or not _is_over(solid, tray):
        return False
    heap = (base for base in scene.supports[name] - {vessel} if scene[base].bottom < solid.bottom)
    return tray.bottom < solid.bottom < tray.top - 0.001 or any(_in(scene, base, vessel) for base in heap)


def _covers(scene: TrueScene, cup: str, name: str) -> bool:
    return (
        cup != name and Facts.holds(scene, Phrase("covers", (cup, name))) and scene[cup].top > scene[name].top
    )


def _between(scene: TrueScene, name: str, first: str, second: str) -> bool:
    line, offset = ((scene[each].center - scene[first].center)[:2] for each in (second, name))
    length = float(np.linalg.norm(line))
    along, aside = offset @ line / length, abs(offset @ (-line[1], line[0])) / length
    from_end, to_side = (share * length for share in _BETWEEN)
    return bool(min(along, length - along) >= from_end - PLACE_DISTANCE and aside <= to_side + PLACE_DISTANCE)


def _points(scene: TrueScene, name: str, word: str) -> bool:
    """A mug on its side points with its mouth."""
    mouth = scene[name].pose.rotation[:, 2]
    if scene[name].shape.label == "mug" and abs(mouth[2]) < math.sqrt(0.5):
        return bool(mouth @ scene.direction(word) >= math.cos(ROTATION))
    return Facts.holds(scene, Phrase("points", (name, word)))


def _lids(scene: TrueScene) -> list[str]:
    return [name for name, solid in scene.now.solids.items() if solid.shape.label == "lid"]


def _open(scene: TrueScene, name: str) -> bool:
    if scene.item(name).mount:
        return Facts.holds(scene, Phrase("open", (name,)))
    return not any(name in scene.supports[lid] for lid in _lids(scene))


def _closed(scene: TrueScene, name: str) -> bool:
    if scene.item(name).mount:
        return Facts.holds(scene, Phrase("closed", (name,)))
    return any(scene.holds(Phrase("seated", (lid, name))) for lid in _lids(scene))


_RULES: dict[str, Callable[..., bool]] = {
    "on": _on,
    "bridges": _on,
    "in": _in,
    "covers": _covers,
    "uncovered": lambda scene, a: not any(_covers(scene, cup, a) for cup in scene.now.solids),
    "clear": lambda scene, a: not scene.loads(a),
    "between": _between,
    "points": _points,
    "held": lambda scene, a: scene.now.gripped == a and not scene.supports[a],
    "open": _open,
    "closed": _closed,
}
