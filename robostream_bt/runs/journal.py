"""The journal: one JSON record a line, synced to disk by a thread of its own."""

from __future__ import annotations

import json
import os
import queue
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, BinaryIO

from robostream_bt.errors import ComponentError, InputError

FORMAT = 1
FILE_NAME = "journal.jsonl"

Record = dict[str, Any]


class Journal:
    """Numbers records, hands them to listeners, and writes them to ``directory`` if there is one.

    Attributes:
        tick, time: stamped on each record.
        failure: why the journal can no longer be written, if so.
    """

    def __init__(self, directory: Path | None = None) -> None:
        self.directory = directory
        self.tick, self.time = 0, 0.0
        self.failure: ComponentError | None = None
        self._count = 0
        self._listeners: list[Callable[[Record], None]] = []
        self._queue: queue.SimpleQueue[bytes | Callable[[], None] | threading.Event | None] = (
            queue.SimpleQueue()
        )
        self._writer: threading.Thread | None = None
        if directory is not None:
            self._writer = threading.Thread(
                target=self._write, args=(_create(directory),), name="journal", daemon=True
            )
            self._writer.start()

    def subscribe(self, listener: Callable[[Record], None]) -> None:
        """Call ``listener`` with each record, on the tick's thread. It must be quick."""
        self._listeners.append(listener)

    def write(self, type: str, /, **fields: Any) -> None:
        record = {"n": self._count, "tick": self.tick, "time": round(self.time, 3), "type": type} | fields
        if self._count == 0:
            record = {"format": FORMAT} | record
        self._count += 1
        if self._writer is not None:
            self._queue.put(json.dumps(record, separators=(",", ":")).encode() + b"\n")
        for listener in self._listeners:
            listener(record)

    def attach(self, name: str, save: Callable[[Path], None]) -> None:
        """Have ``save`` write a file or folder of this name beside the journal, before any later record."""
        if self.directory is not None:
            path = self.directory / name
            self._queue.put(lambda: save(path))

    def sync(self) -> None:
        """Block until all that was written so far is on disk. Raises ComponentError if it cannot be."""
        if self._writer is not None:
            self._queue.put(done := threading.Event())
            done.wait()
        if self.failure is not None:
            raise self.failure

    def close(self) -> None:
        if self._writer is not None:
            self._queue.put(None)
            self._writer.join()
            self._writer = None

    def _write(self, stream: BinaryIO) -> None:
        with stream:
            while True:
                item = self._queue.get()
                try:
                    if self.failure is None:
                        _carry_out(item, stream)
                except Exception as error:  # whatever it is, those who wait for a sync must hear of it
                    cause = f"the journal in {self.directory} cannot be written: {error}"
                    self.failure = ComponentError(f"{cause}; make room, or give another --out")
                if isinstance(item, threading.Event):
                    item.set()
                elif item is None:
                    return


def _carry_out(item: bytes | Callable[[], None] | threading.Event | None, stream: BinaryIO) -> None:
    if isinstance(item, bytes):
        while item:
            item = item[stream.write(item) :]
    elif callable(item):
        item()
    else:
        os.fsync(stream.fileno())


def unused_directory(wanted: Path | None = None) -> Path:
    """The wanted run directory if it holds no run yet, or else a name in runs/ from the time of day."""
    if wanted is None:
        return Path("runs", f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}")
    if (wanted / FILE_NAME).exists() or wanted.is_file():
        raise InputError("this is a file, or already holds a run; give another --out", wanted)
    return wanted


def _create(directory: Path) -> BinaryIO:
    try:
        directory.mkdir(parents=True, exist_ok=True)
        return (directory / FILE_NAME).open("xb", buffering=0)
    except OSError as error:
        unused_directory(directory)
        raise InputError(f"cannot keep a run here: {error.strerror}; give another --out", directory) from None


def read_journal(directory: str | Path) -> Iterator[Record]:
    """A run's records in order. A last line that was torn by a crash is left out."""
    path = Path(directory) / FILE_NAME
    try:
        stream = path.open("rb")
    except OSError as error:
        raise InputError(f"cannot read the run's journal: {error.strerror}", path) from None
    with stream:
        for number, line in enumerate(stream, 1):
            try:
                record = json.loads(line)
                record["type"]
            except (ValueError, LookupError, TypeError, RecursionError):
                if not line.endswith(b"\n") or not line.strip():
                    continue
                raise InputError("this is no journal record", path, number) from None
            if number == 1 and record.get("format") != FORMAT:
                raise InputError(
                    f"the journal has format {record.get('format')}; this release reads {FORMAT}", path, 1
                )
            yield record
