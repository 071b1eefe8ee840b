"""What the tests of both pages share."""

import os
from pathlib import Path

MARKUP = "</script><img src=x onerror=document.title=1>"
LAPTOP = {"width": 1366, "height": 768}
PHONE = {"width": 390, "height": 844}


def overflow_px(page):
    return page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth")


def photograph(page, name):
    """For whoever changes a page: set SOUNDROBOT_SCREENSHOTS to a folder."""
    if folder := os.environ.get("SOUNDROBOT_SCREENSHOTS"):
        page.screenshot(path=Path(folder) / f"{name}.png", full_page=True)
