import math

import numpy as np
import pytest
from browsing import LAPTOP, MARKUP, PHONE, overflow_px, photograph
from playwright.sync_api import expect
from scenes import RATE, spoken, with_noise

from soundrobot.core import paths
from soundrobot.core.commands import Command
from soundrobot.core.poses import Pose
from soundrobot.core.records import AudioBlock, Bearing, Sound, TaskResult
from soundrobot.recognition.vocabulary import load_vocabulary
from soundrobot.runtime.hearing import Hearing
from soundrobot.safety.heartbeats import MotorState, State
from soundrobot.scoring.outcomes import FloorPlan, Footprint, Move

ROOM = FloorPlan((4, 5), (Footprint("cube", Pose(1, 1), (0.16, 0.16)),), Pose(-1.5, 0.5), (Pose(0, -2),))
MISS = Sound(1.2, 1.7, None, 0.31, None, nearest=(("dog", 0.31),), reason="it was too faint or unclear")


def opened(open_page, desk, size=LAPTOP):
    page = open_page(desk.link, size)
    expect(page.locator("#doing")).not_to_contain_text("onnect")
    return page


def until(page, condition):
    for _ in range(300):
        if condition():
            return
        page.wait_for_timeout(50)
    pytest.fail("it did not happen")


@pytest.mark.parametrize("size", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_it_shows_what_was_heard_and_why_with_the_stop_always_in_view(desk, open_page, size):
    page = opened(open_page, desk, size)
    desk.view.on_floor_plan(ROOM)
    desk.view.on_true_pose(Pose())
    desk.view.on_sound(MISS)
    left = Bearing(math.radians(40), 0.0, 0.9)
    desk.view.on_sound(Sound(3, 4, "go_to", 0.9, Command.parse("go_to cube"), left, text=MARKUP, source=2))
    desk.view.on_result(TaskResult("1", None, "failed", MARKUP))
    desk.view.on_report("motor_controller", "the battery is low")
    expect(page.locator(".card.unknown")).to_contain_text("0.31, and 0.50 is needed")
    expect(page.locator(".card.obeyed")).to_contain_text("40° left, source 2")
    expect(page.locator(".card.obeyed h3")).to_contain_text(MARKUP)
    expect(page.locator(".result")).to_contain_text(MARKUP)
    expect(page.locator("#faults")).to_contain_text("The motors")
    page.get_by_text("What can be said").click()
    expect(page.locator("#phrases")).to_contain_text("turn left")
    assert overflow_px(page) == 0
    for end in ("#try", "#sentence"):
        page.locator(end).scroll_into_view_if_needed()
        expect(page.locator("#stop")).to_be_in_viewport(ratio=1)
    photograph(page, f"console-{size['width']}")


def test_the_keyboard_does_everything(desk, open_page):
    page = opened(open_page, desk)
    desk.view.on_floor_plan(ROOM)
    for number, keys in enumerate([["Tab", "Enter"], ["Tab", "Space"], ["Space"], ["Escape"]], 1):
        for key in keys:
            page.keyboard.press(key)
        until(page, lambda number=number: len(desk.asked) == number)
    assert desk.asked == [["stop"], True, True, ["stop"]]
    desk.view.on_motors(MotorState(state=State.LATCHED))
    page.get_by_role("button", name="Release").press("Enter")
    until(page, lambda: desk.asked[-1] is False)
    page.fill("#sentence", "back up a bit")
    page.keyboard.press("Enter")
    expect(page.locator("#answer")).to_have_text("Sent: drive -0.3")
    page.get_by_label("The television").press("ArrowRight")
    until(page, lambda: desk.asked[-1] == Move(0.25, -2, 0))
    page.get_by_label("The talker").locator("circle").drag_to(page.locator("#plan .target"))
    until(page, lambda: desk.asked[-1].other is None)
    assert (desk.asked[-1].x_m, desk.asked[-1].y_m) == pytest.approx((1, 1), abs=0.05)


def test_a_lost_connection_shows_and_nothing_typed_meanwhile_is_sent_later(desk, open_page):
    page = opened(open_page, desk)
    desk.frozen = True
    expect(page.locator("#alarm")).to_contain_text("No connection")
    page.fill("#sentence", "drive 1")
    page.keyboard.press("Enter")
    expect(page.locator("#answer")).to_contain_text("not sent")
    desk.frozen = False
    expect(page.locator("#alarm")).to_be_hidden()
    page.wait_for_timeout(300)
    assert desk.asked == []
    desk.close()
    page.click("#stop")
    expect(page.locator("#alarm")).to_contain_text("may not")


def test_the_browsers_microphone_is_understood(desk, open_page, recognizer):
    page = opened(open_page, desk)
    page.click("#talk")
    until(page, lambda: sum(map(len, desk.voice)) > 2.8 * RATE)
    page.click("#talk")
    heard = Hearing(desk.settings, None, recognizer).listen([AudioBlock(np.concatenate(desk.voice)[:, None], 0.0)])
    assert "house" in [sound.label for sound in heard]


def test_a_miss_becomes_an_example_and_is_kept_beside_the_shipped_vocabulary(new_desk, open_page, tmp_path):
    shipped = paths.find("things", "vocabulary", "config/vocabularies", ".yaml")
    before = shipped.read_bytes()
    (tmp_path / "my_vocabulary.yaml").write_text("# Someone else's")
    desk = new_desk({"vocabulary": "things"})
    page = opened(open_page, desk)
    desk.hear(with_noise(spoken("zero")))
    desk.view.on_sound(MISS)
    page.get_by_text("Use as an example").click()
    expect(page.locator("#examples button")).to_have_count(1)
    page.keyboard.type("zero")
    page.get_by_label("Command", exact=True).fill("turn 360")
    page.click("#try")
    expect(page.locator("#taught")).to_contain_text("knows it now", timeout=120_000)
    assert "zero" in [sound.label for sound in load_vocabulary(desk.in_use) if sound.recorded]
    page.click("#keep")
    expect(page.locator("#taught")).to_contain_text("my_vocabulary_2.yaml")
    assert desk.in_use == str(tmp_path / "my_vocabulary_2.yaml")
    assert (tmp_path / "my_vocabulary_2.yaml").read_text().startswith(before.decode().partition("\n")[0])
    assert (shipped.read_bytes(), (tmp_path / "my_vocabulary.yaml").read_text()) == (before, "# Someone else's")
