"""A vision-language model in this process, which can therefore be given real STF tokens."""

from __future__ import annotations

from robostream_bt.errors import ComponentError
from robostream_bt.models.chat import Model
from robostream_bt.models.pretrained import load, load_config, require
from robostream_bt.settings import Settings

DEFAULT_MODEL = "Qwen/Qwen3-VL-8B-Instruct"


def open_local(settings: Settings) -> Model:
    """Load the model that the settings name. Raises ComponentError."""
    require("llguidance")
    # These import torch, which is only now known to be there.
    from robostream_bt.models.local.families import FAMILIES
    from robostream_bt.models.local.model import LocalModel

    name = settings.model or DEFAULT_MODEL
    if (kind := load_config(name).model_type) not in FAMILIES:
        raise ComponentError(
            f"'{name}' is a {kind} model, and only Qwen3-VL and SmolVLM can be given STF tokens; "
            f"name one of those with --model, such as {DEFAULT_MODEL}, or serve it and give --endpoint"
        )
    family = FAMILIES[kind](load(name, "AutoModelForImageTextToText", settings.device, half=True))
    return LocalModel(name, family, settings.stf_tokens == "masked", settings.reasoning_tokens)
