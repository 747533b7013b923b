"""Claims the masks that a catalogue's mesh explains."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

import numpy as np

from robostream_bt.geometry import Pose, Solid
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.perception import thresholds
from robostream_bt.perception.chromaticity import color_name
from robostream_bt.perception.meshes.evidence import Evidence, evidence
from robostream_bt.perception.meshes.model import Model
from robostream_bt.perception.meshes.registration import levelled, refined, spun, starts
from robostream_bt.perception.objects.items import Item
from robostream_bt.perception.objects.recognition import Expected, is_near
from robostream_bt.perception.shape_estimator import Cluster, Estimate

_TRIES = 6  # poses that are refined, of each search
_ALONE = 2  # of a group's items, the largest that are also tried by themselves
_AS_GOOD = 1.15  # times the best pose's cost, within which the frame cannot tell another from it
_PROMISING = 0.3  # the misfit under which a pose is tried with its body turned
_SAME_PLACE = 0.008  # m
_GAP = 3  # pixels between masks that touch
_TELLING = 20  # pixels that show a part
_SMALLEST = 0.3  # share of the mesh's middle side that an item must span


class MeshFinder:
    """A shape estimator. What it finds has the model's shape, with the catalogue's name for its label."""

    def __init__(self, models: Sequence[Model]) -> None:
        self._models = models

    def estimate(self, cluster: Cluster, expected: Expected) -> list[Estimate]:
        largest = sorted(cluster.items, key=lambda item: -len(item.pixels))[:_ALONE]
        for item in dict.fromkeys([_with_appendages(cluster.whole), cluster.whole, *largest]):
            offers = [(found, model) for model in self._models if (found := _found(model, item, expected))]
            if offers:
                found, model = min(offers, key=lambda offer: offer[0].cost)
                own = item.remasked(found.pixels) or item
                rest = list(
                    filter(
                        None, (one.remasked(np.setdiff1d(one.pixels, own.pixels)) for one in cluster.items)
                    )
                )
                others = self.estimate(Cluster(rest), expected) if rest else []
                return [Estimate(Solid(model.shape, found.pose), own), *others]
        return []


def _with_appendages(item: Item) -> Item:
    """With the smaller masks that it touches in the picture, such as a thin handle or a cap."""
    labels, width = item.occupied.ravel(), item.occupied.shape[1]
    steps = _GAP * np.array([[-width], [-1], [1], [width]])
    touched = np.setdiff1d(labels.take(item.pixels + steps, mode="clip"), [0, *labels[item.pixels]])
    small = touched[np.bincount(labels)[touched] < len(item.pixels)]
    return item.remasked(np.union1d(item.pixels, np.flatnonzero(np.isin(labels, small)))) or item


def _found(model: Model, item: Item, expected: Expected) -> Evidence | None:
    """The one pose that the frame bears out. An expected one is kept, so a symmetric mesh cannot flip."""
    near = [known.solid for known in expected.values() if is_near(item, known)]
    places = [solid.pose for solid in near if solid.shape == model.shape]
    if not _could_be(model, item) or (not places and any(map(item.lies_on, near))):
        return None
    offers = _tried(model, item, starts(model, item.patch, _TRIES, resting=True))
    if not (item.fit.explains or (offers[0].bears_out and levelled(model, offers[0].pose))):
        offers = _tried(model, item, starts(model, item.patch, _TRIES, resting=False), offers)
    if offers[0].misfit < _PROMISING:
        offers = _tried(model, item, spun(model, offers[0].pose), offers)
    best = offers[0]
    for known in _tried(model, item, places)[:1]:
        if known.bears_out and known.cost < _AS_GOOD * best.cost:
            return _at_rest(model, item, known)
    rivals = (offer for offer in offers if offer.bears_out and offer.cost < _AS_GOOD * best.cost)
    if not best.bears_out or any(_differ(model, best.pose, rival.pose) for rival in rivals):
        return None
    return None if _is_plainer(model, best, item) else _at_rest(model, item, best)


def _could_be(model: Model, item: Item) -> bool:
    size = sorted(model.shape.size)
    sized = _SMALLEST * size[1] < item.extent < math.sqrt(2) * math.hypot(*size) + thresholds.DEPTH_STEP
    raised = item.patch.top > item.view.table.height + size[0] / 2
    return sized and raised and model.color in (None, color_name(item.rgb))


def _tried(
    model: Model, item: Item, poses: Iterable[Pose], earlier: Iterable[Evidence] = ()
) -> list[Evidence]:
    """What the frame says of each pose once it is refined, the best first."""
    offers = (evidence(model, refined(model, item.patch, pose), item) for pose in poses)
    return sorted((*earlier, *offers), key=lambda offer: round(offer.cost, 4))


def _at_rest(model: Model, item: Item, found: Evidence) -> Evidence:
    level = levelled(model, found.pose)
    resting = level and evidence(model, level, item)
    return resting if resting and resting.bears_out else found


def _differ(model: Model, first: Pose, second: Pose) -> bool:
    """Whether the mesh is somewhere else at one pose than at the other, whatever its symmetry."""
    offsets = model.towards(first.local(second.apply(model.corners)))
    return bool(np.linalg.norm(offsets, axis=1).max() > _SAME_PLACE + model.pitch)


def _is_plainer(model: Model, found: Evidence, item: Item) -> bool:
    """Whether all that sets it apart from a primitive is hidden: a can is no mug with its handle behind."""
    whole = item.remasked(found.pixels) or item
    plain, eye, rays = whole.fit.solid, item.patch.eye, item.view.rays(found.pixels)
    if not whole.fit.explains or signed_distance(plain, found.pose.apply(model.corners)).max() < _SAME_PLACE:
        return False
    lengths = model.cast(found.pose, eye, rays)[0]
    drawn = eye + rays[np.isfinite(lengths)] * lengths[np.isfinite(lengths), None]
    return bool(np.count_nonzero(signed_distance(plain, drawn) > _SAME_PLACE / 2) < _TELLING)
