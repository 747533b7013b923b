"""Lays a question out as tokens, in the model's own chat template."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import torch
from torch import Tensor

from robostream_bt.models.local.families import Family
from robostream_bt.models.local.sight import Visual

_TEXT = (
    "\0"  # stands for a text while the template is filled in, so that no text can pass for a control token
)


@dataclass(frozen=True, eq=False)
class Prompt:
    """A question as the language model reads it.

    Attributes:
        keys: one for each id. Two prompts are the same as far as their keys are.
        visual: one (levels, width) token for each id that stands for one.
    """

    ids: list[int]
    keys: list[Hashable]
    visual: list[Tensor]
    positions: Tensor


def lay_out(family: Family, system: str, parts: Sequence[str | Visual]) -> Prompt:
    ids: list[int] = []
    keys: list[Hashable] = []
    for piece in _tokenised(family, _in_template(family, system, parts)):
        if isinstance(piece, Visual):
            count = len(piece.tokens.flatten(0, 1))
            ids += [family.model.config.image_token_id] * count
            keys += [piece.digest] * count
        else:
            ids.append(piece)
            keys.append(piece)
    grids = [part.tokens for part in parts if isinstance(part, Visual)]
    positions = family.positions(torch.tensor([ids]), [grid.shape[:2] for grid in grids])
    return Prompt(ids, keys, [token for grid in grids for token in grid.flatten(0, 1)], positions)


def _in_template(family: Family, system: str, parts: Sequence[str | Visual]) -> Iterator[str | int | Visual]:
    """Text, the ids of the template's control tokens, and visuals."""
    text, picture = {"type": "text", "text": _TEXT}, {"type": "image"}
    messages = [
        {"role": "system", "content": [text]},
        {"role": "user", "content": [text if isinstance(part, str) else picture for part in parts]},
    ]
    outline = family.processor.apply_chat_template(messages, add_generation_prompt=True, tokenize=False)
    controls, given = family.processor.tokenizer.get_added_vocab(), iter([system, *parts])
    for piece in re.split(f"({'|'.join(map(re.escape, [_TEXT, *controls]))})", outline):
        if piece == _TEXT:
            yield next(given)
        elif controls.get(piece) == family.model.config.image_token_id:
            visual = next(given)
            before, after = family.around if isinstance(visual, Visual) and visual.is_picture else ([], [])
            yield from (*before, visual, *after)
        else:
            yield controls.get(piece, piece)


def _tokenised(family: Family, pieces: Iterator[str | int | Visual]) -> Iterator[int | Visual]:
    for is_text, run in groupby(pieces, lambda piece: isinstance(piece, str)):
        if is_text:
            text = "".join(map(str, run)).encode(errors="replace").decode()  # without lone surrogates
            yield from family.processor.tokenizer.encode(
                text, add_special_tokens=False, split_special_tokens=True
            )
        else:
            yield from (piece for piece in run if not isinstance(piece, str))
