import av
import numpy as np
import pytest
from scenes import RATE, sample

from soundrobot.core.errors import SoundrobotError
from soundrobot.core.poses import Pose
from soundrobot.core.records import AudioBlock
from soundrobot.runtime.settings import resolve
from soundrobot.scoring.outcomes import Move
from soundrobot.sim.session import Session


def session_with(**sim):
    settings = resolve(None, {f"sim.{name}": value for name, value in {"headless": True, **sim}.items()})
    return Session(settings, lambda _: None)


def test_the_video_has_the_word_when_it_was_said_in_codecs_that_browsers_play(tmp_path):
    session = session_with(video=tmp_path / "run.mp4", scene="open")
    for tick in range(30):
        if tick == 10:
            session.on_voice(AudioBlock(sample("house")[:, None], 0.0))
        session.tick()
        session.film()
    session.close()
    with av.open(tmp_path / "run.mp4") as video:
        assert [stream.codec_context.name for stream in video.streams] == ["h264", "aac"]
        sound = np.concatenate([frame.to_ndarray()[0] for frame in video.decode(audio=0)])
    assert np.abs(sound[: RATE // 2]).max() < 0.05 < np.abs(sound[RATE // 2 :]).max()


def test_a_talker_who_is_moved_stays_in_the_room_and_off_the_robot():
    session = session_with(scene="open")
    session.on_move(Move(1e6, -1.0))
    talker = session.floor_plan().talker
    assert (talker.x_m, talker.y_m) == pytest.approx((3.2, -1.0))
    session.on_move(Move(0.0, 0.01))
    assert Pose().step_to(session.floor_plan().talker).range_m == pytest.approx(0.5)
    with pytest.raises(SoundrobotError, match="no other sound"):
        session.on_move(Move(1.0, 1.0, other=0))
    session.close()
