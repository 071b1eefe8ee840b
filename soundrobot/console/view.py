"""Turns the robot's records into what the page shows."""

import base64
import math
import time
from collections import deque
from dataclasses import asdict, replace

import numpy as np

from soundrobot.audio.levels import Meter
from soundrobot.bodies.body import load_body
from soundrobot.console.board import Board
from soundrobot.console.tape import Tape
from soundrobot.core.poses import Pose
from soundrobot.core.records import AudioBlock, Scan, Sound, Sources, Task, TaskResult
from soundrobot.core.types import Array
from soundrobot.graph.cards import sound_card
from soundrobot.recognition.speech.grammar.grammar import Grammar
from soundrobot.recognition.vocabulary import load_vocabulary
from soundrobot.runtime.settings import StackSettings
from soundrobot.safety.heartbeats import MotorState
from soundrobot.scoring.outcomes import FloorPlan
from soundrobot.vision.finder import Sightings

_EXAMPLES = 3
_MOST_LIDAR_POINTS = 180
_TIME_OF_DAY_S = 1e6  # A later stamp is no simulation's.
# After this long, what has not been renewed is no longer shown.
_LASTS_S = {
    "levels": 1.0,
    "sources": 1.0,
    "map": 2.0,
    "scan": 2.0,
    "camera": 2.0,
    "found": 0.7,
    "task": 1.0,
    "motors": 2.0,
}
_SILENT_NODE_S = 3.0
_NODES = {
    "microphone": "The microphone",
    "interpreter": "Hearing",
    "localizer": "Direction finding",
    "behavior": "The robot",
    "policy": "Steering",
    "motor_controller": "The motors",
    "watchdog": "The watchdog",
    "sim_bridge": "The simulator",
}


class View:
    """Angles stay in radians and in `odom`. The page turns them by the robot's yaw."""

    def __init__(self, settings: StackSettings) -> None:
        self.board = Board()
        self.tape = Tape()
        self._meter = Meter(settings.trigger.start_db)
        self._origin_s: float | None = None
        self._heard_s = 0.0
        self._new_blocks = 0
        self._renewed_s: dict[str, float] = {}
        self._reports: dict[str, tuple[float, str]] = {}
        self._watched_s = time.monotonic()
        self._task_id = ""
        self._ended: deque[str] = deque(maxlen=20)
        body = load_body(settings.robot)
        self._lidar = body.lidar
        self._lidar_forward_m = body.lidar.forward_m if body.lidar else 0.0
        self.board.show("robot", {"camera": bool(body.camera), "talk": settings.console.talk})
        self.on_hearing_settings(settings)

    def on_hearing_settings(self, settings: StackSettings) -> None:
        """The interpreter's, which may change while it runs."""
        self._vocabulary = vocabulary = load_vocabulary(settings.vocabulary)
        self._settings = settings
        self.grammar = Grammar(vocabulary)
        sounds = [
            {"label": sound.label, "command": sound.command_form, "examples": self.grammar.examples(sound, _EXAMPLES)}
            for sound in vocabulary
        ]
        wakes = vocabulary.names_its_wake_word or self._settings.recognizer.wake_to_move
        wake_word = vocabulary.wake_word.label if wakes and vocabulary.wake_word else None
        self.board.show("vocabulary", {"sounds": sounds, "wake_word": wake_word})

    def on_watched(self, watched: bool) -> None:
        """Nothing of the room is kept for the next viewer, but the words."""
        self._watched_s = time.monotonic()
        self._reports.clear()
        if not watched:
            self.tape.clear()
            for name in list(self._renewed_s):
                self._withdraw(name)

    def on_audio(self, block: AudioBlock) -> None:
        block = replace(block, start_s=self._since_the_start(block.start_s))
        self.tape.add(block)
        self._meter.update(block.samples)
        self._heard_s = block.end_s
        self._new_blocks += 1

    def on_sound(self, sound: Sound) -> None:
        sound = replace(sound, start_s=self._since_the_start(sound.start_s), end_s=self._since_the_start(sound.end_s))
        self.board.log("sound", sound_card(sound, self._settings.recognizer, self._vocabulary))

    def on_task(self, task: Task) -> None:
        if task.id not in self._ended:
            self._task_id = task.id
            self._renew("task", str(task.command))

    def on_result(self, result: TaskResult) -> None:
        self._ended.append(result.task_id)
        if result.task_id == self._task_id:
            self._withdraw("task")
        command = str(result.command or "typed text")
        self.board.log("result", {"command": command, "outcome": result.outcome, "reason": result.reason})

    def on_sources(self, sources: Sources) -> None:
        shown = [
            {"id": each.id, "world_rad": round(each.bearing.world_rad, 3), "sounding": each.sounding}
            for each in sources.sources
        ]
        self._renew("sources", shown)

    def on_map(self, strengths: Array) -> None:
        """From 0 to 1, for evenly spaced directions."""
        self._renew("map", np.rint(100 * strengths).astype(int).tolist())

    def on_scan(self, scan: Scan) -> None:
        scan = self._lidar.centred(scan) if self._lidar else scan
        every = max(1, math.ceil(len(scan.ranges_m) / _MOST_LIDAR_POINTS))
        points_cm = 100 * (self._lidar_forward_m + scan.ranges_m * np.exp(1j * scan.angles_rad))[::every]
        self._renew("scan", np.column_stack([points_cm.real, points_cm.imag]).astype(int).tolist())

    def on_picture(self, jpeg: bytes) -> None:
        self._renew("camera", base64.b64encode(jpeg).decode())

    def on_sightings(self, seen: Sightings) -> None:
        self._renew("found", [{"name": each.name, "score": each.score, "box": each.box} for each in seen.sightings])

    def on_odometry(self, pose: Pose) -> None:
        self.board.show("yaw_rad", round(pose.yaw_rad, 3))

    def on_true_pose(self, pose: Pose) -> None:
        self.board.show("pose", {name: round(value, 2) for name, value in vars(pose).items()})

    def on_floor_plan(self, plan: FloorPlan) -> None:
        self.board.show("plan", asdict(plan))

    def on_motors(self, motors: MotorState) -> None:
        self._renew("motors", motors.state.value)

    def on_report(self, node: str, fault: str) -> None:
        self._reports[node] = (time.monotonic(), fault)

    def tick(self) -> None:
        """Sends what has changed. It is also the page's sign of life."""
        now_s = time.monotonic()
        if self._new_blocks:
            self._renew("levels", {"time_s": round(self._heard_s, 2), **self._meter.readings(self._new_blocks)})
            self._new_blocks = 0
        for name in [name for name, at_s in self._renewed_s.items() if now_s - at_s > _LASTS_S[name]]:
            self._withdraw(name)
        self.board.show("faults", self._faults(now_s))
        self.board.on_change()

    def _faults(self, now_s: float) -> list[str]:
        # Only our own nodes are bound to report again.
        self._reports = {
            node: report
            for node, report in self._reports.items()
            if node in _NODES or now_s - report[0] <= _SILENT_NODE_S
        }
        faults = [
            f"{_NODES.get(node, node)}: {'it has gone silent' if now_s - at_s > _SILENT_NODE_S else fault}"
            for node, (at_s, fault) in sorted(self._reports.items())
            if fault or now_s - at_s > _SILENT_NODE_S
        ]
        deaf = "levels" not in self._renewed_s and now_s - self._watched_s > _SILENT_NODE_S
        return ["No audio is arriving"] * deaf + faults

    def _renew(self, name: str, value: object) -> None:
        self._renewed_s[name] = time.monotonic()
        self.board.show(name, value)

    def _withdraw(self, name: str) -> None:
        self._renewed_s.pop(name, None)
        self.board.show(name, None)

    def _since_the_start(self, stamp_s: float) -> float:
        if self._origin_s is None:
            self._origin_s = stamp_s if stamp_s > _TIME_OF_DAY_S else 0.0
        return stamp_s - self._origin_s
