"""Checks the topics of the robot's drivers, and the nodes if they are running."""

from collections.abc import Iterator

from soundrobot.bodies.base import FEWEST_READINGS
from soundrobot.bodies.body import Camera
from soundrobot.checkup.findings import Finding
from soundrobot.checkup.survey import Stream, Survey
from soundrobot.graph import topics
from soundrobot.graph.layout import deciding_nodes
from soundrobot.graph.narrator import NO_ARRAY
from soundrobot.graph.topics import Topic
from soundrobot.graph.wiring import wiring
from soundrobot.runtime.settings import StackSettings

_ELSEWHERE = "If it runs, give both machines the same ROS_DOMAIN_ID, and check --namespace."
_BRINGUP = "Start `ros2 launch turtlebot3_bringup robot.launch.py` on the robot."
_CAMERA = "Start `ros2 launch turtlebot3_bringup camera.launch.py format:=BGR888` on the robot."
_CONTROLLER = "Start the head's ros2_control controller and its joint_state_broadcaster."
# The least rate, and what starts the topic
_NEEDS = {
    topics.ODOMETRY: (10, _BRINGUP),
    topics.SCAN: (4, f"{_BRINGUP} LDS_MODEL must name its lidar."),
    topics.JOINT_STATES: (10, _CONTROLLER),
    topics.AUDIO: (10, "Start `soundrobot robot --part robot` on the robot."),
    **dict.fromkeys(topics.CAMERAS, (6, _CAMERA)),
}
_PACKAGES = {
    "turtlebot3_msgs": "the buzzer, the bumpers and the buttons do nothing",
    "nav2_msgs": "`navigate` is refused",
    "cv_bridge": "OpenCV decodes the pictures instead",
}
_CLOCKS_APART_S = 0.5
_EARS_APART_S = 0.4


def check_drivers(survey: Survey, settings: StackSettings, needs_audio: bool) -> Iterator[Finding]:
    wired = wiring(settings)
    body = wired.body
    state = wired.state
    for topic in [state] * body.has_motors + [topics.AUDIO] * needs_audio:
        yield _stream(topic, survey.streams[topic.name])
    if body.lidar:
        yield from _lidar(survey)
    if body.camera and body.allows("go_to"):
        yield from _camera(survey, body.camera)
    if body.is_mobile:
        yield from _wheels(survey, wired.output.name, settings.motors.low_battery_v)
    elif body.has_motors and not survey.output_readers:
        yield Finding("fault", wired.output.name, "nothing subscribes to it", _CONTROLLER)
    yield from _clocks(survey.streams[state.name], survey.streams[topics.AUDIO.name])
    yield from _nodes(survey, settings)


def _stream(topic: Topic, stream: Stream) -> Finding:
    least_hz, start = _NEEDS.get(topic, (10, "Start the robot's driver."))
    if not stream.types:
        return Finding("fault", topic.name, "nothing publishes it", f"{start} {_ELSEWHERE}")
    if topic.type not in stream.types:
        return Finding("fault", topic.name, f"it is a {stream.types[0]}", f"Publish a {topic.type} under this name.")
    if stream.problem:
        return Finding("fault", topic.name, "its messages are refused", stream.problem)
    if stream.rate_hz < least_hz:
        fix = f"It needs {least_hz} Hz. Check the driver's terminal, the Pi's load (`top`) and the Wi-Fi."
        return Finding("fault", topic.name, f"{stream.rate_hz:.1f} Hz", fix)
    return Finding("ok", topic.name, f"{stream.rate_hz:.0f} Hz, {'reliable' if stream.reliable else 'best effort'}")


def _lidar(survey: Survey) -> Iterator[Finding]:
    yield (scan := _stream(topics.SCAN, survey.streams[topics.SCAN.name]))
    if scan.level == "ok" and survey.scan_readings < FEWEST_READINGS:
        yield Finding("fault", "scan", "it holds almost no readings", "Uncover the lidar, or move nearer to a wall.")


def _camera(survey: Survey, trained: Camera) -> Iterator[Finding]:
    streams = survey.streams
    camera = max(
        reversed(topics.CAMERAS), key=lambda each: (streams[each.name].rate_hz, bool(streams[each.name].types))
    )
    yield _stream(camera, streams[camera.name])
    yield _lens(survey.view_deg, trained.width_deg)


def _wheels(survey: Survey, output: str, low_battery_v: float) -> Iterator[Finding]:
    if cmd_vel := topics.cmd_vel_for(survey.output_readers):
        yield Finding("ok", output, f"the driver takes {cmd_vel.type}")
        yield _power(survey.has_motor_power)
    else:
        yield Finding("fault", output, "no driver subscribes to it", f"{_BRINGUP} {_ELSEWHERE}")
    if survey.output_rivals:
        fix = "The driver obeys whichever came last. End an idle teleop, as its zeros make the robot stutter."
        yield Finding("note", "rivals", f"{output} is also published by {', '.join(survey.output_rivals)}", fix)
    if survey.volts:
        low = survey.volts < low_battery_v
        yield Finding("fault" if low else "ok", "battery", f"{survey.volts:.1f} V", "Charge it." * low)
    for name in survey.missing_packages:
        fix = f"`sudo apt install ros-$ROS_DISTRO-{name.replace('_', '-')}`" + ", and keep NumPy under 2." * (
            name == "cv_bridge"
        )
        yield Finding("note", name, f"it does not load, so {_PACKAGES[name]}", fix)


def _power(offered: bool) -> Finding:
    if offered:
        return Finding("ok", "emergency stop", f"it cuts the motors' power, by {topics.POWER_SERVICE}")
    text = f"the driver has no {topics.POWER_SERVICE} service, so teleop or Nav2 could drive against its zeros"
    return Finding("note", "emergency stop", text, "Put them behind a `twist_mux` with a lock on emergency_stop.")


def _lens(view_deg: float | None, trained_deg: float) -> Finding:
    if view_deg is None:
        fix = "For any camera but the Pi Camera v2, calibrate it with `camera_calibration`."
        return Finding("note", "lens", f"not calibrated, so taken to be {trained_deg:.0f}° wide", fix)
    if view_deg < 0.9 * trained_deg:
        fix = f"The policy was trained with {trained_deg:.0f}°. Use a wider lens, or the sensor's whole area."
        return Finding("note", "lens", f"only {view_deg:.0f}° wide", fix)
    return Finding("ok", "lens", f"{view_deg:.0f}° wide")


def _clocks(state: Stream, audio: Stream) -> Iterator[Finding]:
    if state.ahead_s is None:
        return
    text = f"the robot's is {abs(state.ahead_s):.2f} s {'ahead of' if state.ahead_s > 0 else 'behind'} this machine's"
    if abs(state.ahead_s) > _CLOCKS_APART_S:
        yield Finding(
            "note", "clock", text, "Safety does not depend on it, but Nav2 does. Run chrony on both machines."
        )
    else:
        yield Finding("ok", "clock", text)
    if audio.ahead_s is not None and abs(audio.ahead_s - state.ahead_s) > _EARS_APART_S:
        text = f"the audio's is {abs(audio.ahead_s - state.ahead_s):.1f} s from the driver's, which spoils bearings"
        yield Finding("fault", "clock", text, "Run the microphone on the same machine as the driver.")


def _nodes(survey: Survey, settings: StackSettings) -> Iterator[Finding]:
    ours = (*deciding_nodes(settings), "microphone")
    if not set(ours) & set(survey.diagnostics):
        return
    for name in ours:
        message = survey.diagnostics.get(name, {}).get("message")
        if message is None:
            yield Finding(
                "fault", name, "it is not running", "Start both `--part robot` and `--part laptop`, or neither."
            )
        elif survey.nodes.count(name) > 1:
            yield Finding("fault", name, "it runs twice", "End the other `soundrobot robot`.")
        elif message == NO_ARRAY:
            yield Finding("note", name, message, "Give --array for bearings.")
        elif message != "ok":
            yield Finding("fault", name, message, "See Troubleshooting in docs/deployment.md.")
        else:
            yield Finding("ok", name, "running")
