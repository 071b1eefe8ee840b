"""Serves the page from a thread of its own, so that the stop button waits for nothing in the node."""

import asyncio
import contextlib
import os
import struct
import threading
from collections.abc import Awaitable, Callable, Coroutine
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import soxr
from aiohttp import WSMsgType, web

from soundrobot.console.access import HEADERS, Access
from soundrobot.console.additions import Lesson
from soundrobot.console.lessons import MOST_BYTES, Classroom, Example
from soundrobot.console.orders import Robot, Tickets, commands_in
from soundrobot.console.view import View
from soundrobot.core import paths
from soundrobot.core.commands import STOP
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.settings import Settings, validate
from soundrobot.core.types import SAMPLE_RATE
from soundrobot.runtime.settings import StackSettings
from soundrobot.scoring.outcomes import Move

MOST_VIEWERS = 8
_PATIENCE_S = 10.0  # With a viewer or a talker that has gone quiet
_MOST_ORDER_BYTES = 8000
_MOST_VOICE_BYTES = 100_000
_VOICE_HEADER = struct.Struct("<dd")  # The ticket and the sample rate
_Result = TypeVar("_Result")


class _Order(Settings):
    ticket: float = 0.0
    text: str = ""
    engaged: bool = True
    x_m: float = 0.0
    y_m: float = 0.0
    other: int | None = None
    start_s: float = 0.0
    end_s: float = 0.0


class Server:
    def __init__(self, settings: StackSettings, view: View, robot: Robot) -> None:
        self.access = Access(settings.console.host)
        self._settings = settings
        self._view = view
        self._robot = robot
        self._tickets = Tickets()
        self._classroom = Classroom(settings, robot, view.board)
        self._viewers: set[asyncio.Event] = set()
        self._talking = False
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        self._runner = self._wait_for(self._start())
        self.link = self.access.link(self._runner.addresses[0][1])
        view.board.on_change = self._on_change

    @property
    def is_watched(self) -> bool:
        return bool(self._viewers)

    def close(self) -> None:
        self._wait_for(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._classroom.close()

    def _wait_for(self, work: Coroutine[Any, Any, _Result]) -> _Result:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def _start(self) -> web.AppRunner:
        @web.middleware
        async def guarded(request: web.Request, handler: Callable[[Any], Awaitable[Any]]) -> Any:
            if refusal := self.access.refusal(request.host, request.headers.get("Origin"), request.path):
                return web.Response(status=403, text=refusal)
            try:
                return await handler(request)
            except SoundrobotError as error:
                return web.Response(status=400, text=str(error))

        app = web.Application(middlewares=[guarded], client_max_size=MOST_BYTES)
        app.on_response_prepare.append(_add_headers)
        pages = paths.shipped_root() / "resource" / "pages"
        files = {f"{path.parent.name}/{path.name}": path for path in pages.glob("*/*.*")}
        files[""] = pages / "console" / "console.html"
        reading = {"live": self._live, "voice": self._voice, **{name: _serving(path) for name, path in files.items()}}
        acting = (self._stop, self._emergency, self._say, self._move, self._audio, self._teach, self._keep, self._undo)
        app.add_routes(web.get(f"{self.access.prefix}/{name}", handler) for name, handler in reading.items())
        app.add_routes(web.post(f"{self.access.prefix}/{each.__name__.lstrip('_')}", each) for each in acting)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.2)
        await runner.setup()
        console = self._settings.console
        try:
            await web.TCPSite(runner, console.host, console.port).start()
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno else "that is no address of this machine"
            raise SoundrobotError(
                f"The console cannot listen on {console.host}, port {console.port}: {cause.lower()}. "
                "Choose with `--console-host` and `--console-port`."
            ) from error
        return runner

    def _on_change(self) -> None:
        for changed in tuple(self._viewers):
            self._loop.call_soon_threadsafe(changed.set)

    async def _live(self, request: web.Request) -> web.StreamResponse:
        """The page answers each frame, and gets the next only then. So no buffer fills with old news."""
        socket = web.WebSocketResponse(compress=False, max_msg_size=_MOST_ORDER_BYTES)
        await socket.prepare(request)
        if len(self._viewers) >= MOST_VIEWERS:
            await socket.close(message=f"{MOST_VIEWERS} pages are open already.".encode())
            return socket
        changed = asyncio.Event()
        self._viewers.add(changed)
        version = 0
        try:
            with contextlib.suppress(ConnectionError, asyncio.TimeoutError):
                while True:
                    changed.clear()
                    version, changes = self._view.board.since(version)
                    frame = f'{{"ticket": {self._tickets.issue()}, "changes": [{",".join(changes)}]}}'
                    await asyncio.wait_for(socket.send_str(frame), _PATIENCE_S)
                    if (await socket.receive(_PATIENCE_S)).type != WSMsgType.TEXT:
                        break
                    await changed.wait()
        finally:
            self._viewers.discard(changed)
        return socket

    async def _voice(self, request: web.Request) -> web.StreamResponse:
        """Speech that was held up is dropped, as it may be a command."""
        socket = web.WebSocketResponse(compress=False, max_msg_size=_MOST_VOICE_BYTES, receive_timeout=_PATIENCE_S)
        await socket.prepare(request)
        if self._talking or not self._settings.console.talk:
            await socket.close(message=b"Another microphone is the talker's.")
            return socket
        self._talking = True
        resampler = None
        try:
            with contextlib.suppress(struct.error, ValueError, TypeError, asyncio.TimeoutError):
                async for message in socket:
                    ticket, rate = _VOICE_HEADER.unpack_from(message.data)
                    if not 8000 <= rate <= 192_000:
                        break
                    resampler = resampler or soxr.ResampleStream(rate, SAMPLE_RATE, 1)
                    samples = np.frombuffer(message.data, "<f4", offset=_VOICE_HEADER.size)
                    resampled = resampler.resample_chunk(np.nan_to_num(samples).clip(-1, 1))
                    if len(resampled) and self._tickets.is_fresh(ticket):
                        self._robot.speak(resampled)
        finally:
            self._talking = False
        return socket

    async def _stop(self, _request: web.Request) -> web.Response:
        """A stop is obeyed however late it comes."""
        self._tickets.on_stop()
        self._robot.command([STOP])
        return web.json_response({})

    async def _emergency(self, request: web.Request) -> web.Response:
        order = await _order_in(request)
        if order.engaged:
            self._tickets.on_stop()
        else:
            self._tickets.check(order.ticket)
        self._robot.emergency_stop(order.engaged)
        return web.json_response({})

    async def _say(self, request: web.Request) -> web.Response:
        order = await _order_in(request)
        commands = commands_in(order.text, self._view.grammar)
        if commands == (STOP,):
            self._tickets.on_stop()
        else:
            self._tickets.check(order.ticket)
        self._robot.command(commands)
        return web.json_response({"commands": list(map(str, commands))})

    async def _move(self, request: web.Request) -> web.Response:
        order = await _order_in(request)
        self._tickets.check(order.ticket)
        self._robot.move(Move(order.x_m, order.y_m, order.other))
        return web.json_response({})

    async def _audio(self, request: web.Request) -> web.Response:
        order = await _order_in(request)
        start_s, wav = await asyncio.to_thread(self._view.tape.wav, order.start_s, order.end_s)
        return web.Response(body=wav, content_type="audio/wav", headers={"Start-S": str(start_s)})

    async def _teach(self, request: web.Request) -> web.Response:
        _check_size(request, MOST_BYTES, f"The examples are over the limit of {MOST_BYTES // 10**6} MB in all.")
        form = await request.post()
        files = [each for each in form.values() if isinstance(each, web.FileField)]
        lesson = validate(Lesson, {name: text for name, text in form.items() if isinstance(text, str)}, "The lesson")
        report = await self._classroom.teach(lesson, [Example(each.filename, each.file) for each in files])
        return web.json_response({"report": report})

    async def _keep(self, _request: web.Request) -> web.Response:
        return web.json_response({"path": str(await self._classroom.keep())})

    async def _undo(self, _request: web.Request) -> web.Response:
        await self._classroom.undo()
        return web.json_response({})


async def _order_in(request: web.Request) -> _Order:
    _check_size(request, _MOST_ORDER_BYTES, f"That is over the limit of {_MOST_ORDER_BYTES} bytes.")
    try:
        return validate(_Order, await request.json(), "The order")
    except (ValueError, RecursionError) as error:
        raise SoundrobotError("The order is not JSON.") from error


def _check_size(request: web.Request, most_bytes: int, refusal: str) -> None:
    if request.content_length is None or request.content_length > most_bytes:
        raise SoundrobotError(refusal)


def _serving(path: Path) -> Callable[[web.Request], Awaitable[web.StreamResponse]]:
    async def serve(_request: web.Request) -> web.StreamResponse:
        return web.FileResponse(path)

    return serve


async def _add_headers(_request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)
