import io

import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageOps

from soundrobot.core.errors import SoundrobotError
from soundrobot.vision.photos import photos_in, read_photo

ORIENTATION = 0x0112


def flag(width=600, height=400):
    """Red at the top left, and blue elsewhere"""
    pixels = np.full((height, width, 3), (20, 40, 220), np.uint8)
    pixels[: height // 2, : width // 2] = 220, 30, 20
    return Image.fromarray(pixels)


def is_the_flag(rgb, width=300):
    return rgb.shape == (width * 2 // 3, width, 3) and np.abs(rgb - np.array(flag(*rgb.shape[1::-1]), int)).mean() < 5


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "heic"])
def test_a_photograph_that_was_taken_sideways_comes_out_upright(tmp_path, suffix):
    pillow_heif.register_heif_opener()
    tags = Image.Exif()
    tags[ORIENTATION] = 6
    flag().rotate(90, expand=True).save(tmp_path / f"a.{suffix}", exif=tags.tobytes())
    assert is_the_flag(read_photo(tmp_path / f"a.{suffix}", 300))


@pytest.mark.parametrize(("mode", "kind"), [("CMYK", "JPEG"), ("P", "PNG"), ("RGBA", "PNG"), ("RGB", "WEBP")])
def test_the_contents_decide_the_format_and_not_the_name(tmp_path, mode, kind):
    flag().convert(mode, palette=Image.Palette.ADAPTIVE).save(tmp_path / "a.jpg", kind)
    assert is_the_flag(read_photo(tmp_path / "a.jpg", 300))


def test_sixteen_bits_keep_their_brightness_and_transparency_is_white(tmp_path):
    Image.fromarray(np.full((20, 20), 0x8000, np.uint16)).save(tmp_path / "deep.png")
    ImageOps.expand(flag(20, 20).convert("RGBA"), 5, (0, 0, 0, 0)).save(tmp_path / "clear.png")
    assert (read_photo(tmp_path / "deep.png") == 128).all()
    assert (read_photo(tmp_path / "clear.png")[0] == 255).all()


@pytest.mark.parametrize(("kept", "reason"), [(0, "not a picture"), (0.5, "cannot be read")])
def test_an_unreadable_photograph_is_named(tmp_path, kept, reason):
    flag().save(whole := io.BytesIO(), "JPEG")
    (tmp_path / "cut.jpg").write_bytes(whole.getvalue()[: int(kept * whole.tell())])
    with pytest.raises(SoundrobotError, match=rf"cut\.jpg.*{reason}"):
        read_photo(tmp_path / "cut.jpg")


def test_a_picture_past_the_limit_is_refused_from_its_header(tmp_path):
    Image.new("1", (15_000, 15_000)).save(tmp_path / "vast.png")
    with pytest.raises(SoundrobotError, match="210 megapixels"):
        read_photo(tmp_path / "vast.png")


def test_what_a_phone_or_a_mac_leaves_beside_photographs_is_passed_over(tmp_path):
    for name in ("IMG_1.HEIC", "._IMG_1.HEIC", "IMG_1.MOV", "IMG_1.AAE", ".DS_Store", "Thumbs.db"):
        (tmp_path / name).touch()
    assert photos_in(tmp_path) == [tmp_path / "IMG_1.HEIC"]
