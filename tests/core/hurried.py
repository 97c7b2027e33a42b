"""A hurried person at a page. Its time is stepped by hand, so a slow machine changes nothing."""

import re
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

BETWEEN_TAPS_MS = 350


class Hurried:
    def __init__(self, open_page, path, user, *, phone):
        self.page = page = open_page("about:blank", user, phone=phone, has_touch=phone)
        self.tap = page.touchscreen.tap if phone else page.mouse.click
        self.posts, self._under_way = [], set()
        page.on("request", self._note)
        page.on("requestfinished", lambda request: self._under_way.discard(request))
        page.on("requestfailed", lambda request: self._under_way.discard(request))
        page.on("dialog", lambda question: question.accept())
        page.clock.install(time=datetime.now(UTC) - timedelta(minutes=1))
        page.clock.pause_at(datetime.now(UTC))
        self.go(path)

    def _note(self, request):
        if request.is_navigation_request():
            self._under_way.clear()
        self._under_way.add(request)
        if request.method == "POST":
            self.posts.append(request)

    def go(self, path):
        self.page.goto(path)
        self.wait(100)

    def wait(self, milliseconds):
        """The server answers within the first moment, so the screen is redrawn before the end."""
        for step in (30, milliseconds - 30):
            self._hear_answers()
            self.page.clock.run_for(step)
        self._hear_answers()

    def _hear_answers(self):
        quiet = 0
        for _ in range(1_000):
            self.page.wait_for_timeout(20)
            quiet = 0 if self._under_way else quiet + 1
            if quiet == 2:
                return self.page.wait_for_load_state()
        raise AssertionError(f"No answer to {self._under_way}")

    def button(self, name):
        dialog = self.page.locator("dialog[open]")
        button = (
            (dialog if dialog.count() else self.page)
            .get_by_role("button", name=re.compile(name))
            .first
        )
        expect(button).to_be_visible(timeout=20_000)
        return button

    def aim(self, name):
        """Take time to look, and return the middle of the button."""
        self.button(name).evaluate("button => button.scrollIntoView({block: 'center'})")
        self.wait(700)
        box = self.button(name).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def press(self, name, times=1):
        spot = self.aim(name)
        for _ in range(times):
            self.tap(*spot)
            self.wait(BETWEEN_TAPS_MS)

    def go_back_to(self, address):
        if self.page.url == address:
            self.page.goto("/players/")
        while True:
            assert self.page.go_back() or self.page.url != "about:blank"
            if self.page.url == address:
                return self.wait(1_100)
