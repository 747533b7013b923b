"""Opens the model that the settings name."""

from __future__ import annotations

import os

from robostream_bt.errors import InputError
from robostream_bt.models.chat import Model
from robostream_bt.settings import API_KEY_VARIABLE, Settings


def open_model(settings: Settings) -> Model | None:
    """None if there is none. Raises InputError or ComponentError."""
    if settings.endpoint is None:
        if settings.chosen_planner == "endpoint":
            raise InputError("the endpoint planner needs a URL: give --endpoint, or set ROBOSTREAM_ENDPOINT")
        return None
    from robostream_bt.models.endpoint import Endpoint  # httpx is slow to import

    return Endpoint(settings.endpoint, settings.model, os.environ.get(API_KEY_VARIABLE), settings.timeout)
