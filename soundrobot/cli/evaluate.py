"""`soundrobot evaluate`"""

import json
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from soundrobot.cli import options


def evaluate(
    bag: Annotated[Path, Argument(help="A bag, or a folder of bags.")],
    labels: Annotated[
        Path | None, Option(metavar="FILE", help="Audacity labels, or CSV: start, end, label, azimuth.")
    ] = None,
    report: Annotated[Path | None, Option(metavar="FILE.html", help="Write a page to look at and listen to.")] = None,
    array: options.Array = None,
    vocabulary: options.Vocabulary = None,
    encoder: Annotated[str | None, Option(metavar="FOLDER", help="Another word encoder.")] = None,
    topic: options.Renamed = None,
    audio_format: options.AudioFormat = None,
    max_missed: Annotated[int | None, Option(metavar="N", help="Exit with 1 if more commands are missed.")] = None,
    max_false: Annotated[int | None, Option(metavar="N", help="The same, for false commands.")] = None,
    max_bearing_error_deg: Annotated[
        float | None, Option(metavar="A", help="The same, for the mean bearing error.")
    ] = None,
    max_reaction_s: Annotated[float | None, Option(metavar="S", help="The same, for the slowest decision.")] = None,
    max_changed: Annotated[int | None, Option(metavar="N", help="The same, for changes from the recording.")] = None,
    config: options.Config = None,
    json_lines: options.Json = False,
) -> None:
    """Hear bags again, and score the result. Needs no ROS.

    It uses each bag's own settings, vocabulary and array, except where you give others.
    """
    from soundrobot.evaluation import summary
    from soundrobot.evaluation.evaluating import Evaluation

    overrides = {"array": array, "vocabulary": vocabulary, "recognizer.encoder": encoder}
    rehearings = []
    for rehearing in Evaluation(config, overrides | options.bag_overrides(topic, audio_format)).of(bag, labels, report):
        print(json.dumps(summary.as_json(rehearing)) if json_lines else summary.as_text(rehearing), flush=True)
        rehearings.append(rehearing)
    total = summary.figures(rehearings)
    if len(rehearings) > 1:
        print(json.dumps({"bag": None, **total}) if json_lines else f"All together\n{summary.describe_figures(total)}")
    if broken := summary.Limits(max_missed, max_false, max_bearing_error_deg, max_reaction_s, max_changed).broken_by(
        rehearings
    ):
        print(f"soundrobot: {'; '.join(broken)}.", file=sys.stderr)
        raise Exit(1)
