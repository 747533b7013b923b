"""Runs the language model, keeping the KV cache of what a prompt shares with the one before."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence

import torch
from torch import Tensor
from transformers import DynamicCache

from robostream_bt.models.local.families import Family
from robostream_bt.models.local.layout import Prompt

_CHUNK = 512  # tokens read at once, which bounds the working memory and the wait for an interruption


class Reader:
    """One KV cache. ``proceed`` is called before each pass of the model, and may raise to end the reading.

    Attributes:
        logits: for the token that follows all that has been read.
    """

    logits: Tensor

    def __init__(self, family: Family, proceed: Callable[[], None] = lambda: None) -> None:
        self._family, self._proceed = family, proceed
        self._cache = DynamicCache(config=family.model.config)
        self._keys: list[Hashable] = []

    def begin(self, prompt: Prompt) -> int:
        """Read a prompt, and return how many of its tokens were cached. The last is always read."""
        pairs = zip(self._keys, prompt.keys[:-1], strict=False)
        cached = next(
            (index for index, (old, new) in enumerate(pairs) if old != new),
            min(len(self._keys), len(prompt.keys) - 1),
        )
        self._cache.crop(cached - self._cache.get_seq_length())
        self._keys = prompt.keys
        image = self._family.model.config.image_token_id
        for start in range(cached, len(prompt.ids), _CHUNK):
            ids, before = prompt.ids[start : start + _CHUNK], prompt.ids[:start].count(image)
            visual = prompt.visual[before : before + ids.count(image)]
            self._read(ids, prompt.positions[..., start : start + _CHUNK], visual)
        return cached

    def extend(self, ids: Sequence[int]) -> None:
        """Read tokens of the answer."""
        self._read(ids, self._position + torch.arange(1, len(ids) + 1), ())

    def _read(self, ids: Sequence[int], positions: Tensor, visual: Sequence[Tensor]) -> None:
        self._proceed()
        model, self._position = self._family.model, positions[..., -1:]
        # Positions are always given, as Qwen3-VL would otherwise go by an offset left from another prompt.
        output = model(
            input_ids=torch.tensor([ids], device=model.device),
            position_ids=positions.to(model.device),
            mm_encoder_outputs={"image": self._family.seen(torch.stack(list(visual)))} if visual else None,
            cache=self._cache,
            use_cache=True,
            logits_to_keep=1,
        )
        self.logits = output.logits[0, -1].float().cpu()
