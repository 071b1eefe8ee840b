"""Hearing alone: its four nodes in one process, which loads the libraries once and maps the sound once."""

from soundrobot_nodes.behavior import BehaviorNode
from soundrobot_nodes.common.base import SoundrobotNode, run
from soundrobot_nodes.interpreter import InterpreterNode
from soundrobot_nodes.localizer import LocalizerNode
from soundrobot_nodes.microphone import Microphone


def _nodes() -> list[SoundrobotNode]:
    interpreter = InterpreterNode()
    return [interpreter, LocalizerNode(interpreter.hearing), BehaviorNode(), Microphone()]


def main() -> int:
    return run(_nodes)
