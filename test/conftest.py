import ctypes.util
import os
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import pytest
import soundfile

from soundrobot.control.body import load_base
from soundrobot.runtime.hearing import load_recognizer
from soundrobot.runtime.settings import StackSettings

os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
os.environ.pop("DISPLAY", None)


@pytest.fixture(scope="session")
def data():
    if "SOUNDROBOT_DATA" not in os.environ:
        pytest.skip("needs public recordings: set SOUNDROBOT_DATA to their folder")
    return Path(os.environ["SOUNDROBOT_DATA"])


@pytest.fixture(scope="session")
def recognizer():
    return load_recognizer(StackSettings())


@pytest.fixture(scope="session")
def body():
    return load_base()


@pytest.fixture
def sound_card(monkeypatch):
    """A private PulseAudio server whose default microphone hears whatever the returned function is given."""
    if not (shutil.which("pulseaudio") and ctypes.util.find_library("portaudio")):
        pytest.skip("needs a virtual sound card: apt install pulseaudio libasound2-plugins libportaudio2")
    with tempfile.TemporaryDirectory() as home:
        socket = Path(home) / "socket"
        (Path(home) / ".asoundrc").write_text("pcm.!default { type pulse }")
        for name in ("HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR"):
            monkeypatch.setenv(name, home)
        monkeypatch.setenv("PULSE_SERVER", f"unix:{socket}")
        modules = [
            f"-Lmodule-native-protocol-unix socket={socket} auth-anonymous=1",
            "-Lmodule-null-sink rate=48000 norewinds=1",
        ]
        with subprocess.Popen(
            ["pulseaudio", "-n", "--exit-idle-time=-1", *modules], stderr=subprocess.DEVNULL
        ) as server:
            while (
                server.poll() is None and subprocess.run(["pactl", "info"], capture_output=True, check=False).returncode
            ):
                time.sleep(0.05)

            def play(samples):
                soundfile.write(Path(home) / "played.wav", samples, 16_000)
                subprocess.run(["paplay", Path(home) / "played.wav"], check=True, timeout=30)

            yield play
            server.terminate()


@pytest.fixture(autouse=True)
def time_limit():
    """Tests of processes wait for their output, which a fault could make a wait for ever."""
    signal.signal(signal.SIGALRM, lambda *_: pytest.fail("no result after three minutes"))
    signal.alarm(180)
    yield
    signal.alarm(0)


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    """CI provides everything, so a skip there hides a test that did not run."""
    report = (yield).get_result()
    if report.skipped and os.environ.get("SOUNDROBOT_NO_SKIPS"):
        report.outcome = "failed"
