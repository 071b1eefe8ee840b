"""`soundrobot teach`"""

import json
from typing import Annotated

from typer import Argument, Option

from soundrobot.cli import options


def teach(
    vocabulary: Annotated[str, Argument(metavar="VOCABULARY.yaml", help="Your sounds, and their commands.")],
    record: Annotated[
        str | None, Option(metavar="NAME", help="First record examples of this sound at the microphone.")
    ] = None,
    takes: Annotated[int, Option(metavar="N", min=1, max=50, help="How many examples to record.")] = 5,
    forget: Annotated[
        list[str] | None, Option(metavar="NAME", help="Drop this sound's stored takes whose files are gone.")
    ] = None,
    device: options.Device = None,
    array: options.Array = None,
    config: options.Config = None,
    json_lines: options.Json = False,
) -> None:
    """Learn a vocabulary's recordings, and say how well each sound will do."""
    from dataclasses import asdict

    from soundrobot.runtime.settings import resolve
    from soundrobot.teaching import teacher
    from soundrobot.teaching.prompting import record_examples
    from soundrobot.teaching.report import describe_lesson

    settings = resolve(config, {"device": device, "array": array})
    if record:
        record_examples(vocabulary, record, takes, settings)
    lesson = teacher.teach(vocabulary, settings.recognizer, forget or ())
    for line in (json.dumps(asdict(each)) for each in lesson.forecasts) if json_lines else describe_lesson(lesson):
        print(line)
