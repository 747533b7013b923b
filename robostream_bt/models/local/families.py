"""What differs between families of model: how pictures are encoded, placed and passed on."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import torch
from PIL.Image import Image
from torch import Tensor
from transformers.modeling_outputs import BaseModelOutputWithPooling
from transformers.models.qwen3_vl.modeling_qwen3_vl import BaseModelOutputWithDeepstackFeatures

from robostream_bt.models.pretrained import Loaded


@dataclass(frozen=True)
class Encoding:
    """One pass of the encoder over one picture.

    Attributes:
        tokens: (rows, columns, levels, width), as the language model takes them.
        patches: (rows, columns, ...) on the finest grid from which a token can be made.
    """

    tokens: Tensor
    patches: Tensor


class Family(Protocol):
    """A loaded model.

    Attributes:
        around: the token ids before and after a whole picture's own, beyond those of the chat template.
    """

    model: Any
    processor: Any
    around: tuple[list[int], list[int]]

    def encode(self, picture: Image) -> Encoding: ...

    def project(self, patch: Tensor) -> Tensor:
        """The (levels, width) token for a mean of patches."""
        ...

    def positions(self, ids: Tensor, grids: Sequence[tuple[int, int]]) -> Tensor:
        """(..., length), for the (1, length) ids of a whole prompt whose pictures have these grids."""
        ...

    def seen(self, tokens: Tensor) -> Any:
        """(count, levels, width) visual tokens, as though the encoder had just given them."""
        ...


class Qwen3VL:
    """An STF token is a picture of one token, so that it has an M-RoPE position and deepstack features.

    Splicing into ``inputs_embeds`` would silently lose both.
    """

    def __init__(self, loaded: Loaded) -> None:
        self.model, self.processor = loaded.model, loaded.processor
        self.around: tuple[list[int], list[int]] = ([], [])
        self._merged = self.model.config.vision_config.spatial_merge_size

    def encode(self, picture: Image) -> Encoding:
        inputs = self.processor.image_processor([picture], return_tensors="pt").to(self.model.device)
        found = self.model.get_image_features(inputs.pixel_values, inputs.image_grid_thw, return_dict=True)
        levels = [level[0] for level in (found.pooler_output, *found.deepstack_features)]
        tokens = torch.stack(levels, dim=1).unflatten(
            0, (inputs.image_grid_thw[0, 1:] // self._merged).tolist()
        )
        return Encoding(tokens, tokens)

    def project(self, patch: Tensor) -> Tensor:
        return patch  # the encoder's mergers have projected each patch already

    def positions(self, ids: Tensor, grids: Sequence[tuple[int, int]]) -> Tensor:
        sizes = torch.tensor([(1, rows * self._merged, columns * self._merged) for rows, columns in grids])
        kinds = (ids == self.model.config.image_token_id).int()
        return self.model.model.get_rope_index(ids, mm_token_type_ids=kinds, image_grid_thw=sizes)[0]

    def seen(self, tokens: Tensor) -> Any:
        main, *deep = ([level] for level in tokens.unbind(1))
        return BaseModelOutputWithDeepstackFeatures(pooler_output=main, deepstack_features=deep)


class SmolVLM:
    """One of its tokens spans 4×4 patches, more than a block does, so masks select among the patches."""

    def __init__(self, loaded: Loaded) -> None:
        self.model, self.processor = loaded.model, loaded.processor
        edge, whole = self.processor.tokenizer.convert_tokens_to_ids(
            ["<fake_token_around_image>", "<global-img>"]
        )
        self.around = ([edge, whole], [edge])
        self._merged = self.model.config.scale_factor

    def encode(self, picture: Image) -> Encoding:
        # Splitting would make 17 pictures of one.
        inputs = self.processor.image_processor([[picture]], do_image_splitting=False, return_tensors="pt")
        found = self.model.get_image_features(inputs.pixel_values.to(self.model.device), return_dict=True)
        patches = found.last_hidden_state[0]
        side = round(len(patches) ** 0.5)
        tokens = found.pooler_output[0].reshape(side // self._merged, side // self._merged, 1, -1)
        return Encoding(tokens, patches.unflatten(0, (side, side)))

    def project(self, patch: Tensor) -> Tensor:
        return self.model.model.connector(patch.repeat(1, self._merged**2, 1))[0]

    def positions(self, ids: Tensor, grids: Sequence[tuple[int, int]]) -> Tensor:
        return torch.arange(ids.shape[1])[None]

    def seen(self, tokens: Tensor) -> Any:
        return BaseModelOutputWithPooling(pooler_output=[tokens[:, 0]])


#: By the ``model_type`` in a model's configuration. The first SmolVLM has the type of its ancestor.
FAMILIES: dict[str, Callable[[Loaded], Family]] = {
    "qwen3_vl": Qwen3VL,
    "qwen3_vl_moe": Qwen3VL,
    "smolvlm": SmolVLM,
    "idefics3": SmolVLM,
}
