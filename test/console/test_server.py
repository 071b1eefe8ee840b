import asyncio
import json
import math
import struct
import time
from urllib.parse import urlsplit

import aiohttp
import numpy as np
import pytest

from soundrobot.bags.reading import Bag
from soundrobot.bags.rerun import rerun_settings
from soundrobot.bags.writing import BagWriter
from soundrobot.console.access import Access
from soundrobot.console.board import MOST_ENTRIES
from soundrobot.console.server import MOST_VIEWERS
from soundrobot.core.commands import STOP, parse_sentence
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.records import AudioBlock, Sound
from soundrobot.graph import topics
from soundrobot.graph.run_info import run_info
from soundrobot.runtime.settings import StackSettings


def say(desk, text, age_s=0.0):
    return desk.request("say", {"text": text, "ticket": time.monotonic() - age_s})


def in_session(work):
    async def run():
        async with aiohttp.ClientSession() as session:
            return await work(session)

    return asyncio.run(run())


def test_it_is_off_and_on_loopback_by_default():
    console = StackSettings().console
    assert (console.enabled, Access(console.host).link(1)) == (False, "http://127.0.0.1:1/")


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "localhost.example"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_another_sites_page_gets_nothing(desk, headers):
    assert desk.request(headers=headers)[0] == 403
    assert desk.request("emergency", {"engaged": True}, headers)[0] == 403
    with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
        in_session(lambda session: session.ws_connect(f"{desk.link}live", headers=headers))
    assert desk.asked == []


def test_a_tunnel_may_change_the_port(desk):
    assert desk.request("stop", {}, {"Host": "localhost:9000", "Origin": "http://localhost:9000"})[0] == 200


def test_on_the_network_everything_needs_the_secret(new_desk):
    desk = new_desk({"console.host": "0.0.0.0"})
    link = urlsplit(desk.link)
    here = f"http://127.0.0.1:{link.port}"
    assert len(link.path) > 20
    assert link.path != f"{Access('0.0.0.0').prefix}/"
    assert desk.request(link=here + link.path)[0] == 200
    assert desk.request(link=here + link.path, headers={"Host": "rebound.example"})[0] == 403
    for path in ("/", f"{link.path[:-2]}/"):
        assert [desk.request(*each, link=here + path)[0] for each in [("",), ("stop", {}), ("live",)]] == [403] * 3
    assert desk.asked == []


def test_a_port_that_is_taken_gives_one_message(desk, new_desk):
    with pytest.raises(SoundrobotError, match=r"already in use.*--console-port"):
        new_desk({"console.port": urlsplit(desk.link).port})


@pytest.mark.parametrize(
    ("text", "commands"),
    [
        ("go_to cone", ["go_to cone"]),
        ("Marvin, please turn left and then go forward two metres.", ["turn 90", "drive 2"]),
        ("STOP!", ["stop"]),
        ("oh no, stop right there", ["stop"]),
    ],
)
def test_typed_text_becomes_commands(desk, text, commands):
    assert (say(desk, text)[0], desk.asked) == (200, [commands])


def test_bad_orders_are_refused_with_their_cause(desk):
    assert "no sentence of the vocabulary" in say(desk, "make tea")[1]
    assert "range" in say(desk, "turn left four hundred degrees")[1]
    assert "limit" in say(desk, "a" * 9000)[1]
    assert "not JSON" in desk.request("say", b"\xff{")[1]
    assert desk.request("move", {"ticket": time.monotonic(), "x_m": math.nan})[0] == 400
    assert "limit of 50 MB" in desk.request("teach", b"", {"Content-Length": "50000001"})[1]
    assert desk.asked == []


def test_only_a_stop_is_obeyed_late(desk):
    assert "late" in say(desk, "drive 1", age_s=1.5)[1]
    assert "late" in desk.request("emergency", {"engaged": False})[1]
    say(desk, "stop", age_s=60)
    assert "before a stop" in say(desk, "drive 1", age_s=0.5)[1]
    desk.request("emergency", {"engaged": True})
    assert desk.asked == [["stop"], True]


def test_speech_that_was_held_up_is_dropped(desk):
    async def talk(session):
        async with session.ws_connect(f"{desk.link}voice") as socket:
            for age_s, level in [(5, 0.5)] * 10 + [(0, -0.25)] * 10:
                samples = np.full(2400, level, "<f4")
                await socket.send_bytes(struct.pack("<dd", time.monotonic() - age_s, 48_000) + samples.tobytes())

    in_session(talk)
    voice = np.concatenate(desk.voice)
    assert len(voice) == pytest.approx(8000, abs=1000)
    assert np.median(voice) == pytest.approx(-0.25, abs=0.01)


def test_a_viewer_that_stalls_holds_up_nothing_and_then_gets_only_the_newest(desk):
    async def watch(session):
        async with session.ws_connect(f"{desk.link}live") as stalled:
            await stalled.receive()
            for number in range(500):
                desk.view.on_sound(Sound(number, number + 1, None, 0.0, None))
                desk.view.board.show("yaw_rad", number)
            await session.post(f"{desk.link}stop")
            await stalled.send_str("next")
            return json.loads((await stalled.receive()).data)["changes"]

    changes = in_session(watch)
    assert desk.asked == [["stop"]]
    assert [value for name, value in changes if name == "yaw_rad"] == [499]
    assert [value["start_s"] for name, value in changes if name == "sound"] == list(range(500 - MOST_ENTRIES, 500))


def test_one_viewer_too_many_is_told_so(desk):
    async def crowd(session):
        sockets = [await session.ws_connect(f"{desk.link}live") for _ in range(MOST_VIEWERS + 1)]
        return [(await socket.receive()).extra for socket in sockets]

    *welcome, last = in_session(crowd)
    assert (any(welcome), "open already" in last) == (False, True)


def test_a_bag_cannot_open_the_console_of_whoever_replays_it(tmp_path):
    recorded = StackSettings(console={"enabled": True, "host": "0.0.0.0"})
    with BagWriter(tmp_path / "bag", "/") as bag:
        bag.write_record(topics.RUN_INFO, 0.0, run_info(recorded))
        bag.write_audio(AudioBlock(np.zeros((800, 1), np.float32), 0.0))
    assert rerun_settings(Bag(tmp_path / "bag"), None, {}, acts=True).console == StackSettings().console


@pytest.mark.parametrize(
    "text", ["[]", "[1]", "[[", '["fly"]', json.dumps(["turn 1"] * 6), json.dumps(["drive 3"] * 3)]
)
def test_a_list_of_commands_has_a_sentences_limits(text):
    assert parse_sentence('["drive 1", "stop"]') == [STOP]
    with pytest.raises(SoundrobotError):
        parse_sentence(text)
