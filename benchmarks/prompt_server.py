"""An OpenAI-compatible test server that plans from the text of the prompt alone, and errs on request.

It imports nothing from robostream_bt, so whatever it gets right, the prompt told it.

    python benchmarks/prompt_server.py --port 8123 --wrong 0.4
"""

from __future__ import annotations

import argparse
import json
import math
import random
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]
#: From a request's body to the status, the headers and the body of the answer.
Answerer = Callable[[Json], tuple[int, dict[str, str], bytes]]


class Reader:
    """A blocks-world planner over the sections of one prompt."""

    def __init__(self, prompt: str) -> None:
        sections: dict[str, list[Json]] = {}
        for block in prompt.split("\n\n"):
            title, *rows = block.strip().splitlines() or [""]
            sections[title.removeprefix("# ")] = [json.loads(row) for row in rows if row.startswith("{")]
        self.objects = {row["id"]: row for row in sections["Objects"]}
        self.snapshots = {(row["snapshot"], row["id"]): row for row in sections.get("Snapshots", [])}
        self.refused = {row["directive"]: row["reason"] for row in sections.get("Refused at this step", [])}
        moved = {row["id"]: row["time"] for row in sections.get("Causal log", []) if "moved" in row["event"]}
        earlier = [row for row in sections.get("Refused earlier", []) if "'graspable'" in row["reason"]]
        hemmed = ((json.loads(row["directive"])["object"], row["time"]) for row in earlier)
        self.hemmed_in = [id for id, time in hemmed if moved.get(id, 0) <= time]
        stages = [row for row in sections["Goal"] if "stage" in row]
        # Without the CSTG nothing says which stage is current: take the first that does not look done.
        for row in stages:
            row.setdefault(
                "unmet", [] if "state" in row else [r for r in row["relations"] if not self._seems(r)]
            )
        current = next((row for row in stages if row["unmet"]), stages[-1])
        self.wanted, self.unmet = (
            [_relation(text) for text in current[key]] for key in ("relations", "unmet")
        )

    def right(self) -> Json:
        """A step towards the goal: a final placement if there is one, else something out of the way."""
        if self.hemmed_in and (step := self._unless_refused(self._aside(self.hemmed_in[-1]))):
            return step
        ready = [r for r in self.unmet if all(self._settled(id) for id in self._bases(r))] or self.unmet
        ready.sort(
            key=lambda r: (self.objects.get(r[1], {}).get("state") != "held", len(self._in_the_way(r)))
        )
        for relation in ready:
            blockers = self._in_the_way(relation)
            if step := self._unless_refused(self._aside(blockers[0]) if blockers else _achieving(relation)):
                return step
        return self._aside(next(iter(self.objects)))

    def illegal(self, dice: random.Random) -> Json:
        ids = list(self.objects)
        buried = [self._aside(id, clearing=False) for id in ids if self._loads(id)]
        one = dice.choice(ids)
        wrong = [{"skill": "place_on", "object": one, "on": on} for on in (one, "#99")] + [{"skill": "throw"}]
        return dice.choice(2 * buried + wrong)

    def useless(self, dice: random.Random) -> Json:
        """Legal as far as the prompt shows, and no help; it may well undo a finished step."""
        free = [id for id, row in self.objects.items() if not self._loads(id) and row.get("movable", True)]
        steps = [
            {"skill": "place_on", "object": id, "on": on}
            for id in free
            for on in ("table", *free)
            if on != id
        ]
        return dice.choice([step for step in steps if step != self.right()] or steps)

    def _unless_refused(self, step: Json, depth: int = 0) -> Json | None:
        if (reason := self.refused.get(json.dumps(step))) is None:
            return step
        others = [id for id in re.findall(r"#\d+", reason) if id != step["object"]]
        return self._unless_refused(self._aside(others[0]), depth + 1) if others and depth < 3 else None

    def _supports(self, id: str) -> list[str]:
        row = self.objects.get(id, {})
        if "on" in row or "center" not in row:
            return row.get("on", [])
        bottom = row["center"][2] - row["size"][2] / 2
        return [
            other
            for other, base in self.objects.items()
            if other != id
            and math.dist(row["center"][:2], base["center"][:2]) < max(*base["size"][:2], row["size"][0]) / 2
            and abs(bottom - base["center"][2] - base["size"][2] / 2 * (-1 if "tray" in base["name"] else 1))
            < 0.008
        ]

    def _seems(self, text: str) -> bool:
        name, subject, *others = _relation(text)
        if name == "covers":
            return others[0] not in self.objects
        return name not in ("on", "in", "bridges") or set(others) <= set(self._supports(subject))

    def _loads(self, id: str) -> list[str]:
        cover = self.objects.get(id, {}).get("under")
        return [cover] if cover else [other for other in self.objects if id in self._supports(other)]

    def _bases(self, relation: tuple[str, ...]) -> list[str]:
        name, subject, *others = relation
        return self.snapshots.get((others[0], subject), {}).get("on", []) if name == "restored" else others

    def _settled(self, id: str) -> bool:
        if any(relation[1] == id for relation in self.unmet):
            return False
        return all(self._settled(base) for base in self._supports(id))

    def _in_the_way(self, relation: tuple[str, ...]) -> list[str]:
        name, subject = relation[:2]
        narrow = [
            id for id in self._bases(relation) if "tray" not in self.objects.get(id, {}).get("name", "tray")
        ]
        stacking = name in ("on", "bridges", "covers", "restored")
        on_bases = [load for id in narrow if stacking for load in self._loads(id) if load != subject]
        return self._loads(subject) + on_bases

    def _aside(self, id: str, clearing: bool = True) -> Json:
        while clearing and self._loads(id):
            id = self._loads(id)[0]
        return {"skill": "place_on", "object": id, "on": "table"}


def _relation(text: str) -> tuple[str, ...]:
    return tuple(re.split(r"\(|, ", text.rstrip(")")))


def _achieving(relation: tuple[str, ...]) -> Json:
    name, subject, *others = relation
    if name in ("on", "in", "restored"):
        word = "at" if name == "restored" else name
        return {"skill": f"place_{word}", "object": subject, word: others[0]}
    if name == "bridges":
        return {"skill": "place_across", "object": subject, "across": others[0], "and": others[1]}
    if name == "covers":
        return {"skill": "cover", "object": others[0], "with": subject}
    if not others:
        return {"skill": "uncover", "object": subject}
    return {"skill": "place_beside", "object": subject, "side": name, "of": others[0]}


def prompt_of(request: Json) -> str:
    return "\n\n".join(part["text"] for part in request["messages"][-1]["content"] if part["type"] == "text")


def completion(text: str, finish: str = "stop") -> tuple[int, dict[str, str], bytes]:
    choice = {"message": {"role": "assistant", "content": text}, "finish_reason": finish}
    return 200, {}, json.dumps({"choices": [choice]}).encode()


class Planner:
    """Wrong in the given share of its answers, half of them illegal and half useless. ``said`` has each."""

    def __init__(self, wrong: float = 0.0, seed: int | str = 0) -> None:
        self._wrong, self._dice = wrong, random.Random(seed)
        self._deck: list[str] = []
        self.said: list[tuple[str, Json]] = []

    def __call__(self, request: Json) -> tuple[int, dict[str, str], bytes]:
        if '"stage"' not in prompt_of(request):
            return completion("I can only plan towards relations.")
        reader, kind = Reader(prompt_of(request)), self._draw()
        step = reader.right() if kind == "right" else getattr(reader, kind)(self._dice)
        self.said.append((kind, step))
        return completion(f"```json\n{json.dumps({'review': 'As memory has it.', 'directive': step})}\n```")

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
