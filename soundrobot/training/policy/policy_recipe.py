"""The keys of a policy's recipe. Its stages run in order: vision, imitation, PPO. Each is optional."""

from typing import Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from soundrobot.core.settings import Settings, UserPath
from soundrobot.sim.environment import Rewards
from soundrobot.training.policy.policy_network import NetworkSettings, PolicyNetwork

Part = Literal["vision", "controller", "sound"]
_KUKAS_REWARDS = ("tip_per_m", "tip_logarithm", "above_block")


class Losses(Settings):
    """The weights of the paper's equation 1. In imitation, the teacher's actions take the place of L_pg."""

    policy: NonNegativeFloat = 1.0
    sound: NonNegativeFloat = 1.0
    objects: NonNegativeFloat = 0.5
    target: NonNegativeFloat = 0.5
    arrived: NonNegativeFloat = Field(default=0.5, description="Not the paper's: it is how a task knows to end")


class VisionRecipe(Settings):
    pictures: PositiveInt
    steps: PositiveInt
    batch_size: int = Field(default=64, ge=2)
    learning_rate: PositiveFloat = 3e-3


class ImitationRecipe(Settings):
    rounds: PositiveInt
    moves_a_round: NonNegativeInt
    updates_a_round: PositiveInt
    batch_size: int = Field(default=24, ge=2)
    learning_rate: PositiveFloat = 3e-3


class PpoRecipe(Settings):
    """The defaults are the published ones, but for the last three."""

    steps: PositiveInt
    episode_steps: PositiveInt | None = Field(default=None, description="By default, the task's own")
    learning_rate: PositiveFloat = 8e-6
    clip: PositiveFloat = 0.2
    epochs: PositiveInt = 4
    minibatches: PositiveInt = 2
    discount: float = Field(default=0.99, gt=0, lt=1)
    gae_lambda: float = Field(default=0.95, ge=0, le=1)
    entropy: NonNegativeFloat = 0.01
    value: NonNegativeFloat = 0.5
    largest_gradient: PositiveFloat = 0.5
    first_spread: PositiveFloat = Field(default=0.6, description="The actions' standard deviation, at the start")
    critic_learning_rate: PositiveFloat = 1e-3
    reward_scale: PositiveFloat = 0.02


class PolicyRecipe(Settings):
    robot: Literal["turtlebot", "kuka"] = "turtlebot"
    sounds: str | None = Field(default=None, description="With none, each target has one learnt concept")
    sounds_a_batch: int = Field(default=32, ge=2, description="For L_s, which needs more than a few episodes have")
    base: str | None = Field(default=None, description="A recipe, or the folder of a finished run, to start from")
    inherit: tuple[Part | Literal["lessons"], ...] = ("vision", "controller", "sound", "lessons")
    frozen: tuple[Part, ...] = ()
    environments: int = Field(default=8, ge=1, le=256)
    randomize: bool = True
    textures: UserPath | None = None
    network: NetworkSettings = NetworkSettings()
    losses: Losses = Losses()
    rewards: Rewards = Rewards()
    vision: VisionRecipe | None = None
    imitation: ImitationRecipe | None = None
    ppo: PpoRecipe | None = None

    @property
    def inherited(self) -> set[str]:
        return set(self.inherit) if self.base else set()

    def new_network(self) -> PolicyNetwork:
        return PolicyNetwork(self.network, hears=bool(self.sounds), has_heading=self.robot == "turtlebot")

    @model_validator(mode="after")
    def _can_learn(self) -> "PolicyRecipe":
        if not (self.imitation or self.ppo or "controller" in self.inherited):
            raise ValueError("a policy needs `imitation` or `ppo`, to learn to move")
        if self.imitation and not (self.vision or "vision" in self.inherited):
            raise ValueError("`imitation` does not train vision, so it needs `vision` or a `base`")
        if "lessons" in self.inherited and (self.vision or "vision" not in self.inherited):
            raise ValueError("lessons hold what the base's vision saw, so they need that vision: change `inherit`")
        if self.imitation and not (self.imitation.moves_a_round or "lessons" in self.inherited):
            raise ValueError("imitation.moves_a_round can be 0 only with a base's lessons")
        if self.ppo and self.ppo.minibatches > self.environments:
            raise ValueError("a minibatch is made of whole episodes, so ppo.minibatches cannot exceed `environments`")
        if untrained := set(self.frozen) - self.inherited - ({"vision"} if self.vision else set()):
            raise ValueError(f"'{min(untrained)}' is frozen, but nothing has trained it")
        if "controller" in self.frozen and (not self.sounds or "sound" in self.frozen):
            raise ValueError("with a frozen controller, only a sound interpreter can learn: give `sounds`")
        idle = {key for key in self.rewards.model_fields_set if (key in _KUKAS_REWARDS) != (self.robot == "kuka")}
        if idle or (self.rewards.model_fields_set and not self.ppo):
            cause = (
                f"rewards.{min(idle)} is not one of the {self.robot}'s" if idle else "only `ppo` learns from rewards"
            )
            raise ValueError(f"these rewards would change nothing: {cause}")
        if self.textures and (self.robot == "kuka" or not self.randomize):
            raise ValueError("`textures` are for a TurtleBot with `randomize: true`")
        return self
