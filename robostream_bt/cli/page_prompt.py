"""Where a session that serves the page waits for its next line: there, and on standard input."""

from __future__ import annotations

import os
import select
import sys
from contextlib import closing
from pathlib import Path

from rich.console import Console

from robostream_bt.cli.operator import has_terminal
from robostream_bt.runs.control import LONGEST_ARGUMENT, read_command
from robostream_bt.runs.journal import Journal
from robostream_bt.runs.remote import CommandFile

_POLL = 0.05  # s
_CHUNK = 1 << 16


class PagePrompt:
    """Between two runs, it tells the journal what was said and what came of it."""

    def __init__(self, journal: Journal, directory: Path, console: Console) -> None:
        self._journal, self._directory, self._console = journal, directory, console
        self._inputs = [sys.stdin.fileno()] if sys.stdin else []
        self._typed = b""
        self._said: str | None = None

    def next_line(self, reply: str | None, refused: bool) -> tuple[str, bool]:
        """The line, and whether it came as a command. ``reply`` is to the last, unless that was a run."""
        journal = self._journal
        with closing(CommandFile(self._directory)) as commands:
            journal.write("session", ready=True, said=self._said, reply=reply, refused=refused)
            self._show_prompt()
            while (sent := self._sent(commands)) is None and b"\n" not in self._typed:
                self._listen()
        if sent is None:
            typed, _, self._typed = self._typed.partition(b"\n")
        line = typed.decode(errors="replace") if sent is None else sent
        self._said = line[:LONGEST_ARGUMENT]
        journal.write("session", ready=False, said=self._said)
        return line, sent is not None

    def _sent(self, commands: CommandFile) -> str | None:
        for command, argument, since in map(read_command, commands.take()):
            if command == "say" and since in (None, str(self._journal.tick)):
                return argument
            self._journal.write("notice", text=f"no run is under way, so '{command}' does nothing")
        return None

    def _show_prompt(self) -> None:
        if has_terminal():
            self._console.print("robostream> ", end="")

    def _listen(self) -> None:
        """At a terminal, the end of input ends the session. That of a pipe leaves it to the page."""
        try:
            readable = select.select(self._inputs, [], [], _POLL)[0]
        except KeyboardInterrupt:
            if not has_terminal():
                raise
            self._console.print()  # It only clears the line.
            return self._show_prompt()
        if readable and (chunk := os.read(readable[0], _CHUNK)):
            self._typed += chunk
        elif readable:
            self._inputs = []
            self._typed += b"\n" * bool(self._typed) + b"quit\n" * has_terminal()
        return None
