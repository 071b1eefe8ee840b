"""`soundrobot teach`"""

import json
from typing import Annotated

from typer import Argument, Option

from soundrobot.cli import options


def teach(
    vocabulary: Annotated[str, Argument(metavar="VOCABULARY.yaml", help="Your sounds and objects.")],
    record: Annotated[
        str | None, Option(metavar="NAME", help="First record examples of this sound at the microphone.")
    ] = None,
    photograph: Annotated[
        str | None, Option(metavar="NAME", help="First photograph this object with the robot's camera.")
    ] = None,
    takes: Annotated[int, Option(metavar="N", min=1, max=50, help="How many to record or photograph.")] = 5,
    forget: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Drop this name's stored takes or photographs whose files are gone."),
    ] = None,
    device: options.Device = None,
    array: options.Array = None,
    namespace: options.Namespace = "",
    config: options.Config = None,
    json_lines: options.Json = False,
) -> None:
    """Learn a vocabulary's recordings and photographs, and say how well each will do."""
    from dataclasses import asdict

    from soundrobot.runtime.settings import resolve
    from soundrobot.teaching import photographing, teacher
    from soundrobot.teaching.prompting import record_examples
    from soundrobot.teaching.report import describe_lesson

    settings = resolve(config, {"device": device, "array": array})
    if record:
        record_examples(vocabulary, record, takes, settings)
    if photograph:
        photographing.photograph(vocabulary, photograph, takes, namespace)
    lesson = teacher.teach(vocabulary, settings.recognizer, forget or (), settings.finder.model)
    records = [*map(asdict, lesson.forecasts), *map(asdict, lesson.objects)]
    for line in map(json.dumps, records) if json_lines else describe_lesson(lesson):
        print(line)
