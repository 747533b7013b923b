"""What a task has yet to find out before it may claim a stage, and what it has done to find out."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from robostream_bt.geometry import Array, Solid
from robostream_bt.goals import Goal, Stage
from robostream_bt.memory import TABLE, Presence, Relation, World, containers
from robostream_bt.memory.blind_spots import BlindSpots
from robostream_bt.perception import Observation
from robostream_bt.perception.stray_colors import color_under, showing
from robostream_bt.planning import doubts, hiding_places
from robostream_bt.planning.agenda import is_met
from robostream_bt.planning.doubts import Doubt, Test
from robostream_bt.planning.inspection import Inspection
from robostream_bt.relations import holds

_TRIES = 2  # inspections for one doubt
_VIEWS, _ALL_VIEWS = 3, 16  # of one place, and in one task
_SPARE_VIEWS = 8  # more for what has been moved to be seen, or has made a step fail
_SAME_PLACE = 0.04  # m


@dataclass(eq=False)
class _View:
    place: tuple[float, ...]
    eye: Array | None = None
    known: frozenset[str] | None = None  # the objects then, if it was made


@dataclass(eq=False)
class Verification:
    """None of it outlasts a crash, after which the scene may be another.

    Attributes:
        blind: where an object could still be, if the goal makes that matter.
        opened: the drawers and vessels that have been seen open.
        inspection: the one under way.
        tries: how often each doubt has been inspected.
        waived: the doubts that are not grave, and could not be settled.
        due: the doubts that keep the present stage from being marked off.
        early: those that can be settled now, and that the goal's own steps would not settle.
        views: the places that a further camera has been sent to look at, each with where it looked from.
        tinted: each object that has shown a colour of the goal's that is not its own, and that word.
        underlaid: each lump that is to be on something, with another colour that it has shown low down.
        missed: the objects that the fingers have not found as they were seen.
        blocking: the objects that a motion planner has found in the arm's way.
        suspects: the objects that are to be seen from another side before the next step.
        news: whether the latest of them has found an object, and the goal has not been read since.
        views_forbidden: the operator has said no to one.
        one_piece: a support, and the load with which it has just come along.
    """

    blind: BlindSpots | None = None
    opened: set[str] = field(default_factory=set)
    inspection: Inspection | None = None
    tries: Counter[tuple[str, Test]] = field(default_factory=Counter)
    waived: set[tuple[str, Test]] = field(default_factory=set)
    due: list[Doubt] = field(default_factory=list)
    early: list[Doubt] = field(default_factory=list)
    views: list[_View] = field(default_factory=list)
    tinted: set[tuple[str, str]] = field(default_factory=set)
    underlaid: dict[str, str] = field(default_factory=dict)
    missed: set[str] = field(default_factory=set)
    blocking: set[str] = field(default_factory=set)
    suspects: set[str] = field(default_factory=set)
    news: bool = False
    views_forbidden: bool = False
    one_piece: tuple[str, str] | None = None

    def take_in(self, world: World, goal: Goal, arm: Sequence[Solid]) -> None:
        """Call it after each look."""
        if not (goal.scope or goal.sought or any(doubts.needs_blind_spots(world, s) for s in goal.stages)):
            self.blind = None
            return
        self.blind = BlindSpots.of(world) if self.blind is None else self.blind.after(world, arm)
        self.opened |= {t.id for t in world.placed if containers.can_open(t) and containers.is_open(world, t)}

    def note_colors(self, goal: Goal, seen: Observation, in_view: Mapping[str, int]) -> None:
        """Call it after each look, through any camera."""
        names = [goal.sought.name] if goal.sought else []
        names += map(str, goal.scope.quantifiers if goal.scope else ())
        for color in hiding_places.colors_in(" ".join(names)):
            tokens = showing(seen, color)
            self.tinted |= {(id, color) for id, index in in_view.items() if index in tokens}
        laid = {it.arguments[0] for stage in goal.stages for it in stage if it.name == "on"}
        for id in laid & in_view.keys() if not goal.snapshots else ():  # A picture shows it as it is.
            token = seen.tokens[in_view[id]]
            if token.plain and token.solid.shape.is_rough and (word := color_under(seen, in_view[id])):
                self.underlaid[id] = word

    def note_blocked(self, world: World, reason: str) -> None:
        """A motion planner's reason ends with the name of what would be hit or grazed, if it is an object."""
        for thing in world.placed:
            if reason.endswith((f"would hit {world.name(thing.id)}", f" mm of {world.name(thing.id)}")):
                self.blocking.add(thing.id)

    def start_afresh(self) -> None:
        """Someone has taken an object away, and may have put it where the run has looked already."""
        self.blind, self.opened, self.tries, self.waived = None, set(), Counter(), set()

    def review(self, world: World, stages: Sequence[Stage], goal: Goal) -> None:
        """Work out the doubts about the first of these stages, which are the goal's remaining ones."""
        found = [
            (doubt, last)
            for doubt, last in self._doubts(world, stages, goal)
            if (doubt.grave or doubt.key not in self.waived)
            and (doubt.test is not Test.VIEW or self._may_view(doubt))
        ]
        if (inspection := self.inspection) is not None:
            settled = all(doubt.key != inspection.doubt.key for doubt, _ in found)
            self._advance(world, inspection, settled)
        met, moving = is_met(world, stages[0]), _to_be_moved(world, stages)
        self.due = [doubt for doubt, last in found if doubt.blocking or (met and last)]
        self.early = [doubt for doubt, _ in found if world.held is None and doubt.subject not in moving]

    def may_try(self, doubt: Doubt) -> bool:
        handles = doubt.test not in (Test.NONE, Test.VIEW)
        return handles and self.tries[doubt.key] < (_TRIES if doubt.grave else 1)

    @property
    def handled(self) -> set[str]:
        """The objects of the inspection that is under way."""
        return {self.inspection.doubt.subject, *self.inspection.places} if self.inspection else set()

    @property
    def shifted(self) -> set[str]:
        return {id for id, test in self.tries if test is Test.SHIFT}

    def suspect(self, world: World, ids: Iterable[str]) -> bool:
        """Ask for a view of each. False if none can be had, or all have had one."""
        wanted = [doubt.subject for doubt in doubts.of_suspects(world, ids) if self._may_view(doubt)]
        self.suspects.update(wanted)
        return bool(wanted) and self.inspection is None

    def note_misplaced(self, world: World, id: str) -> None:
        """A step has not left it as it should. The earlier views of that place no longer count."""
        place = world[id].solid.center
        for view in (it for it in self.views if math.dist(it.place, place) < _SAME_PLACE):
            view.known = frozenset()
        self.suspect(world, [id])

    def next_to_view(self) -> Doubt | None:
        """Of the doubts that a view could settle, one whose place has had the fewest."""
        open_ = filter(self._may_view, () if self.inspection else (*self.due, *self.early))
        return min(open_, key=lambda doubt: len(self._views_of(doubt)), default=None)

    def has_unviewed_rival(self, world: World, name: str) -> bool:
        """Any object rates higher from close by, so the two that a name fits best must both be seen so."""
        rivals = list(hiding_places.of_namesakes(world, name))[:2]
        return any(doubt.nearer and self._may_view(doubt) for doubt in rivals)

    def has_unseen_rival(self, world: World, name: str) -> bool:
        """Whether an object is known to be there that no camera has seen, and that could yet be uncovered."""
        rivals = hiding_places.of_bearers(world, name)
        busy = self.inspection.doubt.key if self.inspection else None
        return any(it.key == busy or (self.may_try(it) and it.key not in self.waived) for it in rivals)

    def eyes(self, doubt: Doubt) -> list[Array]:
        """From where its place has been looked at."""
        return [view.eye for view in self._views_of(doubt) if view.eye is not None]

    def note_view(self, doubt: Doubt) -> None:
        """It counts even if no camera gets there."""
        assert doubt.place is not None
        self.views.append(_View(doubt.place))
        self.suspects.discard(doubt.subject)

    def take_in_view(self, world: World, seen: Observation) -> None:
        """Call it after a further camera's look."""
        self.views[-1].eye, self.views[-1].known = (
            seen.camera_pose.position,
            frozenset({TABLE, *world.things}),
        )
        self.blind = self.blind and self.blind.after_close_look(world, seen)
        self.due, self.early = [], []

    def _views_of(self, doubt: Doubt) -> list[_View]:
        """Those of its place, but for the ones from before its object came into view."""
        near = (it for it in self.views if doubt.place and math.dist(it.place, doubt.place) < _SAME_PLACE)
        return [it for it in near if it.known is None or doubt.subject in it.known]

    def _may_view(self, doubt: Doubt) -> bool:
        single = doubt.subject == TABLE or doubt.nearer or doubt.once
        fresh = doubt.once or doubt.subject in self.shifted
        budget = _ALL_VIEWS + _SPARE_VIEWS * fresh
        left = len(self.views) < budget and len(self._views_of(doubt)) < (1 if single else _VIEWS)
        return doubt.place is not None and left and not self.views_forbidden

    def _doubts(self, world: World, stages: Sequence[Stage], goal: Goal) -> Iterator[tuple[Doubt, bool]]:
        """Each doubt, and whether the first stage is the last that it bears on."""
        if goal.sought and not goal.sought.in_view:
            yield from ((doubt, True) for doubt in hiding_places.of_lookalikes(world, goal.sought.name))
        if goal.scope or (goal.sought and not goal.sought.in_view):
            yield from ((doubt, True) for doubt in hiding_places.of_tints(world, sorted(self.tinted)))
        if goal.sought and goal.sought.in_view:
            yield from ((doubt, True) for doubt in hiding_places.of_namesakes(world, goal.sought.name))
        elif goal.sought and self.blind:
            yield from (
                (doubt, True)
                for doubt in hiding_places.of_sought(world, goal.sought.name, self.blind, self.opened)
            )
        yield from ((doubt, True) for doubt in doubts.of_the_way(world, sorted(self.blocking), stages))
        if lacks_a_lid(world, stages[0]):
            yield from ((doubt, True) for doubt in hiding_places.of_oversights(world, "a lid", "a lid"))
        missed = (id for failure in world.failures for id in failure.objects)
        yield from ((doubt, True) for doubt in doubts.of_misses(world, stages[0], self.missed))
        yield from ((doubt, True) for doubt in doubts.of_suspects(world, sorted({*self.suspects, *missed})))
        yield from ((doubt, True) for doubt in doubts.of_shapes(world, stages[0]))
        undersides = list(doubts.of_undersides(world, stages[0], self.underlaid))
        for doubt in doubts.of_stage(world, stages[0], self.blind):
            takes_both = doubt.test is Test.SHIFT and any(it.subject == doubt.subject for it in undersides)
            yield replace(doubt, test=Test.NONE) if takes_both else doubt, True
        yield from ((doubt, True) for doubt in undersides)
        for quantifier in goal.scope.quantifiers if goal.scope else ():
            members = set(quantifier.members)
            about = [n for n, stage in enumerate(stages) if any(members & set(r.arguments) for r in stage)]
            if all(world[id].presence is Presence.LOST for id in members):
                about = [len(stages) - 1]
            if about and self.blind is not None:
                found = doubts.of_quantifier(world, quantifier, stages[about[-1]], self.blind, self.opened)
                yield from ((doubt, about[-1] == 0) for doubt in found)

    def _advance(self, world: World, inspection: Inspection, settled: bool) -> None:
        if settled or is_met(world, inspection.look):
            inspection = replace(inspection, look=())
        lost = any(not world[id].placed and world[id] is not world.held for id in inspection.places)
        over = lost or (not inspection.look and (not inspection.undo or inspection.is_undone(world)))
        self.inspection = None if over else inspection


def lacks_a_lid(world: World, stage: Stage) -> bool:
    closing = (world[it.arguments[0]] for it in stage if it.name == "closed")
    return any(map(containers.is_vessel, closing)) and not any(map(containers.is_lid, world.things.values()))


def _to_be_moved(world: World, stages: Sequence[Stage]) -> set[str]:
    """The objects that the goal has yet to move, and what those stand on."""
    unmet: Iterator[Relation] = (r for stage in stages for r in stage if not holds(world, r))
    ids = [relation.arguments[0] for relation in unmet]
    for id in ids:
        ids += [base for base in world[id].supports if base in world.things and base not in ids]
    return set(ids)
