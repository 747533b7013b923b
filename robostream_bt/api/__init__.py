"""Runs, resumes and replays a goal, a named task or a tree. The command line goes through here too."""

from robostream_bt.api.replaying import Replay, replay
from robostream_bt.api.resuming import open_resume, resume
from robostream_bt.api.running import Run, open_run, run
from robostream_bt.goals.request import GoalRequest
from robostream_bt.runs.result import Result

__all__ = ["GoalRequest", "Replay", "Result", "Run", "open_resume", "open_run", "replay", "resume", "run"]
