import json
import threading
import time
import urllib.error
import urllib.request
from contextlib import ExitStack

import numpy as np
import pytest
from scenes import RATE

from soundrobot.console.server import Server
from soundrobot.console.view import View
from soundrobot.core.records import AudioBlock
from soundrobot.recognition.vocabulary import load_vocabulary
from soundrobot.runtime.settings import resolve

_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Desk:
    """The real server and view. This stands in for the node, and notes what the robot is asked."""

    def __init__(self, overrides):
        self.settings = resolve(None, {"console.enabled": True, "console.port": 0, "console.talk": True, **overrides})
        self.asked = []
        self.voice = []
        self.frozen = False
        self.closed = False
        self.in_use = self.settings.vocabulary
        self.heard_s = 0.0
        self.view = View(self.settings)
        self.server = Server(self.settings, self.view, self)
        self.link = self.server.link
        self._ticking = threading.Thread(target=self._tick)
        self._ticking.start()

    def command(self, commands):
        self.asked.append([str(command) for command in commands])

    def emergency_stop(self, engaged):
        self.asked.append(engaged)

    def move(self, move):
        self.asked.append(move)

    def speak(self, samples):
        self.voice.append(samples)

    def vocabulary(self):
        return self.in_use

    def use_vocabulary(self, name):
        load_vocabulary(name)
        self.in_use = name

    def hear(self, samples):
        for block in AudioBlock(np.column_stack([samples, samples]), self.heard_s).split(RATE // 20):
            self.view.on_audio(block)
            self.heard_s = block.end_s

    def request(self, name="", body=None, headers=None, link=None):
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        try:
            with _DIRECT.open(urllib.request.Request((link or self.link) + name, data, headers or {})) as answer:
                return answer.status, answer.read().decode()
        except urllib.error.HTTPError as refusal:
            return refusal.code, refusal.read().decode()

    def close(self):
        if not self.closed:
            self.closed = True
            self._ticking.join()
            self.server.close()

    def _tick(self):
        while not self.closed:
            if not self.frozen:
                self.view.tick()
            time.sleep(0.05)


@pytest.fixture
def new_desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with ExitStack() as closing:

        def opened(overrides=()):
            desk = Desk(dict(overrides))
            closing.callback(desk.close)
            return desk

        yield opened


@pytest.fixture
def desk(new_desk):
    return new_desk()
