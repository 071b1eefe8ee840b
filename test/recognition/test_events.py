"""Everyday sounds: the marking rule on made-up scores, and the shipped models on recordings that they never heard."""

import json
import shutil
import tracemalloc

import numpy as np
import pytest
import soundfile
from scenes import RATE, from_direction, sample, silence, soundrobot, spoken, with_noise

from soundrobot.audio.arrays import load_array
from soundrobot.audio.files import read_mono
from soundrobot.audio.levels import loud_span, rms
from soundrobot.bench.sounds.event_scenes import mark
from soundrobot.bench.sounds.paper_marking import paper_marks
from soundrobot.bench.sounds.restaurant import Scene
from soundrobot.core.commands import COME, STOP
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.records import AudioBlock, Sound
from soundrobot.core.timeouts import Timeouts
from soundrobot.datasets.event_sets import load_event_set
from soundrobot.recognition.sounds.event_model import EventModel
from soundrobot.recognition.sounds.marking import EventSettings, Frame, Marker
from soundrobot.runtime.hearing import Hearing
from soundrobot.runtime.settings import resolve
from soundrobot.scoring.frames import event_f1, frame_figures
from soundrobot.scoring.labels import Truth
from soundrobot.tasks.behavior import Behavior, BehaviorSettings

BOUND = json.dumps({"sounds": {"Crying Baby": {"command": "face_sound"}, "dog": {"words": "dog", "command": "come"}}})


def marks(text):
    """A letter is a loud frame of that class, sure if it is a capital. `-` is loud but nothing, `~` a quiet `A`."""
    marker = Marker(EventSettings())
    found = []
    for number, letter in enumerate(text + "." * 30):
        probabilities = {".": [0, 0, 1], "-": [0, 0, 1], "A": [1, 0, 0], "~": [1, 0, 0], "B": [0, 1, 0]}.get(letter)
        probabilities = probabilities or {"a": [0.55, 0, 0.45], "b": [0, 0.55, 0.45]}[letter]
        found += marker.update(
            [Frame(number / 10, np.array(probabilities), np.ones(4) * (1 if letter in ".~" else 30))]
        )
    return [("ab"[each.number], round(10 * each.start_s), round(10 * each.end_s)) for each in found + marker.end()]


@pytest.mark.parametrize(
    ("frames", "events"),
    [
        ("..aAAAa..", [("a", 2, 7)]),
        ("..aaaaaa..", []),
        ("..A..", []),
        ("AAA...AAA", [("a", 0, 9)]),
        ("AAA............AAA", [("a", 0, 3), ("a", 15, 18)]),
        ("AAA~~~~~~~~~~~~AAA", [("a", 0, 18)]),
        ("AAAABBBB", [("a", 0, 4), ("b", 4, 8)]),
        ("AAAAbAAA", [("a", 0, 8)]),
        ("..---AAA", [("a", 2, 8)]),
        ("~~~~~~~~~~AAA~~~~~~~", [("a", 10, 13)]),
        ("." * 60 + "A" * 130, [("a", 60, 160), ("a", 160, 190)]),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_the_marking_rule(frames, events):
    assert marks(frames) == events


def test_the_papers_rule_drops_a_lone_activation_and_fills_a_gap():
    activations = np.zeros((50, 2))
    activations[5, 0] = activations[[25, 26, 28, 29], 1] = 2.0
    classes = paper_marks(activations, 1.0)
    assert set(classes[:20]) == set(classes[36:]) == {-1}
    assert set(classes[25:30]) == {1}


def test_frames_and_events_are_scored_as_by_hand():
    true = np.array([[-1, 0, 0, 0, -1]])
    marked = np.array([[1, 0, 1, -1, -1]])
    assert [figure.value for figure in frame_figures("", true, marked)] == [66.667, 60, 40, 40, 20, 20, 20]
    truths = [Truth(1, 2, "a"), Truth(4, 5, "b")]
    assert event_f1("", [(truths, [Truth(1.2, 3, "a"), Truth(4.3, 5, "b"), Truth(4, 5, "a")])]).value == 0.4


@pytest.fixture(scope="module")
def unheard(data):
    def loud_parts(label):
        clips = [read_mono(clip.path) for clip in load_event_set("esc10", data).split(5)[1] if clip.label == label]
        return [0.05 * part / rms(part) for clip in clips for part in [clip[loud_span(clip)][: 2 * RATE]]]

    return {label: loud_parts(label) for label in ("crying_baby", "dog_bark", "rooster")}


def hear(samples, array=None, block=800, **settings):
    blocks = AudioBlock(with_noise(samples).reshape(len(samples), -1), 0.0).split(block)
    return list(Hearing(resolve(None, settings), array).listen(blocks))


@pytest.mark.parametrize(("model", "least"), [("events", 20), ("attentivenet", 16)])
def test_an_event_is_reported_once_with_its_start_and_bearing(unheard, model, least):
    array = load_array("stereo")
    right = 0
    for label, clip in ((label, clip) for label, clips in unheard.items() for clip in clips):
        scene = from_direction(np.concatenate([silence(2), clip, silence(1)]), array.microphones_m, 40)
        sounds = hear(scene, array, **{"recognizer.events.model": model, "recognizer.events.known_score": 0})
        assert not any(sound.command for sound in sounds)
        first = sounds[0]
        right += first.label == label and abs(first.start_s - 2) < 0.3 and abs(first.bearing.azimuth_rad - 0.7) < 0.1
    assert right >= least


def test_a_bark_on_the_left_and_the_word_dog_on_the_right_keep_their_own_names(unheard):
    array = load_array("stereo")
    parts = [(np.concatenate([silence(2), unheard["dog_bark"][0], silence(0.2)]), 50), (spoken("dog"), -30)]
    scene = np.concatenate([from_direction(part, array.microphones_m, degrees) for part, degrees in parts])
    heard = [
        [
            (each.label, str(each.command), round(np.degrees(each.bearing.azimuth_rad), -1))
            for each in hear(scene, array, block, vocabulary=BOUND)
        ]
        for block in (800, 137, len(scene))
    ]
    assert heard == [[("dog_bark", "None", 50), ("dog", "come", -30)]] * 3


def named_share(model, clips):
    scenes = (Scene(np.pad(read_mono(clip.path), RATE), []) for clip in clips)
    return np.mean([bool(mark(scene, model, EventSettings()).by_rule["our rule"]) for scene in scenes])


def test_unknown_kinds_stay_unnamed_and_a_model_folder_without_that_test_still_runs(data, tmp_path):
    model = EventModel()
    sounds = load_event_set("esc50", data)
    tuning = sorted(set(sounds.labels) - set(model.labels))[:9]
    assert named_share(model, [clip for clip in sounds.clips if clip.label in tuning]) <= 0.15
    older = shutil.copytree(model.path, tmp_path / "older", ignore=shutil.ignore_patterns("familiar.npz"))
    assert named_share(EventModel(older), [clip for clip in sounds.clips if clip.label == "clapping"]) > 0.5
    (older / "familiar.npz").write_bytes((model.path / "familiar.npz").read_bytes()[:1000])
    with pytest.raises(SoundrobotError, match=r"Cannot load .*familiar\.npz"):
        EventModel(older)


def test_most_known_sounds_pass_that_test(unheard):
    scenes = [(label, np.pad(clip, 2 * RATE)) for label, clips in unheard.items() for clip in clips]
    assert sum(label in {sound.label for sound in hear(scene)} for label, scene in scenes) > len(scenes) / 2


def crying(unheard):
    return np.concatenate([silence(2), unheard["crying_baby"][0], unheard["crying_baby"][0], silence(2)])


def test_a_bound_event_gives_its_command(unheard):
    assert [str(sound.command) for sound in hear(crying(unheard), vocabulary=BOUND) if sound.command] == ["face_sound"]


@pytest.mark.parametrize("at_s", [2.0, 2.3, 3.0, 4.0, 5.2])
def test_but_not_if_stop_is_said_while_it_lasts(unheard, at_s):
    cry = crying(unheard)
    cry[round(at_s * RATE) :][: len(sample("stop"))] = sample("stop")
    assert [str(sound.command) for sound in hear(cry, vocabulary=BOUND) if sound.command] == ["stop"]


def test_nor_at_each_gap_in_the_audio(unheard):
    blocks = AudioBlock(with_noise(np.tile(unheard["crying_baby"][0], 6))[:, None], 0.0).split(800)
    kept = [block for number, block in enumerate(blocks) if number % 60 < 58]
    assert sum(bool(sound.command) for sound in Hearing(resolve(None, {"vocabulary": BOUND})).listen(kept)) <= 1


@pytest.mark.parametrize("model", ["events", "attentivenet"])
def test_speech_silence_and_hiss_are_no_events(model):
    for samples in (spoken("marvin", "cylinder", "sphere", "house"), silence(6), silence(0.01)):
        labels = {sound.label for sound in hear(samples, **{"recognizer.events.model": model})}
        assert labels <= {None, "marvin", "cylinder", "sphere", "house"}
    hearing = Hearing(resolve(None, {"recognizer.events.model": model}))
    assert list(hearing.listen([AudioBlock(silence(6)[:, None], 0.0)])) == []


def test_memory_does_not_grow_with_the_stream(unheard, recognizer):
    hearing = Hearing(resolve(None, {}), None, recognizer)
    sizes = []
    scene = with_noise(np.resize(np.concatenate([*unheard["rooster"], spoken("dog")]), 30 * RATE))[:, None]
    tracemalloc.start()
    for number in range(4):
        hearing.on_audio(AudioBlock(scene, 30.0 * number))
        sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert sizes[-1] < 1.1 * sizes[0]


def test_the_head_turns_to_a_crying_baby(unheard, tmp_path):
    soundfile.write(tmp_path / "cry.wav", unheard["crying_baby"][0], RATE)
    (tmp_path / "mine.yaml").write_text(BOUND)
    options = ["--vocabulary", tmp_path / "mine.yaml", "--say", tmp_path / "cry.wav"]
    ran = soundrobot("sim", "--robot", "head", "--headless", *options)
    assert "face_sound: done" in ran.stdout + ran.stderr
    assert soundrobot("listen", tmp_path / "cry.wav", "--plot-events", tmp_path / "plot.svg").returncode == 0
    assert (tmp_path / "plot.svg").read_text().count("crying_baby") == 2  # Its row, and its mark


def test_the_data_sets_are_read_in_their_official_folds(data):
    sets = {name: load_event_set(name, data) for name in ("ESC-10", "esc50", "urbansound8k", str(data / "esc50"))}
    assert [len(each.labels) for each in sets.values()] == [10, 29, 4, 29]
    assert [len(part) for part in sets["ESC-10"].split(5)] == [320, 80]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("filename,fold,category\na.wav,1,cat\nb.wav,2,hen\n", "lacks 1 of the files in its table: b.wav"),
        ("filename;fold;category\na.wav;1;cat\n", "has no column 'filename'"),
        ("filename,fold,category\na.wav,one,cat\n", "line 2: 'a.wav' needs a label, and a fold"),
        ("filename,fold,category\na.wav,1,cat\n", "has 1 classes"),
    ],
)
def test_a_faulty_data_folder_names_what_is_wrong(tmp_path, table, cause):
    (tmp_path / "meta").mkdir()
    (tmp_path / "meta" / "esc50.csv").write_text(table)
    soundfile.write(tmp_path / "a.wav", silence(1), RATE)
    with pytest.raises(SoundrobotError, match=cause):
        load_event_set(str(tmp_path), tmp_path)


def test_a_typed_stop_outlasts_a_sound_that_had_begun(body):
    behavior = Behavior(body, BehaviorSettings(), Timeouts())
    behavior.on_hearing(10.0, 0.0)
    behavior.on_command(STOP)
    behavior.on_sound(Sound(9.0, 10.0, "crying_baby", 0.9, COME))
    assert behavior.task(0.1).command == STOP
    behavior.on_sound(Sound(10.1, 10.2, "come", 0.9, COME))
    assert behavior.task(0.3).command == COME
