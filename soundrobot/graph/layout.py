"""A ROS graph as plain data. The supervisor and the launch adapter only translate it."""

import importlib.metadata
import json
import os
import re
import sys
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from soundrobot.bodies.body import load_body
from soundrobot.core import paths
from soundrobot.core.errors import SoundrobotError
from soundrobot.graph import topics
from soundrobot.graph.parameters import own
from soundrobot.graph.processes.lifetime import WATCHDOG
from soundrobot.graph.wiring import wiring
from soundrobot.runtime.settings import MicrophoneSettings, StackSettings, as_parameters

Part = Literal["all", "robot", "laptop"]
EARS = "ears"  # The process that holds `microphone` and the hearing nodes
_HEARING_NODES = ("behavior", "localizer", "interpreter")
_PROFILE_VARIABLES = ("FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE")
_ON_THIS_MACHINE = {"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST", "ROS_STATIC_PEERS": "", "ROS_DISCOVERY_SERVER": ""}
_RECORDED_SOUND = {"microphone.silence_is_muted": False}
_OWN_GLOBALS = {name: name.lstrip("/") for name in ("/clock", topics.FIXED_TRANSFORMS.name)}
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "OPENCV_FOR_THREADS_NUM": "1"}


@dataclass(frozen=True)
class NodeSpec:
    name: str
    parameters: dict[str, Any]
    remappings: dict[str, str] = field(default_factory=dict)

    def command(self, namespace: str) -> list[str]:
        arguments = [sys.executable, "-m", "soundrobot_nodes", self.name, "--ros-args", "-r", f"__ns:=/{namespace}"]
        for name, target in self.remappings.items():
            arguments += ["-r", f"{name}:={target}"]
        for name, value in own(self.name, self.parameters).items():
            arguments += ["-p", f"{name}:={json.dumps(value, ensure_ascii=False)}"]
        return arguments


@dataclass(frozen=True)
class Graph:
    """When any node ends, they all do, the watchdog last. Only the `lead` ends a run that went well."""

    namespace: str
    nodes: tuple[NodeSpec, ...]
    environment: dict[str, str]
    lead: str | None = None

    def commands(self) -> dict[str, list[str]]:
        return {node.name: node.command(self.namespace) for node in self.nodes}

    def description(self) -> str:
        """For the launch adapter."""
        nodes = [asdict(node) | {"parameters": own(node.name, node.parameters)} for node in self.nodes]
        whole = {"python": sys.executable, "namespace": self.namespace.strip("/"), "environment": self.environment}
        return json.dumps(whole | {"nodes": nodes})


def on_this_machine() -> dict[str, str]:
    """The namespace is what keeps a graph from a real robot. With Fast DDS, this also keeps it off the network."""
    # Humble lacks the discovery variables.
    return _ON_THIS_MACHINE | (
        dict.fromkeys(_PROFILE_VARIABLES, _profile("this_machine")) if topics.is_humble() else {}
    )


def _profile(name: str) -> str:
    return str(paths.shipped_root() / "config" / "dds" / f"{name}.xml")


def deciding_nodes(settings: StackSettings) -> tuple[str, ...]:
    return (*_motor_nodes(settings), *_thinking_nodes(settings))


def _thinking_nodes(settings: StackSettings) -> tuple[str, ...]:
    return ("policy", *_HEARING_NODES) if load_body(settings.robot).has_motors else _HEARING_NODES


def _motor_nodes(settings: StackSettings) -> tuple[str, ...]:
    body = load_body(settings.robot)
    return (WATCHDOG,) * body.is_mobile + ("motor_controller",) * body.has_motors


def simulation_graph(settings: StackSettings, namespace: str) -> Graph:
    """`settings.sim.say` holds files."""
    if "navigator" not in settings.pilot.model_fields_set:
        settings = settings.model_copy(update={"pilot": settings.pilot.model_copy(update={"navigator": "stand_in"})})
    if settings.console.talk:
        return _isolated(settings, namespace, "sim_bridge")
    # The microphone supplies the dry voice, on the wall clock. The robot's own ears are simulated.
    live = settings.microphone.model_dump(include={"topic", "format"})
    said = {"files": settings.sim.say, "wait_for_cue": True} if settings.sim.say else live
    voice = MicrophoneSettings.model_validate(said | {"mono": True})
    dry = as_parameters(settings.model_copy(update={"microphone": voice}))
    return _isolated(
        settings, namespace, "sim_bridge", NodeSpec("microphone", dry, {topics.AUDIO.name: topics.DRY_AUDIO.name})
    )


def replay_graph(settings: StackSettings, namespace: str) -> Graph:
    return _isolated(settings, namespace, "player")


def _isolated(settings: StackSettings, namespace: str, lead: str, *others: NodeSpec) -> Graph:
    """The lead keeps the clock. The namespace and the environment keep the graph away from any real robot."""
    shared = as_parameters(settings) | _RECORDED_SOUND | {"behavior.narrate": False}  # The lead narrates.
    shared["recognizer.wake_to_move"] = bool(settings.recognizer.wake_to_move)
    names = (*deciding_nodes(settings), *(["recorder"] if settings.record else []))
    following = [NodeSpec(name, {**shared, "use_sim_time": True}, _OWN_GLOBALS) for name in names]
    following += [NodeSpec("console", shared)] * settings.console.enabled
    return Graph(namespace, (*following, *others, NodeSpec(lead, shared)), {**ONE_THREAD, **on_this_machine()}, lead)


def robot_graph(settings: StackSettings, part: Part = "all", namespace: str = "") -> Graph:
    """Beside real drivers. Whatever can stop the wheels stays on the robot."""
    on_robot = (*_motor_nodes(settings), "microphone")
    relay = ["camera_relay"] if topics.CAMERA in wiring(settings).sensors else []
    thinking = _thinking_nodes(settings)
    together = (*on_robot, *thinking) if load_body(settings.robot).has_motors else (EARS,)
    names = {"all": together, "robot": (*on_robot, *relay), "laptop": thinking}[part]
    names += ("console",) * (settings.console.enabled and part != "robot")
    shared = as_parameters(settings) | {"behavior.narrate": True}
    if settings.microphone.files or not load_body(settings.robot).has_motors:
        shared |= _RECORDED_SOUND
    nodes = tuple(
        NodeSpec(name, shared, load_body(settings.robot).topics)
        for name in (*names, *(["recorder"] if settings.record else []))
    )
    return Graph(valid_namespace(namespace), nodes, real_environment(part))


def real_environment(part: Part) -> dict[str, str]:
    if any(map(os.environ.get, _PROFILE_VARIABLES)):
        return ONE_THREAD
    # Fast DDS 3 came with Kilted's rclpy 9. It has its own variable, and spells one element differently.
    is_third = any(int(each.version.split(".")[0]) >= 9 for each in importlib.metadata.distributions(name="rclpy"))
    name = "one_machine" if part == "all" else "two_machines_fastdds3" if is_third else "two_machines"
    return {**ONE_THREAD, _PROFILE_VARIABLES[is_third]: _profile(name), "FASTDDS_BUILTIN_TRANSPORTS": "UDPv4"}


def valid_namespace(namespace: str) -> str:
    if not re.fullmatch(r"/?([A-Za-z]\w*(/|\Z))*", namespace, re.ASCII):
        raise SoundrobotError(f"'{namespace}' is not a ROS namespace. Use letters, digits and _, a letter first.")
    return namespace.strip("/")
