from contextlib import closing

from robostream_bt.runs.inbox import Inbox
from robostream_bt.runs.journal import Journal
from robostream_sim.embedded.backend import EmbeddedBackend
from scenes import scene_of
from worlds import PANDA, piece


def test_a_delivered_job_holds_no_clock_though_its_caller_waits_for_something_else():
    """As the path watch is left while a stalled arm comes to rest."""
    with closing(EmbeddedBackend(scene_of(piece("red cube")), PANDA, 0)) as backend:
        inbox = Inbox(backend, Journal(None))
        next(waiting := inbox.call("guards", lambda: None))
        assert inbox.busy
        inbox.wait(60)
        inbox.collect()
        assert not inbox.busy
        waiting.close()
