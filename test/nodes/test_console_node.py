import subprocess

from browsing import LAPTOP, photograph
from playwright.sync_api import expect
from scenes import command_line

_SLOW_MS = 90_000


def test_a_simulation_is_talked_to_commanded_and_taught_from_a_browser(open_page, tmp_path):
    command = command_line("sim", "--console-port", 0, "--headless")
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=tmp_path) as sim:
        try:
            link = next(line for line in sim.stdout if "console is at" in line).split()[-1]
            page = open_page(link, LAPTOP)

            def shows(selector, text):
                expect(page.locator(selector)).to_contain_text(text, timeout=_SLOW_MS)

            def type_in(text):
                page.fill("#sentence", text)
                page.keyboard.press("Enter")

            shows("#doing", "Listening")
            page.click("#talk")
            shows("#feed", "go_to cube")
            page.click("#talk")
            expect(page.locator("#camera")).to_be_visible()
            expect(page.locator("#levels meter")).to_have_count(2)
            photograph(page, "console-live")

            page.click("#emergency")
            shows("#doing", "emergency stop is on")
            page.click("#release")
            shows("#doing", "Listening")

            page.get_by_label("Name", exact=True).fill("have a peek")
            page.get_by_label("Command", exact=True).fill("turn 10")
            page.click("#try")
            shows("#taught", "knows it now")
            shows("#phrases", "have a peek")
            type_in("have a peek and then turn right five degrees")
            shows("#feed", "turn -5 done")
            shows("#feed", "turn 10 done")

            talker = page.get_by_label("The talker")
            before = talker.get_attribute("transform")
            talker.press("ArrowLeft")
            expect(talker).not_to_have_attribute("transform", before, timeout=_SLOW_MS)
        finally:
            sim.terminate()
    expect(page.locator("#alarm")).to_contain_text("No connection")
    assert list(tmp_path.iterdir()) == []
