"""Checks of a model server, by questions that it can answer only if it does what it is asked."""

from __future__ import annotations

import json
import os
import re
import secrets
from collections.abc import Iterator
from contextlib import suppress

from PIL import Image

from robostream_bt.cli.checkup.diagnosis import Diagnosis, lacking, raised, without_key
from robostream_bt.errors import ComponentError, InputError, choices
from robostream_bt.models.chat import Question
from robostream_bt.models.endpoint import Endpoint
from robostream_bt.settings import API_KEY_VARIABLE, Settings

#: The same words go with each, so a model that never sees a picture cannot name both.
_PAINTS = {"green": (20, 170, 40), "red": (220, 20, 20)}
_SEVERAL = 3  # pictures in one request; the planner and chrono send more than one
_SYSTEM = "Answer briefly."
_TRIVIAL = "Is snow white? Say yes or no."  # a small model rambles for minutes on anything more open
_RETRY = "look at the server's log; if it is only slow, raise the 'timeout' setting"
_VISION = "serve a vision model, such as Qwen3-VL, with its image input on"
_QUOTED = 60  # characters of a reply


def check_endpoint(settings: Settings) -> Iterator[Diagnosis]:
    if settings.chosen_planner == "local":
        yield Diagnosis("endpoint", "skipped", "the local planner uses none")
        return
    if settings.endpoint is None:
        remedy = "give --endpoint URL, or set ROBOSTREAM_ENDPOINT"
        yield lacking("endpoint", "none is configured", remedy, settings.chosen_planner == "endpoint")
        return
    key = os.environ.get(API_KEY_VARIABLE)
    try:
        server = Endpoint(settings.endpoint, settings.model, key, settings.timeout)
    except InputError as error:
        yield raised("endpoint", error, "correct it")
        return
    keyed = f"with the key in {API_KEY_VARIABLE}" if key else "with no key"
    try:
        listed = _models(server)
    except ComponentError as error:
        yield raised("endpoint", error, _RETRY)
        answering = False
    else:
        yield Diagnosis("endpoint", "ok", f"{server.url} answers, {keyed}")
        yield (model := _check_model(server, listed))
        answering = model.status == "ok"
    for name, check in (("images", _check_images), ("schema", _check_schema)):
        try:
            yield check(server) if answering else Diagnosis(name, "skipped", "no model answers")
        except ComponentError as error:
            yield raised(name, error, _RETRY)


def _models(server: Endpoint) -> list[str]:
    try:
        return server.models()
    except ComponentError as error:
        if API_KEY_VARIABLE in str(error):
            raise ComponentError(f"{server.url} refuses access; put its key in {API_KEY_VARIABLE}") from None
        if server.model is None:
            raise
    _greet(server)  # some servers have no list, and serve a model all the same
    return []


def _quoted(reply: str) -> str:
    return repr(without_key(reply)[:_QUOTED])


def _greet(server: Endpoint) -> None:
    server.ask(Question(_SYSTEM, (_TRIVIAL,)))


def _check_model(server: Endpoint, listed: list[str]) -> Diagnosis:
    """A name that is not listed may still be served, as Ollama's are without their ':latest'."""
    unnamed = server.model is None
    try:
        _greet(server)
    except ComponentError as error:
        if server.model and listed and server.model not in listed:
            remedy = f"serve it, or correct --model: {choices(server.model, listed[:20])}"
            return lacking("model", f"the server does not have '{server.model}'", remedy)
        return raised("model", error, _RETRY)
    if unnamed and len(listed) > 1:
        return Diagnosis("model", "ok", f"{server.model}, the first of {len(listed)}; --model names another")
    if listed and server.model not in listed:
        known = ", ".join(listed[:5])
        return Diagnosis("model", "ok", f"'{server.model}' is answered, though the server lists only {known}")
    return Diagnosis("model", "ok", f"{server.model} answers")


def _check_images(server: Endpoint) -> Diagnosis:
    for (word, paint), count in zip(_PAINTS.items(), (1, _SEVERAL), strict=True):
        pictures = [Image.new("RGB", (224, 224), paint)] * count
        try:
            reply = server.ask(Question(_SYSTEM, (*pictures, "What colour do you see? Say one word."))).text
        except ComponentError as error:
            if count == 1:
                return lacking("images", str(error).rpartition("; ")[0] or str(error), _VISION)
            remedy = "allow more images in a prompt (vLLM: --limit-mm-per-prompt) and a longer context"
            return lacking("images", f"it takes one picture, but not {count} at once", remedy)
        verdict = reply.rpartition("</think>")[2].strip()
        if {*re.findall(r"[a-z]+", verdict.lower())} & _PAINTS.keys() != {word}:
            return lacking("images", f"shown a {word} picture, it said {_quoted(verdict)}", _VISION)
    return Diagnosis("images", "ok", "it named the colours of the pictures")


def _check_schema(server: Endpoint) -> Diagnosis:
    """The one reply that fits the schema is random, and is nowhere in the prompt."""
    word = secrets.token_hex(4)
    schema = {
        "type": "object",
        "properties": {"word": {"type": "string", "enum": [word]}},
        "required": ["word"],
        "additionalProperties": False,
    }
    reply = server.ask(Question(_SYSTEM, (_TRIVIAL,), schema)).text.strip()
    with suppress(ValueError, RecursionError):
        if json.loads(reply) == {"word": word}:
            return Diagnosis("schema", "ok", "the reply was held to a JSON schema")
    remedy = (
        "use a server with structured output (vLLM, Ollama); runs work without, but more replies are refused"
    )
    return lacking("schema", f"the server does not hold replies to a schema: {_quoted(reply)}", remedy)
