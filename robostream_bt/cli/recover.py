"""``robostream recover``."""

from __future__ import annotations

from contextlib import closing
from typing import Annotated

import typer

from robostream_bt.api.resumption import recoverable
from robostream_bt.catalogue import open_backend
from robostream_bt.cli import options
from robostream_bt.cli.flags import Flags, with_flags
from robostream_bt.settings import load_settings


@with_flags("backend", "backend_config", "robot")
def recover(
    home_hand: Annotated[
        bool, typer.Option("--home-hand", help="Also home a Franka Hand. It lets go, shuts and opens.")
    ] = False,
    *,
    flags: Flags,
    config: options.ConfigOption = None,
) -> None:
    """Reset a Franka after a reflex, or a UR after a protective stop.

    Clear the cause of the stop first. A UR's program starts again from its beginning.
    For this command, the backend is ros by default.
    """
    settings = load_settings(flags, config)
    if "backend" not in settings.model_fields_set:
        settings = settings.changed({"backend": "ros"})
    with closing(open_backend(settings)) as backend:
        done = recoverable(backend).recover(home_hand)
    print(f"{done[0].upper()}{done[1:]}.")
