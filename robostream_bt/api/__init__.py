"""Runs, resumes and replays a goal, a task or a tree, and answers questions. The command line does so too."""

from robostream_bt.api.journal_replay import Replay, replay
from robostream_bt.api.new_run import open_run, open_session, run
from robostream_bt.api.questions import ask
from robostream_bt.api.resumption import open_resume, resume
from robostream_bt.executive import Run, Session
from robostream_bt.goals.request import GoalRequest
from robostream_bt.queries import Answer
from robostream_bt.runs.result import Result

__all__ = [
    "Answer",
    "GoalRequest",
    "Replay",
    "Result",
    "Run",
    "Session",
    "ask",
    "open_resume",
    "open_run",
    "open_session",
    "replay",
    "resume",
    "run",
]
