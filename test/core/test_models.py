"""Model folders that were put together wrongly."""

import json

import pytest

from soundrobot.core import paths
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.models import MANIFEST, NETWORK, ModelFolder

MODELS = paths.shipped_root() / "resource" / "models"
SHIPPED = sorted(path.parent.name for path in MODELS.glob(f"*/{NETWORK}"))


def manifest_of(name):
    return json.loads((MODELS / name / MANIFEST).read_bytes())


def assembled(folder, manifest, network_of):
    (folder / MANIFEST).write_text(json.dumps(manifest))
    (folder / NETWORK).symlink_to(MODELS / network_of / NETWORK)
    return ModelFolder.find(folder, manifest["kind"])


@pytest.mark.parametrize("name", SHIPPED)
def test_any_missing_key_is_named(tmp_path, name):
    manifest = manifest_of(name)
    for key in manifest:
        (tmp_path / MANIFEST).write_text(json.dumps({each: manifest[each] for each in manifest if each != key}))
        with pytest.raises(SoundrobotError, match=f"lacks the key '{key}'"):
            ModelFolder.find(tmp_path, manifest["kind"], keys=[key])


def test_a_missing_key_is_named_at_any_depth(tmp_path):
    folder = assembled(tmp_path, manifest_of("paper") | {"interpreter": {}}, "paper")
    with pytest.raises(SoundrobotError, match="lacks the key 'sounds'"):
        folder.manifest["interpreter"]["sounds"]


@pytest.mark.parametrize("name", SHIPPED)
def test_another_network_is_refused_even_if_it_is_of_the_same_kind(tmp_path, name):
    ModelFolder.find(name, manifest_of(name)["kind"]).session()
    with pytest.raises(SoundrobotError, match="another network"):
        assembled(tmp_path, manifest_of(name), "paper" if name == "kuka" else "kuka").session()


def test_a_network_must_have_the_names_that_its_user_needs(tmp_path):
    folder = assembled(tmp_path, manifest_of("kuka") | {"id": "mine"}, "kuka")
    folder.session(outputs=["action"])
    with pytest.raises(SoundrobotError, match=r"not \['heard'\]"):
        folder.session(inputs=["heard"])
    with pytest.raises(SoundrobotError, match="does not give"):
        folder.session(outputs=["activations"])
