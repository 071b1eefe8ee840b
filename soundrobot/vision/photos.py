"""Reads photographs as phones save them."""

import io
import warnings
from pathlib import Path

import numpy as np

from soundrobot.core.errors import SoundrobotError
from soundrobot.core.types import Array

SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".heic", ".heif", ".avif", ".bmp", ".tif", ".tiff")
MAX_PIXELS = 210_000_000  # The largest that a phone takes
_FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "BMP", "TIFF")
_SMALLEST_PIXELS = 8


def photos_in(folder: Path) -> list[Path]:
    """Hidden files are left out: macOS leaves a `._` twin of each photograph on a memory stick."""
    files = (path for path in folder.rglob("*") if path.suffix.lower() in SUFFIXES and not path.is_dir())
    return sorted(path for path in files if not any(part[0] == "." for part in path.relative_to(folder).parts))


def read_photo(source: Path | bytes, longest_pixels: int = 640) -> Array:
    """RGB in sRGB, upright, and no larger than asked. Only pixels come out, and none of the file's tags."""
    import pillow_heif  # Most nodes never read a photograph.
    from PIL import Image, ImageOps, UnidentifiedImageError

    pillow_heif.register_heif_opener()
    Image.init()
    Image.MAX_IMAGE_PIXELS = MAX_PIXELS // 2  # Pillow refuses twice this, and only warns below it.
    name = source if isinstance(source, Path) else "A stored photograph"
    file = source if isinstance(source, Path) else io.BytesIO(source)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            with Image.open(file, formats=[each for each in _FORMATS if each in Image.OPEN]) as opened:
                opened.draft("RGB", (longest_pixels, longest_pixels))
                image = ImageOps.exif_transpose(opened)
        profile = image.info.get("icc_profile") if image.mode in ("RGB", "RGBA") else None
        if image.mode.startswith("I"):
            image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
        image = image.convert("RGBA" if image.has_transparency_data else "RGB")
        image.thumbnail((longest_pixels, longest_pixels))
    except FileNotFoundError as error:
        raise SoundrobotError(f"{name} does not exist.") from error
    except Image.DecompressionBombError as error:
        raise SoundrobotError(f"{name} is over the limit of {MAX_PIXELS // 10**6} megapixels.") from error
    except UnidentifiedImageError as error:
        raise SoundrobotError(f"{name} is not a picture that can be read. Use JPEG, PNG, WebP or HEIC.") from error
    except (OSError, ValueError, EOFError, SyntaxError, RuntimeError) as error:  # Each decoder has its own.
        raise SoundrobotError(f"{name} cannot be read: {getattr(error, 'strerror', None) or error}.") from error
    if min(image.size) < _SMALLEST_PIXELS:
        raise SoundrobotError(f"{name} is too small or too narrow to show anything.")
    on_white = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return _in_srgb(np.array(on_white.convert("RGB")), profile)


def as_jpeg(rgb: Array, quality: int = 90) -> bytes:
    from PIL import Image

    file = io.BytesIO()
    Image.fromarray(rgb).save(file, "JPEG", quality=quality)
    return file.getvalue()


def _in_srgb(rgb: Array, profile: bytes | None) -> Array:
    """An iPhone's colours are Display P3, and would look duller than the robot's camera sees them."""
    from PIL import Image, ImageCms

    if not profile:
        return rgb
    try:
        image = ImageCms.profileToProfile(Image.fromarray(rgb), io.BytesIO(profile), ImageCms.createProfile("sRGB"))
    except ImageCms.PyCMSError:  # Viewers, too, show a picture whose profile is broken.
        return rgb
    return np.array(image)
