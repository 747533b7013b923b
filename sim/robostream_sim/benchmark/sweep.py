"""Runs many episodes on local cores or a Dask cluster, keeping each score as it comes."""

from __future__ import annotations

import hashlib
import json
import multiprocessing
import re
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor, as_completed
from contextlib import ExitStack
from dataclasses import asdict
from functools import partial
from itertools import starmap
from pathlib import Path

from robostream_bt.errors import ComponentError, InputError
from robostream_bt.files import read_text
from robostream_bt.settings import Settings
from robostream_sim.benchmark.episodes import Score, run_episode

FORMAT = 1


class Sweep:
    """Episodes to run. An unfinished sweep of the same episodes and settings is taken up where it stopped.

    Attributes:
        path: where the scores are once all have been run.
    """

    def __init__(
        self, name: str, episodes: Sequence[tuple[str, int]], settings: Settings, folder: Path
    ) -> None:
        self._episodes, self._settings = episodes, settings
        self._header = {"format": FORMAT, "suite": name, "settings": settings.model_dump(mode="json")}
        digest = hashlib.sha256(json.dumps([self._header, episodes]).encode()).hexdigest()[:10]
        self.path = folder / f"bench-{re.sub(r'[^A-Za-z0-9_-]+', '-', name)}-{digest}.jsonl"
        self._unfinished = self.path.with_suffix(".unfinished")
        self.scores = self._earlier_scores()

    def run(self, jobs: int, cluster: str | None = None) -> Iterator[Score]:
        """Run the episodes that have no score yet."""
        return self._keep(partial(self._in_pool, jobs, cluster))

    def run_in_turn(self, run: Callable[[str, int], Score]) -> Iterator[Score]:
        """The same, one after another in this process."""
        return self._keep(lambda _: starmap(run, self._left()))

    def _left(self) -> list[tuple[str, int]]:
        done = {(score.task, score.seed) for score in self.scores}
        return [episode for episode in self._episodes if episode not in done]

    def _in_pool(self, jobs: int, cluster: str | None, stack: ExitStack) -> Iterator[Score]:
        pool = _dask(cluster, stack) if cluster else _local(jobs, stack)
        futures = [pool.submit(run_episode, *episode, self._settings) for episode in self._left()]
        stack.callback(lambda: [future.cancel() for future in futures])
        return (future.result() for future in as_completed(futures))

    def _keep(self, start: Callable[[ExitStack], Iterator[Score]]) -> Iterator[Score]:
        with ExitStack() as stack:
            try:
                self.path.parent.mkdir(parents=True, exist_ok=True)
                # Written anew, so that a line torn by a crash does not swallow the next.
                self.path.with_suffix(".new").write_text(
                    "".join(map(_line, [self._header, *map(asdict, self.scores)]))
                )
                log = stack.enter_context(self.path.with_suffix(".new").replace(self._unfinished).open("a"))
            except OSError as error:
                raise InputError(f"cannot keep the scores here: {error.strerror}", self.path.parent) from None
            for score in start(stack):
                self.scores.append(score)
                log.write(_line(asdict(score)))
                log.flush()
                yield score
        self._unfinished.replace(self.path)

    def _earlier_scores(self) -> list[Score]:
        if not self._unfinished.is_file():
            return []
        scores = []
        for number, line in enumerate(read_text(self._unfinished, 10**9).split("\n")[1:-1], 2):
            try:
                scores.append(Score(**json.loads(line)))
            except (ValueError, TypeError):
                raise InputError(
                    "this is no score; delete the file to start again", self._unfinished, number
                ) from None
        return scores


def _line(record: object) -> str:
    return json.dumps(record) + "\n"


def _local(jobs: int, stack: ExitStack) -> Executor:
    # Ctrl-C is for the parent: a worker that took it would score its episode as halted.
    context = multiprocessing.get_context("spawn")
    return stack.enter_context(
        ProcessPoolExecutor(jobs, context, signal.signal, (signal.SIGINT, signal.SIG_IGN))
    )


def _dask(address: str, stack: ExitStack) -> Executor:
    try:
        from distributed import Client
    except ImportError:
        raise ComponentError('--cluster needs Dask: in the checkout, run pip install ".[dask]"') from None
    try:
        client = stack.enter_context(Client(address, timeout=10, set_as_default=False))
    except (OSError, ValueError) as error:
        raise ComponentError(f"cannot reach the Dask scheduler at {address}: {error}") from None
    return client.get_executor(pure=False)
