"""Random commands at full speed in the arena, with the obstacle stop and without."""

import math
from collections.abc import Iterator

import numpy as np

from soundrobot.bench.run import Run
from soundrobot.bodies.actuator import MotorSettings
from soundrobot.bodies.base import load_base
from soundrobot.bodies.body import TICK_S
from soundrobot.core.progress import progress
from soundrobot.core.records import Scan, Velocity
from soundrobot.scoring.figures import Figure, rate
from soundrobot.sim.scenery import layouts, looks
from soundrobot.sim.worlds.base import TICKS_A_SCAN, World

_EPISODE_S = 20.0
_RANGE_NOISE_M = 0.005


def measure(run: Run) -> Iterator[Figure]:
    body = load_base(run.settings.robot)
    episodes = run.count or 200
    world = World(body, layouts.arena(run.rng()), looks.plain(run.rng(), 4))
    outcomes = {}
    for guarded in (True, False):
        outcomes[guarded] = np.array(
            [
                wild_driving(world, run.rng(number), run.settings.motors if guarded else None, lds_01=number % 2 == 0)
                for number in progress(range(episodes), "Driving")
            ]
        )
    world.close()
    yield Figure("Contacts, with the guard", int(outcomes[True][:, 0].sum()), "", episodes)
    yield Figure("Distance an episode, with the guard", round(float(outcomes[True][:, 1].mean()), 2), " m", episodes)
    yield rate("Episodes with a contact, without the guard", (outcomes[False][:, 0] > 0).tolist())


def wild_driving(
    world: World, rng: np.random.Generator, guard: MotorSettings | None, lds_01: bool
) -> tuple[int, float]:
    """Returns the contacts, and the distance driven. Each scan arrives a tick late."""
    body = world.body
    (commands_rng, lidar_rng) = (np.random.default_rng(seed) for seed in rng.integers(2**32, size=2))
    world.reset(layouts.arena(rng), looks.plain(rng, 4))
    motors = body.actuator(guard or MotorSettings())
    travelled_m = 0.0
    held_until_s = 0.0
    began_s = world.now_s
    full_speed = [
        Velocity(forward * body.max_speed_m_s, turn * body.max_turn_rad_s)
        for forward in (-1, 0, 1)
        for turn in (-1, 0, 1)
        if forward or turn
    ]
    scan: Scan | None = None
    while world.now_s - began_s < _EPISODE_S and (guard or not world.collisions):
        if world.now_s >= held_until_s:
            wanted = full_speed[commands_rng.integers(8)]
            held_until_s = world.now_s + commands_rng.uniform(1, 3)
        motors.on_odometry(world.odometry(), world.now_s)
        if scan:
            motors.on_scan(scan, world.now_s)
        due = world.ticks % (TICKS_A_SCAN if lds_01 else 2) == 0
        scan = _scan(world, lidar_rng, lds_01) if due and guard else None
        motors.on_motion(wanted, world.now_s)
        world.drive((motors.command(world.now_s) if guard else None) or wanted)
        world.tick()
        travelled_m += abs(world.velocity.forward_m_s) * TICK_S
    return world.collisions, travelled_m


def _scan(world: World, rng: np.random.Generator, lds_01: bool) -> Scan:
    """The later lidars give 152-234 beams from a varying angle, and lose 8-56% of them, as in real bags."""
    if lds_01:
        scan = world.scan()
        angles_rad = scan.angles_rad
        ranges_m = scan.ranges_m
    else:
        lidar = world.body.lidar
        beams = int(rng.integers(152, 235))
        angles_rad = (np.arange(beams) + rng.random()) * math.tau / beams
        ranges_m, _ = world.cast(lidar.forward_m, lidar.height_m, angles_rad)
        kept = (ranges_m > lidar.blind_m) & (rng.random(beams) > rng.uniform(0.08, 0.56))
        angles_rad = angles_rad[kept]
        ranges_m = ranges_m[kept]
    return Scan(angles_rad, ranges_m + rng.normal(0, _RANGE_NOISE_M, len(ranges_m)))
