"""From one RGB-D frame to spatio-temporal fusion tokens."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType

import numpy as np

from robostream_bt.geometry import WALL, Array, Frame, Solid
from robostream_bt.geometry.colors import RGB
from robostream_bt.geometry.symmetry import is_upright
from robostream_bt.perception import thresholds
from robostream_bt.perception.bodies.among_others import with_bodies_freed
from robostream_bt.perception.bodies.body_search import with_bodies
from robostream_bt.perception.bodies.covers import recalled_with_covers, with_vessels_under_covers
from robostream_bt.perception.bodies.floors import with_thick_floors
from robostream_bt.perception.bodies.free_form import free_form, with_fragments_joined
from robostream_bt.perception.bodies.open_vessels import as_open_vessel
from robostream_bt.perception.bodies.recall import recalled
from robostream_bt.perception.chromaticity import brightness, color_name, is_tinted
from robostream_bt.perception.encoder import AppearanceEncoder, Encoder
from robostream_bt.perception.fitting.alignment import Fit, Measured
from robostream_bt.perception.fitting.choice import canonical
from robostream_bt.perception.housings.estimator import HousedTrays
from robostream_bt.perception.images import thinned
from robostream_bt.perception.objects.albedo import albedos
from robostream_bt.perception.objects.assembly import assemble
from robostream_bt.perception.objects.attachments import with_attachments
from robostream_bt.perception.objects.bins import unpacked
from robostream_bt.perception.objects.bumps import with_bumps
from robostream_bt.perception.objects.claims import claimed, unanswered, without
from robostream_bt.perception.objects.completion import completed, squared
from robostream_bt.perception.objects.doubles import without_doubles
from robostream_bt.perception.objects.glimpses import with_glimpses
from robostream_bt.perception.objects.heaps import with_faces_joined
from robostream_bt.perception.objects.known_places import at_known_places
from robostream_bt.perception.objects.model_masks import regrouped, with_overlooked
from robostream_bt.perception.objects.pieces import pieces_of
from robostream_bt.perception.objects.plain_blocks import plain_blocks_in
from robostream_bt.perception.objects.recognition import Match, recognize
from robostream_bt.perception.objects.reflections import without_reflections
from robostream_bt.perception.objects.robot_parts import without_robot
from robostream_bt.perception.objects.support import settle
from robostream_bt.perception.objects.verdicts import sighting_of
from robostream_bt.perception.obstacles import occupied_space
from robostream_bt.perception.segmentation.relief import has_thickness
from robostream_bt.perception.segmentation.segmenter import GeometricSegmenter, Segmenter
from robostream_bt.perception.segmentation.table_pattern import is_common_on_table
from robostream_bt.perception.shape_estimator import ShapeEstimator
from robostream_bt.perception.tokens import Expectation, Observation, Token
from robostream_bt.perception.view import View

#: The shape estimators that every perceiver has, after any that it is given.
BUILT_IN: tuple[ShapeEstimator, ...] = (HousedTrays(),)
_MOSTLY_IN_VIEW = 0.75  # share of an outline


class Perceiver:
    """Finds the objects on a table. It keeps no state, and the same input always gives the same result.

    Args:
        segmenter: by default a :class:`GeometricSegmenter`.
        encoder: by default an :class:`AppearanceEncoder`.
        table_height: z of the table top in metres, or None to take it from each frame.
        shape_estimators: are asked before primitives are fitted, in this order.
    """

    def __init__(
        self,
        segmenter: Segmenter | None = None,
        encoder: Encoder | None = None,
        table_height: float | None = 0.0,
        shape_estimators: Sequence[ShapeEstimator] = (),
    ) -> None:
        self._segmenter = segmenter or GeometricSegmenter()
        self._encoder = encoder or AppearanceEncoder()
        self._table_height = table_height
        self._estimators = (*shape_estimators, *BUILT_IN)

    def observe(
        self,
        frame: Frame,
        arm: Sequence[Solid] = (),
        expected: Mapping[str, Expectation] = MappingProxyType({}),
        masks: Sequence[Array] = (),
    ) -> Observation:
        """The tokens of a frame, lowest first, and what it shows of each expected object.

        Args:
            arm: the robot's shapes at the moment of the frame.
            expected: what memory knows, under keys of its choice.
            masks: what a model takes for whole objects, each true or false for every pixel. They may overlap.

        Raises:
            BlindFrame: if the frame has no usable depth or shows no table.
        """
        view = View.of(frame, arm, self._table_height)
        labels, overlooked = with_overlooked(self._segmenter.segment(view), masks)
        binned, pieces = unpacked(pieces_of(view, labels, expected, overlooked), expected)
        blocks, pieces = plain_blocks_in(pieces)
        placed, strange = at_known_places(with_faces_joined(pieces), expected)
        placed += blocks
        strange = [piece for piece in without_robot(strange, arm, placed) if view.is_on_table(piece.pixels)]
        found = claimed(regrouped([*placed, *strange], masks), expected, self._estimators)
        assembled = assemble(without(strange, found), without(placed, found))
        items = [*regrouped(assembled, masks), *binned]
        single = set(items) - set(assembled)
        found += (covered := recalled_with_covers(items, unanswered(expected, found)))
        known, items = recalled(without(items, covered), unanswered(expected, found))
        primitives = {
            key: one for key, one in unanswered(expected, found).items() if not one.solid.shape.pieces
        }
        found += [*known, *recognize(items, primitives, single)]
        objects = with_glimpses(without_reflections([one for one in found if _is_object(one, overlooked)]))
        objects = with_attachments(with_bodies_freed(with_bodies(objects, items, expected), pieces, expected))
        matches = _finished(with_bumps(objects, expected), view)
        labels = np.zeros(view.arm.shape, np.int32)
        for number, match in enumerate(matches, 1):
            labels.put(match.item.pixels, number)
        evidence = self._encoder.encode(view.frame.color, labels, len(matches))
        colors = albedos([(match.item, match.fit.solid) for match in matches])
        tokens = tuple(_token(*parts) for parts in zip(matches, evidence, colors, strict=True))
        keys = [match.key for match in matches]
        sightings = {
            key: sighting_of(key, known, view, labels, tokens, keys) for key, known in expected.items()
        }
        occupied = occupied_space(view, labels, [token.solid for token in tokens], arm)
        frame, pose = replace(frame, color=view.frame.color), view.camera_pose
        return Observation(
            frame, pose, view.table.height, labels, tokens, sightings, occupied, tuple(arm), view.color_offset
        )


def _is_object(match: Match, overlooked: Array) -> bool:
    """False for specks, for stains and shadows, and for what is not on the table."""
    item, fit, table = match.item, match.fit, match.item.view.table
    if match.key is not None:
        return True
    sunken = item.patch.top - table.height < table.height - item.patch.bottom - thresholds.CONTACT
    far = (
        item.view.frame.camera_to_base is not None and np.hypot(*item.patch.points[0, :2]) > thresholds.REACH
    )
    if item.is_speck or sunken or far:
        return False
    if item.stands_proud:
        return True
    color, rise = np.array(item.rgb, np.float32), item.patch.top - table.height
    # What is narrow, low and of the table's colour is the foot of a wall, or a ripple.
    ripple = rise < 2 * thresholds.RAISED and min(fit.solid.shape.size[:2]) < thresholds.DEPTH_STEP
    if overlooked.take(item.pixels).mean() > 0.5 or (
        rise > thresholds.RAISED and not (ripple and not is_tinted(color, table.rgb))
    ):
        return True
    # A shadow takes on the colour of what casts it, but it is dark and has no crisp outline all round.
    # So is a patch of grain or gloss, but a camera that could measure a marker's thickness finds none there.
    bright = brightness(color) * thresholds.SHEEN > brightness(table.rgb)
    exact = item.patch.free.mean() > _MOSTLY_IN_VIEW and fit.misfit < thresholds.MAX_MISFIT / 4
    crisp = fit.measured.sides or exact or (bright and item.patch.noise > thresholds.MARKER_THICKNESS)
    if not fit.explains and item.patch.top > table.height + WALL and item.extent > thresholds.BEHIND:
        return item.plain and item.is_raised and bool(is_tinted(color, table.rgb))  # as low as a spoon
    wide = min(fit.solid.shape.size[:2]) >= thresholds.MIN_WIDTH
    if not (fit.explains and wide):
        return False
    if is_common_on_table(item.view, item.occupied, color):  # as a patch of its pattern is
        return fit.measured.sides and has_thickness(item.view, item.pixels)
    return bool(crisp and is_tinted(color, table.rgb)) or has_thickness(item.view, item.pixels)


def _finished(matches: list[Match], view: View) -> list[Match]:
    """With what cannot be seen filled in, lowest first."""
    matches = with_thick_floors([squared(match) for match in matches])
    shaped = [part for match in matches for part in _shaped(match)]
    settled = settle(without_doubles(with_fragments_joined(shaped)), view.table.height)
    return with_vessels_under_covers([completed(match, settled) for match in settled])


def _shaped(match: Match) -> list[Match]:
    if match.remembered or match.fit.explains:
        return [match]
    if vessel := as_open_vessel(match):
        return [*(part for support in vessel[:-1] for part in _shaped(support)), vessel[-1]]
    return [replace(match, fit=Fit(free_form(match.item), match.fit.misfit, match.fit.cost, Measured()))]


def _token(match: Match, evidence: Array, rgb: RGB) -> Token:
    item, solid = match.item, match.fit.solid
    rgb = match.rgb or rgb
    points = item.view.points(thinned(item.pixels, 2000)).T
    return Token(
        evidence=evidence,
        centroid=np.median(points, axis=1),
        spread=np.column_stack(
            [points.mean(axis=1), points.std(axis=1), points.min(axis=1), points.max(axis=1)]
        ),
        time=item.view.frame.time,
        solid=solid if match.remembered and is_upright(solid) else canonical(solid),
        color=color_name(rgb),
        rgb=rgb,
        pixels=len(item.pixels),
        whole=match.fit.whole,
        plain=item.patch.evenness > thresholds.EVEN_SHARE,
        gap=match.gap,
    )
