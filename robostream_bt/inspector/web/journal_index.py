"""Follows a journal as it grows, and finds the run's state at any place in it."""

from __future__ import annotations

import json
import os
import secrets
from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from robostream_bt.inspector.web.moment import Moment
from robostream_bt.runs.journal import FILE_NAME, Record

#: The records that the page lists, and marks on its timeline.
_TOLD = frozenset(
    {"goal", "event", "step", "refused", "no plan", "model", "notice", "answer", "resume", "end"}
    | {"output", "interlock", "session"}
)
_BOOKMARK_LINES = 1000  # a seek reads at most this many lines again
_SLICE = 4_000_000  # bytes taken in at a time, so that a long journal shows its progress
_PREVIEW = 400  # characters of a model's reply that are sent unasked
_FAULTS = (ValueError, LookupError, TypeError, RecursionError)
_DECODER = json.JSONDecoder(parse_constant=str)  # a browser reads no NaN


class JournalIndex:
    """An index of one journal. It is not safe between threads.

    Attributes:
        epoch: differs from that of any other JournalIndex, so that a page knows when to start afresh.
        now: the state after the last line that was taken in.
        story: the records of the types in _TOLD, each with its ``line``. It only grows.
        dropped: the frames that the disk quota removed.
        start, setup: the latest run's first record, and its latest start or resume.
    """

    def __init__(self, directory: Path) -> None:
        self.epoch = secrets.token_hex(4)
        self.now = Moment()
        self.story: list[Record] = []
        self.dropped: set[str] = set()
        self.start: Record = {}
        self.setup: Record = {}
        self._path = directory / FILE_NAME
        self._stream: BinaryIO | None = None
        self._bookmarks = [self.now.copy()]

    def close(self) -> None:
        if self._stream is not None:
            self._stream.close()

    @property
    def replaced(self) -> bool:
        """Whether another journal has taken this one's place."""
        if self._stream is not None:
            with suppress(OSError):
                there = self._path.stat()
                same = os.path.samestat(there, os.fstat(self._stream.fileno()))
                return not same or there.st_size < self.now.offset
        return False

    def follow(self) -> float:
        """Take in what is new, or a slice of it. Gives the share of the journal that has been read."""
        try:
            self._stream = self._stream or self._path.open("rb", buffering=0)
        except OSError:
            return 1.0
        now, limit = self.now, self.now.offset + _SLICE
        for line in self._lines(now):
            now.line, now.offset = now.line + 1, now.offset + len(line)
            try:
                now.take(record := _decode(line))
                self._tell(record)
            except _FAULTS:
                if line.strip():
                    self._tell({"type": "notice", "text": f"line {now.line} of the journal cannot be read"})
            if now.line % _BOOKMARK_LINES == 0:
                self._bookmarks.append(now.copy())
            if now.offset >= limit:
                return now.offset / max(now.offset, os.fstat(self._stream.fileno()).st_size)
        return 1.0

    def at_line(self, line: int) -> Moment:
        """The state at the end of that line's tick, when the tree has answered for what happened in it."""
        start = self._bookmark(line, lambda moment: moment.line)
        return self._replay(start, lambda moment, record: moment.line < line or record["tick"] == moment.tick)

    def at_time(self, time: float) -> Moment:
        start = self._bookmark(time, lambda moment: moment.time)
        return self._replay(start, lambda _, record: record["time"] <= time)

    def record(self, line: int) -> Record | None:
        if 1 <= line <= self.now.line:
            start = self._bookmark(line - 1, lambda moment: moment.line)
            for number, text in enumerate(self._lines(start), start.line + 1):
                if number == line:
                    with suppress(*_FAULTS):
                        return _decode(text)
                    break
        return None

    def _tell(self, record: Record) -> None:
        kind = record["type"]
        if kind in ("start", "resume"):
            self.start, self.setup = record if kind == "start" else self.start, record
        if kind == "dropped":
            self.dropped.update(record["frames"])
        elif kind in _TOLD and not (kind == "session" and record["ready"] and not record["reply"]):
            if kind == "model":
                record = {"reply": record["reply"] and record["reply"][:_PREVIEW]}
            elif kind == "end":
                record = {"status": record["result"]["status"], "reason": record["result"]["reason"]}
            elif kind == "resume":
                record = {}
            self.story.append(record | {"type": kind, "line": self.now.line, "time": self.now.time})

    def _bookmark(self, place: float, key: Callable[[Moment], float]) -> Moment:
        return self._bookmarks[max(bisect_right(self._bookmarks, place, key=key) - 1, 0)].copy()

    def _replay(self, moment: Moment, goes_on: Callable[[Moment, Record], bool]) -> Moment:
        for line in self._lines(moment):
            try:
                record = _decode(line)
                if moment.line == self.now.line or not goes_on(moment, record):
                    break
            except _FAULTS:
                record = {}
            moment.line, moment.offset = moment.line + 1, moment.offset + len(line)
            with suppress(*_FAULTS):
                moment.take(record)
        return moment

    def _lines(self, after: Moment) -> Iterator[bytes]:
        """The complete lines. A torn one may yet be cut off and written over, so no buffer is kept."""
        if self._stream is not None:
            with open(self._stream.fileno(), "rb", closefd=False) as stream:
                stream.seek(after.offset)
                for line in stream:
                    if not line.endswith(b"\n"):
                        return
                    yield line


def _decode(line: bytes) -> Record:
    return _DECODER.decode(line.decode().removeprefix("\ufeff"))
