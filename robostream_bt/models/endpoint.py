"""A model behind an OpenAI-compatible server, such as vLLM, Ollama or llama.cpp."""

from __future__ import annotations

import base64
import io
import json
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import httpx
from PIL.Image import Image

from robostream_bt.errors import ComponentError, InputError
from robostream_bt.models.chat import Evidence, ModelUnavailableError, Question, Reply
from robostream_bt.settings import API_KEY_VARIABLE

ATTEMPTS = 3
MAX_REPLY_BYTES = 2_000_000
_LONGEST_WAIT = 30.0  # s, whatever Retry-After asks for
_CONNECTING = 10.0  # s
_LEAST_SECRET = 6  # characters
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_TOO_MUCH = (400, 413, 422)  # from a server that has answered before, these are about one question
_PASSING = (408, 409, 425, 429)  # with 5xx, the statuses that are worth another attempt


class _Rejected(ComponentError):
    """The server understood the request and will not serve it."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class Endpoint:
    """Asks ``URL/chat/completions``. With no model name, it takes the first that the server lists."""

    def __init__(
        self,
        url: str,
        model: str | None = None,
        api_key: str | None = None,
        timeout: float = 120.0,
        sleep: Callable[[float], None] = time.sleep,
        max_tokens: int = 1024,
    ) -> None:
        self.url, self.model = _base_url(url), model
        if api_key and not (api_key.isascii() and api_key.strip().isprintable()):
            raise InputError(f"{API_KEY_VARIABLE} holds characters that no key has")
        self._key = (api_key or "").strip()
        self._timeout, self._sleep, self._max_tokens = timeout, sleep, max_tokens
        self._takes_schema = True
        self._has_answered = self._has_completed = False

    def ask(self, question: Question) -> Reply:
        self.model = self.model or self.models()[0]
        content = [_part(part) for part in question.parts if not isinstance(part, Evidence)]
        messages = [{"role": "system", "content": question.system}, {"role": "user", "content": content}]
        body = {"model": self.model, "messages": messages, "temperature": 0, "max_tokens": self._max_tokens}
        try:
            reply = _reply(self._complete(body, question.schema))
        except _Rejected as rejection:
            if self._has_completed and rejection.status in _TOO_MUCH:
                hint = "if the question was too long, lower history, demo_images or --frames"
                raise ModelUnavailableError(f"{str(rejection).rpartition('; ')[0]}; {hint}") from None
            raise
        self._has_completed = True
        return replace(reply, text=self._without_key(reply.text))

    def models(self) -> list[str]:
        """The names of the models that the server lists. Raises ComponentError if there are none."""
        detail = ""
        try:
            if names := [self._without_key(str(model["id"])) for model in self._request("models")["data"]]:
                return names
        except (_Rejected, LookupError, TypeError) as error:
            detail = f" ({error})" if isinstance(error, _Rejected) else ""
        raise ComponentError(f"{self.url} lists no models{detail}; name one with --model")

    def _complete(self, body: dict[str, Any], schema: dict[str, Any] | None) -> Any:
        """A server that rejects a schema, and answers without it, is sent none again."""
        if not (schema and self._takes_schema):
            return self._request("chat/completions", body)
        wanted = {"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}}
        try:
            return self._request("chat/completions", body | {"response_format": wanted})
        except _Rejected as rejection:
            if rejection.status not in (400, 422):
                raise
        answer = self._request("chat/completions", body)
        self._takes_schema = False
        return answer

    def _request(self, path: str, body: dict[str, Any] | None = None) -> Any:
        for attempt in range(ATTEMPTS):
            wait = 0.5 * 2**attempt
            try:
                response, data = self._exchange(path, body)
            except (httpx.ConnectError, httpx.ConnectTimeout) as error:
                if not self._has_answered:
                    remedy = "start the server, correct --endpoint, or run with --planner search"
                    raise ComponentError(
                        f"cannot reach the model at {self.url} ({error}); {remedy}"
                    ) from None
                problem = "it can no longer be reached"
            except httpx.TimeoutException:
                problem = f"it did not answer within {self._timeout:g} s"
            except httpx.HTTPError as error:
                problem = f"the exchange broke off ({self._without_key(str(error))})"
            else:
                self._has_answered = True
                if response.is_success:
                    try:
                        return json.loads(data)
                    except (ValueError, RecursionError):
                        problem = "its answer is not JSON"
                else:
                    problem = self._complaint(response, data)
                    asked = response.headers.get("retry-after", "")
                    wait = min(float(asked), _LONGEST_WAIT) if asked.isdecimal() else wait
            if attempt < ATTEMPTS - 1:
                self._sleep(wait)
        raise ModelUnavailableError(f"the model at {self.url} failed {ATTEMPTS} times: {problem}")

    def _exchange(self, path: str, body: dict[str, Any] | None) -> tuple[httpx.Response, bytes]:
        """One request, with a limit on the whole answer's time and size."""
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        method, url, worker = "POST" if body else "GET", f"{self.url}/{path}", ThreadPoolExecutor(1)

        def exchange() -> tuple[httpx.Response, bytes]:
            data = b""
            with client.stream(method, url, json=body, headers=headers) as response:
                for chunk in response.iter_bytes():
                    if len(data := data + chunk) > MAX_REPLY_BYTES:
                        raise httpx.ReadError(f"the answer is larger than {MAX_REPLY_BYTES:,} bytes")
            return response, data

        # httpx times each read, and never the whole. Closing the client ends a worker that is still reading.
        with self._client() as client:
            try:
                return worker.submit(exchange).result(self._timeout)
            except TimeoutError:
                raise httpx.ReadTimeout("the answer trickled") from None
            finally:
                worker.shutdown(wait=False)

    def _without_key(self, text: str, shortest: int = _LEAST_SECRET) -> str:
        """A server may echo the key, and what it says is recorded. A short one is a stand-in, or a word."""
        if len(self._key) >= shortest:
            escaped = json.dumps(self._key)[1:-1]
            for form in (self._key, escaped, escaped.replace("/", "\\/")):
                text = text.replace(form, "[key]")
        return text

    def _client(self) -> httpx.Client:
        """A server on this machine is reached through no proxy."""
        timeout = httpx.Timeout(self._timeout, connect=min(self._timeout / 2, _CONNECTING))
        try:
            return httpx.Client(timeout=timeout, trust_env=httpx.URL(self.url).host not in _LOOPBACK)
        except (ImportError, ValueError) as error:
            raise ComponentError(f"the proxy in ALL_PROXY or HTTP(S)_PROXY cannot be used: {error}") from None

    def _complaint(self, response: httpx.Response, data: bytes) -> str:
        """Words for a passing failure. A lasting one is raised."""
        status, detail = response.status_code, " ".join(data.decode(errors="replace").split())
        detail = self._without_key(detail, shortest=1)[:300]
        if status in _PASSING or status >= 500:
            return f"it answered {status} {detail}".rstrip()
        remedy = (
            f"set {API_KEY_VARIABLE}"
            if status in (401, 403)
            else "check --endpoint, and that --model takes images"
        )
        raise _Rejected(f"the server at {self.url} answered {status} {detail}; {remedy}", status)


def _base_url(text: str) -> str:
    try:
        url = httpx.URL(text.strip())
    except httpx.InvalidURL:
        url = httpx.URL("")
    if url.scheme not in ("http", "https") or not url.host:
        raise InputError(f"the endpoint '{text}' is not a URL such as http://localhost:8000/v1")
    if url.userinfo or url.query:
        raise InputError(f"the endpoint's URL may hold no password or query; put a key in {API_KEY_VARIABLE}")
    path = url.path.rstrip("/").removesuffix("/chat/completions")
    return str(url.copy_with(path=path or "/v1", fragment=None))


def _part(part: str | Image) -> dict[str, Any]:
    if isinstance(part, str):
        return {"type": "text", "text": part}
    encoded = io.BytesIO()
    part.convert("RGB").save(encoded, "JPEG", quality=90)
    url = "data:image/jpeg;base64," + base64.b64encode(encoded.getvalue()).decode()
    return {"type": "image_url", "image_url": {"url": url}}


def _reply(answer: Any) -> Reply:
    try:
        choice = answer["choices"][0]
        content = choice["message"].get("content") or ""
        text = content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
        prompt = _count(answer, "usage", "prompt_tokens")
        cached = _count(answer, "usage", "prompt_tokens_details", "cached_tokens")
        cached = _count(answer, "timings", "cache_n") if cached is None else cached  # llama.cpp's own
        return Reply(text, choice.get("finish_reason") == "length", prompt, cached)
    except (LookupError, TypeError, AttributeError):
        raise ModelUnavailableError("the server's answer is no chat completion") from None


def _count(answer: Any, *path: str) -> int | None:
    for key in path:
        answer = answer.get(key) if isinstance(answer, dict) else None
    return answer if type(answer) is int and answer >= 0 else None
