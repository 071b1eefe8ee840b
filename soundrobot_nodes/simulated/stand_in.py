"""The TurtleBot3's drivers and camera, at their real rates and sizes but with no simulator, for benchmarks and tests.

Each line of JSON on standard input changes the `Driver`. What it receives goes to standard output, with the time.
"""

import array
import io
import json
import queue
import sys
import threading
import time
from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np
from sensor_msgs.msg import BatteryState, CompressedImage
from std_msgs.msg import Bool, String
from std_srvs.srv import SetBool

from soundrobot.bodies.base import load_base
from soundrobot.bodies.body import TICK_S
from soundrobot.core.poses import Pose
from soundrobot.core.records import STILL, Odometry
from soundrobot.core.types import Array
from soundrobot.graph import topics
from soundrobot.graph.decoding import velocity_from
from soundrobot.graph.topics import Topic
from soundrobot_nodes.common import messages
from soundrobot_nodes.common.base import SoundrobotNode, message_class, optional_import, run

_PIXELS = (640, 480)
_FRAME_S = 1 / 30
_SCAN_S = 0.2


@dataclass(frozen=True)
class Driver:
    stamped: bool = topics.cmd_vel() == topics.STAMPED_CMD_VEL  # Read once, at the start
    motor_power: bool = True  # Whether it offers that service. Read once too.
    silent: tuple[str, ...] = ()  # Topics to send nothing on
    range_m: float = 2.0
    volts: float = 12.0
    bumper: int = 0
    button: int = 0
    clock_ahead_s: float = 0.0
    # These are done once.
    command: str | None = None
    emergency_stop: bool | None = None
    reset_odometry: bool = False


class StandIn(SoundrobotNode):
    def __init__(self) -> None:
        super().__init__("turtlebot3_node")
        # Python aborts at exit if a thread is still waiting on a buffered stream.
        self._input = io.FileIO(sys.stdin.fileno(), closefd=False)
        self._driver = Driver(**json.loads(self._input.readline()))
        self._changes: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._camera = load_base().camera
        self._pose = Pose()
        self._velocity = STILL
        rgb = _empty_room()
        self._image = messages.picture_message(rgb, 0.0)
        self._jpeg = CompressedImage(format="jpeg", data=array.array("B", cv2.imencode(".jpg", rgb)[1].tobytes()))
        sent = [topics.ODOMETRY, topics.SCAN, topics.BATTERY, topics.CAMERA_INFO, *topics.DRIVERS_CAMERAS]
        if services := optional_import("turtlebot3_msgs.srv"):
            self.create_service(services.Sound, topics.BUZZER_SERVICE, self._on_buzzer)
            sent.append(topics.SWITCHES)
        if self._driver.motor_power:
            self.create_service(SetBool, topics.POWER_SERVICE, self._on_power)
        self._powered = True
        self._outlets = {topic: self.advertise(topic) for topic in (*sent, topics.COMMAND, topics.EMERGENCY_STOP)}
        self.listen(topics.STAMPED_CMD_VEL if self._driver.stamped else topics.UNSTAMPED_CMD_VEL, self._on_velocity)
        self.listen(topics.RESULT, lambda message: _tell(topics.RESULT.name, json.loads(message.data)))
        self.listen(topics.EVENTS, lambda message: _tell(topics.EVENTS.name, json.loads(message.data)), needed=False)
        self.listen(topics.DIAGNOSTICS, self._on_diagnostics)
        for period_s, callback in ((TICK_S, self._tick), (_SCAN_S, self._scan), (_FRAME_S, self._frame)):
            self.every_s(period_s, callback)
        self.every_s(0.005, self._change)
        threading.Thread(target=self._read, daemon=True).start()
        _tell("ready", True)

    def _read(self) -> None:
        for line in self._input:
            self._changes.put(line)

    def _change(self) -> None:
        while not self._changes.empty():
            driver = replace(self._driver, **json.loads(self._changes.get()))
            if driver.command is not None:
                self._send(topics.COMMAND, String(data=driver.command))
            if driver.emergency_stop is not None:
                self._send(topics.EMERGENCY_STOP, Bool(data=driver.emergency_stop))
            self._pose = Pose() if driver.reset_odometry else self._pose
            self._driver = replace(driver, command=None, emergency_stop=None, reset_odometry=False)

    def _on_velocity(self, message: Any) -> None:
        self._velocity = velocity_from(message)
        _tell("cmd_vel", [self._velocity.forward_m_s, self._velocity.turn_rad_s])

    def _on_power(self, request: Any, response: Any) -> Any:
        self._powered = request.data
        _tell("motor_power", request.data)
        response.success = True
        return response

    def _on_buzzer(self, request: Any, response: Any) -> Any:
        _tell("buzzer", request.value)
        return response

    def _on_diagnostics(self, report: Any) -> None:
        for status in report.status:
            _tell(
                f"diagnostics/{status.name}",
                {"message": status.message, **{each.key: each.value for each in status.values}},
            )

    def _tick(self) -> None:
        driver = self._driver
        velocity = self._velocity if self._powered else STILL
        _tell("wheels", [velocity.forward_m_s, velocity.turn_rad_s])
        self._pose = self._pose.then(Pose(velocity.forward_m_s * TICK_S, 0.0, velocity.turn_rad_s * TICK_S))
        self._send(topics.ODOMETRY, messages.odometry_message(Odometry(self._pose, self._stamp_s()), velocity))
        self._send(topics.BATTERY, BatteryState(voltage=float(driver.volts)))
        if topics.SWITCHES in self._outlets:
            self._send(topics.SWITCHES, message_class(topics.SWITCHES)(bumper=driver.bumper, button=driver.button))

    def _scan(self) -> None:
        self._send(topics.SCAN, messages.scan_message(np.full(360, self._driver.range_m), (0.12, 3.5), self._stamp_s()))

    def _frame(self) -> None:
        self._image.header = self._jpeg.header = messages.header(self._stamp_s())
        for topic, image in ((topics.CAMERA, self._image), (topics.COMPRESSED_CAMERA, self._jpeg)):
            if self._outlets[topic].get_subscription_count():
                self._send(topic, image)
        self._send(topics.CAMERA_INFO, messages.camera_info_message(self._camera, _PIXELS, self._stamp_s()))

    def _stamp_s(self) -> float:
        return self.now_s() + self._driver.clock_ahead_s

    def _send(self, topic: Topic, message: Any) -> None:
        if topic.name not in self._driver.silent:
            self._outlets[topic].publish(message)


def _empty_room() -> Array:
    """A wall and a floor, with a sensor's noise, which makes a JPEG as large as a real one."""
    rows = np.where(np.arange(_PIXELS[1]) < _PIXELS[1] / 2, 190, 120)[:, None, None]
    return (rows + np.random.default_rng(0).normal(0, 3, (_PIXELS[1], _PIXELS[0], 3))).astype(np.uint8)


def _tell(topic: str, value: object) -> None:
    print(json.dumps([topic, time.monotonic(), value]), flush=True)


def main() -> int:
    return run(StandIn)
