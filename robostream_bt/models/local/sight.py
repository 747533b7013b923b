"""Turns pictures and objects' masks into visual tokens, with the model's own encoder (RoboStream, 3.3)."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from PIL import Image
from torch import Tensor

from robostream_bt.geometry import Array
from robostream_bt.models.chat import Evidence
from robostream_bt.models.local.families import Family
from robostream_bt.perception.encoder import MIN_COVER

#: A masked image is scaled to this, of which Qwen3-VL makes the paper's grid of 16×16 tokens.
MASKED_SIZE = (512, 512)


@dataclass(frozen=True, eq=False)
class Visual:
    """The (rows, columns, levels, width) tokens of a picture or an object, and a digest of their source."""

    digest: bytes
    tokens: Tensor
    is_picture: bool


class Sight:
    """Encodes only what the last question did not show, so a hidden object keeps its token at no cost.

    Args:
        masked: encode each object's masked image, as the paper does, rather than each frame once.
    """

    def __init__(self, family: Family, masked: bool) -> None:
        self._family, self._masked = family, masked
        self._known: dict[bytes, Visual] = {}
        self._frames: dict[bytes, Tensor] = {}

    def see(self, part: Image.Image | Evidence) -> Visual:
        if isinstance(part, Evidence):
            mask = part.labels == part.label
            digest = _digest(part.color, mask)
        else:
            part = part.convert("RGB")
            digest = _digest(np.asarray(part))
        if digest not in self._known:
            tokens = (
                self._token(part.color, mask)
                if isinstance(part, Evidence)
                else self._family.encode(part).tokens
            )
            self._known[digest] = Visual(digest, tokens, not isinstance(part, Evidence))
        return self._known[digest]

    def keep_only(self, visuals: Sequence[Visual]) -> None:
        self._known = {visual.digest: visual for visual in visuals}
        self._frames = dict(list(self._frames.items())[-1:])

    def _token(self, color: Array, mask: Array) -> Tensor:
        if self._masked:
            patches = self._family.encode(
                Image.fromarray(color * mask[..., None]).resize(MASKED_SIZE)
            ).patches
        else:
            if (frame := _digest(color)) not in self._frames:
                self._frames[frame] = self._family.encode(Image.fromarray(color)).patches
            patches = self._frames[frame]
        chosen = selected(mask, patches.shape[0], patches.shape[1]).to(patches.device)
        return self._family.project(patches[chosen].mean(0))[None, None]


def selected(mask: Array, rows: int, columns: int) -> Tensor:
    """The patches of a grid that the mask covers well enough, or else the one that it covers best."""
    cover = torch.nn.functional.adaptive_avg_pool2d(torch.from_numpy(mask)[None].float(), (rows, columns))[0]
    return cover >= min(MIN_COVER, float(cover.max()))


def _digest(*arrays: Array) -> bytes:
    digest = hashlib.sha256()
    for array in arrays:
        digest.update(repr(array.shape).encode() + array.tobytes())
    return digest.digest()
