"""Gathers the pieces that lie where memory has an object, so that they need not be told apart afresh."""

from __future__ import annotations

import numpy as np

from robostream_bt.geometry import Array
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.perception import thresholds
from robostream_bt.perception.objects.items import Item
from robostream_bt.perception.objects.recognition import Expected, could_show
from robostream_bt.perception.tokens import Expectation

_OWN = 0.8  # the share of a piece's points that lie on or in an object if it is a piece of it


def at_known_places(pieces: list[Item], expected: Expected) -> tuple[list[Item], list[Item]]:
    """One item for each expected object that some pieces lie on, and the other pieces.

    Where plain objects of one colour meet, a piece may reach across both. Theirs are left to be told apart.
    """
    owners: dict[Item, str] = {}
    contested: set[str] = set()
    for piece in pieces:
        candidates = expected.items() if piece.is_raised else ()
        gaps = {
            key: signed_distance(known.solid, piece.patch.points[::4])
            for key, known in candidates
            if could_show(piece, known)
        }
        shares = {key: _share_on(gap, expected[key]) for key, gap in gaps.items()}
        if max(shares.values(), default=0) > _OWN:
            owners[piece] = max(shares, key=shares.__getitem__)
        touched = {
            key for key, gap in gaps.items() if expected[key].plain and gap.min() < thresholds.DEPTH_STEP
        }
        contested |= touched if len(touched) > 1 else set()
    owned: dict[str, list[Item]] = {}
    for piece, key in owners.items():
        if key not in contested:
            owned.setdefault(key, []).append(piece)
    others = [piece for piece in pieces if owners.get(piece) not in owned]
    return [first.joined(rest) for first, *rest in owned.values()], others


def _share_on(gaps: Array, known: Expectation) -> float:
    reach = thresholds.RAISED if known.solid.shape.is_rough else thresholds.CONTACT
    return float(np.mean(gaps < reach))
