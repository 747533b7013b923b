"""BehaviorTree.CPP's script language, parsed into a syntax tree and interpreted."""

from robostream_bt.engine.script.operators import ScriptError
from robostream_bt.engine.script.parser import parse_script
from robostream_bt.engine.script.syntax import Program

__all__ = ["Program", "ScriptError", "parse_script"]
