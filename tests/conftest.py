import gc
import os
import shutil
import threading

import pytest
from django.contrib.auth.models import Group, Permission
from django.contrib.contenttypes.models import ContentType
from django.core.cache import caches
from django.db import connection
from django.test import Client
from hypothesis import HealthCheck, settings
from rest_framework.authtoken.models import Token
from rest_framework.test import APIClient

from tests.factories import make_user
from tests.installation import Installation, empty_database
from tests.random_runs import RUNS
from tournaments.services.backups import backup_store
from tournaments.services.core.currencies import load_digits
from tournaments.web.core.middleware import kept_answers

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100 * RUNS,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

DESKTOP = {"width": 1280, "height": 900}
PHONE = {"width": 360, "height": 740}
# Even unseen, each window would draw its toolbar and start processes that no test uses.
_NOT_NEEDED = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,InitialWebUI,AimEnabled,"
    "SpareRendererForSitePerProcess,RenderDocument,ProactivelySwapBrowsingInstance,PaintHolding,"
    "HttpsUpgrades,Translate,OptimizationHints,AutofillServerCommunication"
)
CHROMIUM_OPTIONS = [
    "--kiosk",
    "--disable-gpu",
    "--disable-software-rasterizer",
    f"--disable-features={_NOT_NEEDED}",
]


# Python's usual thresholds have it search the whole heap for cycles many times a test.
gc.set_threshold(50_000, 20, 100)


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    """After a test that commits, a new database's rows are put back, not worked out again."""
    with django_db_blocker.unblock():
        rows = {model: list(model.objects.all()) for model in (ContentType, Permission, Group)}

    def put_back(*_):
        for model, its_rows in rows.items():
            model.objects.bulk_create(its_rows)
        ContentType.objects.clear_cache()
        load_digits(connection)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("django.core.management.commands.flush.emit_post_migrate_signal", put_back)
        yield


@pytest.fixture(autouse=True)
def nothing_in_memory():
    """The database is rolled back between tests, and these are not."""
    caches["rate_limits"].clear()
    kept_answers.forget_all()


@pytest.fixture
def director(db):
    return make_user("Director")


@pytest.fixture
def cashier(db):
    return make_user("Cashier")


@pytest.fixture
def floor(db):
    return make_user("Floor")


@pytest.fixture
def web(director):
    """A test client signed in as the director."""
    client = Client()
    client.force_login(director)
    return client


@pytest.fixture
def api(director):
    return APIClient(headers={"Authorization": f"Token {Token.objects.create(user=director)}"})


@pytest.fixture(scope="session")
def browser():
    # The headless shell draws no window, so it is the quickest.
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    found = next(filter(None, map(shutil.which, names)), None)
    if found is None:
        if os.environ.get("CI"):
            pytest.fail("CI must have Chromium on PATH.")
        pytest.skip("Chromium is not on PATH.")
    from playwright.sync_api import sync_playwright

    # Playwright keeps an event loop on this thread, which Django would take for async code.
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        chromium = playwright.chromium.launch(executable_path=found, args=CHROMIUM_OPTIONS)
        yield chromium
        chromium.close()


@pytest.fixture(scope="session", autouse=True)
def static_files_as_in_use():
    """The live server leaves them to WhiteNoise, whose answers a browser keeps between pages."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("django.contrib.staticfiles.handlers.StaticFilesHandler", lambda site: site)
        yield


@pytest.fixture
def open_page(browser, live_server, transactional_db):
    """open_page(path, user=None, phone=False). A script error or a blocked asset fails the test."""
    contexts, faults = [], []

    def note_fault(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_page(path, user=None, *, phone=False, **options):
        context = browser.new_context(
            base_url=live_server.url, viewport=PHONE if phone else DESKTOP, **options
        )
        context.set_default_timeout(20_000)
        contexts.append(context)
        if user:
            client = Client()
            client.force_login(user)
            context.add_cookies(
                [
                    {"name": name, "value": cookie.value, "url": live_server.url}
                    for name, cookie in client.cookies.items()
                ]
            )
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", note_fault)
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    # The tables are emptied next. On PostgreSQL that deadlocks with a request still being served.
    for thread in threading.enumerate():
        if "process_request_thread" in thread.name:
            thread.join(20)
    assert not faults


@pytest.fixture
def server_url():
    """The PostgreSQL server that the tests are run on; "" for SQLite."""
    return os.environ.get("DATABASE_URL", "")


@pytest.fixture
def installation(tmp_path, server_url):
    """Never started yet, on the kind of database that the tests are run on."""
    with empty_database(server_url) as url:
        yield Installation(tmp_path / "first", url)


@pytest.fixture
def no_backups_yet():
    shutil.rmtree(backup_store.folder(), ignore_errors=True)
