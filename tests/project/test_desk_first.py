"""A room of phones never stands between a desk and the server."""

import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import pytest
from waitress import wasyncore

from tests.installation import wait_until
from tournaments.project import desk_first, server

POLL, DESK = "/t/abc/state/", "/events/1/"


class Held:
    """A server whose requests for `?hold` stay open until they are let go."""

    def __init__(self):
        self.begun, self.let_go, self.stopping = [], threading.Event(), threading.Event()
        self.channels, listener = {}, server.take_port("127.0.0.1", 0)
        self.port = listener.getsockname()[1]
        self.running = server.listen(self.application, listener, self.channels)
        self.queues = self.running.task_dispatcher

    def application(self, environ, start_response):
        self.begun.append(environ["PATH_INFO"])
        if environ["QUERY_STRING"]:
            self.let_go.wait(60)
        start_response("200 OK", [])
        return [b""]

    def serve(self):
        while not self.stopping.is_set():
            wasyncore.loop(timeout=0.05, map=self.channels, count=1)
        self.queues.shutdown()
        wasyncore.close_all(self.channels)

    def get(self, path):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=30)) as connection:
            connection.request("GET", path)
            return connection.getresponse().status


@pytest.fixture
def held():
    held = Held()
    with ThreadPoolExecutor(16) as held.clients:
        held.clients.submit(held.serve)
        yield held
        held.let_go.set()
        held.stopping.set()


laptop = held


@pytest.mark.parametrize("path", [DESK, "/t/abc/tv/state/", "/t/abc/tv/", "/tv/1/state/"])
def test_desks_and_tvs_are_served_while_phones_queue(held, path):
    phones = [held.clients.submit(held.get, f"{POLL}?hold") for _ in range(12)]
    wait_until(lambda: len(held.queues.phones.queue) == 12 - desk_first.LANE_THREADS)
    assert held.get(path) == 200
    held.let_go.set()
    assert [phone.result() for phone in phones] == [200] * 12


@pytest.mark.parametrize(("kind", "path"), [("phones", POLL), ("tvs", "/tv/1/state/")])
def test_the_room_gives_way_to_a_desk_at_work_on_another_listener(held, laptop, kind, path):
    lane = getattr(held.queues, kind)
    lane.seconds = 60
    desk = held.clients.submit(laptop.get, f"{DESK}?hold")
    wait_until(lambda: laptop.begun and not lane.active_count)
    poll = held.clients.submit(held.get, path)
    wait_until(lambda: lane.active_count)
    assert held.get("/events/2/") == 200
    assert path not in held.begun
    laptop.let_go.set()
    assert (desk.result(), poll.result()) == (200, 200)


def test_a_desk_that_never_rests_does_not_shut_the_phones_out(held):
    desk = held.clients.submit(held.get, f"{DESK}?hold")
    wait_until(lambda: held.begun)
    assert held.get(POLL) == 200
    assert not desk.done()
    held.let_go.set()
    assert desk.result() == 200


def test_a_request_with_no_path_is_refused(held):
    with socket.create_connection(("127.0.0.1", held.port), timeout=30) as connection:
        connection.sendall(b"nonsense\r\n\r\n")
        assert b" 400 " in connection.recv(100)
