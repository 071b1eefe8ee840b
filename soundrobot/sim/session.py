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
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.poses import Pose
from soundrobot.core.records import AudioBlock, MotorOutput, Sound, Task, TaskResult
from soundrobot.graph.reports import describe_result, describe_sound
from soundrobot.recognition.vocabulary import load_vocabulary
from soundrobot.runtime.equipment import mounted_array
from soundrobot.runtime.settings import WALL_MARGIN_M, StackSettings
from soundrobot.scoring.labels import Truth
from soundrobot.scoring.outcomes import FloorPlan, Footprint, GroundTruth, Move, Score
from soundrobot.sim.filming import PIXELS, Filming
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
_NEAREST_VOICE_M = 0.5
_LAST_FRAMES = 15  # The video rests on how the run ended.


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
        farthest_m = max([sim.room.talker_distance_m, *(other.distance_m for other in sim.room.others)])
        self._reach_m = np.maximum(np.array(layout.room_m[:2]) / 2 - WALL_MARGIN_M, farthest_m)
        self._video = Video(sim.video, PIXELS) if sim.video else None
        self.filming = Filming(self.world)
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
        if self._video:
            self._video.add_sound(block.samples[:, 0])
            self.filming.on_audio(block.samples)
        if self._script and (score := self._script.observe()):
            self._report(score)
        return block

    def film(self) -> None:
        if self._video and self.world.ticks % TICKS_A_FRAME == 0:
            self._video.add_picture(self.filming.frame(self._simulation.other_places))

    def ground_truth(self) -> GroundTruth:
        targets = self.world.layout.targets
        objects = {thing.name: thing.pose for thing in self.world.layout.things if thing.name in targets}
        return GroundTruth(self.world.now_s, self.world.pose, self.world.layout.talker, objects, self.world.collisions)

    def floor_plan(self) -> FloorPlan:
        layout = self.world.layout
        things = (
            Footprint(thing.name if thing.name in layout.targets else None, thing.pose, thing.size_m[:2])
            for thing in layout.things
        )
        return FloorPlan(layout.room_m[:2], tuple(things), layout.talker, tuple(self._simulation.other_places))

    def on_move(self, move: Move) -> None:
        """A voice stays in the room, or as far outside it as it began, and faces the robot."""
        if move.other is not None and not 0 <= move.other < len(self._simulation.others):
            raise SoundrobotError(f"there is no other sound number {move.other}")
        wanted = Pose(*np.clip([move.x_m, move.y_m], -self._reach_m, self._reach_m).tolist())
        step = self.world.pose.step_to(wanted)
        place = self.world.pose.toward(step.bearing_rad, max(step.range_m, _NEAREST_VOICE_M))
        if move.other is None:
            self._simulation.move_talker(place)
        else:
            self._simulation.move_other(move.other, place)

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
        """Known only if the file, or else its folder, is named after a sample or a word of the vocabulary."""
        if clip.stem in paths.shipped_names("resource/sentences", ".flac"):
            return clip.stem.replace("-", " ")
        words = {
            *paths.shipped_names("resource/sounds", ".flac"),
            *(word for sound in self._vocabulary for word in sound.phrases),
        }
        return next((name for name in (clip.stem.lower(), clip.parent.name.lower()) if name in words), None)

    def on_sound(self, sound: Sound) -> None:
        self._show(describe_sound(sound))
        self.filming.on_sound(sound)
        if self._script and self._script.referee:
            self._script.referee.on_sound(sound)

    def on_task(self, task: Task) -> None:
        if self._script and self._script.referee:
            self._script.referee.on_task(task)

    def on_result(self, result: TaskResult) -> None:
        self._show(describe_result(result, self.world.now_s))
        self.filming.on_result(result)
        if self._script and self._script.referee:
            self._script.referee.on_result(result)

    def on_output(self, output: MotorOutput) -> None:
        self.world.drive(output)
        if self._script and self._script.referee:
            self._script.referee.on_output(output, self.world.now_s + time.monotonic() - self._ticked_s)

    def close(self) -> None:
        if self._video:
            for picture in [self.filming.frame(self._simulation.other_places)] * _LAST_FRAMES:
                self._video.add_picture(picture)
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
            self._show(f"{self.world.now_s:7.2f} s  no command was heard")
        elif score.command.startswith(("go_to", "come")):
            place = _with_article(score.reached) if score.reached else "nothing"
            self._show(f"{self.world.now_s:7.2f} s  ground truth: reached {place}, with {score.collisions} collisions")

    def _show(self, line: str) -> None:
        print(line, file=sys.stderr if self._settings.json_lines else sys.stdout, flush=True)


def _with_article(name: str) -> str:
    """A numbered thing takes none."""
    return name if name[-1].isdigit() else f"the {name}"
