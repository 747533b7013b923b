"""The journal on disk: held by one process at a time, and never there without its first record."""

from __future__ import annotations

import fcntl
import json
import os
import time
from pathlib import Path
from typing import BinaryIO

from robostream_bt.errors import InputError
from robostream_bt.runs.directory import Entry, draft_of, private_file, private_folder

FILE_NAME = Entry.JOURNAL

_PATIENCE = 0.5  # s for which a lock is tried, as a viewer takes it for an instant to see if the run is live
_BLOCK = 1 << 16


class JournalFile:
    """Holds the run's lock until it is closed. The system lets go of it if the process dies."""

    def __init__(self, directory: Path, reopen: bool) -> None:
        self._path, self._reopened = directory / FILE_NAME, reopen
        self._draft = None if reopen else directory / draft_of(FILE_NAME)
        try:
            if self._draft is not None:
                private_folder(directory)
                private_file(self._draft)
            self._stream = (self._draft or self._path).open("r+b" if reopen else "a+b", buffering=0)
        except OSError as error:
            cause = "cannot open the run's journal: {}" if reopen else "cannot keep a run here: {}"
            raise InputError(cause.format(error.strerror), directory) from None
        if not _lock(self._stream):
            self._stream.close()
            raise InputError("another process is driving this run; halt it first", directory)
        if self._draft is not None:
            self._stream.truncate(0)
            if self._path.exists():
                self.close()
                raise InputError("this already holds a run; give another --out, or resume it", directory)

    def append(self, line: bytes) -> None:
        if self._reopened:
            self._mend()
            self._reopened = False
        while line:
            line = line[self._stream.write(line) :]
        if self._draft is not None:
            self.sync()
            self._draft.replace(self._path)
            self._draft = None
            _sync_folder(self._path.parent)

    def check_in_place(self) -> None:
        """Raises FileNotFoundError if what is written can no longer be found."""
        path = self._draft or self._path
        if not (path.exists() and os.path.samestat(path.stat(), os.fstat(self._stream.fileno()))):
            raise FileNotFoundError("it has been removed or moved")

    def sync(self) -> None:
        os.fsync(self._stream.fileno())

    def close(self) -> None:
        if self._draft is not None:
            self._draft.unlink(missing_ok=True)
        self._stream.close()

    def _mend(self) -> None:
        """Cut off a torn last record, or end a whole one that lacks only its newline."""
        stream, tail = self._stream, b""
        end = start = stream.seek(0, os.SEEK_END)
        while start and b"\n" not in tail:
            start = stream.seek(max(start - _BLOCK, 0))
            tail = stream.read(end - start)
        last = tail.rpartition(b"\n")[2]
        try:
            json.loads(last)
        except (ValueError, RecursionError):
            stream.truncate(stream.seek(end - len(last)))
        else:
            stream.write(b"\n")


def is_locked(directory: Path) -> bool:
    try:
        with (directory / FILE_NAME).open("rb") as stream:
            fcntl.flock(stream, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


def replace_file(path: Path, content: bytes) -> None:
    """After a crash or a power cut, the file has all of its old content or all of the new."""
    draft = path.with_name(draft_of(path.name))
    with private_file(draft).open("wb") as stream:
        stream.write(content)
        stream.flush()
        os.fsync(stream.fileno())
    draft.replace(path)
    _sync_folder(path.parent)


def _lock(stream: BinaryIO) -> bool:
    deadline = time.monotonic() + _PATIENCE
    while time.monotonic() < deadline:
        try:
            fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            time.sleep(_PATIENCE / 25)
        else:
            return True
    return False


def _sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
