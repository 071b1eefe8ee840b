"""Each thing that a command writes appears whole or not at all, and an older one stays."""

import av
import numpy as np
import pytest
import soundfile
from scenes import RATE, from_direction, spoken, with_noise

from soundrobot.audio.arrays import load_array
from soundrobot.bags import audio_files
from soundrobot.bags.reading import Bag
from soundrobot.bags.writing import BagWriter
from soundrobot.checkup.calibrating import write_values
from soundrobot.cli.main import app
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.records import AudioBlock
from soundrobot.sim.video import Video


@pytest.fixture
def folder(tmp_path, monkeypatch):
    array = load_array("stereo")
    soundfile.write(tmp_path / "a.wav", with_noise(from_direction(spoken("house"), array.microphones_m, 20)), RATE)
    audio_files.import_audio(tmp_path / "a.wav", tmp_path / "bag", array)
    for name in ("older.html", "older.svg", "older.mp4", "older.avi"):
        (tmp_path / name).write_text("older")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize(
    "arguments",
    [
        "audio export bag new.wav",
        "audio export bag new.flac",
        "audio import a.wav new",
        "evaluate bag --report older.html",
        "listen a.wav --array stereo --plot older.svg",
        "listen a.wav --plot-events older.svg",
    ],
)
def test_a_full_disk_gives_a_message_and_changes_no_file(folder, full_disk, arguments):
    before = contents(folder)
    with pytest.raises(SoundrobotError, match=r"Cannot write (the bag )?(new|older)"), full_disk(10_000):
        app(arguments.split(), standalone_mode=False)
    assert contents(folder) == before


@pytest.mark.parametrize("arguments", ["audio export bag new.wav", "audio import a.wav new"])
def test_ctrl_c_leaves_nothing(folder, monkeypatch, arguments):
    def interrupted(items, _description):
        yield next(items)
        raise KeyboardInterrupt

    before = contents(folder)
    monkeypatch.setattr(audio_files, "progress", interrupted)
    assert app(arguments.split(), standalone_mode=False) == 130
    assert contents(folder) == before


def test_a_calibration_that_cannot_be_saved_leaves_the_array(tmp_path, full_disk):
    text = f"# {'x' * 10_000}\nmicrophones_m: [[0, 0.1, 0], [0, 0, 0]]\n"
    (path := tmp_path / "mine.yaml").write_text(text)
    with pytest.raises(SoundrobotError, match="Cannot write"), full_disk(10_000):
        write_values({"yaw_deg": 5.0}, path, path)
    assert contents(tmp_path) == {path: text.encode()}


def film(path):
    picture = np.random.default_rng(0).integers(0, 255, (336, 448, 3), np.uint8)
    video = Video(path, (448, 336))
    try:
        for _ in range(5):
            video.add_sound(np.zeros(1600, np.float32))
            video.add_picture(picture)
    finally:
        video.close()


@pytest.mark.parametrize("name", ["older.mp4", "older.avi"])
def test_a_video_replaces_an_older_one_only_when_it_is_whole(folder, full_disk, name):
    before = contents(folder)
    with pytest.raises(SoundrobotError, match="Cannot write"), full_disk(10_000):
        film(folder / name)
    assert contents(folder) == before
    film(folder / name)
    with av.open(name) as video:
        assert [frame.time for frame in video.decode(video=0)] == pytest.approx([0, 0.1, 0.2, 0.3, 0.4])


def test_a_recording_keeps_what_fitted_and_says_that_it_was_cut_short(tmp_path, full_disk):
    def record():
        with BagWriter(tmp_path / "bag", "/") as bag:
            for second in range(20):
                bag.write_audio(AudioBlock(np.zeros((RATE, 1), np.float32), second))
                bag.commit()

    with pytest.raises(SoundrobotError, match="Cannot write the bag"), full_disk(200_000):
        record()
    bag = Bag(tmp_path / "bag")
    assert len(list(bag.audio())) >= 4
    assert not bag.storage.whole


def test_a_path_may_start_with_a_tilde_that_no_shell_expanded(folder, monkeypatch):
    monkeypatch.setenv("HOME", str(folder))
    app(["audio", "export", "~/bag", "~/out.wav"], standalone_mode=False)
    assert (folder / "out.wav").is_file()
