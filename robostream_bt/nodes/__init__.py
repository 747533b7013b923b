"""The leaves that join the tree engine to perception, memory, planning and the arm."""

from robostream_bt.execution.context import Context
from robostream_bt.nodes.await_approval import AwaitApproval
from robostream_bt.nodes.bases import RobotCondition, RobotNode, Routine
from robostream_bt.nodes.checks import Examine, PlanMotion, PreconditionsHold
from robostream_bt.nodes.clear_view import LeaveView, ViewSuffices, WorkAreaInView
from robostream_bt.nodes.close_look import LookCloser
from robostream_bt.nodes.commands import ObeyCommands
from robostream_bt.nodes.crash_recovery import AwaitConsent, CheckHand, CloseInterruptedStep
from robostream_bt.nodes.goal_nodes import FindPlan, PlanInspection, ReadGoal, StepsLeft
from robostream_bt.nodes.goal_progress import ConfirmGoal, CountSetback
from robostream_bt.nodes.model_planner import AskModel, RememberStep, ReuseStep
from robostream_bt.nodes.observation import Observe, ScenePerceived, UpdateMemory
from robostream_bt.nodes.plan_correction import PlanCorrection
from robostream_bt.nodes.planner_choice import (
    HandOverToSearch,
    ModelInCharge,
    ProposeSettingDown,
    SearchStep,
)
from robostream_bt.nodes.preview import Preview
from robostream_bt.nodes.read_setting import ReadSetting
from robostream_bt.nodes.skill_execution import ConfirmEffect, GripHolds, RunSkill, WatchScene
from robostream_bt.nodes.steadiness import CheckCamera
from robostream_bt.nodes.step_lifecycle import OneStep, RestartingFallback
from robostream_bt.nodes.withdraw import Withdraw

NODES = (
    *(Observe, ScenePerceived, CheckCamera, UpdateMemory),
    *(WorkAreaInView, ViewSuffices, LeaveView),
    *(ReadGoal, ConfirmGoal, LookCloser, PlanInspection, FindPlan),
    *(StepsLeft, CountSetback, RestartingFallback, ObeyCommands),
    *(ModelInCharge, ReadSetting, RememberStep, ReuseStep, AskModel),
    *(HandOverToSearch, SearchStep, ProposeSettingDown),
    *(Examine, PreconditionsHold, PlanMotion, AwaitApproval),
    *(OneStep, Preview, RunSkill, GripHolds, WatchScene, Withdraw, PlanCorrection, ConfirmEffect),
    *(AwaitConsent, CheckHand, CloseInterruptedStep),
)

__all__ = ["NODES", "Context", "RobotCondition", "RobotNode", "Routine"]
