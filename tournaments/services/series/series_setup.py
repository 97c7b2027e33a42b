"""Starting a series from an event, changing how often it is played, and ending it."""

from datetime import date, time, timedelta

from django.db.models import QuerySet

from tournaments.models import Series, SeriesDate, Tournament
from tournaments.rules import recurrence
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.names import counted
from tournaments.rules.recurrence import A_YEAR, MAX_WEEKS_AHEAD, USUAL_WEEKS_AHEAD
from tournaments.services.core import conversation, history
from tournaments.services.core.actions import Action
from tournaments.services.core.change import lock
from tournaments.services.core.roles import Actor, Duty
from tournaments.services.core.row_locks import lock_seasons
from tournaments.services.events import lifecycle
from tournaments.services.payouts.payout_copy import copy_notes
from tournaments.services.series.dates import call_off, has_begun, move_night
from tournaments.services.series.making import (
    A_DAY,
    changing_series,
    day_in_words,
    days_ahead,
    days_between,
    make_nights,
    take_as_it_is,
    today,
)
from tournaments.services.series.pattern import on_the_wall, setup_of, start_on, venue_zone

START_SERIES = Action("series_started", Duty.DIRECT)
CHANGE_SERIES = Action("series_changed", Duty.DIRECT)
END_SERIES = Action("series_ended", Duty.DIRECT)
A_WEEK = timedelta(weeks=1)


def nights_of(series: Series) -> QuerySet[Tournament]:
    """Earliest first, without those that were skipped or cancelled."""
    nights = Tournament.objects.filter(series_date__series=series, cancelled=False)
    return nights.order_by("starts_at", "pk")


def start_series(
    actor: Actor,
    tournament: Tournament,
    rule: str,
    weeks_ahead: int = USUAL_WEEKS_AHEAD,
    *,
    publish: bool | None = None,
) -> Series:
    """The event is the pattern and the first date. Unless told, nights are published if it is."""
    START_SERIES.check(actor)
    rule = recurrence.clean_rule(rule)
    _check_weeks_ahead(weeks_ahead)
    with conversation.one_step():
        lock(tournament)
        lock_seasons()
        first = first_day(tournament)
        series = Series(rule=rule, counted_from=first, named_on=first, weeks_ahead=weeks_ahead)
        series.pattern = setup_of(tournament)
        series.publish = bool(tournament.published_at) if publish is None else publish
        _set_last_date(series, first + A_DAY, had=1)
        _refuse_unless_it_matches(series, max(first + A_DAY, today()))
        series.save()
        take_as_it_is(SeriesDate(series=series, date=first), tournament)
        history.record(actor, tournament, START_SERIES, f"Started the series “{series}”")
        if series.publish:
            _publish_nights(actor, series)
        make_nights(actor, series)
        if series.fault:
            raise RuleError("cannot_repeat", series.fault)
        conversation.warn(*copy_notes(tournament, nights_of(series).reverse()[0]))
    tournament.refresh_from_db()
    return series


def first_day(event: Tournament) -> date:
    """The event's day. Refuses an event from which no series can start."""
    if SeriesDate.objects.filter(tournament=event).exists():
        raise RuleError("in_series", f"{event} is already a night of a series.")
    if event.cancelled or event.is_season_final:
        raise RuleError("cannot_repeat", "A cancelled event or a season’s final cannot repeat.")
    if event.starts_at is None:
        raise invalid("tournament", f"Give {event} a start in its settings, as the first date.")
    day = on_the_wall(event.starts_at).date()
    if not recurrence.FIRST_YEAR <= day.year <= recurrence.LAST_YEAR:
        raise invalid("tournament", f"Check the year of {event}: {day.year} is too far off.")
    return day


def _check_weeks_ahead(weeks: int) -> None:
    if not 1 <= weeks <= MAX_WEEKS_AHEAD:
        raise invalid("weeks_ahead", f"Nights are made from 1 to {MAX_WEEKS_AHEAD} weeks ahead.")


def _set_last_date(series: Series, first: date, *, had: int) -> None:
    starts = time.fromisoformat(series.pattern["time"]).replace(tzinfo=venue_zone())
    series.last_date = recurrence.last_day(series.rule, series.counted_from, first, had, starts)


def _refuse_unless_it_matches(series: Series, first: date) -> None:
    if any(days_between(series, first, first + A_YEAR)):
        return
    if any(recurrence.days_of(series.rule, series.counted_from, first, first + A_YEAR)):
        raise invalid("rule", "That series would end before it had another night.")
    raise invalid("rule", "That rule never matches, or not within the next year.")


def _publish_nights(actor: Actor, series: Series) -> None:
    coming = nights_of(series).filter(series_date__date__gte=today(), published_at=None)
    for night in coming.filter(status=Tournament.Status.OPEN):
        lifecycle.publish(actor, night)


def change_series(
    actor: Actor,
    series: Series,
    *,
    rule: str | None = None,
    weeks_ahead: int | None = None,
    publish: bool | None = None,
    seen: int | None = None,
) -> None:
    """None keeps a setting. With a new rule, the nights to come move to its days."""
    with changing_series(actor, series, CHANGE_SERIES, seen):
        if weeks_ahead is not None:
            _check_weeks_ahead(weeks_ahead)
            series.weeks_ahead = weeks_ahead
        if rule is not None and (rule := recurrence.clean_rule(rule)) != series.rule:
            _change_rule(actor, series, rule)
        if publish and not series.publish:
            _publish_nights(actor, series)
        if publish is not None:
            series.publish = publish
        history.record(actor, None, CHANGE_SERIES, f"Changed the series “{series}”")


def end_series(actor: Actor, series: Series, *, seen: int | None = None) -> None:
    """Calls off the nights after today, except the first night and any that has sold an entry.

    Giving the series a rule with a later end, or with none, starts it again.
    """
    with changing_series(actor, series, END_SERIES, seen):
        if has_ended(series):
            raise RuleError("already_ended", "The series has already ended.")
        series.last_date = last = _soonest_end(series)
        kept = series.dates.filter(date__lte=last).count()
        series.rule = recurrence.ending_after(series.rule, max(kept, 1))
        _drop(actor, series, list(series.dates.filter(date__gt=last)), "The series ended")
        history.record(actor, None, END_SERIES, f"Ended the series “{series}”")


def has_ended(series: Series) -> bool:
    """Whether it has no night after today, or none but its first."""
    return series.last_date is not None and series.last_date <= _soonest_end(series)


def _soonest_end(series: Series) -> date:
    first = series.dates.first()
    return max(today(), first.date) if first else today()


def _change_rule(actor: Actor, series: Series, rule: str) -> None:
    now = today()
    tonight = Tournament.objects.filter(series_date__series=series, series_date__date=now).first()
    if tonight and has_begun(tonight):
        # It counts as played, and does not take next week's new day.
        now += A_DAY
    coming = list(series.dates.filter(date__gte=now).select_related("tournament"))
    had = series.dates.filter(date__lt=now).count()
    has_new_days = recurrence.endless(rule) != recurrence.endless(series.rule)
    old_days = []
    if has_new_days and coming:
        old_days = [*days_between(series, now, coming[-1].date), *(row.date for row in coming)]
    series.rule = rule
    if has_new_days:
        # Counting from the start of the next night's week keeps that night in its own week.
        nearest = coming[0] if coming else series.dates.last()
        next_day = nearest.date if nearest else now
        series.counted_from = next_day - timedelta(days=next_day.weekday() * ("BYDAY" in rule))
    elif coming and coming[0].date == series.counted_from:
        # The first night counts even on a day that the rule does not give.
        now, had = coming.pop(0).date + A_DAY, had + 1
    _set_last_date(series, now, had=had)
    if has_new_days:
        _refuse_unless_it_matches(series, now)
    _follow_rule(actor, series, coming, old_days)


def _follow_rule(
    actor: Actor, series: Series, coming: list[SeriesDate], old_days: list[date]
) -> None:
    """Each of the `old_days` that the rule no longer gives takes one of its new days, in order.

    A date that gets no new day leaves the series.
    """
    if not coming:
        return
    days = set(days_between(series, today(), coming[-1].date + A_WEEK - A_DAY))
    free = {*days, *days_ahead(series)} - set(series.dates.values_list("date", flat=True))
    new_days = dict(zip(sorted(set(old_days) - days), sorted(free), strict=False))
    leaving = []
    for row in (one for one in coming if one.date not in days):
        day = new_days.get(row.date)
        # A date is skipped for what happens in that week, so the skip does not follow it far.
        if day is None or (row.is_skipped and abs(day - row.date) >= A_WEEK):
            leaving.append(row)
        else:
            _give_day(actor, series, row, day)
    _drop(actor, series, leaving, "The series changed")


def _give_day(actor: Actor, series: Series, row: SeriesDate, day: date) -> None:
    night, old_day = row.open_night, row.date
    if series.named_on == old_day:
        series.named_on = day
    row.date = day
    row.save()
    if row.is_skipped:
        conversation.tell(f"{day_in_words(day)} is skipped in place of {day_in_words(old_day)}.")
    if night is None:
        return
    if has_begun(night):
        conversation.warn(f"{night} has started or sold an entry, so it keeps its date.")
    elif night.starts_at and on_the_wall(night.starts_at).date() == old_day:
        move_night(actor, row, start_on(day, row.decided))


def _drop(actor: Actor, series: Series, rows: list[SeriesDate], reason: str) -> None:
    """Takes these dates out of the series, and calls their nights off."""
    dropped, called_off = [], []
    for row in rows:
        if row.tournament and not row.is_skipped:
            if has_begun(row.tournament):
                conversation.warn(f"{row.tournament} has started or sold an entry, so it is kept.")
                continue
            called_off.append(row.date)
            # Players may have been sent this week's page. Later ones would only litter the lists.
            is_this_week = row.date <= today() + A_WEEK
            is_announced = is_this_week and bool(row.tournament.published_at)
            call_off(actor, row, reason, is_announced=is_announced)
        dropped.append(row.pk)
    # They go last, since the name that each night should have is counted from them.
    series.dates.filter(pk__in=dropped).delete()
    if called_off:
        nights = counted(len(called_off), "night")
        conversation.tell(f"Called off {nights}, from {day_in_words(called_off[0])}.")
