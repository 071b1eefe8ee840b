import ctypes.util
import importlib.util
import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest
import soundfile
from scenes import RATE, spoken, with_noise

from soundrobot.bench.system.sound_card import VirtualSoundCard
from soundrobot.bodies.base import load_base
from soundrobot.runtime.hearing import load_recognizer
from soundrobot.runtime.settings import StackSettings

os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
# A real robot's latched emergency stop is kept there.
os.environ["ROS_HOME"] = (_ROS_HOME := tempfile.TemporaryDirectory()).name
os.environ.pop("DISPLAY", None)

PACKAGE_XML = """<package format="3"><name>{}</name><version>0.0.0</version><description>A stand-in</description>
<maintainer email="maintainers@soundrobot.invalid">soundrobot</maintainer><license>Apache-2.0</license>
<member_of_group>rosidl_interface_packages</member_of_group></package>"""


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


@pytest.fixture(scope="session")
def pulseaudio():
    if not (shutil.which("pulseaudio") and ctypes.util.find_library("portaudio")):
        pytest.skip("needs a virtual sound card: apt install pulseaudio libasound2-plugins libportaudio2")


@pytest.fixture
def sound_card(pulseaudio, monkeypatch):
    """The default microphone hears whatever the returned function is given."""
    with VirtualSoundCard(hiss=False) as card:
        for name, value in card.environment.items():
            monkeypatch.setenv(name, value)
        yield card.play


@pytest.fixture(scope="session")
def interfaces(tmp_path_factory):
    """The environment in which a process finds `nav2_msgs`, `turtlebot3_msgs` and `soundrobot_msgs`."""
    missing = [name for name in ("nav2_msgs", "turtlebot3_msgs") if not importlib.util.find_spec(name)]
    # Its source folder imports too, with no origin.
    unbuilt = ["soundrobot_msgs"] * (not getattr(importlib.util.find_spec("soundrobot_msgs"), "origin", None))
    if missing + unbuilt and not (shutil.which("cmake") and importlib.util.find_spec("ament_package")):
        pytest.skip("needs cmake and the `rosidl` extra, to build soundrobot_msgs and stand-ins for other packages")
    folder = tmp_path_factory.mktemp("interfaces")
    source = Path(__file__).with_name("interfaces")

    def extended(**paths):
        return {name: os.pathsep.join(filter(None, [str(path), os.getenv(name)])) for name, path in paths.items()}

    for name in missing:
        shutil.copytree(source / name, folder / name)
        shutil.copy(source / "CMakeLists.txt", folder / name)
        (folder / name / "package.xml").write_text(PACKAGE_XML.format(name))
    for name in unbuilt:
        shutil.copytree(source.parents[1] / name, folder / name)
    for name in missing + unbuilt:
        options = [f"-DCMAKE_INSTALL_PREFIX={folder}", f"-DPython3_EXECUTABLE={sys.executable}", "-DBUILD_TESTING=OFF"]
        tools = extended(AMENT_PREFIX_PATH=sys.prefix, CMAKE_PREFIX_PATH=sys.prefix, PATH=Path(sys.executable).parent)
        for step in (["-B", "build", *options], ["--build", "build", "--parallel", "2", "--target", "install"]):
            subprocess.run(["cmake", *step], cwd=folder / name, env=os.environ | tools, check=True)
    return extended(LD_LIBRARY_PATH=folder / "lib", PYTHONPATH=next(folder.glob("lib/python*/*-packages"), folder))


@pytest.fixture(scope="module")
def browser():
    """Its microphone says "house", over and over."""
    from playwright.sync_api import sync_playwright

    if not shutil.which("chromium"):
        pytest.skip("needs a browser: apt install chromium")
    with sync_playwright() as playwright, tempfile.NamedTemporaryFile(suffix=".wav") as voice:
        soundfile.write(voice.name, with_noise(spoken("house", 1)), RATE)
        microphone = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
        microphone.append(f"--use-file-for-fake-audio-capture={voice.name}")
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=microphone)


@pytest.fixture
def open_page(browser):
    """No page may raise an error, or load anything from elsewhere."""
    faults = []
    with browser.new_context() as context:

        def opened(address, size):
            page = context.new_page()
            page.set_viewport_size(size)
            page.on("pageerror", faults.append)
            page.on("request", lambda each: each.url.startswith((address, "data:", "blob:")) or faults.append(each))
            page.goto(address)
            return page

        yield opened
    assert faults == []


@pytest.fixture
def full_disk():
    """Within `with full_disk(size):`, no file can grow past that many bytes."""

    @contextmanager
    def limited(size):
        before = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)

    return limited


@pytest.fixture(autouse=True)
def time_limit():
    """Tests of processes wait for their output, which a fault could make a wait for ever."""
    signal.signal(signal.SIGALRM, lambda *_: pytest.fail("no result after three minutes"))
    signal.alarm(180)
    yield
    signal.alarm(0)


def pytest_addoption(parser):
    parser.addoption("--note-skips", type=Path, metavar="FILE", help="List the skipped tests in this file.")
    parser.addoption("--only-skips", type=Path, metavar="FILE", help="Run only those. To skip is then to fail.")


def pytest_terminal_summary(terminalreporter, config):
    if path := config.getoption("note_skips"):
        path.write_text(json.dumps([report.nodeid for report in terminalreporter.stats.get("skipped", [])]))


def pytest_collection_modifyitems(config, items):
    if path := config.getoption("only_skips"):
        listed = set(json.loads(path.read_text()))  # Tests, and whole files
        items[:] = [item for item in items if listed & {item.nodeid, item.nodeid.split("::")[0]}]
        if missing := listed - {name for item in items for name in (item.nodeid, item.nodeid.split("::")[0])}:
            raise pytest.UsageError(f"These were skipped, and still cannot be run: {sorted(missing)}")


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item):
    report = (yield).get_result()
    if report.skipped and item.config.getoption("only_skips"):
        report.outcome = "failed"
