"""The nodes that BehaviorTree.CPP 4 has built in, and Nav2's RecoveryNode."""

from robostream_bt.engine.builtin.branches import (
    IfThenElse,
    Switch2,
    Switch3,
    Switch4,
    Switch5,
    Switch6,
    WhileDoElse,
)
from robostream_bt.engine.builtin.decorators import (
    ForceFailure,
    ForceSuccess,
    Inverter,
    KeepRunningUntilFailure,
    Precondition,
    RunOnce,
)
from robostream_bt.engine.builtin.leaves import (
    AlwaysFailure,
    AlwaysSuccess,
    Script,
    ScriptCondition,
    SetBlackboard,
    UnsetBlackboard,
)
from robostream_bt.engine.builtin.loops import (
    LoopBool,
    LoopDouble,
    LoopInt,
    LoopString,
    Repeat,
    RetryUntilSuccessful,
)
from robostream_bt.engine.builtin.parallel import Parallel, ParallelAll
from robostream_bt.engine.builtin.recovery import RecoveryNode, TryCatch
from robostream_bt.engine.builtin.sequences import (
    AsyncFallback,
    AsyncSequence,
    Fallback,
    ReactiveFallback,
    ReactiveSequence,
    Sequence,
    SequenceWithMemory,
)
from robostream_bt.engine.builtin.subtree import SubTree
from robostream_bt.engine.builtin.timers import Delay, Sleep, Timeout
from robostream_bt.engine.builtin.updates import SkipUnlessUpdated, WaitValueUpdate, WasEntryUpdated

__all__ = [
    "AlwaysFailure",
    "AlwaysSuccess",
    "AsyncFallback",
    "AsyncSequence",
    "Delay",
    "Fallback",
    "ForceFailure",
    "ForceSuccess",
    "IfThenElse",
    "Inverter",
    "KeepRunningUntilFailure",
    "LoopBool",
    "LoopDouble",
    "LoopInt",
    "LoopString",
    "Parallel",
    "ParallelAll",
    "Precondition",
    "ReactiveFallback",
    "ReactiveSequence",
    "RecoveryNode",
    "Repeat",
    "RetryUntilSuccessful",
    "RunOnce",
    "Script",
    "ScriptCondition",
    "Sequence",
    "SequenceWithMemory",
    "SetBlackboard",
    "SkipUnlessUpdated",
    "Sleep",
    "SubTree",
    "Switch2",
    "Switch3",
    "Switch4",
    "Switch5",
    "Switch6",
    "Timeout",
    "TryCatch",
    "UnsetBlackboard",
    "WaitValueUpdate",
    "WasEntryUpdated",
    "WhileDoElse",
]
