"""The leaves that join the tree engine to perception, memory, planning and the arm."""

from robostream_bt.nodes.acting import EffectObserved, GripHolds, RunSkill, WatchScene
from robostream_bt.nodes.bases import RobotCondition, RobotNode, Routine
from robostream_bt.nodes.checking import AwaitApproval, Examine, PlanMotion, PreconditionsHold
from robostream_bt.nodes.choosing import (
    ModelInCharge,
    ProposeSettingDown,
    SearchInCharge,
    SearchStep,
)
from robostream_bt.nodes.context import Context
from robostream_bt.nodes.correcting import PlanCorrection
from robostream_bt.nodes.looking import Observe, ScenePerceived, UpdateMemory
from robostream_bt.nodes.previewing import Preview
from robostream_bt.nodes.prompting import AskModel, RememberStep, ReuseStep
from robostream_bt.nodes.pursuit import FindPlan, GoalReached, MayTryAgain, ReadGoal, StepsLeft
from robostream_bt.nodes.reconciling import AwaitConsent, CheckHand, CloseInterruptedStep
from robostream_bt.nodes.steadiness import CameraSteady
from robostream_bt.nodes.stepping import OneStep, RestartingFallback
from robostream_bt.nodes.withdrawing import Withdraw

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
