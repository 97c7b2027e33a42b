"""Whoever is not signed in never stands between a desk and the server."""

import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from contextvars import copy_context
from http.client import HTTPConnection
from io import BytesIO
from itertools import count
from unittest.mock import Mock, call

import pytest
from django.test import Client, RequestFactory
from rest_framework.authtoken.models import Token
from waitress import wasyncore

from tests.installation import wait_until
from tournaments.project import desk_first, page_process, server
from tournaments.project.desk_first import Credentials, SignedIn

POLL, DESK, PDF = "/t/abc/state/", "/events/1/", "/s/abc/standings.pdf"
STAFF = {"Authorization": "Token real"}


class Held:
    """A server whose requests for `?hold` stay open until they are let go."""

    def __init__(self):
        self.begun, self.let_go, self.stopping = [], threading.Event(), threading.Event()
        self.apart, self.queries = {}, []
        self.channels, listener = {}, server.take_port("127.0.0.1", 0)
        self.port = listener.getsockname()[1]
        self.running = server.listen(self.application, listener, self.channels)
        self.queues = self.running.task_dispatcher

    def application(self, environ, start_response):
        self.begun.append(environ["PATH_INFO"])
        self.queries.append(environ["QUERY_STRING"])
        self.apart[environ["PATH_INFO"]] = page_process.serves_this_thread.get()
        if environ["QUERY_STRING"]:
            self.let_go.wait(60)
        start_response("200 OK", [])
        return [b""]

    def serve(self):
        while not self.stopping.is_set():
            wasyncore.loop(timeout=0.05, map=self.channels, count=1)
        self.queues.shutdown()
        wasyncore.close_all(self.channels)

    def get(self, path, headers=()):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=30)) as connection:
            connection.request("GET", path, headers=dict(headers))
            return connection.getresponse().status

    def queued(self, lane, path):
        return sum(map(len, list(getattr(self.queues, lane).waiting.get(path, {}).values())))


@pytest.fixture
def held(monkeypatch):
    monkeypatch.setattr(desk_first, "_are_real", lambda given: given.token == "real")
    held = Held()
    with ThreadPoolExecutor(16) as held.clients:
        held.clients.submit(held.serve)
        yield held
        held.let_go.set()
        held.stopping.set()


laptop = held


@pytest.mark.parametrize(
    ("lane", "crowded", "headers"),
    [
        ("phones", POLL, {}),
        ("sign_ins", "/admin/login/", {}),
        ("pages", PDF, {}),
        ("personal", "/me/abc/", {}),
        ("pages", "/an/address/of/next/year/", {}),
        ("pages", PDF, {"Cookie": "sessionid=made-up"}),
        ("pages", "/api/v1/schema/", {"Authorization": "Token made-up"}),
    ],
)
def test_a_crowd_on_one_address_holds_up_nobody_else(held, lane, crowded, headers):
    crowd = [held.clients.submit(held.get, f"{crowded}?hold", headers) for _ in range(12)]
    wait_until(lambda: held.begun and held.queued(lane, crowded) == 11)
    assert held.begun == [crowded]
    assert held.get(DESK, STAFF) == 200
    for path in ("/t/other/state/", "/t/abc/tv/state/", "/tv/1/state/", "/static/a.css", "/help/"):
        assert held.get(path) == 200
    if lane != "sign_ins":
        assert held.get("/sign-in/") == 200
    held.let_go.set()
    assert [one.result() for one in crowd] == [200] * 12


def test_only_the_pages_of_visitors_go_to_the_other_process(held):
    for path in (PDF, POLL, "/sign-in/", "/static/a.css"):
        held.get(path)
    held.get(DESK, STAFF)
    held.get("/events/2/", {"Authorization": "Token made-up"})
    assert [path for path, apart in held.apart.items() if apart] == [PDF, "/events/2/"]


def test_one_device_that_floods_the_sign_in_page_waits_behind_the_others(held, settings):
    settings.BEHIND_HTTPS = True  # so that the proxy's header can stand for a second device
    flood = [
        held.clients.submit(held.get, "/sign-in/?hold", {"X-Forwarded-For": "flooder"})
        for _ in range(8)
    ]
    wait_until(lambda: held.begun and held.queued("sign_ins", "/sign-in/") == 7)
    cashier = held.clients.submit(held.get, "/sign-in/", {"X-Forwarded-For": "cashier"})
    wait_until(lambda: held.queued("sign_ins", "/sign-in/") == 8)
    held.let_go.set()
    assert [one.result() for one in (cashier, *flood)] == [200] * 9
    assert held.queries.index("") == 2


@pytest.mark.parametrize(
    ("kind", "path"), [("phones", POLL), ("tvs", "/tv/1/state/"), ("pages", PDF)]
)
def test_the_room_gives_way_to_a_desk_at_work_on_another_listener(held, laptop, kind, path):
    lane = getattr(held.queues, kind)
    lane.seconds = 60
    desk = held.clients.submit(laptop.get, f"{DESK}?hold", STAFF)
    wait_until(lambda: laptop.begun)
    poll = held.clients.submit(held.get, path)
    wait_until(lambda: path in lane.waiting)
    assert held.get("/events/2/", STAFF) == 200
    assert path not in held.begun
    laptop.let_go.set()
    assert (desk.result(), poll.result()) == (200, 200)


def test_a_desk_that_never_rests_does_not_shut_the_phones_out(held):
    desk = held.clients.submit(held.get, f"{DESK}?hold", STAFF)
    wait_until(lambda: held.begun)
    assert held.get(POLL) == 200
    assert not desk.done()
    held.let_go.set()
    assert desk.result() == 200


def test_only_a_real_session_or_token_is_signed_in(transactional_db, director):
    browser, token = Client(), Token.objects.create(user=director)
    browser.force_login(director)
    cookie = f"other=1; sessionid={browser.session.session_key}"

    def signed_in(**headers):
        return SignedIn().look_up(Credentials.of(headers))

    assert signed_in(COOKIE=cookie)
    assert signed_in(AUTHORIZATION=f"token  {token}")
    assert not signed_in(COOKIE=f"sessionid={Client().session.session_key}")
    for made_up in ("a" * 32, "a" * 9 + "\0", "é" * 5_000):
        assert not signed_in(COOKIE=f"sessionid={made_up}", AUTHORIZATION=f"Token {made_up}")
    browser.logout()
    director.is_active = False
    director.save()
    assert not signed_in(COOKIE=cookie, AUTHORIZATION=f"Token {token}")


def test_a_request_with_no_path_is_refused(held):
    with socket.create_connection(("127.0.0.1", held.port), timeout=30) as connection:
        connection.sendall(b"nonsense\r\n\r\n")
        assert b" 400 " in connection.recv(100)


def test_a_page_process_that_has_died_is_replaced(monkeypatch, tmp_path):
    """The page asked for is a static file, since that process cannot see the test's database."""
    monkeypatch.setenv("TMPDIR", str(tmp_path))  # for the data folder that a kill leaves behind
    pages, statuses = page_process.PageProcess(None), []

    def icon():
        page_process.serves_this_thread.set(True)
        environ = RequestFactory().get("/static/finaltable/icon.svg").environ
        environ["wsgi.input"] = BytesIO()
        return b"".join(pages(environ, lambda status, headers: statuses.append(status)))

    assert b"<svg" in copy_context().run(icon)
    first = pages.start().process
    first.kill()
    first.join()
    assert b"<svg" in copy_context().run(icon)
    second = pages.start().process
    second.kill()
    assert (statuses, second.pid != first.pid) == (["200 OK"] * 2, True)


@pytest.mark.parametrize("busy", [0, 1])
def test_an_overdue_poll_is_followed_by_a_rest_only_while_a_desk_works(monkeypatch, busy):
    clock = Mock(monotonic=Mock(side_effect=count(10, 0.125)))
    monkeypatch.setattr(desk_first, "time", clock)
    lane = desk_first.Lane(Mock(active_count=busy, queue=()), 0, 0.25)
    copy_context().run(lane._serve, Mock(arrived=0))
    assert clock.sleep.call_args_list == [call(0.125)] * busy
