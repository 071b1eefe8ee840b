"""Every download comes from a server on loopback, as a tiny archive with the official one's inner layout."""

import hashlib
import io
import subprocess
import sys
import tarfile
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import numpy as np
import pytest
import soundfile
from typer import Typer
from typer.testing import CliRunner

from soundrobot.audio.files import audio_in, read_mono
from soundrobot.cli.data import data as data_commands
from soundrobot.core.errors import SoundrobotError
from soundrobot.datasets import librispeech
from soundrobot.datasets.esc50 import everyday_sounds
from soundrobot.datasets.event_sets import load_event_set
from soundrobot.datasets.noise import RESTAURANT, held_out_noise, noise_files
from soundrobot.datasets.official import RELEASES
from soundrobot.datasets.speech_commands import SpeechCommands

pytest.importorskip("pooch", reason="needs the `data` extra")

APP = Typer()
APP.add_typer(data_commands, name="data")


def sound(kind):
    file = io.BytesIO()
    soundfile.write(file, np.zeros(160), 16_000, format=kind)
    return file.getvalue()


WAV = sound("WAV")
FLAC = sound("FLAC")
OGG = sound("OGG")
ESC = "ESC-50-33c8ce9eb2cf0b1c2f8bcf322eb349b6be34dbb6"
CONTENTS = {
    "speech_commands": {
        "./validation_list.txt": b"go/00_nohash_0.wav\n",
        "./testing_list.txt": b"go/01_nohash_0.wav\n",
        "./_background_noise_/exercise_bike.wav": WAV,
        **{f"./go/{speaker:02}_nohash_0.wav": WAV for speaker in range(25)},
    },
    "librispeech": {
        "LibriSpeech/LICENSE.TXT": b"CC BY 4.0",
        "LibriSpeech/dev-clean/84/121123/84-121123.trans.txt": b"84-121123-0000 GO DO YOU HEAR\n",
        "LibriSpeech/dev-clean/84/121123/84-121123-0000.flac": FLAC,
    },
    "noise": {
        "blanket-0.8.0/SOUNDS_LICENSING.md": b"# Sounds Licensing",
        "blanket-0.8.0/meson.build": b"",
        **{
            f"blanket-0.8.0/data/resources/sounds/{name}.ogg": OGG
            for name in ("birds", "city", "coffee-shop", "fireplace", "rain", "train", "wind")
        },
    },
    "nsynth": {"nsynth-test/examples.json": b"{}", "nsynth-test/audio/bass_electronic_018-060-075.wav": WAV},
    "esc50": {
        f"{ESC}/audio/": b"",
        f"{ESC}/meta/esc50.csv": b"filename,fold,target,category,esc10,src_file,take\n"
        b"1-1-A-0.wav,1,0,dog,True,1,A\n1-2-A-5.wav,1,5,cat,False,2,A\n5-3-A-0.wav,5,0,dog,True,3,A\n",
        **{f"{ESC}/audio/{stem}.wav": WAV for stem in ("1-1-A-0", "1-2-A-5", "5-3-A-0")},
    },
    "urbansound8k": {
        "UrbanSound8K/metadata/UrbanSound8K.csv": b"slice_file_name,fsID,start,end,salience,fold,classID,class\n"
        b"1-1-0-0.wav,1,0,1,1,1,1,car_horn\n2-3-0-0.wav,2,0,1,1,10,3,dog_bark\n",
        "UrbanSound8K/audio/fold1/.DS_Store": b"",
        "UrbanSound8K/audio/fold1/1-1-0-0.wav": WAV,
        "UrbanSound8K/audio/fold10/2-3-0-0.wav": WAV,
    },
    "dtd": {"dtd/images/banded/banded_0002.jpg": b"a picture", "dtd/labels/train1.txt": b"banded/banded_0002.jpg\n"},
    "hrir": {"MIT_KEMAR_normal_pinna.sofa": b"a head"},
}


def packed(file_name, contents):
    """A content that is a string is a link's target."""
    file = io.BytesIO()
    if file_name.endswith(".zip"):
        with zipfile.ZipFile(file, "w") as archive:
            for name, content in contents.items():
                archive.writestr(name, content)
    elif file_name.endswith(".tar.gz"):
        with tarfile.open(fileobj=file, mode="w:gz") as tar:
            for name, content in contents.items():
                member = tarfile.TarInfo(name)
                if isinstance(content, str):
                    member.type = tarfile.SYMTYPE
                    member.linkname = content
                    tar.addfile(member)
                else:
                    member.size = len(content)
                    tar.addfile(member, io.BytesIO(content))
    else:
        return contents[file_name]
    return file.getvalue()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.server.meanwhile()
        if not (body := self.server.files.get(self.path)):
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: self.server.breaks_after])

    def log_message(self, *_):
        pass


class Server(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {}
        self.asked = []
        self.breaks_after = None
        self.meanwhile = lambda: None

    def publish(self, name, contents):
        release = RELEASES[name]
        body = self.files[f"/official/{release.file_name}"] = packed(release.file_name, contents)
        algorithm = release.checksum.split(":")[0]
        RELEASES[name] = replace(release, checksum=f"{algorithm}:{hashlib.new(algorithm, body).hexdigest()}")


@pytest.fixture(autouse=True)
def server(monkeypatch):
    """Takes the place of every official host, so that no test can reach one."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("SOUNDROBOT_DATA", raising=False)
    with Server() as server:
        for name, release in RELEASES.items():
            monkeypatch.setitem(RELEASES, name, replace(release, url=f"{server.url}/official/{release.file_name}"))
            server.publish(name, CONTENTS[name])
        threading.Thread(target=server.serve_forever, args=(0.005,)).start()
        yield server
        server.shutdown()


def fetch(name, folder, *options):
    return CliRunner().invoke(APP, ["data", "fetch", name, "--data", str(folder), *options], catch_exceptions=False)


def stems(paths):
    return [path.stem for path in paths]


def test_the_loaders_read_what_is_fetched(tmp_path):
    data = tmp_path / "new" / "data"
    for name in RELEASES:
        assert fetch(name, data).stdout == f"The data set is in {data / name}\n"
    assert {path.name for path in data.iterdir()} == set(RELEASES)
    words = SpeechCommands(data)
    assert (len(words.training["go"]), len(words.unheard("go"))) == (23, 2)
    (utterance,) = librispeech.utterances(data, test=True)
    assert utterance.parents[2] == data / "librispeech" / "dev-clean"
    assert librispeech.transcript(utterance) == ["go", "do", "you", "hear"]
    assert stems(noise_files(data, test=False)) == ["city", "fireplace", "rain", "train", "wind"]
    assert len(read_mono(held_out_noise(data, RESTAURANT))) in range(160, 420)  # Vorbis pads a block.
    assert stems(audio_in(data / "nsynth")) == ["bass_electronic_018-060-075"]
    parts = [stems(everyday_sounds(data, part)) for part in ("training", "tuning", "test")]
    assert parts == [["1-1-A-0"], ["1-2-A-5"], ["5-3-A-0"]]
    assert load_event_set("esc50", data).labels == ["cat", "dog_bark"]
    assert load_event_set("urbansound8k", data).folds == [1, 10]
    assert (data / "dtd" / "images" / "banded" / "banded_0002.jpg").read_bytes() == b"a picture"
    assert (data / "hrir" / "MIT_KEMAR_normal_pinna.sofa").read_bytes() == b"a head"


def test_everyday_sounds_need_not_all_be_there(tmp_path):
    fetch("ESC-50", tmp_path)
    (tmp_path / "esc50" / "audio" / "1-2-A-5.wav").unlink()
    assert stems(everyday_sounds(tmp_path, "training")) == ["1-1-A-0"]


@pytest.mark.parametrize(("name", "size"), [("esc50", "646 MB"), ("urbansound8k", "6,024 MB")])
def test_the_licence_and_the_size_come_before_the_download(server, tmp_path, name, size):
    said = []

    def look():
        sys.stderr.flush()
        said.append(sys.stderr.buffer.getvalue().decode())

    server.meanwhile = look
    fetch(name, tmp_path)
    assert size in said[0]
    assert "non-commercial" in said[0]


@pytest.mark.parametrize("ending", ["", "/"])
def test_a_mirror_has_the_same_file_names(server, tmp_path, ending):
    server.files = {"/copies/dev-clean.tar.gz": server.files["/official/dev-clean.tar.gz"]}
    fetch("librispeech", tmp_path, "--mirror", f"{server.url}/copies{ending}")
    assert server.asked == ["/copies/dev-clean.tar.gz"]
    assert librispeech.utterances(tmp_path, test=True)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"files": {"/official/dev-clean.tar.gz": b"<html>Sign in</html>"}}, "wrong checksum: its sha256 is"),
        ({"files": {}}, "refused the download: 404"),
        ({"breaks_after": 100}, "failed or broke off"),
    ],
)
def test_a_failed_download_leaves_nothing(server, tmp_path, fault, cause):
    vars(server).update(fault)
    with pytest.raises(SoundrobotError, match=cause):
        fetch("librispeech", tmp_path)
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["nsynth", "esc50"])
@pytest.mark.parametrize("member", ["../../mine.txt", "{}/mine.txt"])
def test_a_member_cannot_land_outside_the_folder(server, tmp_path, name, member):
    (tmp_path / "mine.txt").write_text("mine")
    server.publish(name, CONTENTS[name] | {member.format(tmp_path): b"theirs"})
    with pytest.raises(SoundrobotError, match=r"mine\.txt', which would land outside"):
        fetch(name, tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_link_cannot_lead_outside_the_folder(server, tmp_path):
    server.publish("nsynth", {"out": str(tmp_path), "out/note.wav": WAV})
    fetch("nsynth", tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["nsynth"]


def test_another_layout_is_not_half_unpacked(server, tmp_path):
    server.publish("noise", {name: content for name, content in CONTENTS["noise"].items() if "wind" not in name})
    with pytest.raises(SoundrobotError, match=r"holds no .*wind\.ogg"):
        fetch("noise", tmp_path)
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("during_the_download", [False, True])
def test_an_existing_folder_is_left_alone(server, tmp_path, during_the_download):
    def make():
        (tmp_path / "dtd").mkdir()
        (tmp_path / "dtd" / "mine.txt").write_text("mine")

    if during_the_download:
        server.meanwhile = make
    else:
        make()
    with pytest.raises(SoundrobotError, match="dtd already exists"):
        fetch("dtd", tmp_path)
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["dtd", "mine.txt"]
    assert bool(server.asked) == during_the_download


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["esc51", "--data", "data"], "Unknown data set 'esc51': give one of speech_commands, "),
        (["surrey"], "by hand.*IoSR-Surrey/RealRoomBRIRs.*rooms/surrey/"),
        (["respeaker"], "by hand.*BrownsugarZeer/Multi_SSL.*arrays/respeaker/"),
        (["dtd"], "give --data FOLDER"),
        (["dtd", "--data", "file/data"], "Cannot write to file/data: Not a directory"),
        (["dtd", "--data", "data", "--mirror", "copies"], "must start with http"),
        (["dtd", "--data", "data", "--mirror", "http://127.0.0.1:port"], "not a valid address"),
    ],
)
def test_bad_input_is_named_before_any_download(server, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    Path("file").touch()
    with pytest.raises(SoundrobotError, match=cause):
        CliRunner().invoke(APP, ["data", "fetch", *arguments], catch_exceptions=False)
    assert not server.asked


def test_the_help_and_the_docs_name_every_data_set():
    usage = CliRunner().invoke(APP, ["data", "fetch", "--help"]).stdout
    page = (Path(__file__).parents[2] / "docs" / "data.md").read_text(encoding="utf-8")
    assert all(name in usage and f"`{release.file_name}`" in page for name, release in RELEASES.items())


def test_the_help_does_not_wait_for_the_downloader():
    script = "import sys, soundrobot.cli.data; sys.exit('pooch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
