"""An OpenAI-compatible test server that plans from the text of the prompt alone, and errs on request.

It imports nothing from robostream_bt, so whatever it gets right, the prompt told it.

    python benchmarks/prompt_server.py --port 8123 --wrong 0.4
"""

from __future__ import annotations

import argparse
import hashlib
import json
import random
import re
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import takewhile
from operator import eq
from typing import Any

from prompt_reader import Reader
from prompt_steps import Json

PICTURE_TOKENS = 300  # what Qwen3-VL makes of 640×480
_TOKEN = re.compile(r"\s*(?:[A-Za-z]+|\S)")
#: From a request's body to the status, the headers and the body of the answer.
Answerer = Callable[[Json], tuple[int, dict[str, str], bytes]]


def prompt_of(request: Json) -> str:
    return "\n".join(part["text"] for part in request["messages"][-1]["content"] if part["type"] == "text")


def completion(text: str, finish: str = "stop", **more: Any) -> tuple[int, dict[str, str], bytes]:
    choice = {"message": {"role": "assistant", "content": text}, "finish_reason": finish}
    return 200, {}, json.dumps({"choices": [choice], **more}).encode()


def tokens_of(request: Json) -> list[str]:
    """A word, a digit or a sign is one token. A picture is many, which match only the very same bytes."""
    system, user = (message["content"] for message in request["messages"])
    tokens = _TOKEN.findall(system)
    for part in user:
        if part["type"] == "text":
            tokens += _TOKEN.findall(part["text"])
        else:
            tokens += [hashlib.sha256(part["image_url"]["url"].encode()).hexdigest()] * PICTURE_TOKENS
    return tokens


class PrefixCache:
    """Counts as cached the longest beginning that a request shares with one of the latest."""

    def __init__(self) -> None:
        self._latest: deque[list[str]] = deque(maxlen=16)

    def usage(self, request: Json) -> Json:
        tokens = tokens_of(request)
        cached = max(
            (sum(takewhile(bool, map(eq, tokens, other))) for other in list(self._latest)), default=0
        )
        self._latest.append(tokens)
        return {"prompt_tokens": len(tokens), "prompt_tokens_details": {"cached_tokens": cached}}


class Planner:
    """Wrong in the given share of its answers, half of them illegal and half useless.

    A right answer has as many steps as the instructions allow. ``said`` has each one's kind and first step.
    """

    def __init__(self, wrong: float = 0.0, seed: int | str = 0) -> None:
        self._wrong, self._dice, self._cache = wrong, random.Random(seed), PrefixCache()
        self._deck: list[str] = []
        self.said: list[tuple[str, Json]] = []

    def __call__(self, request: Json) -> tuple[int, dict[str, str], bytes]:
        if '"stage"' not in prompt_of(request):
            return completion("I can only plan towards relations.")
        reader, kind = Reader(prompt_of(request)), self._draw()
        further = re.search(r"list up to (\d+) directives", request["messages"][0]["content"])
        most = 1 + int(further[1]) if further else 1
        step, *then = reader.plan(most) if kind == "right" else [getattr(reader, kind)(self._dice)]
        self.said.append((kind, step))
        answer = {"review": "As memory has it.", "directive": step} | ({"then": then} if further else {})
        return completion(f"```json\n{json.dumps(answer)}\n```", usage=self._cache.usage(request))

    def _draw(self) -> str:
        """From a shuffled deck of ten, so that the share holds in a short run too."""
        if not self._deck:
            each = round(5 * self._wrong)
            self._deck = self._dice.sample(["illegal", "useless"] * each + ["right"] * (10 - 2 * each), 10)
        return self._deck.pop()


@contextmanager
def serving(answer: Answerer, port: int = 0) -> Iterator[str]:
    """Serve on loopback for a while, and give the URL."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self._send(200, {}, b'{"data": [{"id": "prompt-reader"}]}')

        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            self._send(*answer(request | {"headers": dict(self.headers)}))

        def _send(self, status: int, headers: dict[str, str], body: bytes) -> None:
            self.send_response(status)
            for name, value in {"Content-Length": str(len(body)), **headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", port), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--port", type=int, default=8123)
    parser.add_argument("--wrong", type=float, default=0.0, help="the share of wrong answers, in fifths")
    arguments = parser.parse_args()
    with serving(Planner(arguments.wrong), arguments.port) as url:
        print(f"Serving at {url}", flush=True)
        threading.Event().wait()
