"""Opens the model that the settings name."""

from __future__ import annotations

import os

from robostream_bt.errors import InputError
from robostream_bt.models.chat import Model
from robostream_bt.models.local import open_local
from robostream_bt.settings import API_KEY_VARIABLE, Settings

_STEP_TOKENS = 64  # enough for one directive


def open_model(settings: Settings, keyed: bool = True) -> Model | None:
    """None if there is none. A server gets the API key if ``keyed``. Raises InputError or ComponentError."""
    if settings.chosen_planner == "local":
        return open_local(settings)
    if settings.endpoint is None:
        if settings.chosen_planner == "endpoint":
            raise InputError("the endpoint planner needs a URL: give --endpoint, or set ROBOSTREAM_ENDPOINT")
        return None
    from robostream_bt.models.endpoint import Endpoint  # httpx is slow to import

    # A server cannot end the reasoning and go on to the answer, so the reasoning gets twice its room.
    most = 2 * settings.reasoning_tokens + _STEP_TOKENS * settings.steps_per_call
    key = os.environ.get(API_KEY_VARIABLE) if keyed else None
    return Endpoint(settings.endpoint, settings.model, key, settings.timeout, max_tokens=most)
