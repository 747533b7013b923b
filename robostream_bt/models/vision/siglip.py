"""Rates names for pictures of objects, with SigLIP."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from robostream_bt.geometry import Array
from robostream_bt.models.pretrained import Loaded, enough_memory, load
from robostream_bt.models.vision.cache import cached_embeddings
from robostream_bt.models.vision.vocabulary import GENERAL
from robostream_bt.perception.names import Names
from robostream_bt.perception.taught_objects import TaughtObjects

DEFAULT_MODEL = "google/siglip2-base-patch16-224"
#: A name holds its own if its logit is within this of the best general name's, as a synonym's is.
MARGIN = 2.0
_NEARLY = 1.0  # by which a plausible name may fall short of that
_SETTING = "naming_model"
_PROMPTS = ("a photo of a {}.", "{}", "a package of {}.", "this is a photo of {}.")
_SAME, _PER_COSINE = 0.99, 80.0  # The likeness to a taught picture as a logit: where it is 0, and its slope.
_BATCH = 16


class Namer:
    """It loads its model, and the file of ``taught`` objects, when it is first asked."""

    def __init__(
        self, name: str | None = None, device: str | None = None, taught: Path | None = None
    ) -> None:
        self._name, self._device, self._taught_file = name or DEFAULT_MODEL, device, taught
        self._examples: dict[str, Array] = {}
        self._texts: dict[str, Array] = {}

    def rate(self, portraits: Sequence[tuple[Image.Image, int]], words: Sequence[str]) -> list[Names]:
        """For each picture, which has so many pixels of its object. Raises ComponentError."""
        taught = [word for word in words if word in self._taught.objects]
        model, names = self._loaded.model, list(dict.fromkeys([*GENERAL, *words]))
        with enough_memory(self._name, _SETTING):
            texts = float(model.logit_scale.exp()) * self._text_embeddings(names)
            images = self._embedded("image", [picture for picture, _ in portraits])
            for word in set(taught) - self._examples.keys():
                self._examples[word] = np.array(self._embedded("image", self._taught.pictures(word)))
        logits = [dict(zip(names, texts @ image + float(model.logit_bias), strict=True)) for image in images]
        for own, image in zip(logits, images, strict=True):
            own |= {
                word: _PER_COSINE * (float((self._examples[word] @ image).max()) - _SAME) for word in taught
            }
        return [rated(own, words, pixels) for own, (_, pixels) in zip(logits, portraits, strict=True)]

    def reread_taught(self) -> None:
        """The file has changed."""
        vars(self).pop("_taught", None)
        self._examples.clear()

    @cached_property
    def _taught(self) -> TaughtObjects:
        return TaughtObjects.read(self._taught_file) if self._taught_file else TaughtObjects()

    @cached_property
    def _loaded(self) -> Loaded:
        loaded = load(self._name, "SiglipModel", self._device, _SETTING, half=True)
        import torch

        # It is three times as fast on a CPU that has this. Older versions of torch do not tell.
        if hasattr(torch.cpu, "get_capabilities") and torch.cpu.get_capabilities().get("avx512_bf16"):
            loaded.model.to(torch.bfloat16)
        return loaded

    def _text_embeddings(self, names: Sequence[str]) -> Array:
        if not self._texts:
            general = cached_embeddings("\n".join([self._name, *_PROMPTS]), GENERAL, self._embedded_names)
            self._texts = dict(zip(GENERAL, general, strict=True))
        new = [name for name in names if name not in self._texts]
        self._texts |= zip(new, self._embedded_names(new), strict=True)
        return np.array([self._texts[name] for name in names])

    def _embedded_names(self, names: Sequence[str]) -> list[Array]:
        vectors = self._embedded("text", [prompt.format(name) for name in names for prompt in _PROMPTS])
        sums = (
            np.sum(vectors[at : at + len(_PROMPTS)], axis=0) for at in range(0, len(vectors), len(_PROMPTS))
        )
        return [vector / np.linalg.norm(vector) for vector in sums]

    def _embedded(self, kind: str, inputs: Sequence[Any]) -> list[Array]:
        """Unit vectors for texts or for images."""
        model, processor = self._loaded.model, self._loaded.processor
        length = model.config.text_config.max_position_embeddings
        vectors: list[Array] = []
        for batch in (list(inputs[start : start + _BATCH]) for start in range(0, len(inputs), _BATCH)):
            if kind == "image":
                pictures = processor(images=batch, return_tensors="pt")
                found = model.get_image_features(**pictures.to(model.device, model.dtype))
            else:  # It was trained on texts padded to full length, and reads no others.
                texts = processor(
                    text=batch, padding="max_length", max_length=length, truncation=True, return_tensors="pt"
                )
                found = model.get_text_features(**texts.to(model.device))
            vectors += list(found.pooler_output.float().cpu().numpy())
        return [vector / np.linalg.norm(vector) for vector in vectors]


def rated(logits: dict[str, float], words: Sequence[str], pixels: int) -> Names:
    """The names that hold their own fit, for now. Only general names set the bar."""
    bar = max(logits[name] for name in GENERAL) - MARGIN
    fit = sorted((name for name in logits if logits[name] >= bar), key=lambda name: -logits[name])
    scores = tuple((word, round(float(logits[word]), 2)) for word in words)
    kinds = tuple(name for name in fit if name in GENERAL)
    plausible = tuple(word for word in words if logits[word] >= bar - _NEARLY)
    return Names(tuple(fit), tuple(words), pixels, scores, kinds, plausible=plausible)
