import h5py
import numpy as np
import pytest
import soundfile
from scenes import RATE, from_direction, soundrobot, spoken, with_noise

from soundrobot.audio.arrays import load_array
from soundrobot.audio.responses import ArrayResponse
from soundrobot.core.errors import SoundrobotError
from soundrobot.localization.calibration import calibrate


def recordings(array, yaw_deg, left_deg=82):
    """From someone who stands, and only roughly to the left."""
    dry = spoken("cylinder", 0.2, "house", 0.2, "marvin")
    return [with_noise(from_direction(dry, array.microphones_m, deg - yaw_deg, 45), 0.003) for deg in (0, left_deg)]


@pytest.mark.parametrize(
    ("name", "yaw_deg"), [("respeaker", -135), ("respeaker", 17), ("respeaker", 90), ("stereo", 12), ("ps3eye", -20)]
)
def test_the_mounting_angle_is_found_within_three_degrees(name, yaw_deg):
    array = load_array(name)
    found = calibrate(array, *recordings(array, yaw_deg))
    assert found.yaw_deg == pytest.approx(yaw_deg, abs=3)
    assert list(found.channels) == array.device_channels


@pytest.mark.parametrize(
    ("name", "order"), [("stereo", [1, 0]), ("respeaker", [0, 3, 2, 1]), ("respeaker", [1, 0, 2, 3])]
)
def test_after_calibration_swapped_channels_give_the_right_bearing(tmp_path, name, order):
    array = load_array(name)
    (tmp_path / "mine.yaml").write_text(
        f"# My array\nyaw_deg: 5  # A guess\nmicrophones_m: {np.array(array.microphones_m).tolist()}\n"
    )
    call = with_noise(from_direction(spoken("house"), array.microphones_m, -50))
    for file, samples in zip(("front", "left", "call"), (*recordings(array, 0), call), strict=True):
        soundfile.write(tmp_path / f"{file}.wav", samples[:, order], RATE)
    ran = soundrobot("calibrate", "--array", "mine.yaml", "--front", "front.wav", "--left", "left.wav", cwd=tmp_path)
    assert "swapped" in ran.stdout
    assert "# A guess" in (tmp_path / "mine.yaml").read_text()
    heard = soundrobot("listen", "call.wav", "--array", "mine.yaml", cwd=tmp_path).stdout
    assert any(f"from {degrees}° right" in heard for degrees in range(47, 54))


def test_recordings_that_cannot_calibrate_are_named():
    array = load_array("respeaker")
    front, left = recordings(array, 0)
    faults = {
        "not a quarter turn apart": (front, front),
        "microphone 2 is dead": (front * [1, 1, 0, 1], left),
        "Too little was heard from the left": (front, with_noise(0 * left)),
    }
    for cause, pair in faults.items():
        with pytest.raises(SoundrobotError, match=cause):
            calibrate(array, *pair)


def test_a_sofa_file_of_another_kind_is_named(tmp_path):
    with h5py.File(tmp_path / "room.sofa", "w") as sofa:
        sofa.attrs["SOFAConventions"] = "SingleRoomDRIR"
    with pytest.raises(SoundrobotError, match="of kind SingleRoomDRIR"):
        ArrayResponse(load_array("head").model_copy(update={"hrir": tmp_path / "room.sofa"}), np.ones(1))
