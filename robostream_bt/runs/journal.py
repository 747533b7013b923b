"""The journal: one JSON record a line, synced to disk by a thread of its own."""

from __future__ import annotations

import json
import queue
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from robostream_bt.errors import ComponentError, InputError
from robostream_bt.runs.journal_file import FILE_NAME as FILE_NAME
from robostream_bt.runs.journal_file import JournalFile, replace_file

FORMAT = 1

_NO_JOURNAL = "this is no journal record; a journal is UTF-8, with one record a line and LF or CRLF line ends"

Record = dict[str, Any]
_Item = bytes | Callable[[], None] | threading.Event | None


class Journal:
    """Numbers records, hands them to listeners, and writes them to ``directory`` if there is one.

    While it is open, no other Journal can be. With ``reopen`` it appends to the one that is there.

    Attributes:
        count, tick, time: stamped on each record.
        checkpoint_due: whether this tick has changed something that a resumed run must know.
        failure: why the journal can no longer be written, if so.
    """

    def __init__(self, directory: Path | None = None, reopen: bool = False) -> None:
        self.directory = directory
        self.count, self.tick, self.time = 0, 0, 0.0
        self.checkpoint_due = False
        self.failure: ComponentError | None = None
        self._listeners: list[Callable[[Record], None]] = []
        self._queue: queue.SimpleQueue[_Item] = queue.SimpleQueue()
        self._writer: threading.Thread | None = None
        if directory is not None:
            self._file = JournalFile(directory, reopen)
            self._writer = threading.Thread(target=self._write, name="journal", daemon=True)
            self._writer.start()

    def subscribe(self, listener: Callable[[Record], None]) -> None:
        """Call ``listener`` with each record, on the tick's thread. It must be quick."""
        self._listeners.append(listener)

    def unsubscribe(self, listener: Callable[[Record], None]) -> None:
        self._listeners.remove(listener)

    def write(self, type: str, /, **fields: Any) -> None:
        record = {"n": self.count, "tick": self.tick, "time": round(self.time, 3), "type": type} | fields
        if self.count == 0:
            record = {"format": FORMAT} | record
        self.count += 1
        if self._writer is not None:
            self._queue.put(_line(record))
        for listener in self._listeners:
            listener(record)

    def attach(self, name: str, save: Callable[[Path], None]) -> None:
        """Have ``save`` write a file or folder of this name beside the journal, before any later record."""
        if self.directory is not None and self._writer is not None:
            path = self.directory / name
            self._queue.put(lambda: save(path))

    def replace(self, name: str, content: Record) -> None:
        """Put a JSON file in the place of the last one, whole, and only once all earlier records are safe."""

        def save(path: Path) -> None:
            self._file.sync()
            replace_file(path, _line(content))

        self.attach(name, save)

    def sync(self) -> None:
        """Block until all that was written so far is on disk. Raises ComponentError if it cannot be."""
        if (writer := self._writer) is not None:
            self._queue.put(done := threading.Event())
            while not done.wait(1.0) and writer.is_alive():
                continue
        if self.failure is not None:
            raise self.failure

    def close(self) -> None:
        if self._writer is not None:
            self._queue.put(None)
            self._writer.join()
            self._writer = None
            self._file.close()

    def _write(self) -> None:
        while True:
            item = self._queue.get()
            try:
                if self.failure is None:
                    self._carry_out(item)
            except Exception as error:  # whatever it is, those who wait for a sync must hear of it
                cause = f"the journal in {self.directory} cannot be written: {error}"
                remedy = "" if isinstance(error, FileNotFoundError) else "; make room, then resume the run"
                self.failure = ComponentError(cause + remedy)
            if isinstance(item, threading.Event):
                item.set()
            elif item is None:
                return

    def _carry_out(self, item: _Item) -> None:
        self._file.check_in_place()
        if isinstance(item, bytes):
            self._file.append(item)
        elif callable(item):
            item()
        else:
            self._file.sync()


def _line(record: Record) -> bytes:
    return json.dumps(record, separators=(",", ":")).encode() + b"\n"


def read_journal(directory: str | Path) -> Iterator[Record]:
    """A run's records in order, without a last line that a crash tore, or any that a power cut zeroed."""
    path = Path(directory) / FILE_NAME
    try:
        stream = path.open("rb")
    except OSError as error:
        raise InputError(f"cannot read the run's journal: {error.strerror}", path) from None
    with stream:
        for number, line in enumerate(stream, 1):
            if not line.strip() or (b"\0" in line and number > 1):
                continue
            try:
                record = json.loads(line.decode("utf-8-sig"))
                record["type"], record["n"] + record["tick"] + record["time"]
            except (ValueError, LookupError, TypeError, RecursionError):
                if number == 1:  # it is never torn
                    raise InputError(_NO_JOURNAL, path, 1) from None
                if not line.endswith(b"\n"):
                    return
                raise InputError("this is no journal record", path, number) from None
            if number == 1 and record.get("format") != FORMAT:
                raise InputError(
                    f"the journal has format {record.get('format')!r}; this release reads {FORMAT}", path, 1
                )
            yield record
