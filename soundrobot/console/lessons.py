"""Teaching from the page. A lesson is tried on a copy of the vocabulary, and the user's files wait for Keep."""

import asyncio
import contextlib
import itertools
import json
import re
import secrets
import shutil
import sys
import tempfile
from collections.abc import AsyncIterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from soundrobot.audio.files import audio_files_in
from soundrobot.console.additions import Lesson, with_lesson
from soundrobot.console.board import Board
from soundrobot.console.orders import Robot
from soundrobot.core import paths
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.outputs import written_whole
from soundrobot.core.settings import yaml_text
from soundrobot.recognition.taught import SUFFIX
from soundrobot.recognition.vocabulary import read_vocabulary
from soundrobot.runtime.settings import StackSettings
from soundrobot.vision.photos import photos_in

MOST_BYTES = 50_000_000
MOST_EXAMPLES = 30
_EXAMPLES = "examples"
_DRAFT = "vocabulary.yaml"


@dataclass(frozen=True)
class Example:
    name: str  # Only its ending is used.
    file: IO[bytes]


class Draft:
    """A vocabulary's copy in a temporary folder. Earlier takes come with it, inside its taught file."""

    def __init__(self, original: str) -> None:
        self.original = original
        self.taught: list[str] = []
        self._scratch = tempfile.TemporaryDirectory(prefix="soundrobot-")
        self.path = Path(self._scratch.name) / "start" / _DRAFT
        self.path.parent.mkdir()
        contents, source = read_vocabulary(original)
        if "taught" in contents:
            self.path.with_suffix(SUFFIX).write_text(json.dumps(contents))
            contents = contents["taught"]["vocabulary"]
        written = source if isinstance(source, Path) and source.suffix.lower() != SUFFIX else None
        self.path.write_text(yaml_text(written) if written else json.dumps(contents, indent=2), encoding="utf-8")
        self._own_file = written if written and not written.is_relative_to(paths.shipped_root() / "config") else None
        self._as_found = self._own_contents()

    def with_lesson(self, lesson: Lesson, examples: list[Example]) -> tuple[Path, Path]:
        """A further copy that has the lesson, and the folder of its examples."""
        folder = Path(tempfile.mkdtemp(dir=self._scratch.name))
        shutil.copytree(self.path.parent, folder, dirs_exist_ok=True)
        slug = re.sub(r"[^a-z0-9]+", "-", lesson.name.lower()).strip("-")
        place = f"{_EXAMPLES}/{slug}-{secrets.token_hex(3)}/"
        for number, example in enumerate(examples, 1):
            (folder / place).mkdir(parents=True, exist_ok=True)
            ending = re.sub(r"[^a-z0-9]", "", example.name.lower().rpartition(".")[2])[:8]
            path = folder / place / f"{number:02}.{ending}"
            path.write_bytes(example.file.read())
            if path not in (photos_in if lesson.kind == "object" else audio_files_in)(folder / place):
                wanted = "photograph" if lesson.kind == "object" else "recording"
                raise SoundrobotError(f"'{example.name[:80]}' is no {wanted}, by its name.")
        (folder / _DRAFT).write_bytes(with_lesson(self.path, lesson, place if examples else None))
        return folder / _DRAFT, folder / place

    def keep(self) -> Path:
        """Into the user's own file. Any other vocabulary is kept as a new file, in the working folder."""
        if self._own_contents() != self._as_found:
            raise SoundrobotError(
                f"{self._own_file} was changed meanwhile, and is left as it is. Undo, and teach again."
            )
        target = self._own_file or _free_name()
        for examples in (self.path.parent / _EXAMPLES).glob("*"):
            (target.parent / _EXAMPLES).mkdir(exist_ok=True)
            with written_whole(target.parent / _EXAMPLES / examples.name) as copy:
                shutil.copytree(examples, copy)
        with written_whole(target) as written, written_whole(target.with_suffix(SUFFIX)) as taught:
            shutil.copyfile(self.path, written)
            shutil.copyfile(self.path.with_suffix(SUFFIX), taught)
        self._own_file = target
        self._as_found = self._own_contents()
        return target

    def discard(self) -> None:
        self._scratch.cleanup()

    def _own_contents(self) -> list[bytes]:
        files = [self._own_file, self._own_file.with_suffix(SUFFIX)] if self._own_file else []
        return [file.read_bytes() for file in files if file.exists()]


class Classroom:
    def __init__(self, settings: StackSettings, robot: Robot, board: Board) -> None:
        self._settings = settings
        self._robot = robot
        self._board = board
        self._draft: Draft | None = None
        self._busy = False

    async def teach(self, lesson: Lesson, examples: list[Example]) -> list[str]:
        """Returns how well it will do. The robot then hears by the draft."""
        if len(examples) > MOST_EXAMPLES:
            raise SoundrobotError(f"There are {len(examples)} examples. The limit is {MOST_EXAMPLES}.")
        async with self._alone():
            if not (self._draft and self._draft.taught):
                self.close()
                self._draft = await asyncio.to_thread(lambda: Draft(self._robot.vocabulary()))
            draft = self._draft
            path, folder = await asyncio.to_thread(draft.with_lesson, lesson, examples)
            report = await self._examine(draft.path, path, folder, lesson)
            await asyncio.to_thread(self._robot.use_vocabulary, str(path))
            draft.path = path
            draft.taught.append(lesson.name)
            return report

    async def keep(self) -> Path:
        async with self._alone():
            path = await asyncio.to_thread(self._tried().keep)
            try:
                await self._leave_for(str(path))
            except SoundrobotError as error:
                raise SoundrobotError(f"It is saved in {path}. {error} Then press Keep again.") from error
            return path

    async def undo(self) -> None:
        async with self._alone():
            await self._leave_for(self._tried().original)

    def close(self) -> None:
        if self._draft:
            self._draft.discard()
        self._draft = None

    def _tried(self) -> Draft:
        if not (self._draft and self._draft.taught):
            raise SoundrobotError("Nothing has been taught since the last Keep.")
        return self._draft

    async def _leave_for(self, vocabulary: str) -> None:
        await asyncio.to_thread(self._robot.use_vocabulary, vocabulary)
        self.close()

    @contextlib.asynccontextmanager
    async def _alone(self) -> AsyncIterator[None]:
        if self._busy:
            raise SoundrobotError("Another lesson is under way.")
        self._busy = True
        try:
            yield
        except OSError as error:
            raise SoundrobotError(f"Cannot write {error.filename or 'the lesson'}: {error.strerror}.") from error
        finally:
            self._busy = False
            self._board.show("unkept", self._draft.taught if self._draft else [])

    async def _examine(self, before: Path, after: Path, examples: Path, lesson: Lesson) -> list[str]:
        """Learning takes seconds and much memory, which the stop button's process must not spend."""
        arguments = (
            before,
            after,
            examples,
            lesson.model_dump_json(),
            self._settings.model_dump_json(include={"recognizer", "finder"}),
        )
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "soundrobot.console.examiner", *arguments),
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.PIPE,
        )
        try:
            printed, complaint = await process.communicate()
        finally:
            with contextlib.suppress(ProcessLookupError):
                process.kill()
        if process.returncode:
            cause = printed.decode() or complaint.decode().strip().rpartition("\n")[2]
            raise SoundrobotError(cause.replace(f"{examples}/", "Example ").replace(f"{after}: ", "").strip())
        return printed.decode().splitlines()


def _free_name() -> Path:
    names = (Path.cwd() / f"my_vocabulary{f'_{number}' * (number > 1)}.yaml" for number in itertools.count(1))
    return next(path for path in names if not (path.exists() or path.with_suffix(SUFFIX).exists()))
