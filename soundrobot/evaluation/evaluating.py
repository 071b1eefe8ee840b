"""`evaluate`, for one bag or a folder of them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from soundrobot.bags.rerun import open_bag, rerun_settings
from soundrobot.bags.storage import is_bag
from soundrobot.core.errors import SoundrobotError
from soundrobot.evaluation.rehearing import Rehearing, rehear
from soundrobot.graph.processes.checks import check_writable
from soundrobot.scoring.labels import read_labels


@dataclass(frozen=True)
class Evaluation:
    config: Path | None
    overrides: Mapping[str, Any]

    def of(self, path: Path, labels: Path | None, report: Path | None) -> Iterator[Rehearing]:
        if report and report.suffix.lower() not in (".html", ".htm"):
            raise SoundrobotError(f"Cannot write the report {report}: its name must end in .html.")
        if report:
            check_writable(report)
        if is_bag(path) or not path.is_dir():
            yield self._one(path, labels, report)
            return
        bags = sorted(child for child in path.iterdir() if is_bag(child))
        if not bags:
            raise SoundrobotError(f"{path} is not a bag, and has none directly in it.")
        if labels:
            raise SoundrobotError("One label file cannot fit many bags. Put NAME.csv or NAME.txt beside each bag.")
        faults = []
        for bag in bags:
            try:
                yield self._one(bag, None, report and report.with_stem(f"{report.stem}-{bag.name}"))
            except SoundrobotError as error:
                faults.append(str(error))
        if faults:
            raise SoundrobotError(
                f"{len(faults)} of {len(bags)} bags could not be evaluated:\n  " + "\n  ".join(faults)
            )

    def _one(self, path: Path, labels: Path | None, report_path: Path | None) -> Rehearing:
        bag = open_bag(path, self.config, self.overrides)
        name = path.resolve().name if path.is_dir() else path.stem
        beside = (path.resolve().parent / f"{name}{suffix}" for suffix in (".csv", ".txt"))
        labels = labels or next((file for file in beside if file.is_file()), None)
        settings = rerun_settings(bag, self.config, self.overrides)
        truths = read_labels(labels) if labels else None
        report = None
        if report_path:
            from soundrobot.evaluation.report import Report  # Slow to import.

            report = Report(settings.recognizer)
        rehearing = rehear(bag, settings, truths, report.add_map if report else None)
        if truths is not None:
            rehearing.notes.append(f"Scored against the {len(truths)} labels in {labels}.")
        if report and report_path:
            report.write(report_path, bag, rehearing)
            rehearing.notes.append(f"The report is at {report_path}.")
        return rehearing
