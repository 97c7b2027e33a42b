from datetime import date

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.factories import enter, make_event
from tournaments.models import Entry, Player, Tournament
from tournaments.models.prepared import prepared

pytestmark = pytest.mark.django_db


def entries_of(event, players):
    return Entry.objects.filter(tournament=event, player__in=players).select_related("tournament")


def test_it_gives_the_rows_and_the_sql_of_the_usual_query_for_any_arguments():
    built = []
    quick = prepared(lambda *given: built.append(given) or entries_of(*given))
    first, second = make_event(rake_percent=5), make_event(name="Second")
    one, two = (entry.player_id for entry in enter(first, 2))
    (three,) = (entry.player_id for entry in enter(second, ["Orla Venn"]))
    single = [(first, [one]), (first, [two]), (second, [three]), (second.pk, [one])]
    others = [(first, [one, two]), (first, []), (2**40, [one])]
    for arguments in single + others:
        with CaptureQueriesContext(connection) as quick_sql:
            found = quick(*arguments)
        with CaptureQueriesContext(connection) as usual_sql:
            expected = list(entries_of(*arguments))
        assert [query["sql"] for query in quick_sql] == [query["sql"] for query in usual_sql]
        assert [(e.pk, e.created_at, e.tournament.rake_percent) for e in found] == [
            (e.pk, e.created_at, e.tournament.rake_percent) for e in expected
        ]
    assert len(built) == 1 + len(others)


def test_no_row_is_kept_and_text_stays_a_parameter():
    named = prepared(lambda name: Player.objects.filter(name=name).values_list("name", flat=True))
    name = "Orla '; -- %s"
    assert named(name) == []
    Player.objects.create(name=name)
    assert (named(name), named("Teo Brask")) == ([name], [])


def test_another_kind_of_argument_has_sql_of_its_own():
    event = make_event()
    since = prepared(lambda day: Tournament.objects.filter(created_at__date__gte=day))
    assert (since(date(2000, 1, 1)), since(date(2999, 1, 1))) == ([event], [])


def test_a_query_that_alters_its_argument_is_refused():
    with pytest.raises(TypeError, match="as it is"):
        prepared(lambda name: Player.objects.filter(name__contains=name))("Orla")
