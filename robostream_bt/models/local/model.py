"""Answers questions with a loaded model, one at a time."""

from __future__ import annotations

import threading
import weakref
from contextlib import suppress

import torch

from robostream_bt.models.chat import ModelUnavailableError, Question, Reply
from robostream_bt.models.local.decoder import Decoder
from robostream_bt.models.local.families import Family
from robostream_bt.models.local.layout import Prompt, lay_out
from robostream_bt.models.local.reader import Reader
from robostream_bt.models.local.sight import Sight, Visual
from robostream_bt.models.pretrained import enough_memory

#: Caches are kept for this many kinds of question, so that perception's do not evict the planner's.
_KINDS = 2
_OPENING = 16  # tokens at the end of a prompt, in which a template may have begun the answer


class _EndingError(Exception):
    """Python is exiting."""


class _Turns:
    """Lets one thread use the model at a time, and none once Python exits, where torch would abort it."""

    def __init__(self) -> None:
        self.lock, self._over = threading.Lock(), False

    def proceed(self) -> None:
        if self._over:
            raise _EndingError

    def end(self) -> None:
        self._over = True
        with self.lock:
            pass


class LocalModel:
    """A model in this process. Safe from any thread.

    Args:
        masked: make each STF token from the object's masked image, not from one pass over the frame.
        reasoning: the most tokens of free reasoning before an answer.
    """

    def __init__(self, name: str, family: Family, masked: bool = False, reasoning: int = 256) -> None:
        self._name, self._family, self._masked = name, family, masked
        self._decoder, self._turns = Decoder(family, reasoning), _Turns()
        self._caches: dict[str, tuple[Sight, Reader]] = {}
        weakref.finalize(self, self._turns.end)

    def ask(self, question: Question) -> Reply:
        # To free a tensor is to use torch too, so neither a local nor a traceback may outlast the turn.
        with self._turns.lock, suppress(_EndingError):
            self._turns.proceed()
            return self._answer(question)
        raise ModelUnavailableError("the program is ending")

    def _answer(self, question: Question) -> Reply:
        with torch.inference_mode(), enough_memory(self._name):
            # The caches are taken out while in use, so that an error leaves none half written.
            new = Sight(self._family, self._masked), Reader(self._family, self._turns.proceed)
            sight, reader = self._caches.pop(question.system, new)
            prompt = self._prompt(question, sight)
            cached = reader.begin(prompt)
            text, truncated = self._decoder.answer(reader, prompt.ids[-_OPENING:], question.schema)
            self._caches = dict([*self._caches.items(), (question.system, (sight, reader))][-_KINDS:])
        return Reply(text, truncated, len(prompt.ids), cached)

    def _prompt(self, question: Question, sight: Sight) -> Prompt:
        parts: list[str | Visual] = []
        for part in question.laid_out():
            self._turns.proceed()
            parts.append(part if isinstance(part, str) else sight.see(part))
        sight.keep_only([part for part in parts if isinstance(part, Visual)])
        prompt = lay_out(self._family, question.system, parts)
        if len(prompt.ids) >= (most := self._family.model.config.get_text_config().max_position_embeddings):
            raise ModelUnavailableError(
                f"the prompt has {len(prompt.ids):,} tokens and '{self._name}' takes {most:,}; "
                "lower the settings history and demo_images, or choose another --model"
            )
        return prompt
