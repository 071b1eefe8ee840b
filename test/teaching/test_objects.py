import base64
import json
import shutil

import numpy as np
import pytest
from PIL import Image
from rosbags.rosbag2 import Writer
from rosbags.typesys import Stores, get_typestore
from typer.testing import CliRunner

from soundrobot.cli.main import app
from soundrobot.core.errors import SoundrobotError
from soundrobot.recognition.known_sounds import parse_vocabulary
from soundrobot.recognition.taught import Taught
from soundrobot.recognition.vocabulary import load_vocabulary
from soundrobot.runtime.settings import StackSettings
from soundrobot.teaching.objects import teach_objects
from soundrobot.teaching.scenes import with_objects
from soundrobot.vision.finder import Box
from soundrobot.vision.finder_model import load_finder_model
from soundrobot.vision.objects.learning import recall
from soundrobot.vision.photos import as_jpeg

pytest.importorskip("pybullet")
from soundrobot.sim.scenery import looks
from soundrobot.sim.scenery.furnished import Scene
from soundrobot.sim.scenery.studio import Studio

VOCABULARY = """
sounds:
  dog_bark: {command: go_to Rubber Duck}
objects:
  Rubber Duck: {photos: [duck/]}
"""
GPS = 0x8825


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


@pytest.fixture(scope="module")
def pictures():
    """Photographs of each object, and the robot's view of it in the room with its true box"""
    scene = Scene("furnished")
    rng = np.random.default_rng(1)
    layout = scene.layout(rng)
    with Studio() as studio:
        photos = {thing.name: list(studio.photographs(thing, 4, rng)) for thing in scene.objects[:2]}
        studio.show(layout, looks.plain(rng, len(layout.things)))
        views = {}
        for number, thing in enumerate(layout.things):
            if thing.name in ("duck", "teddy", "cone"):
                ahead = np.array([thing.pose.x_m, thing.pose.y_m, 0.1])
                rgb, numbers = studio.picture(ahead * [0.3, 0.3, 1], ahead, 48.8, (320, 240))
                views[thing.name] = rgb, Box.round(numbers == number)
    return photos, views


@pytest.fixture(scope="module")
def taught(tmp_path_factory, pictures):
    folder = tmp_path_factory.mktemp("taught")
    (folder / "duck").mkdir()
    tags = Image.Exif()
    tags[GPS] = {1: "N", 2: (52.0, 12.0, 0.0), 18: "a secret place"}
    for number, rgb in enumerate(pictures[0]["duck"]):
        Image.fromarray(rgb).save(folder / "duck" / f"{number}.JPG", exif=tags)
    (folder / "mine.yaml").write_text(VOCABULARY)
    return folder, run("teach", folder / "mine.yaml")


@pytest.fixture
def mine(tmp_path, taught):
    return shutil.copytree(taught[0], tmp_path / "copy") / "mine.yaml"


def test_teaching_tries_each_photograph_and_shows_what_it_cut_out(taught):
    folder, printed = taught
    assert "found in 4 of 4 held-back photographs" in printed
    assert Image.open(folder / "mine.cutouts.jpg").width == 800


def test_look_finds_the_taught_object_and_a_shape_where_they_are_and_no_other_toy(mine, pictures, tmp_path):
    views = pictures[1]
    (tmp_path / "views").mkdir()
    for name, (rgb, _) in views.items():
        Image.fromarray(rgb).save(tmp_path / "views" / f"{name}.png")
    lines = run("look", tmp_path / "views", "--vocabulary", mine, "--json", "--draw", tmp_path / "drawn").splitlines()
    in_the_middle = {
        line["file"]: [
            each["name"] for each in line["objects"] if views[line["file"][:-4]][1].overlap(each["box"]) > 0.6
        ]
        for line in map(json.loads, lines)
    }
    assert in_the_middle == {"cone.png": ["cone"], "duck.png": ["rubber duck"], "teddy.png": []}
    assert len(list((tmp_path / "drawn").iterdir())) == 3


def test_look_reads_a_bag_that_has_no_audio(pictures, tmp_path):
    store = get_typestore(Stores.ROS2_JAZZY)
    kind = "sensor_msgs/msg/CompressedImage"
    header = store.types["std_msgs/msg/Header"](store.types["builtin_interfaces/msg/Time"](0, 0), "")
    with Writer(tmp_path / "bag", version=9) as writer:
        connection = writer.add_connection("/front/image/compressed", kind, typestore=store)
        for second, rgb in enumerate([np.zeros((240, 320, 3), np.uint8), pictures[1]["cone"][0]], 7):
            message = store.types[kind](header, "jpeg", np.frombuffer(as_jpeg(rgb), np.uint8))
            writer.write(connection, second * 10**9, store.serialize_cdr(message, kind))
    lines = map(json.loads, run("look", tmp_path / "bag", "--json").splitlines())
    assert [(line["time_s"], "cone" in str(line["objects"])) for line in lines] == [(0, False), (1, True)]


def test_the_taught_file_has_no_location_and_is_enough_for_another_model(mine):
    assert b"a secret place" in (mine.parent / "duck" / "0.JPG").read_bytes()
    shutil.rmtree(mine.parent / "duck")
    stored = load_vocabulary(mine).photographed["rubber duck"]
    assert not any(tag in base64.b64decode(photo.jpeg) for photo in stored.photos for tag in (b"Exif", b"secret"))
    blank = stored.signatures.of(np.zeros((1, 1)))
    again = recall(load_finder_model(), stored.model_copy(update={"finder_id": "older", "signatures": blank}))
    assert again.signatures == pytest.approx(stored.signatures.array(), abs=1e-2)


def test_a_bad_photograph_is_named_and_the_old_file_stays(mine, pictures):
    before = mine.with_suffix(".taught").read_bytes()
    (mine.parent / "duck" / "torn.jpg").write_bytes(b"\xff\xd8")
    with pytest.raises(SoundrobotError, match="photographs of 'rubber duck' have changed"):
        load_vocabulary(mine)
    with pytest.raises(SoundrobotError, match=r"torn\.jpg"):
        run("teach", mine)
    (mine.parent / "duck" / "torn.jpg").unlink()
    Image.fromarray(pictures[1]["cone"][0]).save(mine.parent / "duck" / "room.png")
    with pytest.raises(SoundrobotError, match=r"^room\.png shows no object in common[^\n]*$"):
        run("teach", mine)
    assert mine.with_suffix(".taught").read_bytes() == before


def test_the_only_copy_of_a_photograph_is_not_lost_unasked(mine):
    shutil.rmtree(mine.parent / "duck")
    mine.write_text("sounds: {dog_bark: {command: go_to cube}}")
    with pytest.raises(SoundrobotError, match="only copy here of 4 photographs"):
        run("teach", mine)
    run("teach", mine, "--forget", "Rubber Duck")
    assert Taught.read(mine.with_suffix(".taught")).objects == {}


def test_two_names_for_one_object_are_too_alike(mine):
    objects = {"mine": {"photos": ["duck/0.JPG", "duck/2.JPG"]}, "yours": {"photos": ["duck/1.JPG", "duck/3.JPG"]}}
    vocabulary = parse_vocabulary({"sounds": {"dog": {}}, "objects": objects}, mine)
    assert teach_objects(vocabulary, mine, None, (), "finder").forecasts[0].too_like == ("yours",)


@pytest.mark.parametrize(
    ("objects", "reason"),
    [
        ("{duck: {photos: [duck/]}}", "'duck' has photos, which are not learnt yet"),
        ("{Cube: {photos: [duck/]}}", "'Cube' is empty, or that of a shape"),
        ("{duck: {}}", "either `photos` or `detected_as`"),
    ],
)
def test_an_object_that_cannot_be_found_is_refused(tmp_path, objects, reason):
    (tmp_path / "v.yaml").write_text(f"sounds: {{dog: {{}}}}\nobjects: {objects}")
    with pytest.raises(SoundrobotError, match=reason):
        load_vocabulary(tmp_path / "v.yaml")


def test_a_scene_adds_its_objects_to_the_default_vocabulary(pictures, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    vocabulary = load_vocabulary(with_objects(StackSettings(), {"teddy": pictures[0]["teddy"][:2]}).cached())
    assert list(vocabulary.photographed) == ["teddy"]
    assert "go_to {object}" in [sound.open_command for sound in vocabulary]
