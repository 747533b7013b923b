"""The inspector's server. Pages ask and it answers, so it does no work unasked and queues nothing."""

from __future__ import annotations

import json
import math
import mimetypes
import shlex
import socket
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from robostream_bt.errors import RobostreamError
from robostream_bt.inspector.web.access import HAS_TOKEN, HEADERS, Gate
from robostream_bt.inspector.web.journal_index import JournalIndex
from robostream_bt.inspector.web.launch import is_private
from robostream_bt.inspector.web.resume_offer import ResumeOffer
from robostream_bt.runs import remote
from robostream_bt.runs.control import RELEASES, is_safe_when_late
from robostream_bt.runs.result import read_notes
from robostream_bt.runs.seal import is_own

_STORY_PAGE = 2000  # entries in one answer
_COMMAND_BYTES = 65_536
_WATCHING = 1.5  # s within which a page that is open asks again
_LAST_PICTURE = 0.3  # s for a page that has heard of the end to fetch its picture


class Inspector:
    """The answers about one run directory."""

    def __init__(self, directory: Path, offer: ResumeOffer) -> None:
        self._directory, self.offer = directory, offer
        self._history = JournalIndex(directory)
        self._lock = threading.Condition()
        self._viewed_at = -math.inf
        self._asked_at = 0  # the journal's length when a page last asked for a resume

    @property
    def unwatched_for(self) -> float:
        return time.monotonic() - self._viewed_at

    def view(self, request: Request) -> Response:
        """The run's present state, the moment at ``line`` or ``time`` or now, and what else the page lacks.

        The page says what it has: of which ``epoch``, how much of the ``story``, and which ``tree``.
        """
        asked = request.query_params
        live = remote.is_live(self._directory)  # first, or a run that ends meanwhile would seem to have died
        with self._lock:
            read, history = self._follow(), self._history
            known = asked.get("epoch") == history.epoch
            try:
                told = max(int(asked.get("story", 0)), 0) if known else 0
                if "line" in asked:
                    moment = history.at_line(int(asked["line"]))
                else:
                    moment = history.at_time(float(asked["time"])) if "time" in asked else history.now
            except ValueError:
                raise HTTPException(400, "story, line and time are numbers") from None
            self._viewed_at = time.monotonic()
            self._lock.notify_all()
            return _json(
                epoch=history.epoch,
                in_control=request.scope[HAS_TOKEN],
                run=self._run(live, read),
                moment=moment.to_json(),
                story=history.story[told : told + _STORY_PAGE],
                tree=None if known and asked.get("tree") == str(moment.tree_line) else moment.tree,
            )

    def record(self, request: Request) -> Response:
        with self._lock:
            record = self._history.record(request.path_params["line"])
        if record is None:
            raise HTTPException(404, "the journal has no such record")
        return _json(record=record)

    def why(self, _: Request) -> Response:
        from robostream_bt.runs.explanation import explain

        try:
            return _json(lines=explain(self._directory).lines)
        except RobostreamError as error:
            raise HTTPException(409, str(error)) from None

    def frame(self, request: Request) -> Response:
        """A picture, or for a frame's folder its masks."""
        from robostream_bt.inspector.web import frames

        name = f"frames/{request.path_params['name']}"
        with suppress(OSError, ValueError, LookupError):
            if Path(name).suffix:
                return Response(
                    frames.picture(self._directory, name), media_type=mimetypes.guess_type(name)[0]
                )
            return _json(**frames.masks(self._directory, name))
        if not self._history.dropped.isdisjoint({name, str(Path(name).parent)}):
            raise HTTPException(410, "this picture was removed to keep the run within its disk quota")
        raise HTTPException(404, "this picture is not in the run directory")

    async def control(self, request: Request) -> Response:
        """Pass on ``command`` and its ``argument``, unless the run has moved on ``since`` the page saw it."""
        body = b""
        async for chunk in request.stream():
            if len(body := body + chunk) > _COMMAND_BYTES:
                raise HTTPException(413, f"a command takes at most {_COMMAND_BYTES} bytes")
        with suppress(ValueError, TypeError, RecursionError):
            match {"argument": "", "since": None} | json.loads(body):
                case {"command": str(command), "argument": str(argument), "since": int() | None as since}:
                    await run_in_threadpool(self._send, command, argument, since)
                    return Response(status_code=204)
        raise HTTPException(400, 'a command is JSON, such as {"command": "break", "argument": "PATH"}')

    def resume(self, _: Request) -> Response:
        """Have the process that started this server carry the run on."""
        live = remote.is_live(self._directory)
        with self._lock:
            if self._run(live, self._follow())["resume"] != "page" or not self.offer.take():
                raise HTTPException(409, "the run cannot be resumed from this page now")
            self._asked_at = self._history.now.line
        return Response(status_code=204)

    def bid_farewell(self) -> None:
        """If a page is open, wait for it to fetch the run's end."""
        with self._lock:
            told = self.unwatched_for < _WATCHING and self._lock.wait(_WATCHING)
        if told:
            time.sleep(_LAST_PICTURE)

    def _send(self, command: str, argument: str, since: int | None) -> None:
        """The run itself has the last word on ``since``, as its journal lags behind it."""
        command = command.strip().lower()
        with self._lock:
            self._follow()
            latest = self._history.now.latest
        now = latest.get("control", {}).get("since", {})
        if command == "say":
            if not (session := latest.get("session", {})).get("ready") or since not in (
                None,
                session["tick"],
            ):
                raise HTTPException(409, "the session is busy with another line")
        elif not (
            since is None or is_safe_when_late(command, argument) or since == now.get(RELEASES[command])
        ):
            raise HTTPException(409, "the run has moved on since this page showed it; look again")
        try:
            remote.send(self._directory, command, argument, since)
        except RobostreamError as error:
            raise HTTPException(409, str(error)) from None

    def _follow(self) -> float:
        if self._history.replaced:
            self._history.close()
            self._history = JournalIndex(self._directory)
        return self._history.follow()

    def _run(self, live: bool, read: float) -> dict[str, Any]:
        now = self._history.now
        if read < 1:
            state = "loading"
        elif "end" in now.latest:
            state = "idle" if live and "session" in now.latest else "ended"
        else:
            state = "waiting" if not now.line else "live" if live else "died"
        return {
            "directory": str(self._directory),
            "as_argument": shlex.quote(str(self._directory)),
            "state": state,
            "driven": live and "end" not in now.latest,
            "read": read,
            "time": now.time,
            "story": len(self._history.story),
            "resume": self._way_to_resume(live) if state in ("ended", "died") else None,
            "resume_problem": self.offer.problem,
            "notes": read_notes(self._directory, now.latest.get("end", {}).get("result", {})),
        } | {kind: now.latest.get(kind) for kind in ("goal", "control", "motion", "session", "end")}

    def _way_to_resume(self, live: bool) -> str | None:
        """By a "command", or from the "page": "soon", now, or "opening" already. None if there is none."""
        history = self._history
        with suppress(LookupError, TypeError, AttributeError, OSError):
            done = history.now.latest.get("end", {}).get("result", {}).get("status") == "success"
            only_planned = history.setup.get("settings", {}).get("plan_only")
            from_python = history.start.get("launch", {}).get("tree", "") is None
            if done or only_planned or from_python or not history.setup.get("resumable", True):
                return None
            if self.offer.state == "none" or not is_own(self._directory, history.setup):
                return "command"
            if self.offer.state == "taken" and self._asked_at == history.now.line:
                return "opening"
            return "page" if self.offer.state == "open" and not live else "soon"
        return None


def serve(inspector: Inspector, listener: socket.socket, host: str, token: str) -> None:
    """Answer on ``listener`` until a signal comes."""
    mimetypes.add_type("text/javascript", ".js")  # a module needs this type, whatever the system's table says
    app = Starlette(
        routes=[
            Route("/api/view", inspector.view),
            Route("/api/record/{line:int}", inspector.record),
            Route("/api/why", inspector.why),
            Route("/api/frames/{name:path}", inspector.frame),
            Route("/api/control", inspector.control, methods=["POST"]),
            Route("/api/resume", inspector.resume, methods=["POST"]),
            # colcon's --symlink-install leaves links to the files in place of them.
            Mount("/", StaticFiles(directory=Path(__file__).resolve().with_name("static"), html=True)),
        ],
        middleware=[Middleware(Gate, token, host, is_private(listener))],
    )
    config = uvicorn.Config(
        app,
        headers=list(HEADERS.items()),
        log_level="error",
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=1,
    )
    uvicorn.Server(config).run([listener])


def _json(**fields: Any) -> Response:
    """In ASCII, since text from a model may hold what UTF-8 cannot."""
    return Response(json.dumps(fields, separators=(",", ":")), media_type="application/json")
