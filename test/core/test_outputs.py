"""A write that fails leaves what was there."""

import pytest

from soundrobot.core.errors import SoundrobotError
from soundrobot.core.outputs import write_whole, written_whole


def write(path, text, as_folder, then=None):
    with written_whole(path) as draft:
        if as_folder:
            draft.mkdir()
        (draft / "inner" if as_folder else draft).write_text(text)
        if then:
            raise then


@pytest.mark.parametrize("as_folder", [False, True])
def test_the_older_one_stays_until_the_new_one_is_whole(tmp_path, as_folder):
    path = tmp_path / "out"
    file = path / "inner" if as_folder else path
    write(path, "older", as_folder)
    with pytest.raises(KeyboardInterrupt):
        write(path, "half", as_folder, then=KeyboardInterrupt)
    with pytest.raises(SoundrobotError, match="out: No space left"):
        write(path, "half", as_folder, then=OSError(28, "No space left on device"))
    assert file.read_text() == "older"
    write(path, "newer", as_folder)
    assert file.read_text() == "newer"
    assert list(tmp_path.iterdir()) == [path]


def test_a_link_stays_a_link_and_a_file_keeps_its_permissions(tmp_path):
    (tmp_path / "real").touch(mode=0o600)
    (tmp_path / "link").symlink_to("real")
    write_whole(tmp_path / "link", "new")
    assert (tmp_path / "real").read_text() == "new"
    assert (tmp_path / "real").stat().st_mode & 0o777 == 0o600
