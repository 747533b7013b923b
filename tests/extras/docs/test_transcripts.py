"""Follows each page as its reader would: saves its files, runs its commands, and compares what they print."""

import os
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from docs.pages import PAGES, ROOT, blocks, first_missing, name_of

PATIENCE = 300  # seconds for one command
PORT = "8123"  # where a page starts a server; a free port takes its place


class Terminal:
    """A shell in a folder that has what the guides use of a checkout."""

    def __init__(self, folder, running):
        for name in ("examples", "benchmarks"):
            shutil.copytree(ROOT / name, folder / name)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = str(free.getsockname()[1])
        self.folder, self.running = folder, running

    def run(self, command):
        line = command.line.replace(PORT, self.port)
        if line.startswith("cd "):
            self.folder = (self.folder / line[3:]).resolve(strict=True)
            return
        if line.endswith("&"):
            server = self._start(line[:-1])
            printed, status = server.stdout.readline(), 0
        else:
            shell = self._start(f"{line}\nexit $?")
            printed, status = shell.communicate(timeout=PATIENCE)[0], shell.returncode
        print(f"$ {line}\n{printed}")
        assert status == command.status, f"exit status of: {line}"
        missing = first_missing([each.replace(PORT, self.port) for each in command.output], printed)
        assert missing is None, f"not printed by: {line}"

    def _start(self, script):
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        shell = subprocess.Popen(
            ["bash", "-c", script],
            cwd=self.folder,
            env=os.environ | {"PATH": path, "COLUMNS": "80"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )
        self.running.enter_context(shell)
        self.running.callback(_end, shell)
        return shell


def _end(shell):
    """With all that it started."""
    if shell.poll() is None:
        os.killpg(shell.pid, signal.SIGKILL)


@pytest.mark.parametrize("page", [page for page in PAGES if any(b.runs for b in blocks(page))], ids=name_of)
def test_its_commands_print_what_the_page_shows(page, tmp_path):
    with ExitStack() as running:
        terminal = Terminal(tmp_path, running)
        for block in blocks(page):
            if block.title:
                (terminal.folder / block.title).write_text(block.text)
            for command in block.commands() if block.runs else ():
                terminal.run(command)
