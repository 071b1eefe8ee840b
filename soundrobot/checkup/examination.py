"""All of the doctor's checks, in order."""

import sys
from collections.abc import Iterator

from soundrobot.checkup import microphones
from soundrobot.checkup.drivers import check_drivers
from soundrobot.checkup.findings import Finding
from soundrobot.checkup.survey import Survey, take_survey
from soundrobot.core.errors import SoundrobotError
from soundrobot.graph.layout import Part, valid_namespace
from soundrobot.graph.processes.checks import require_ros
from soundrobot.runtime.equipment import array_if_any
from soundrobot.runtime.settings import StackSettings


def examine(settings: StackSettings, part: Part, namespace: str) -> Iterator[Finding]:
    array_if_any(settings)
    namespace = valid_namespace(namespace)
    survey = Survey()
    print("Watching the ROS graph.", file=sys.stderr)
    try:
        require_ros()
        survey = take_survey(settings, namespace)
    except SoundrobotError as error:
        yield Finding("fault", "ROS", "the topics cannot be checked", str(error))
    else:
        yield from check_drivers(survey, settings, needs_audio=part == "laptop" or "microphone" in survey.diagnostics)
    if "microphone" in survey.diagnostics:
        yield from microphones.from_running_node(survey.diagnostics["microphone"])
    elif settings.microphone.topic:
        fix = "Run the doctor beside `soundrobot robot`, which reads that topic."
        yield Finding("note", "microphone", f"the audio on {settings.microphone.topic} was not checked", fix)
    elif part != "laptop":
        print(f"Listening for {microphones.LISTEN_S:g} s. Say a word now.", file=sys.stderr)
        yield from microphones.from_card(settings)
