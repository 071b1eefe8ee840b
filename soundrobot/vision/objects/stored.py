"""An object, as a `.taught` file keeps it."""

import base64

import numpy as np
from pydantic import Field

from soundrobot.core.settings import Settings
from soundrobot.core.types import Array
from soundrobot.vision.photos import as_jpeg, read_photo

PHOTO_PIXELS = 448


class StoredPhoto(Settings):
    """Kept so that a later model can learn again. It is made from pixels alone, so it has no location or other tag."""

    name: str
    fingerprint: str  # Of the file, which may be on another machine
    jpeg: str = Field(repr=False)  # In Base64

    @classmethod
    def of(cls, name: str, fingerprint: str, rgb: Array) -> "StoredPhoto":
        return cls(name=name, fingerprint=fingerprint, jpeg=base64.b64encode(as_jpeg(rgb, 85)).decode())

    def rgb(self) -> Array:
        return read_photo(base64.b64decode(self.jpeg), PHOTO_PIXELS)


class StoredArray(Settings):
    shape: tuple[int, ...]
    float16: str = Field(repr=False)  # In Base64

    @classmethod
    def of(cls, array: Array) -> "StoredArray":
        return cls(shape=array.shape, float16=base64.b64encode(array.astype("<f2").tobytes()).decode())

    def array(self) -> Array:
        return np.frombuffer(base64.b64decode(self.float16), "<f2").reshape(self.shape).astype(np.float32)


class StoredObject(Settings):
    photos: tuple[StoredPhoto, ...] = Field(min_length=1)
    finder_id: str  # Of the model that learnt the rest
    direction: StoredArray
    signatures: StoredArray
    usual: float
