"""Events that repeat."""

from datetime import timedelta

from django.utils import timezone

from tests.factories import make_event
from tests.ways.scenario import Scenario, api, both, screen
from tests.ways.ways_in import Api, Screen
from tournaments.rules.recurrence import rules_that_fit
from tournaments.services.events import event_setup
from tournaments.services.series import dates, series_setup

SERIES = "series/{series}/"


def a_dated_event(rows):
    start = (timezone.now() + timedelta(days=2)).replace(hour=19, minute=0, second=0)
    rows["weekly"] = make_event(name="Week 1", starts_at=start)
    rows["rule"] = next(iter(rules_that_fit(start.date())))
    rows["second"] = (start + timedelta(days=7)).date().isoformat()
    rows["new_start"] = f"{start + timedelta(days=8):%Y-%m-%dT%H:%M}"


def a_series(rows):
    a_dated_event(rows)
    rows["series"] = series_setup.start_series(None, rows["weekly"], rows["rule"], 2)


def a_skipped_date(rows):
    a_series(rows)
    dates.skip_date(None, rows["series"], rows["series"].dates.last().date)


def a_changed_night(rows):
    a_series(rows)
    event_setup.update_event(None, rows["weekly"], {"capacity": 18})


def change_it_again(rows):
    event_setup.update_event(None, rows["weekly"], {"buy_in": 5_00})


def keep_more_weeks(rows):
    series_setup.change_series(None, rows["series"], weeks_ahead=3)


def deciding(label, later):
    to = "events/{weekly}/series-change/"
    return Scenario(
        "series_change_decided",
        screen("events/{weekly}/", to, label),
        screen("admin/tournaments/tournament/{weekly}/run/", f"admin/{to}", label),
        api("weekly", "series-change/", later=later),
        given=a_changed_night,
        meanwhile=change_it_again,
    )


# fmt: off
SCENARIOS = [
    Scenario("series_started create publish", both(screen("events/{weekly}/repeat/", label="Make")),
             Api("series/", tournament="{weekly}", rule="{rule}", publish=True),
             given=a_dated_event),
    Scenario("series_changed", both(screen(SERIES, label="Save", weeks_ahead=4)),
             Api("PATCH " + SERIES, weeks_ahead=4), given=a_series, meanwhile=keep_more_weeks),
    Scenario("series_ended", both(screen(SERIES, SERIES + "end/")), Api(SERIES + "end/"),
             given=a_series, meanwhile=keep_more_weeks, says="Called off 1 night"),
    Scenario("date_skipped", both(screen(SERIES, SERIES + "skip/", sends={"date": "{second}"})),
             Api(SERIES + "skip/", date="{second}"), given=a_series),
    Scenario("date_restored", both(screen(SERIES, SERIES + "restore/")),
             Api(SERIES + "restore/", date="{second}"), given=a_skipped_date),
    Scenario("date_moved", both(Screen(SERIES + "move/?date={second}",
                                       typed={"starts_at": "{new_start}"})),
             Api(SERIES + "move/", date="{second}", starts_at="{new_start}"), given=a_series),
    deciding("This and later", True),
    deciding("This night only", False),
]
