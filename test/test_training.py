"""Tiny runs of the real recipes."""

import shutil

import numpy as np
import pytest
from scenes import sample, soundrobot

from soundrobot.audio.features import LogMelSettings, log_mel
from soundrobot.control.images import prepare_image
from soundrobot.control.policy import Policy
from soundrobot.datasets.speech_commands import NEVER_HEARD, SpeechCommands
from soundrobot.recognition.encoder import Encoder
from soundrobot.recognition.phonemes import PHONEMES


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


def test_a_policy_trains_resumes_and_runs_without_torch(torch, tmp_path):
    recipe = tmp_path / "tiny.yaml"
    recipe.write_text(
        "kind: policy\nvision: {pictures: 32, steps: 3, batch_size: 8}\n"
        "imitation: {rounds: 1, moves_a_round: 480, updates_a_round: 3}"
    )
    actions = []
    for _ in range(2):
        ran = soundrobot("train", recipe, "--work", tmp_path)
        assert ran.returncode == 0, ran.stderr
        policy = Policy(tmp_path / "model")
        actions.append(
            policy.decide(np.zeros((480, 640, 3), np.uint8), np.zeros(2, "f"), "cone", policy.blank_memory).action
        )
    assert "step" not in ran.stderr
    assert actions[0].tolist() == actions[1].tolist()
    assert "another recipe or seed" in soundrobot("train", recipe, "--work", tmp_path, "--seed", 1).stderr


@pytest.mark.parametrize("parts", [{}, {"cell": "lstm", "fusion": "sum"}], ids=str)
def test_the_exported_policy_steps_as_the_network_runs_a_sequence(torch, tmp_path, parts):
    from soundrobot.training.policy_network import NetworkSettings, PolicyNetwork
    from soundrobot.training.policy_training import export_policy

    settings, rng = NetworkSettings(**parts), np.random.default_rng(0)
    network = PolicyNetwork(settings).eval()
    pictures, states = rng.integers(256, size=(4, 96, 128, 3), dtype=np.uint8), rng.normal(0, 0.2, (4, 2)).astype("f")
    export_policy(network, settings, tmp_path)
    policy = Policy(tmp_path)
    memory = policy.blank_memory
    with torch.no_grad():
        columns = network.vision(
            torch.tensor(np.stack([prepare_image(picture, settings.image) for picture in pictures]))
        )
        concept = network.controller.concepts(torch.tensor([2]))
        expected = network.controller(columns[None], torch.tensor(states)[None], concept, torch.tensor(memory))[0][0]
    for picture, state, action in zip(pictures, states, expected.numpy(), strict=True):
        decision = policy.decide(picture, state, "cone", memory)
        memory = decision.memory
        assert decision.action == pytest.approx(action, abs=1e-4)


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
        "kind: encoder\nbatch_size: 8\n"
        "stages: [{steps: 3, shares: {recorded: 0.2, read: 0.2, espeak: 0.2, other: 0.2, everyday: 0.2}}]\n"
        "synthesis: {kokoro_voices: none, clips: {espeak: 12}, focus_words: {house: 1}, common_words: 300}"
    )
    ran = soundrobot("train", tmp_path / "tiny.yaml", "--data", few, "--work", tmp_path)
    assert ran.returncode == 0, ran.stderr
    encoder = Encoder(tmp_path / "model")
    assert encoder.pronounce("the house") == "ðəhWs"
    assert encoder.phonemes(np.ones(24_000, "f")).shape == (75, len(PHONEMES))
