"""Tiny runs of the real recipes."""

import json
import shutil

import numpy as np
import pytest
import soundfile
from scenes import RATE, bursts, sample, soundrobot

from soundrobot.audio.features import LogMelSettings, log_mel
from soundrobot.audio.files import read_mono
from soundrobot.bench.sounds.event_classes import name_clip
from soundrobot.datasets.speech_commands import NEVER_HEARD, SpeechCommands
from soundrobot.recognition.sounds.event_model import EventModel
from soundrobot.recognition.speech.encoder import Encoder
from soundrobot.recognition.speech.phonemes import PHONEMES


@pytest.fixture
def torch():
    return pytest.importorskip("torch", reason="needs the `train` extra")


def test_no_test_speaker_or_never_heard_word_can_train_a_model(data):
    commands = SpeechCommands(data)
    assert not commands.training.keys() & {*NEVER_HEARD, "marvin"}
    trained = {clip.stem.split("_")[0] for clips in commands.training.values() for clip in clips}
    tested = {clip.stem.split("_")[0] for word in commands.training for clip in commands.unheard(word)}
    assert len(tested) > 100
    assert not trained & tested


def test_the_features_are_whispers_but_for_level(torch):
    from transformers import WhisperFeatureExtractor

    clip = sample("house")
    theirs = WhisperFeatureExtractor()(clip, sampling_rate=16_000, padding="longest").input_features[0]
    ours = log_mel(clip, LogMelSettings(range_db=80))[:, : theirs.shape[1]]
    assert ours - ours.max() == pytest.approx(theirs - theirs.max(), abs=2e-3)


def test_an_encoder_trains_and_runs_without_torch(torch, data, tmp_path):
    if not shutil.which("espeak-ng"):
        pytest.skip("needs eSpeak NG: apt install espeak-ng")
    few = tmp_path / "data"
    speakers = sorted((data / "librispeech").glob("*/*/"), key=lambda folder: int(folder.name))
    chapters = [next(speaker.iterdir()) for speaker in speakers[:1] + speakers[-14:]]
    chosen = [
        *(data / "speech_commands").glob("*.txt"),
        *(data / "speech_commands").glob("dog/*"),
        *(data / "speech_commands").glob("cat/[01]*"),
        *(data / "speech_commands").glob("five/*"),
        *(data / "speech_commands").glob("_*/pink*"),
        *(data / "esc50").glob("meta/*"),
        *(data / "esc50").glob("audio/1-100032*"),
        *(data / "noise").glob("wind.*"),
        next((data / "nsynth").rglob("*-060-*")),
        *(path for chapter in chapters for path in [min(chapter.glob("*-*-*")), *chapter.glob("*.txt")]),
    ]
    for path in chosen:
        (few / path.relative_to(data)).parent.mkdir(parents=True, exist_ok=True)
        (few / path.relative_to(data)).symlink_to(path.resolve())
    (tmp_path / "tiny.yaml").write_text(
        "kind: encoder\nsteps: 3\nbatch_frames: 800\nbase_model: openai/whisper-tiny.en\n"
        "mixtures: [{share: 1, frames: [88, 200], sources: "
        "{recorded: 2, spliced: 2, read: 2, espeak: 2, other: 1, everyday: 1}}]\n"
        "synthesis: {kokoro_voices: none, clips: {espeak: 12}, focus_words: {house: 1}, common_words: 300}"
    )
    ran = soundrobot("train", tmp_path / "tiny.yaml", "--data", few, "--work", tmp_path)
    assert ran.returncode == 0, ran.stderr
    encoder = Encoder(tmp_path / "model")
    assert encoder.pronounce("house", {}) == "hWs"
    assert encoder.encode(np.ones(192_000, "f")).frames.shape == (600, len(PHONEMES))


@pytest.fixture
def two_classes(tmp_path):
    """A folder for each class, with clips that are shorter than the models' window."""
    for number in range(5):
        hum = 0.1 * np.sin(2 * np.pi * (200 + 10 * number) * np.arange(RATE) / RATE)
        for label, clip in (("hum", hum), ("hiss", bursts(1, number))):
            (tmp_path / "mine" / label).mkdir(parents=True, exist_ok=True)
            soundfile.write(tmp_path / "mine" / label / f"{number}.wav", clip, RATE)
    return tmp_path / "mine"


@pytest.mark.parametrize(
    "recipe",
    ["kind: attentivenet\nepochs: 40\nbatch_size: 8", "kind: events\nwindows: 120\nsteps: 60\nother_sounds: 20"],
    ids=["attentivenet", "events"],
)
def test_a_model_learns_a_users_own_sounds(torch, data, two_classes, tmp_path, recipe):
    (tmp_path / "tiny.yaml").write_text(recipe)
    ran = soundrobot("train", tmp_path / "tiny.yaml", "--sounds", two_classes, "--data", data, "--work", tmp_path)
    assert ran.returncode == 0, ran.stderr
    model = EventModel(tmp_path / "model")
    assert [name_clip(model, read_mono(two_classes / label / "4.wav")) for label in ("hum", "hiss")] == ["hum", "hiss"]


@pytest.mark.parametrize("attention", [True, False], ids=["AttentiveNet", "EnvNet"])
def test_the_published_networks_train_and_export(torch, two_classes, tmp_path, attention):
    from soundrobot.training.recipes import read_recipe, train

    recipe = read_recipe("attentivenet-paper")[0] | {"epochs": 1, "batch_size": 4}
    recipe["network"] |= {"attention": attention, "hidden_size": 32}
    (tmp_path / "paper.yaml").write_text(json.dumps(recipe))
    train(str(tmp_path / "paper.yaml"), tmp_path, tmp_path, tmp_path / "model", 0, str(two_classes))
    activations = EventModel(tmp_path / "model").activations(bursts(2.5).astype("f")[:, None])
    assert activations.shape == (25, 3)
    assert (np.ptp(activations[:, 0]) > 1e-4) == attention
