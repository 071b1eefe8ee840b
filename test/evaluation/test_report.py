import base64
import json
import re
import shlex

import cv2
import numpy as np
import pytest
import soundfile
from browsing import LAPTOP, MARKUP, PHONE, overflow_px, photograph
from playwright.sync_api import expect
from scenes import RATE, from_direction, soundrobot, spoken, with_noise

from soundrobot.audio.arrays import load_array
from soundrobot.bags.writing import BagWriter
from soundrobot.core import paths
from soundrobot.core.poses import Pose
from soundrobot.core.records import AudioBlock
from soundrobot.evaluation.evaluating import Evaluation
from soundrobot.graph import topics
from soundrobot.graph.cards import ADVICE
from soundrobot.scoring.outcomes import GroundTruth

LABELS = f"0.2\t0.4\t{MARKUP}\n1.2\t1.7\tplease go to the box\n3.7\t4.2\tbird\n8\t8.5\tstop\n900\t901\tdog\n"


def reported(folder, samples, labels=None):
    """The robot drives along x at 0.1 m/s."""
    with BagWriter(folder / "my bag", "/") as bag:
        bag.write_record(topics.ARRAY, 0.0, load_array("stereo"))
        for block in AudioBlock(samples, 0.0).split(RATE // 10):
            bag.write_audio(block)
            truth = GroundTruth(block.end_s, Pose(block.end_s / 10), Pose(2, 1), {"cube": Pose(1.5)}, 0)
            bag.write_record(topics.GROUND_TRUTH, block.end_s, truth)
    if labels:
        (folder / "my bag.txt").write_text(labels)
    list(Evaluation(None, {}).of(folder / "my bag", None, folder / "report.html"))
    return folder / "report.html"


def data_in(report):
    return json.loads(re.search(r"const data = (.*);", report.read_text())[1])


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """House at 1.2 s, dog at 3.7 s and tree at 6.2 s."""
    scene = from_direction(spoken("house", 2, "dog", 2, "tree", 4), load_array("stereo").microphones_m, 25)
    return reported(tmp_path_factory.mktemp("report"), with_noise(scene), LABELS)


def test_each_mistake_has_a_reason_and_advice(report):
    cards = [card for card in data_in(report)["cards"] if card["verdict"] != "unknown"]
    assert [card["verdict"] for card in cards] == ["right", "confused", "false", "missed", "missed"]
    _, confused, false, unheard, late = cards
    assert confused["reason"] == "'bird' was taken for 'dog'"
    assert false["score"] >= false["needed"] > 0
    assert "nothing was detected" in unheard["reason"]
    assert "after the audio" in late["reason"]
    assert all(card["advice"] for card in cards[1:])


def test_the_command_on_a_card_cuts_its_sound_out(report):
    card = next(card for card in data_in(report)["cards"] if card["verdict"] == "false")
    soundrobot(*shlex.split(card["cut"])[1:], cwd=report.parent)
    (take,) = report.parent.glob("take-*.wav")
    assert soundfile.info(take).duration == pytest.approx(card["end_s"] - card["start_s"] + 0.6, abs=0.03)


def test_silence_is_drawn_dark(tmp_path):
    data = data_in(reported(tmp_path, np.zeros((RATE, 2), np.float32)))
    for picture in filter(None, (data["spectrogram"], data["map"])):
        jpeg = base64.b64decode(picture["source"].partition(",")[2])
        assert cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE).max() < 20


def test_all_advice_is_for_a_reason_that_the_recognizer_gives():
    source = "".join(path.read_text() for path in (paths.shipped_root() / "soundrobot/recognition").rglob("*.py"))
    assert [part for part in ADVICE if part not in source] == []


def test_the_mistakes_are_walked_zoomed_and_played_by_keyboard(report, open_page):
    page = open_page(report.as_uri(), LAPTOP)
    detail = page.locator("#detail")
    expect(detail).to_contain_text("Missed and false")
    expect(page.locator("#plan .robot").locator("..")).to_have_attribute("transform", re.compile(r"translate\(3\d"))
    photograph(page, "report-laptop")
    for _ in range(7):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#count")).to_have_text("Mistake 2 of 4")
    expect(page.locator("#plan .robot").locator("..")).to_have_attribute("transform", re.compile(r"translate\(6\d"))

    page.focus(".lanes")
    width_px = "parseFloat(document.querySelector('.mark.false').style.getPropertyValue('--span'))"
    before_px = page.evaluate(width_px)
    page.keyboard.press("+")
    page.wait_for_function(f"{width_px} > {1.9 * before_px}")
    page.keyboard.press("Space")
    page.wait_for_function("player.playing")
    # The word lies where the timeline says, in the MP3 as the browser decodes it.
    loudest_s = page.evaluate(
        """() => { const { buffer } = player.sources[0];
          const sizes = buffer.getChannelData(0).subarray(5 * buffer.sampleRate).map(Math.abs);
          return 5 + sizes.indexOf(sizes.reduce((a, b) => Math.max(a, b))) / buffer.sampleRate }"""
    )
    assert 6.2 < loudest_s < 6.7

    page.evaluate("data.pieces[0].mp3 = 'AAAA'")
    page.get_by_text("Play it").click()
    expect(page.get_by_role("alert")).to_contain_text("Cannot play it")
    page.keyboard.press("p")
    page.keyboard.press("p")
    expect(detail).to_contain_text("after the audio")


def test_the_report_fits_a_phone_and_keeps_text_as_text(report, open_page):
    page = open_page(report.as_uri(), PHONE)
    page.get_by_role("button", name="All", exact=True).click()
    page.locator(".mark.said", has_text=MARKUP).dispatch_event("click")
    expect(page.locator("#detail")).to_contain_text(MARKUP)
    expect(page.locator("table")).to_contain_text(MARKUP)
    assert "soundrobot report" in page.title()
    # The label at 900 s has not stretched the lane.
    lanes = page.locator(".lanes").bounding_box()
    left = (page.locator(".mark.said", has_text="bird").bounding_box()["x"] - lanes["x"]) / lanes["width"]
    assert left == pytest.approx(3.7 / data_in(report)["duration_s"], abs=0.01)
    assert overflow_px(page) == 0
    page.click("#next")
    photograph(page, "report-phone")
