import math

import numpy as np
import pyroomacoustics
import pytest
import soundfile
from scenes import RATE, bursts, spoken, talk

from soundrobot.audio.arrays import load_array
from soundrobot.audio.levels import rms
from soundrobot.bodies.body import load_body
from soundrobot.core.angles import for_people
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.poses import Pose
from soundrobot.core.records import STILL, Velocity
from soundrobot.localization.localizer import Localizer, LocalizerSettings
from soundrobot.runtime.settings import RoomSettings, StackSettings, resolve
from soundrobot.sim.acoustics import SPEECH_RMS, Emitter, Room
from soundrobot.sim.episodes import Episodes, run_spoken
from soundrobot.sim.noises import recording
from soundrobot.sim.scenery import layouts
from soundrobot.sim.simulation import Simulation
from soundrobot.sim.worlds.choice import build_world

SQUARE = load_array("respeaker")


@pytest.fixture
def simulate():
    rng = np.random.default_rng(0)
    world = build_world(load_body("turtlebot"), layouts.open_floor().with_talker(0.5, 1.7), rng)
    yield lambda **room: Simulation(world, RoomSettings(snr_db=60, **room), SQUARE, rng)
    world.close()


def hear(simulation, seconds):
    """The level against a spoken file's, and the bearing."""
    localizer = Localizer(SQUARE, LocalizerSettings())
    blocks = [simulation.tick() for _ in range(round(seconds * 20))]
    for block in blocks:
        localizer.on_audio(block)
    bearing = localizer.bearing(blocks[4].start_s, blocks[-1].end_s)
    return 20 * math.log10(rms([block.samples for block in blocks[4:]]) / SPEECH_RMS), for_people(bearing.azimuth_rad)


def test_a_television_plays_on_at_its_level_from_its_place_and_can_be_moved(simulate, tmp_path):
    soundfile.write(tmp_path / "news.wav", bursts(0.6), RATE)
    simulation = simulate(others=[{"file": tmp_path / "news.wav", "from_deg": -120, "level_db": -7}])
    assert hear(simulation, 2) == (pytest.approx(-7, abs=1), pytest.approx(-120, abs=4))
    simulation.move_other(0, Pose(0, 1.5))
    assert hear(simulation, 1)[1] == pytest.approx(90, abs=4)


def test_a_talker_who_is_moved_is_heard_and_seen_there(simulate):
    simulation = simulate()
    simulation.move_talker(Pose(-1, -1))
    simulation.say(bursts(1))
    assert hear(simulation, 1)[1] == pytest.approx(-135, abs=4)
    assert [thing.pose.x_m for thing in simulation.world.layout.things] == pytest.approx([-1, -1])


def test_the_gears_follow_the_wheels(simulate):
    simulation = simulate(gears_db=-10)
    levels_db = []
    for velocity in (Velocity(0.2), Velocity(0.05), STILL):
        simulation.world.drive(velocity)
        hear(simulation, 1)
        levels_db.append(hear(simulation, 2)[0])
    assert levels_db[0] == pytest.approx(-10, abs=1.5)
    assert -22 < levels_db[1] < -15
    assert levels_db[2] < -55


def test_a_small_live_room_has_its_reverberation_time():
    settings = RoomSettings(size_m=(2.6, 3, 2.3), rt60_s=0.8)
    place = Pose(1.9, 0.5)
    room = Room(settings, SQUARE, 0.2, np.random.default_rng(0), around=[Pose(), place])
    impulse = Emitter(room, Pose(), place, 1.5).impulse(Pose())[:, 0]
    assert pyroomacoustics.experimental.measure_rt60(impulse, RATE, 20) == pytest.approx(0.8, abs=0.15)
    assert room.inside(place, 0) - room.inside(Pose(), 0) == pytest.approx([1.9, 0.5, 0])


def test_a_room_that_cannot_hold_its_sounds_and_a_silent_file_are_refused(tmp_path):
    with pytest.raises(SoundrobotError, match=r"need a room 3\.6 m across"):
        resolve(None, {"sim.room.size_m": [3, 3, 2.4], "sim.room.others": [{"file": "news.wav"}]})
    soundfile.write(tmp_path / "nothing.wav", np.zeros(RATE), RATE)
    with pytest.raises(SoundrobotError, match="is silent"):
        recording(tmp_path / "nothing.wav")


def test_a_robot_with_rattling_gears_comes_to_the_caller_and_not_to_a_television(tmp_path):
    soundfile.write(tmp_path / "news.wav", talk(8), RATE)
    room = {"others": [{"file": str(tmp_path / "news.wav"), "from_deg": -20, "level_db": -6}], "gears_db": -10}
    settings = StackSettings(array="respeaker", sim={"room": room})
    with Episodes(settings) as episodes:
        episode = episodes.episode(layouts.open_floor().with_talker(1.5, 1.2), np.random.default_rng(0))
        (score,) = run_spoken(*episode, [spoken(1.0, "come")], settings.sim)
    assert (score.command, score.reached) == ("come", "talker")
