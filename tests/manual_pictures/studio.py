"""A scratch server with the demo's events, a signed-in browser, and ways to save what they show."""

import io
import os
import secrets
import shutil
import subprocess
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import django
from django.apps import apps
from django.core.management import call_command
from django.db import connections
from django.db.models import F, QuerySet
from django.test import Client
from PIL import Image
from playwright.sync_api import sync_playwright

from tests.installation import Installation

IMAGES = Path(__file__).resolve().parents[2] / "docs/images"
WIDEST = 1100
MOST_BYTES = 80_000
PHONE = {"width": 390, "height": 760}


@contextmanager
def open_studio():
    """Sets Django up on a scratch data folder, so import models and services only after this."""
    with TemporaryDirectory(prefix="finaltable-pictures-") as folder:
        # This process signs the director in to each group's server, so they all need one key.
        key = secrets.token_urlsafe(50)
        installation = Installation(Path(folder), TZ="UTC", FINALTABLE_SECRET_KEY=key)
        installation.home.mkdir()
        os.environ.clear()
        os.environ.update(installation.variables)
        os.environ["DJANGO_SETTINGS_MODULE"] = "tournaments.project.settings"
        # Playwright keeps an event loop on this thread, which Django would take for async code.
        os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"
        django.setup()
        from tests.conftest import CHROMIUM_OPTIONS
        from tests.factories import make_user

        call_command("migrate", verbosity=0)
        call_command("load_demo")
        # The TV announces a change of seats for a while, so the demo's changes are made older.
        history = apps.get_model("tournaments.Tournament").history.field.model
        QuerySet(history).update(at=F("at") - timedelta(minutes=10))
        director = make_user("Director", "dana")
        connections.close_all()
        shutil.copytree(installation.home, installation.folder / "demo")
        names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
        found = next(filter(None, map(shutil.which, names)), None)
        with sync_playwright() as playwright:
            options = [*CHROMIUM_OPTIONS, "--disable-lcd-text"]
            browser = playwright.chromium.launch(executable_path=found, args=options)
            yield Studio(installation, browser, director)
            browser.close()


class Studio:
    def __init__(self, installation, browser, director):
        self.installation, self.browser, self.director = installation, browser, director
        self.url = ""

    @contextmanager
    def fresh_demo(self):
        """Serves the demo as it was first loaded. This process and the server share its data."""
        connections.close_all()
        shutil.rmtree(self.installation.home)
        shutil.copytree(self.installation.folder / "demo", self.installation.home)
        with self.installation.serving() as server:
            self.url = f"http://127.0.0.1:{server.port}"
            try:
                yield self
            finally:
                for context in self.browser.contexts:
                    context.close()

    def event(self, name):
        """One of the events in fixtures/, or one that the group has made."""
        return apps.get_model("tournaments.Tournament").objects.get(name=name)

    def open(self, path, *, width=WIDEST, height=800, signed_in=True, **options):
        """A Playwright page, as the director unless `signed_in` is false. A phone is **PHONE."""
        viewport = {"width": width, "height": height}
        context = self.browser.new_context(base_url=self.url, viewport=viewport, **options)
        if signed_in:
            client = Client()
            client.force_login(self.director)
            cookies = client.cookies.items()
            context.add_cookies(
                [{"name": n, "value": c.value, "url": self.url} for n, c in cookies]
            )
        page = context.new_page()
        answer = page.goto(path)
        assert answer.ok, f"{path} answered {answer.status}"
        assert not signed_in or "/sign-in/?next=" not in page.url, f"{path} asked for a sign-in"
        return page

    def shoot(self, name, page, *parts, margin=10, height=None):
        """Saves the window, or the box around `parts`, which are selectors or locators.

        `height` keeps only that many pixels from the top of the box.
        """
        how = {"animations": "disabled"}
        if parts:
            page.evaluate("scrollTo(0, 0)")
            how |= {"full_page": True, "clip": _box_around(page, parts, margin)}
        picture = Image.open(io.BytesIO(page.screenshot(**how)))
        save(name, picture.crop((0, 0, picture.width, min(height or 10_000, picture.height))))

    def sheet(self, name, path, *, number=1, width=760, top=1.0):
        """Saves page `number` of the PDF at `path`. `top` is the share of its height to keep."""
        answer = self.open("/help/").request.get(path)
        assert answer.ok, f"{path} answered {answer.status}"
        command = f"pdftoppm -png -f {number} -l {number} -scale-to-x {width} -scale-to-y -1 -"
        drawn = subprocess.run(
            command.split(), input=answer.body(), capture_output=True, check=True
        )
        picture = Image.open(io.BytesIO(drawn.stdout))
        save(name, picture.crop((0, 0, picture.width, round(picture.height * top))))


def _box_around(page, parts, margin):
    locators = [page.locator(part).first if isinstance(part, str) else part for part in parts]
    boxes = [locator.bounding_box() for locator in locators]
    assert all(boxes), f"One of these is not on the screen: {parts}"
    left = max(min(box["x"] for box in boxes) - margin, 0)
    top = max(min(box["y"] for box in boxes) - margin, 0)
    right = max(box["x"] + box["width"] for box in boxes) + margin
    bottom = max(box["y"] + box["height"] for box in boxes) + margin
    return {"x": left, "y": top, "width": right - left, "height": bottom - top}


def save(name, picture):
    """Writes docs/images/NAME.png, with as many colours as fit in MOST_BYTES."""
    picture = picture.convert("RGB")
    picture.thumbnail((WIDEST, picture.height), Image.Resampling.HAMMING)
    for colours in (256, 128, 64, 32):
        file = io.BytesIO()
        fewer = picture.quantize(colours, Image.Quantize.MAXCOVERAGE, kmeans=1)
        fewer.save(file, "PNG", optimize=True)
        if file.tell() <= MOST_BYTES:
            (IMAGES / f"{name}.png").write_bytes(file.getvalue())
            print(f"{name}.png: {picture.width} x {picture.height}, {file.tell() // 1000} kB")
            return
    raise ValueError(f"{name}.png would be over {MOST_BYTES // 1000} kB. Crop it further.")
