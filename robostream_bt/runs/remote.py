"""Commands from other processes. They pass through a file in the run directory that is its owner's alone."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

from robostream_bt.errors import InputError
from robostream_bt.runs.control import command_line
from robostream_bt.runs.directory import Entry
from robostream_bt.runs.journal_file import is_locked

FILE_NAME = Entry.COMMANDS


def is_live(directory: str | Path) -> bool:
    """Whether a process is driving the run."""
    return is_locked(Path(directory))


def send(directory: str | Path, command: str, argument: str = "", since: int | None = None) -> None:
    """Hand a ``command_line`` to a live run's next tick. Raises InputError."""
    line = command_line(command, argument, since)
    if not is_live(directory):
        raise InputError(
            "no process is driving this run, as it has ended or died; see 'robostream resume'", directory
        )
    try:
        with os.fdopen(os.open(Path(directory, FILE_NAME), os.O_WRONLY | os.O_APPEND), "wb") as stream:
            stream.write(f"{line}\n".encode(errors="replace"))
    except FileNotFoundError:
        cause = f"the run is only starting, or has just ended, and has not taken '{command}'; send it again"
        raise InputError(cause, directory) from None
    except OSError as error:
        raise InputError(f"cannot send the run a command: {error.strerror}", directory) from None


def discard_commands(directory: Path) -> None:
    """Remove the run's file. One that a dead process left would take commands that nobody reads."""
    with suppress(OSError):
        (directory / FILE_NAME).unlink()


class CommandFile:
    """The run's end of it. What was sent to an earlier process is not obeyed."""

    def __init__(self, directory: Path) -> None:
        self._directory, self._unfinished = directory, b""
        discard_commands(directory)
        try:
            self._descriptor = os.open(directory / FILE_NAME, os.O_RDONLY | os.O_CREAT | os.O_EXCL, 0o600)
        except OSError as error:
            raise InputError(f"cannot keep a run here: {error.strerror}", directory) from None

    def take(self) -> list[str]:
        """The commands that have come since the last call."""
        *lines, self._unfinished = (self._unfinished + os.read(self._descriptor, 1 << 16)).split(b"\n")
        return [line.decode(errors="replace") for line in lines]

    def close(self) -> None:
        os.close(self._descriptor)
        discard_commands(self._directory)
