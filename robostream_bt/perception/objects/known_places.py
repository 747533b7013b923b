"""Gathers the pieces that lie where memory has an object, so that they need not be told apart afresh."""

from __future__ import annotations

import numpy as np

from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.perception import thresholds
from robostream_bt.perception.objects.items import Item
from robostream_bt.perception.objects.recognition import Expected, could_show
from robostream_bt.perception.tokens import Expectation

_OWN = 0.8  # the share of a piece's points that lie on or in an object if it is a piece of it


def at_known_places(pieces: list[Item], expected: Expected) -> tuple[list[Item], list[Item]]:
    """One item for each expected object that some pieces lie on, and the other pieces."""
    owned: dict[str, list[Item]] = {}
    others = []
    for piece in pieces:
        candidates = expected.items() if piece.is_raised else ()
        shares = {key: _share_on(piece, known) for key, known in candidates if could_show(piece, known)}
        owners = [key for key, share in shares.items() if share > _OWN]
        if owners:
            owned.setdefault(max(owners, key=shares.__getitem__), []).append(piece)
        else:
            others.append(piece)
    return [first.joined(rest) for first, *rest in owned.values()], others


def _share_on(piece: Item, known: Expectation) -> float:
    reach = thresholds.RAISED if known.solid.shape.is_rough else thresholds.CONTACT
    return float(np.mean(signed_distance(known.solid, piece.patch.points[::4]) < reach))
