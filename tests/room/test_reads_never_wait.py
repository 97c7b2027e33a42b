"""A request that only reads is answered while somebody else holds the write lock."""

import re
from contextlib import closing, contextmanager
from datetime import timedelta

import pytest
from django.db import OperationalError, connection, connections
from django.test import Client
from django.utils import timezone

from tests.factories import in_play
from tests.room.test_tvs import code_on, paired
from tests.route_access import ACCESS
from tests.test_every_route import NOT_WALKED, address, routes, values  # noqa: F401
from tournaments.models import Clock, Screen
from tournaments.services.events import lifecycle
from tournaments.services.floor import screens

TAKES_A_LOCK = re.compile(r"(BEGIN|SAVEPOINT|INSERT|UPDATE|DELETE)\b|.* FOR (NO KEY )?UPDATE")
IMPATIENT = ("PRAGMA busy_timeout=0", "SET lock_timeout")
PATIENT = ("PRAGMA busy_timeout=", "RESET lock_timeout")


@contextmanager
def no_patient_write(what=""):
    """Fails a statement that would wait for a lock, before it can."""
    patient = True

    def check(execute, sql, *rest):
        nonlocal patient
        if sql.startswith(IMPATIENT + PATIENT):
            patient = not sql.startswith(IMPATIENT)
        elif patient and TAKES_A_LOCK.match(sql):
            pytest.fail(f"{what} would wait at: {sql[:80]}")
        return execute(sql, *rest)

    with connection.execute_wrapper(check):
        yield
    assert patient


@contextmanager
def somebody_writing():
    with closing(connections.create_connection("default")) as other, other.cursor() as cursor:
        if other.vendor == "sqlite":
            cursor.execute("BEGIN IMMEDIATE")
        else:
            cursor.execute("BEGIN")
            cursor.execute("LOCK tournaments_tournament, tournaments_cacheentry IN EXCLUSIVE MODE")
        with no_patient_write():
            yield


def test_no_page_takes_a_lock_that_it_would_wait_for(values, web, time_machine):  # noqa: F811
    time_machine.move_to(timezone.now() + timedelta(minutes=2))
    waiting, walked = [], 0
    for key, route in routes():
        if key in NOT_WALKED or key not in ACCESS:
            continue
        url = address(route, values)
        for client in (web, Client()):
            Clock.objects.update(seen_at=None)  # so that each page finds the clock's note overdue
            walked += 1
            try:
                with no_patient_write(url):
                    client.get(url)
            except pytest.fail.Exception as failure:
                waiting.append(str(failure))
    assert not waiting, "\n".join(waiting)
    assert walked > 500


def test_the_screens_go_on_behind_an_import_and_catch_up_after_it(
    transactional_db, web, client, time_machine
):
    event, _ = in_play(3, close=False, late_registration_level=1)
    lifecycle.publish(None, event)
    tv = paired(web)
    screens.point(None, Screen.objects.get(), event)
    pages = [(tv, "/tv/1/state/"), (client, event.public_path), (web, event.get_absolute_url())]
    time_machine.move_to(timezone.now() + timedelta(minutes=25))
    with somebody_writing():
        assert [who.get(path).status_code for who, path in pages] == [200] * 3
    event.refresh_from_db()
    assert (event.registration_open, Clock.objects.get().seen_at) == (True, None)
    tv.get("/tv/1/state/")
    event.refresh_from_db()
    assert (event.registration_open, bool(Clock.objects.get().seen_at)) == (False, True)


@pytest.mark.parametrize("had_a_code", [False, True])
def test_a_tv_asks_again_for_a_code_that_could_not_be_stored(
    transactional_db, client, time_machine, had_a_code
):
    if had_a_code:
        code_on(client)
        time_machine.move_to(timezone.now() + timedelta(minutes=16))
    with somebody_writing():
        assert client.get("/tv/").status_code == 202
    assert len(code_on(client)) == 7


def test_with_the_disk_full_a_tv_is_told_so_after_a_few_tries(db, client):
    tries = []

    def full_disk(execute, sql, *rest):
        if sql.startswith("INSERT"):
            tries.append(sql)
            assert len(tries) < 50, "It would go on for ever."
            raise OperationalError("database or disk is full")
        return execute(sql, *rest)

    with connection.execute_wrapper(full_disk):
        page = client.get("/tv/")
    assert (page.status_code, "disk is not full" in page.text, len(tries)) == (202, True, 5)


@pytest.mark.parametrize("path", ["/planner/?buy_in=10&players=9", "/icm/?stacks=1+2&prizes=3"])
def test_counting_a_visitor_against_a_rate_limit_writes_nothing(db, client, path):
    with no_patient_write():
        assert client.get(path).status_code == 200
