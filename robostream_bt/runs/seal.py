"""Tells a user's own runs from those of others, which may name any code to load and any server to ask.

Who owns the files does not show it, as a run that is unpacked or copied belongs to whoever did that. So each
start and resume is sealed with a secret that never leaves the user's account.
"""

from __future__ import annotations

import hmac
import json
import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from robostream_bt.runs.journal import FILE_NAME, Record

_SECRET_BYTES = 32


def seal_of(settings: Any) -> str | None:
    """For settings as the journal has them. None if the account has no place for a secret."""
    with suppress(OSError, RuntimeError):
        if not (path := _secret_file()).exists():
            _make_secret(path)
    return _digest(settings)


def is_own(directory: Path, setup: Record) -> bool:
    """Whether this account chose the settings of this start or resume, and has the journal."""
    wanted, found = _digest(setup.get("settings")), str(setup.get("seal"))
    sealed = wanted is not None and found.isascii() and hmac.compare_digest(wanted, found)
    return sealed and (directory / FILE_NAME).stat().st_uid == os.geteuid()


def _secret_file() -> Path:
    state = Path(os.environ.get("XDG_STATE_HOME", ""))
    return (state if state.is_absolute() else Path.home() / ".local/state") / "robostream" / "secret"


def _make_secret(path: Path) -> None:
    """Whole or not at all; of several processes, the first has its way."""
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=path.parent, buffering=0) as draft:
        draft.write(secrets.token_bytes(_SECRET_BYTES))
        os.fsync(draft.fileno())
        path.hardlink_to(draft.name)


def _digest(settings: Any) -> str | None:
    with suppress(OSError, RuntimeError):
        if len(secret := _secret_file().read_bytes()) == _SECRET_BYTES:
            return hmac.digest(secret, json.dumps(settings, sort_keys=True).encode(), "sha256").hex()
    return None
