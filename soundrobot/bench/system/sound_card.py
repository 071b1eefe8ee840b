"""A virtual sound card that runs in real time, and can be muted and unplugged."""

import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import soundfile

from soundrobot.core.errors import SoundrobotError
from soundrobot.core.types import SAMPLE_RATE, Array

_HISS_VOLUME = 7000  # PulseAudio's scale is cubic: this is about -63 dB.


class VirtualSoundCard:
    """A private PulseAudio server. It is the default microphone of any process that is given `environment`."""

    def __init__(self, *, hiss: bool = True) -> None:
        if not shutil.which("pulseaudio"):
            raise SoundrobotError("This needs a virtual sound card: `sudo apt install pulseaudio libasound2-plugins`.")
        self._folder = tempfile.TemporaryDirectory()
        self._hisses = hiss
        self._home = home = Path(self._folder.name)
        (home / ".asoundrc").write_text("pcm.!default { type pulse }")
        self.environment = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR"), str(home))
        self.environment["PULSE_SERVER"] = f"unix:{home / 'socket'}"
        socket = f"-Lmodule-native-protocol-unix socket={home / 'socket'} auth-anonymous=1"
        self._processes = [self._start("pulseaudio", "-n", "--exit-idle-time=-1", socket)]
        while self._start("pactl", "info").wait():
            if self._processes[0].poll() is not None:
                raise SoundrobotError("PulseAudio did not start.")
            time.sleep(0.05)
        self.plug_in()

    def __enter__(self) -> "VirtualSoundCard":
        return self

    def __exit__(self, *_: object) -> None:
        for process in reversed(self._processes):
            process.terminate()
            process.wait()
        self._folder.cleanup()

    def play(self, samples: Array) -> None:
        soundfile.write(self._home / "played.wav", samples, SAMPLE_RATE)
        self._run("paplay", str(self._home / "played.wav"))

    def mute(self, muted: bool = True) -> None:
        self._run("pactl", "set-source-mute", "@DEFAULT_SOURCE@", str(int(muted)))

    def unplug(self) -> None:
        self._run("pactl", "unload-module", "module-null-sink")

    def plug_in(self) -> None:
        self._run("pactl", "load-module", "module-null-sink", "rate=48000", "norewinds=1")
        if self._hisses:
            noise = ("--raw", "--rate=48000", "--latency-msec=500", f"--volume={_HISS_VOLUME}", "/dev/urandom")
            self._processes.append(self._start("pacat", *noise))

    def _run(self, *command: str) -> None:
        if self._start(*command).wait():
            raise SoundrobotError(f"The virtual sound card refused `{' '.join(command)}`.")

    def _start(self, *command: str) -> subprocess.Popen[bytes]:
        quiet = subprocess.DEVNULL
        return subprocess.Popen(command, env=os.environ | self.environment, stdout=quiet, stderr=quiet)
