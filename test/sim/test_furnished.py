import numpy as np
import pytest

from soundrobot.core.errors import SoundrobotError

pytest.importorskip("pybullet")
from soundrobot.sim.scenery import looks
from soundrobot.sim.scenery.furnished import Scene
from soundrobot.sim.scenery.studio import Studio

# A pyramid in centimetres, with y up, square and triangular faces, negative indices and two materials
PYRAMID = """mtllib my paint.mtl
v -10 0 -10\nv 10 0 -10\nv 10 0 10\nv -10 0 10\nv 0 40 0
usemtl under\nf 1 2 3 4
usemtl red\nf 2 1 -1\nf 3 2 -1\nf 4 3 -1\nf 1 4 -1
"""


@pytest.fixture
def scene(tmp_path):
    (tmp_path / "pyramid.obj").write_text(PYRAMID)
    (tmp_path / "my paint.mtl").write_text("newmtl red\nKd 1 0 0\nnewmtl under\nKd 0 0 1")
    (tmp_path / "torn.obj").write_text("v 0 0 0\nf 1 2 3")

    def write(piece):
        (tmp_path / "room.yaml").write_text(f"objects: {{My Hat: {piece}}}")
        return Scene(tmp_path / "room.yaml")

    return write


def test_a_users_mesh_stands_where_it_was_put_at_its_height_and_in_its_colour(scene):
    rng = np.random.default_rng(0)
    layout = scene("{mesh: pyramid.obj, up: y, height_m: 0.2, at: [1, 0.5, 0]}").layout(rng)
    hat = layout.things[0]
    assert (hat.name, hat.pose.x_m, hat.pose.y_m) == ("my hat", 1, 0.5)
    assert hat.size_m == pytest.approx((0.1, 0.1, 0.2))
    with Studio() as studio:
        studio.show(layout, looks.plain(rng, len(layout.things)))
        rgb, numbers = studio.portrait(hat, 0.3, 0.2, 0.8, 64)
    red, green, blue = np.median(rgb[numbers == 0], axis=0)
    assert red > 100 > 10 > max(green, blue)


@pytest.mark.parametrize(
    ("piece", "reason"),
    [
        ("{mesh: pyramid.obj}", "40 m long. Give it `height_m`"),
        ("{mesh: torn.obj}", "torn.obj is damaged"),
        ("{mesh: hat.stl}", "hat.stl is not an OBJ file"),
        ("{mesh: sofa, at: [9, 0, 0]}", "outside the room"),
    ],
)
def test_a_fault_in_a_scene_is_named(scene, piece, reason):
    with pytest.raises(SoundrobotError, match=reason):
        scene(piece)
