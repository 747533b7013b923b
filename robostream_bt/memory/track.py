"""One object through time: its window of tokens, and the estimate that they give."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from robostream_bt.geometry import Array, Kind, Shape, Solid
from robostream_bt.geometry.ambiguity import is_ambiguous, is_mirrored
from robostream_bt.geometry.colors import RGB, SHADED
from robostream_bt.geometry.forms import share_a_frame
from robostream_bt.geometry.mass import volume
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.geometry.symmetry import is_upright, period, posture, same_place, same_way_up, turn_between
from robostream_bt.memory.world import Presence
from robostream_bt.perception.names import Names
from robostream_bt.perception.tokens import Expectation, Token

#: A fit this far (m, rad) from the window's estimate is a move. Sensor noise stays well below both.
MOVE_DISTANCE = 0.006
MOVE_ANGLE = math.radians(12)
#: How many times less sure a fit is when the object is partly hidden.
_PARTIAL_DOUBT = 2.0
#: Whole views whose sizes differ by more than this (m) show it lying another way, or are of another thing.
_SIZE_CHANGE = 0.007
_ROUGHLY = 0.11  # share of its length by which a primitive may miss a carton or a bottle

_SLIVER = 0.2  # share of its pixels below which a view, as of a rim alone, has the colour around it


@dataclass(eq=False)
class Track:
    """The last K tokens of one object.

    Attributes:
        solid: the present estimate.
        color, rgb, evidence: how it looks, over the whole window.
        moves: how often it has moved, so that a snapshot can tell whether it is still where it was.
        hollow: whether it is taken for an upturned cup, which a camera cannot tell from a solid.
        measured: whether it has ever been seen whole.
        unsure: whether it is hidden, and may as well be in another hidden place.
        askew: whether it has lost its ``usual`` shape since it moved, as a cube does that leans on something.
        resting: how many of the latest tokens were taken where it is now.
        names: what a model calls it. They outlast the window, as a model sees few of the frames.
        called: the name that the operator or a planning model has given it.
        plain: whether it has been of one colour in most of the window.
        gap: what was seen between it and its support when it came to rest, unless the arm set it down.
        oriented: whether a view has shown which way round it is, since anything but the arm last moved it.
        lifted: whether the gripper has had hold of it.
        flush: whether it is a part of what looked like one box, and is taken for one cube or a row of them.
        seen_closely: whether a further camera has given it its shape, since it last moved.
        toppled: whether one of several cameras has shown a prism that does not stand, since it could tip.
    """

    id: str
    window: int
    tokens: list[Token]
    solid: Solid
    usual: Shape
    measured: bool
    color: str
    rgb: RGB
    evidence: Array
    presence: Presence = Presence.SEEN
    hidden_by: str | None = None
    moves: int = 0
    hollow: bool = False
    askew: bool = False
    unsure: bool = False
    resting: int = 1
    names: Names | None = None
    plain: bool = True
    gap: float = 0.0
    oriented: bool = False
    lifted: bool = False
    flush: bool = False
    seen_closely: bool = False
    toppled: bool = False
    called: str = ""

    @classmethod
    def begin(cls, id: str, token: Token, window: int) -> Track:
        looks = token.color, token.rgb, token.evidence
        solid, hollow = token.solid, token.solid.shape.kind is Kind.CUP
        return cls(
            id,
            window,
            [token],
            solid,
            solid.shape,
            token.whole,
            *looks,
            hollow=hollow,
            names=token.names,
            plain=token.plain,
            gap=token.gap,
        )

    @property
    def expectation(self) -> Expectation:
        return Expectation(self.solid, self.rgb, self.plain, not self.measured)

    def observe(self, token: Token, handled: bool = False) -> bool:
        """Take in a token, and say whether it shows that the object has moved."""
        if self.seen_closely and token.whole and not (handled or token.solid.shape.is_rough):
            # One view has given it its shape, and that may have been of a part.
            self.measured &= self.solid.shape.framed or _same_solid(self.usual, token.solid.shape)
        if self.seen_closely and not handled:
            self.note_posture(token)
        token = self._in_known_shape(token if handled else self._unblurred(token))
        moved, height = handled or self._has_left(token), self.solid.height
        if handled and token.whole and token.plain and SHADED.get(token.color) == self.color:
            self.tokens = [replace(it, color=token.color, rgb=token.rgb) for it in self.tokens]  # a shadow's
        self.hollow |= token.solid.shape.kind is Kind.CUP or (moved and self._is_turned_up(token))
        first_measure = token.whole and not self.measured
        self.resting = 1 if moved or first_measure else min(self.resting + 1, len(self.tokens) + 1)
        self.tokens = [*self.tokens, token][-self.window :]
        self._update_looks()
        if token.names is not None:
            self.names = self.names.revised(token.names) if self.names else token.names
        self.measured |= token.whole
        self.moves += moved
        self.seen_closely &= not moved
        self.toppled &= not moved or (handled and is_upright(self.solid))  # The arm tips none that stands.
        if moved:
            self.gap, self.oriented = (0.0, self.oriented) if handled else (token.gap, False)
        self.solid = self._estimate()
        if handled and token.whole and not self.usual.framed and token.solid.shape.kind is not Kind.OTHER:
            self.usual = token.solid.shape if self.usual.pieces else self.usual  # Those were a poor view.
        if self.usual.pieces or self.solid.shape.pieces or self.solid.shape.framed:
            # A few boxes can pass for a block that leans on something.
            leans = self.usual.kind is not Kind.OTHER and not self.solid.shape.framed and not first_measure
            leans &= not _same_bulk(self.usual, self.solid)
            leans &= not (handled and -MOVE_DISTANCE < self.solid.height - height < MOVE_DISTANCE / 2)
            self.askew = _has_lost(self.usual, self.solid.shape) or (leans and (moved or self.askew))
            self.usual = self.usual if self.askew else self.solid.shape
        elif token.whole:
            unusual = not _same_solid(self.usual, self.solid.shape) and not (handled or first_measure)
            unusual &= not self._is_turned_up(token)
            self.askew = unusual and (moved or self.askew)
            self.usual = self.usual if self.askew else self.solid.shape
        elif handled and self.measured:  # A part cannot be larger than the whole, unless that stands askew.
            self.askew = self.solid.height > max(self.usual.size) + _SIZE_CHANGE
        self.presence, self.hidden_by, self.unsure = Presence.SEEN, None, False
        return moved

    def seen_better(self, token: Token) -> Track:
        """The same object, of which all earlier views were poorer than this one."""
        new = Track.begin(self.id, token, self.window)
        return replace(
            new,
            presence=self.presence,
            hidden_by=self.hidden_by,
            moves=self.moves,
            hollow=self.hollow or new.hollow,
            names=self.names,
            gap=max(self.gap, new.gap),
            lifted=self.lifted,
            seen_closely=True,
            toppled=self.toppled,
            called=self.called,
        )

    def seen_from(self, eye: Array, points: Array) -> None:
        """Note from where the latest token was taken, and what was seen of it."""
        self.oriented |= not (is_ambiguous(self.solid, eye) or is_mirrored(self.solid, points))

    def note_posture(self, token: Token) -> None:
        """Call it with a view that may be passed over for another camera's."""
        self.toppled |= token.whole and token.solid.shape.kind is Kind.PRISM and not is_upright(token.solid)

    def assume(self, solid: Solid, unsure: bool = False) -> None:
        """Take it to have moved to where it cannot be seen."""
        self.solid, self.resting, self.unsure, self.gap = solid, 0, unsure, 0.0
        self.moves += 1

    def _unblurred(self, token: Token) -> Token:
        """A shapeless view, as high as a known primitive and centred on it, has taken in a neighbour."""
        known, seen = self.solid, token.solid
        if not (seen.shape.is_rough and self.measured and self.moves) or known.shape.kind is Kind.OTHER:
            return token
        stayed = signed_distance(known, token.centroid[None])[0] < MOVE_DISTANCE
        level = abs(seen.top - known.top) < MOVE_DISTANCE / 2
        return replace(token, solid=known, whole=False) if stayed and level else token

    def _in_known_shape(self, token: Token) -> Token:
        """A poor view of a body says no more than where it is, or that it is still there."""
        known, seen = self.solid, token.solid
        if (self.measured or self.seen_closely) and _has_lost_its_rim(known, seen):
            return replace(
                token, solid=known.moved(known.pose.shifted((seen.center - known.center) * (1, 1, 0)))
            )
        if (
            not (known.shape.pieces or (known.shape.framed and self.seen_closely))
            or seen.shape == known.shape
        ):
            return token
        if _has_lost(known.shape, seen.shape):
            stayed = signed_distance(known, token.centroid[None])[0] < MOVE_DISTANCE and not token.whole
            # A close look has shown a front or a handle that faces away from the first camera.
            stayed |= self.seen_closely and _is_bulk_of(seen, known)
            return replace(token, solid=known) if stayed else token
        same_frame = share_a_frame(seen.shape, known.shape)
        poorer = self.measured and not token.whole
        return replace(token, solid=known.moved(seen.pose)) if same_frame and poorer else token

    def _is_turned_up(self, token: Token) -> bool:
        """Whether what looked solid now shows an open top, as a cup does the other way up."""
        seen, closed = token.solid.shape, Kind.CYLINDER if token.solid.shape.round else Kind.BOX
        return (
            seen.kind is Kind.TRAY and not seen.framed and _same_solid(self.usual, replace(seen, kind=closed))
        )

    def _update_looks(self) -> None:
        most = max(token.pixels for token in self.tokens)
        telling = [token for token in self.tokens if token.whole or token.pixels >= _SLIVER * most]
        self.color = Counter(token.color for token in telling).most_common(1)[0][0]
        self.rgb = tuple(np.median([token.rgb for token in telling], axis=0).astype(int).tolist())
        self.plain = 2 * sum(token.plain for token in self.tokens) > len(self.tokens)
        self.evidence = np.mean([token.evidence for token in self.tokens], axis=0)

    def _has_left(self, token: Token) -> bool:
        resting = self.tokens[-self.resting :] if self.resting else []
        shift = math.dist(token.solid.center, self.solid.center)
        if not self.measured:
            # A part of it was taken for the whole, so a better view shifts the centre without any move.
            return shift > max(token.solid.radius, self.solid.radius)
        comparable = token.whole and same_outline(token.solid.shape, self.solid.shape)
        if comparable and abs(turn_between(self.solid, token.solid)) > MOVE_ANGLE:
            return True
        if token.whole and self._is_tipped(token.solid):
            return True
        # A new fit alone is no move: the points that were seen must have gone somewhere else too.
        seen_there = any(math.dist(token.centroid, old.centroid) < MOVE_DISTANCE / 2 for old in resting)
        return shift > MOVE_DISTANCE * (1.0 if comparable else _PARTIAL_DOUBT) and not seen_there

    def _is_tipped(self, seen: Solid) -> bool:
        """Whether it is another way up, which need not have moved its centre."""
        opened = (seen.shape.kind is Kind.TRAY) != (self.solid.shape.kind is Kind.TRAY)
        taller = abs(seen.height - self.solid.height) > _SIZE_CHANGE
        rolled = seen.shape.round and posture(seen) is not posture(self.solid)
        tipped = (taller or rolled) and _same_solid(seen.shape, self.solid.shape)
        return (
            tipped
            or (self.hollow and opened and seen.shape.kind is not Kind.CUP)
            or not same_way_up(self.solid, seen)
        )

    def _estimate(self) -> Solid:
        resting = self.tokens[-self.resting :]
        views = [token.solid for token in resting if token.whole] or [token.solid for token in resting]
        shape = resting[-1].solid.shape
        if shape.pieces or shape.framed:
            # Perception carries a body's shape from view to view, and only its pose is measured anew.
            same = [token.solid for token in resting if token.solid.shape == shape]
            alike = [view for view in same if same_place(view, same[-1], MOVE_DISTANCE, MOVE_ANGLE)]
        else:
            shape = self._shape(views)
            alike = [view for view in views if same_outline(view.shape, shape)] or views
        latest = alike[-1]
        turn = np.mean([turn_between(latest, view) for view in alike]) if period(latest) else 0.0
        center = np.mean([view.center for view in alike], axis=0)
        return Solid(shape, replace(latest.pose, position=center).turned(float(turn)))

    def _shape(self, views: list[Solid]) -> Shape:
        """The median size among the whole views that agree with how it lies now."""
        now = max(reversed(views), key=lambda view: sum(same_outline(view.shape, o.shape) for o in views))
        whole = [token.solid for token in self.tokens if token.whole]
        alike = [view for view in whole if same_outline(view.shape, now.shape)] or [now]
        size = np.median(
            [view.shape.size for view in alike if is_upright(view) == is_upright(now)] or [now.shape.size],
            axis=0,
        )
        kind = _as_seen(now.shape) if is_upright(now) else now.shape.kind
        return replace(now.shape, kind=kind, size=tuple(size), pieces=(), framed=False)


def _has_lost(known: Shape, seen: Shape) -> bool:
    """Whether less is seen of a body's form than is known."""
    return bool((known.pieces and not seen.pieces) or (known.framed and not seen.framed))


def _has_lost_its_rim(known: Solid, seen: Solid) -> bool:
    """A thin rim may drop out of a view, and a finger would then come down on it."""
    trays = all(it.shape.kind is Kind.TRAY and not it.shape.framed and is_upright(it) for it in (known, seen))
    return trays and _is_near(seen, known) and seen.height < known.height - MOVE_DISTANCE / 2


def _is_near(seen: Solid, known: Solid) -> bool:
    return math.dist(seen.center, known.center) < _PARTIAL_DOUBT * MOVE_DISTANCE


def _is_bulk_of(seen: Solid, known: Solid) -> bool:
    return _is_near(seen, known) and abs(seen.top - known.top) < MOVE_DISTANCE / 2


def _as_seen(shape: Shape) -> Kind:
    if shape.kind is Kind.CUP:
        return Kind.CYLINDER if shape.round else Kind.BOX
    return shape.kind


def _same_solid(first: Shape, second: Shape) -> bool:
    """Whether they can be one object on different sides."""
    sides = zip(sorted(first.size), sorted(second.size), strict=True)
    return _as_seen(first) is _as_seen(second) and all(abs(a - b) < _SIZE_CHANGE for a, b in sides)


def _same_bulk(known: Shape, seen: Solid) -> bool:
    """Whether a long thing that is only roughly a primitive takes the same room, and so does not lean."""
    slack = _ROUGHLY * max(known.size)
    sides = zip(sorted(known.size), sorted(seen.shape.size), strict=True)
    filled = sum(map(volume, seen.parts)) > (1 - _ROUGHLY) ** 3 * volume(Solid(known, seen.pose))
    return filled and slack > _SIZE_CHANGE and all(abs(old - new) < slack for old, new in sides)


def same_outline(first: Shape, second: Shape) -> bool:
    close = max(abs(a - b) for a, b in zip(first.size, second.size, strict=True)) < _SIZE_CHANGE
    return close and _as_seen(first) is _as_seen(second) and first.round == second.round
