"""Names objects with SigLIP.

Its scores differ more between objects than between a right and a wrong name, so no threshold serves. Each
name is ranked against a general vocabulary instead, and one that fits nothing in a scene loses everywhere.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from PIL import Image

from robostream_bt.geometry import Array
from robostream_bt.models.pretrained import Loaded, enough_memory, load
from robostream_bt.models.vision.cache import cached_embeddings
from robostream_bt.models.vision.vocabulary import GENERAL

DEFAULT_MODEL = "google/siglip-base-patch16-224"
#: A name fits if its logit is within this of the best general name's, which leaves room for synonyms.
MARGIN = 2.0
#: A mask with fewer pixels shows too little to be named.
MIN_PIXELS = 500
_SETTING = "naming_model"
_SURROUNDINGS = 1.2  # a crop's side over the object's. With its surroundings blanked, an object fares worse.
_GREY = (200, 200, 200)
_BATCH = 16


class Namer:
    """Says which names fit each of a frame's objects."""

    def __init__(self, name: str | None = None, device: str | None = None) -> None:
        self._name, self._device = name or DEFAULT_MODEL, device
        self._texts: dict[str, Array] = {}

    def name(self, color: Array, masks: Sequence[Array], words: Sequence[str]) -> list[tuple[str, ...]]:
        """For each mask, those of the words that fit it and then the general names that do, best first."""
        names = list(dict.fromkeys([*GENERAL, *words]))
        crops = {index: _crop(color, mask) for index, mask in enumerate(masks) if mask.sum() >= MIN_PIXELS}
        with enough_memory(self._name, _SETTING):
            texts = float(self._loaded.model.logit_scale.exp()) * self._text_embeddings(names)
            images = dict(zip(crops, self._embedded("image", list(crops.values())), strict=True))
        return [
            fitting(dict(zip(names, texts @ images[index], strict=True)), words) if index in images else ()
            for index in range(len(masks))
        ]

    @cached_property
    def _loaded(self) -> Loaded:
        return load(self._name, "SiglipModel", self._device, _SETTING)

    def _text_embeddings(self, names: Sequence[str]) -> Array:
        if not self._texts:
            general = cached_embeddings(
                self._name, _prompts(GENERAL), lambda part: self._embedded("text", part)
            )
            self._texts = dict(zip(GENERAL, general, strict=True))
        new = [name for name in names if name not in self._texts]
        self._texts |= zip(new, self._embedded("text", _prompts(new)), strict=True)
        return np.array([self._texts[name] for name in names])

    def _embedded(self, kind: str, inputs: Sequence[Any]) -> list[Array]:
        """Unit vectors for texts or for images."""
        model, processor = self._loaded.model, self._loaded.processor
        length = model.config.text_config.max_position_embeddings
        vectors: list[Array] = []
        for batch in (list(inputs[start : start + _BATCH]) for start in range(0, len(inputs), _BATCH)):
            if kind == "image":
                found = model.get_image_features(
                    **processor(images=batch, return_tensors="pt").to(model.device)
                )
            else:  # It was trained on texts padded to full length, and reads no others.
                texts = processor(
                    text=batch, padding="max_length", max_length=length, truncation=True, return_tensors="pt"
                )
                found = model.get_text_features(**texts.to(model.device))
            vectors += list(found.pooler_output.cpu().numpy())
        return [vector / np.linalg.norm(vector) for vector in vectors]


def fitting(logits: dict[str, float], words: Sequence[str]) -> tuple[str, ...]:
    """The names that hold their own. Only general names set the bar, so no word's verdict sways another's."""
    bar = max(logits[name] for name in GENERAL) - MARGIN
    fit = (name for name, logit in logits.items() if logit >= bar)
    return tuple(sorted(fit, key=lambda name: (name not in words, -logits[name])))


def _prompts(names: Sequence[str]) -> list[str]:
    return [f"a photo of a {name}." for name in names]


def _crop(color: Array, mask: Array) -> Image.Image:
    rows, columns = np.nonzero(mask)
    side = int(_SURROUNDINGS * max(np.ptp(rows), np.ptp(columns))) + 4
    left, top = (int(axis.min() + axis.max() - side) // 2 for axis in (columns, rows))
    crop = Image.new("RGB", (side, side), _GREY)
    crop.paste(Image.fromarray(color), (-left, -top))
    return crop
