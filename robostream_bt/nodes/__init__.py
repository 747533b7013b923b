"""The leaves that join the tree engine to perception, memory, planning and the arm."""

from robostream_bt.execution.context import Context
from robostream_bt.nodes.bases import RobotCondition, RobotNode, Routine
from robostream_bt.nodes.checks import AwaitApproval, Examine, PlanMotion, PreconditionsHold
from robostream_bt.nodes.crash_recovery import AwaitConsent, CheckHand, CloseInterruptedStep
from robostream_bt.nodes.goal_nodes import FindPlan, GoalReached, MayTryAgain, ReadGoal, StepsLeft
from robostream_bt.nodes.model_planner import AskModel, RememberStep, ReuseStep
from robostream_bt.nodes.observation import Observe, ScenePerceived, UpdateMemory
from robostream_bt.nodes.plan_correction import PlanCorrection
from robostream_bt.nodes.planner_choice import (
    ModelInCharge,
    ProposeSettingDown,
    SearchInCharge,
    SearchStep,
)
from robostream_bt.nodes.preview import Preview
from robostream_bt.nodes.skill_execution import EffectObserved, GripHolds, RunSkill, WatchScene
from robostream_bt.nodes.steadiness import CameraSteady
from robostream_bt.nodes.step_lifecycle import OneStep, RestartingFallback
from robostream_bt.nodes.withdraw import Withdraw

NODES = (
    *(Observe, ScenePerceived, CameraSteady, UpdateMemory),
    *(ReadGoal, GoalReached, FindPlan, StepsLeft, MayTryAgain, RestartingFallback),
    *(ModelInCharge, RememberStep, ReuseStep, AskModel),
    *(SearchInCharge, SearchStep, ProposeSettingDown),
    *(Examine, PreconditionsHold, PlanMotion, AwaitApproval),
    *(OneStep, Preview, RunSkill, GripHolds, WatchScene, Withdraw, PlanCorrection, EffectObserved),
    *(AwaitConsent, CheckHand, CloseInterruptedStep),
)

__all__ = ["NODES", "Context", "RobotCondition", "RobotNode", "Routine"]
