"""One run of `soundrobot sim`: the simulation, its script, its video and what the terminal shows."""

import json
import math
import sys
import time
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

import numpy as np

from soundrobot.bodies.body import TICK_S, load_body
from soundrobot.core import paths
from soundrobot.core.records import AudioBlock, MotorOutput, Sound, Task, TaskResult
from soundrobot.graph.reports import describe_result, describe_sound
from soundrobot.recognition.vocabulary import load_vocabulary
from soundrobot.runtime.equipment import mounted_array
from soundrobot.runtime.settings import StackSettings
from soundrobot.scoring.labels import Truth
from soundrobot.scoring.outcomes import GroundTruth, Score
from soundrobot.sim.preparation import BARE_SCENES
from soundrobot.sim.scenery import layouts
from soundrobot.sim.scenery.furnished import Scene
from soundrobot.sim.script import Script
from soundrobot.sim.simulation import Simulation
from soundrobot.sim.video import TICKS_A_FRAME, Video
from soundrobot.sim.worlds.bullet import has_display
from soundrobot.sim.worlds.choice import build_world, task_layout

# A live voice brings its own room's noise, at a level that we cannot know.
_LIVE_SNR_DB = 50.0


class Session:
    def __init__(self, settings: StackSettings, publish_truth: Callable[[Truth | Score], None]) -> None:
        self._publish_truth = publish_truth
        self._vocabulary = load_vocabulary(settings.vocabulary)
        self._settings = sim = settings.sim
        rng = np.random.default_rng(sim.seed)
        body = load_body(settings.robot)
        if sim.scene in (None, *BARE_SCENES):
            layout = layouts.open_floor() if sim.scene == "open" else task_layout(body, rng)
        else:
            layout = Scene(str(sim.scene)).layout(rng, math.radians(sim.from_deg), sim.room.talker_distance_m)
        layout = layout.with_talker(math.radians(sim.from_deg), sim.room.talker_distance_m)
        self.array = mounted_array(settings)
        self.world = build_world(body, layout, rng, window=not sim.headless and has_display())
        room = sim.room if sim.say else sim.room.model_copy(update={"snr_db": _LIVE_SNR_DB})
        self._simulation = Simulation(self.world, room, self.array, rng)
        self._video = Video(sim.video) if sim.video else None
        self._script: Script | None = None
        self._began_s: float | None = None
        self._ticked_s = time.monotonic()

    @property
    def begun(self) -> bool:
        return self._began_s is not None

    @property
    def over(self) -> bool:
        return self._script is not None and self._script.over

    @property
    def wanted_clip(self) -> int | None:
        return self._script.scored if self._script and self._script.wants_clip else None

    @property
    def pace(self) -> float:
        """Simulated seconds for each real one."""
        return (
            self.world.now_s / max(self._ticked_s - self._began_s, self.world.now_s, TICK_S) if self._began_s else 1.0
        )

    def begin(self, namespace: str) -> None:
        self._began_s = self._ticked_s = time.monotonic()
        if self._settings.say:
            self._script = Script(self._simulation, self._settings, len(self._settings.say))
        advice = "" if self._settings.say else " Say a word of the vocabulary, by itself. Ctrl-C ends the run."
        self._show(f"The robot is listening, in the ROS namespace {namespace}.{advice}")

    def tick(self) -> AudioBlock:
        self._ticked_s = time.monotonic()
        block = self._simulation.tick()
        if self._script and (score := self._script.observe()):
            self._report(score)
        return block

    def film(self) -> None:
        if self._video and self.world.ticks % TICKS_A_FRAME == 0:
            self._video.add_frame(self.world)

    def ground_truth(self) -> GroundTruth:
        targets = self.world.layout.targets
        objects = {thing.name: thing.pose for thing in self.world.layout.things if thing.name in targets}
        return GroundTruth(self.world.now_s, self.world.pose, self.world.layout.talker, objects, self.world.collisions)

    def on_voice(self, block: AudioBlock) -> None:
        if not self._settings.say:
            self._simulation.speak_live(block.samples.mean(axis=1))
        elif self._script and self._script.wants_clip:
            speech = self._script.say(block.samples.mean(axis=1))
            talker = self.world.layout.talker
            azimuth_rad = self.world.pose.step_to(talker).bearing_rad if talker else None
            word = self._word_in(Path(self._settings.say[self._script.scored]))
            self._publish_truth(Truth(speech.word_start_s, speech.word_end_s, word, azimuth_rad))

    def _word_in(self, clip: Path) -> str | None:
        """Known only if the file, or else its folder, is named after a sample word or a word of the vocabulary."""
        words = {
            *paths.shipped_names("resource/sounds", ".flac"),
            *(word for sound in self._vocabulary for word in sound.phrases),
        }
        return next((name for name in (clip.stem.lower(), clip.parent.name.lower()) if name in words), None)

    def on_sound(self, sound: Sound) -> None:
        self._narrate(describe_sound(sound))
        if self._script and self._script.referee:
            self._script.referee.on_sound(sound)

    def on_task(self, task: Task) -> None:
        if self._script and self._script.referee:
            self._script.referee.on_task(task)

    def on_result(self, result: TaskResult) -> None:
        self._narrate(describe_result(result, self.world.now_s))
        if self._script and self._script.referee:
            self._script.referee.on_result(result)

    def on_output(self, output: MotorOutput) -> None:
        self.world.drive(output)
        if self._script and self._script.referee:
            self._script.referee.on_output(output, self.world.now_s + time.monotonic() - self._ticked_s)

    def close(self) -> None:
        if self._video:
            self._video.close()
        self.world.close()
        if self.begun:
            self._show(f"Ran at {self.pace:.2f} times real time.")
        if self._settings.video and self.begun:
            self._show(f"The video is at {self._settings.video.resolve()}")

    def _report(self, score: Score) -> None:
        self._publish_truth(score)
        if self._settings.json_lines:
            print(json.dumps(asdict(score)), flush=True)
        if score.command is None:
            self._narrate(f"{self.world.now_s:7.2f} s  no command was heard")
        elif score.command.startswith(("go_to", "come")):
            place = _with_article(score.reached) if score.reached else "nothing"
            self._narrate(
                f"{self.world.now_s:7.2f} s  ground truth: reached {place}, with {score.collisions} collisions"
            )

    def _narrate(self, line: str) -> None:
        self._show(line)
        if self._video:
            self._video.caption(line)

    def _show(self, line: str) -> None:
        print(line, file=sys.stderr if self._settings.json_lines else sys.stdout, flush=True)


def _with_article(name: str) -> str:
    """A numbered thing takes none."""
    return name if name[-1].isdigit() else f"the {name}"
