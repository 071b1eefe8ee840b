"""A model is a folder: ONNX files, `manifest.json` and a card."""

import gzip
import hashlib
import json
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from soundrobot.core import paths
from soundrobot.core.errors import SoundrobotError

if TYPE_CHECKING:
    import onnxruntime

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
NETWORK = "network.onnx"
INTERPRETER = "interpreter.onnx"  # Of a policy that was trained with one


class _Manifest(dict[str, Any]):
    """The manifest, or an object in it. Whoever reads a key that it lacks gives the user a message."""

    def __init__(self, values: dict[str, Any], path: Path) -> None:
        super().__init__(values)
        self._path = path

    def __missing__(self, key: str) -> Any:
        raise SoundrobotError(f"{self._path} lacks the key '{key}'.")


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    manifest: dict[str, Any]

    @classmethod
    def find(cls, name: str | Path, kind: str, keys: Collection[str] = ()) -> "ModelFolder":
        """`keys` must be there now. Any other is demanded when it is read."""
        path = paths.find(name, "model", "resource/models")
        file = path / MANIFEST
        try:
            manifest = json.loads(file.read_bytes(), object_hook=lambda values: _Manifest(values, file))
            version = manifest["format_version"]
        except (OSError, ValueError, TypeError, RecursionError) as error:
            raise SoundrobotError(f"{path} is not a model folder: it has no readable {MANIFEST}.") from error
        if version != FORMAT_VERSION:
            raise SoundrobotError(f"{path} has model format {version}; this release reads format {FORMAT_VERSION}.")
        if manifest["kind"] != kind:
            raise SoundrobotError(f"{path} holds a model of kind '{manifest['kind']}', where a {kind} is needed.")
        for key in keys:
            manifest[key]
        return cls(path, manifest)

    @property
    def id(self) -> str:
        return str(self.manifest["id"])

    def session(
        self, file: str = NETWORK, inputs: Collection[str] | None = None, outputs: Collection[str] = ()
    ) -> "onnxruntime.InferenceSession":
        """The network must take exactly `inputs`, if they are given, and give at least `outputs`."""
        path = self.path / file
        try:
            session = open_session(gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path)
        except Exception as error:  # ONNX Runtime's errors share no narrower base.
            raise SoundrobotError(f"Cannot load {path}: {error}") from error
        takes = {each.name for each in session.get_inputs()}
        gives = {each.name for each in session.get_outputs()}
        if inputs is not None and takes != set(inputs):
            raise SoundrobotError(f"{path} is another network: it takes {sorted(takes)}, not {sorted(inputs)}.")
        if missing := set(outputs) - gives:
            raise SoundrobotError(f"{path} is another network: it does not give {sorted(missing)}.")
        # Two networks of one kind have the same names. Training makes the id from the file, which tells them apart.
        if file == NETWORK and re.fullmatch(r"[0-9a-f]{12}", self.id) and (found := network_id(path)) != self.id:
            raise SoundrobotError(
                f"{path} is another network than the one that {MANIFEST} describes: its id is {found}, not {self.id}."
            )
        return session


def network_id(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(2**18):
            digest.update(block)
    return digest.hexdigest()[:12]


def open_session(model: Path | bytes) -> "onnxruntime.InferenceSession":
    import onnxruntime  # Most nodes run no network, and should not pay for it.

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
