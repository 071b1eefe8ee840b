"""Tiny runs of the policy's recipes, and PPO on tasks with known answers."""

import json
import shutil
import subprocess
import time

import cv2
import numpy as np
import pytest
import soundfile
from scenes import RATE, command_line, soundrobot

from soundrobot.core.errors import SoundrobotError
from soundrobot.core.settings import validate
from soundrobot.datasets.command_sets import load_command_set
from soundrobot.recognition.speech.concepts import ConceptModel
from soundrobot.skills.learnt.policy import Policy
from soundrobot.vision.images import prepare_image

torch = pytest.importorskip("torch", reason="needs the `train` extra")

from tensorboard.backend.event_processing.event_accumulator import EventAccumulator  # noqa: E402

from soundrobot.training import recipes  # noqa: E402
from soundrobot.training.policy import ppo  # noqa: E402
from soundrobot.training.policy.episode_commands import EpisodeCommands, SoundCommands  # noqa: E402
from soundrobot.training.policy.parallel_environments import LabelledEnv, open_environments  # noqa: E402
from soundrobot.training.policy.policy_recipe import PolicyRecipe  # noqa: E402
from soundrobot.training.policy.policy_training import export_policy  # noqa: E402

TONES_HZ = {"a": 300, "b": 700, "c": 1500, "d": 3200}
SMALL = {"channels": [4, 4, 4], "column_size": 8, "memory_size": 32}


def tone(hertz):
    return (0.3 * np.sin(2 * np.pi * hertz * np.arange(RATE // 2) / RATE)).astype("f")


@pytest.fixture(scope="module")
def tones(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tones")
    for name, hertz in TONES_HZ.items():
        (folder / name).mkdir()
        for number in range(32):
            soundfile.write(folder / name / f"{number}.wav", tone(hertz + number), RATE)
    return folder


def written(folder, **keys):
    (folder / "recipe.yaml").write_text(json.dumps({"kind": "policy", **keys}))
    return folder / "recipe.yaml"


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """A run that was killed once its vision was saved, and what it said on carrying on."""
    work = tmp_path_factory.mktemp("run")
    cv2.imwrite(str(work / "photo.JPG"), np.full((30, 50, 3), 99, np.uint8))
    stages = {
        "vision": {"pictures": 16, "steps": 3, "batch_size": 8},
        "imitation": {"rounds": 1, "moves_a_round": 1, "updates_a_round": 3},
    }
    recipe = written(work, network=SMALL, environments=2, textures=str(work), **stages)
    with subprocess.Popen(command_line("train", recipe, "--work", work)) as run:
        while run.poll() is None and not (work / "vision.pt").exists():
            time.sleep(0.02)
        run.kill()
    return work, soundrobot("train", recipe, "--work", work)


def test_a_killed_run_carries_on_logs_to_tensorboard_and_runs_without_torch(finished):
    work, ran = finished
    assert ran.returncode == 0, ran.stderr
    assert "vision: step" not in ran.stderr
    assert len(EventAccumulator(str(work / "tensorboard" / "imitation")).Reload().Scalars("target")) == 3
    policy = Policy(work / "model")
    decision = policy.decide(np.zeros((480, 640, 3), np.uint8), np.zeros(2, "f"), "cone", policy.blank_memory)
    assert np.isfinite(decision.action).all()
    with pytest.raises(SoundrobotError, match="another recipe or seed"):
        recipes.train(str(work / "recipe.yaml"), None, work, work / "model", 1)


def test_a_new_interpreter_learns_a_users_sounds_for_a_frozen_controller(finished, tones, tmp_path):
    changes = {"base": str(finished[0]), "imitation": {"updates_a_round": 60, "batch_size": 2}}
    recipes.train("new-sounds", tones, tmp_path, tmp_path / "model", 0, str(tones), changes=changes)
    interpreter = ConceptModel.of(tmp_path / "model")
    commands = [str(interpreter.interpret(tone(hertz + 10)).command) for hertz in TONES_HZ.values()]
    assert commands == ["go_to cube", "go_to sphere", "go_to cone", "go_to cylinder"]
    assert Policy(tmp_path / "model").id == Policy(finished[0] / "model").id


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"robot": "kuka"}, "is for the turtlebot"),
        ({"network": {"memory_size": 16}}, "has no controller of the sizes"),
        ({"format": 7}, "has format 7"),
        ({"format": None}, "is not a checkpoint"),
        ({"losses": {"sonud": 1}}, "losses.sonud: unknown key"),
        ({"rewards": {"above_block": 2}}, "above_block is not one of the turtlebot's"),
        ({"textures": "."}, "no images"),
        ({"sounds": "three"}, "It takes four"),
        ({"sounds": "few"}, "'a' has 8 clips"),
        ({"base": "recipe.yaml"}, "starts from itself"),
    ],
    ids=str,
)
def test_a_bad_recipe_is_named_before_any_work(finished, tones, tmp_path, monkeypatch, keys, cause):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(finished[0], tmp_path / "base", ignore=shutil.ignore_patterns("*.JPG", "model"))
    shutil.copytree(tones, tmp_path / "three", ignore=shutil.ignore_patterns("d"))
    shutil.copytree(tones, tmp_path / "few", ignore=shutil.ignore_patterns("??.wav"))
    keys = {"base": "base", "ppo": {"steps": 1}} | keys
    if "format" in keys:
        version = keys.pop("format")
        torch.save({"format_version": version} if version else [], tmp_path / "base" / "network.pt")
    with pytest.raises(SoundrobotError, match=cause):
        recipes.train(str(written(tmp_path, **keys)), tmp_path, tmp_path / "work", tmp_path / "work" / "model", 0)
    assert not (tmp_path / "work").exists()


@pytest.mark.parametrize("parts", [{}, {"cell": "lstm", "fusion": "sum", "memory_layers": 2}], ids=str)
def test_the_exported_policy_steps_as_the_network_runs_a_sequence(tmp_path, parts):
    recipe = PolicyRecipe(network=SMALL | parts, ppo={"steps": 1})
    rng = np.random.default_rng(0)
    network = recipe.new_network().eval()
    pictures = rng.integers(256, size=(4, 96, 128, 3), dtype=np.uint8)
    states = rng.normal(0, 0.2, (4, 2)).astype("f")
    export_policy(network, recipe, EpisodeCommands(), None, tmp_path)
    policy = Policy(tmp_path)
    memory = policy.blank_memory
    with torch.no_grad():
        columns = network.vision(
            torch.tensor(np.stack([prepare_image(each, recipe.network.image) for each in pictures]))
        )
        concept = network.controller.concepts(torch.tensor([2]))
        expected = network.controller(columns[None], torch.tensor(states)[None], concept).actions[0]
    for picture, state, action in zip(pictures, states, expected.numpy(), strict=True):
        decision = policy.decide(picture, state, "cone", memory)
        memory = decision.memory
        assert decision.action == pytest.approx(action, abs=1e-4)


@pytest.mark.parametrize("name", ["paper-full", "kuka-paper-full"])
def test_at_the_papers_size_the_policys_gradient_reaches_the_sound_and_the_pixels(tones, name):
    values = recipes.read_recipe(name)[0] | {"environments": 2, "ppo": {"steps": 1, "episode_steps": 3}}
    recipe = validate(PolicyRecipe, {key: value for key, value in values.items() if key != "kind"}, name)
    network = recipe.new_network().eval()
    rng = np.random.default_rng(0)
    trainer = ppo.Ppo(network, SoundCommands(load_command_set(str(tones), tones), 5, 2, rng), recipe, recipe.ppo)
    with open_environments(recipe, 3, LabelledEnv) as environments:
        trainer.losses(trainer.roll_out(environments, rng))["policy"].backward()
    assert network.sound.reader.weight_ih_l0.grad.abs().sum() > 0
    assert network.vision.layers[0].weight.grad.abs().sum() > 0
    assert network.sound.label.weight.grad is None


def test_advantages_are_discounted_sums_of_surprises():
    rewards = torch.tensor([[1.0, 0.0, 2.0]])
    values = torch.tensor([[0.5, 0.0, 1.0, 4.0]])
    assert ppo.advantages(rewards, values, 0.5, 1.0).tolist() == [[1.5, 2.0, 3.0]]
    assert ppo.advantages(rewards, values, 0.5, 0.0).tolist() == [[0.5, 0.5, 3.0]]


class Corners:
    """Each target is paid for pushing toward a corner of its own."""

    corners = torch.tensor([[1.0, 1], [1, -1], [-1, 1], [-1, -1]])
    seen = {  # noqa: RUF012
        "image": torch.zeros(8, 8, 8, 3),
        "state": torch.zeros(8, 2),
        "target": torch.arange(8) % 4,
        "objects": torch.zeros(8, 4),
        "status": torch.zeros(8, 2),
    }

    def begin(self, rng):
        return self.seen

    def step(self, actions):
        return self.seen, -(actions - self.corners[self.seen["target"]]).square().sum(dim=1)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        pass


def test_ppo_learns_from_reward_alone_what_each_concept_asks_for(tmp_path, monkeypatch):
    monkeypatch.setattr(ppo, "open_environments", lambda *_: Corners())
    torch.manual_seed(0)
    recipe = PolicyRecipe(
        network=SMALL | {"fusion": "sum", "image": {"width": 8, "height": 8, "first_row": 0}},
        losses={"objects": 0, "target": 0, "arrived": 0},
        ppo={"steps": 8 * 4 * 50, "episode_steps": 4, "learning_rate": 0.003, "discount": 0.1, "reward_scale": 0.2},
    )
    network = recipe.new_network()
    ppo.Ppo(network, EpisodeCommands(), recipe, recipe.ppo).fit(tmp_path, 0)
    concepts = network.controller.concepts.weight
    memory = torch.zeros(4, network.controller.memory_size)
    actions = network(Corners.seen["image"][:4], torch.zeros(4, 2), concepts, memory)[0]
    assert actions.detach().numpy() == pytest.approx(Corners.corners.numpy(), abs=0.6)


@pytest.mark.parametrize(
    ("name", "source"),
    [("digits", "_"), ("notes", "-"), ("urban", "-"), ("mix", "_nohash")],
)
def test_no_speaker_instrument_or_recording_both_trains_and_tests(data, name, source):
    sounds = load_command_set(name, data)
    for fold in sounds.folds:
        trained = {each.path.stem.split(source)[0] for each in sounds.transposed(sounds.training(fold))}
        tested = [each for sound in sounds.targets for each in sounds.unheard(sound) if each.fold == fold]
        assert len(tested) > 30
        assert not trained & {each.path.stem.split(source)[0] for each in tested}


def test_the_papers_own_words_are_named_as_too_few(data):
    with pytest.raises(SoundrobotError, match=r"'two' has \d+ clips to train on"):
        load_command_set("wordset1", data).training(1)
