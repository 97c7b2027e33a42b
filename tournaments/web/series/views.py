"""A series' pages for the staff."""

from collections.abc import Callable
from functools import wraps

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from tournaments.models import Season, Series, SeriesDate, Tournament
from tournaments.rules.errors import RuleError
from tournaments.services.core.actions import Action
from tournaments.services.core.roles import Duty, require
from tournaments.services.series import dates, later_nights, series_setup
from tournaments.services.series.making import day_in_words, make_due_nights
from tournaments.services.series.pattern import on_the_wall, start_on
from tournaments.web.core.actions import View, done, event_action, event_page, needs, refused
from tournaments.web.core.forms import RevisionForm, showing_refusal
from tournaments.web.core.frame import framed, link
from tournaments.web.series import forms
from tournaments.web.series.presenters import dates_of


def series_action(action: Action) -> Callable[[Callable[[HttpRequest, Series], str]], View]:
    """A POST whose view returns the sentence that confirms it."""

    def decorate(view: Callable[[HttpRequest, Series], str]) -> View:
        @needs(action)
        @require_POST
        @wraps(view)
        def press(request: HttpRequest, series_id: int) -> HttpResponseBase:
            series = get_object_or_404(Series, pk=series_id)
            home = link(request, "series", series.pk)
            try:
                return done(request, view(request, series), home)
            except RuleError as error:
                return refused(request, error, home)

        return press

    return decorate


@event_page(series_setup.START_SERIES)
def repeat(request: HttpRequest, event: Tournament) -> HttpResponse:
    title = "Repeat this event"
    if row := SeriesDate.objects.filter(tournament=event).first():
        if request.method == "POST":
            messages.error(request, f"{event} is already a night of this series.")
        return redirect(link(request, "series", row.series_id))
    try:
        first_day = series_setup.first_day(event)
    except RuleError as error:
        return framed(request, "series/new.html", title, event=event, refusal=error.detail)
    form = forms.NewSeriesForm(request.POST or None, first_day)
    if form.is_valid():
        with showing_refusal(form):
            series = series_setup.start_series(request.user, event, **form.settings())
            messages.success(request, f"{event} now repeats, and its next nights are ready.")
            return redirect(link(request, "series", series.pk))
    return framed(request, "series/new.html", title, event=event, form=form)


@needs(Duty.VIEW)
def series_home(request: HttpRequest, series_id: int) -> HttpResponse:
    if request.method == "POST":
        require(request.user, Duty.DIRECT)
    make_due_nights()
    series = get_object_or_404(Series, pk=series_id)
    form = forms.ChangeSeriesForm(request.POST or None, series)
    if form.is_valid():
        with showing_refusal(form):
            series_setup.change_series(request.user, series, **form.settings())
            messages.success(request, "The series is saved.")
            return redirect(request.path)
    if form.non_field_errors():
        # The page that says what is wrong shows the series as it is now, so a second Save holds.
        form.data = request.POST.copy()
        form.data["seen"] = str(series.revision)
    return framed(
        request,
        "series/series.html",
        str(series),
        series=series,
        form=form,
        dates=dates_of(series),
        its_season=Season.objects.filter(pk=series.pattern["season"]).first(),
        has_ended=series_setup.has_ended(series),
    )


@series_action(dates.SKIP_DATE)
def skip(request: HttpRequest, series: Series) -> str:
    given = forms.DateForm(request.POST).read()
    dates.skip_date(request.user, series, given["date"], seen=given["seen"])
    return f"{day_in_words(given['date'])} is skipped."


@series_action(dates.RESTORE_DATE)
def restore(request: HttpRequest, series: Series) -> str:
    given = forms.DateForm(request.POST).read()
    night = dates.restore_date(request.user, series, given["date"], seen=given["seen"])
    return f"{night} is on again."


@needs(dates.MOVE_DATE)
def move(request: HttpRequest, series_id: int) -> HttpResponse:
    series = get_object_or_404(Series, pk=series_id)
    home = link(request, "series", series.pk)
    asked = forms.DateForm(request.POST or request.GET)
    if not asked.is_valid():
        return redirect(home)
    day = asked.cleaned_data["date"]
    night = Tournament.objects.filter(series_date__series=series, series_date__date=day).first()
    start = (night and night.starts_at) or start_on(day, series.pattern)
    initial = {"date": day.isoformat(), "seen": series.revision, "starts_at": start}
    form = forms.MoveForm(request.POST or None, initial=initial)
    if form.is_valid():
        with showing_refusal(form):
            start, seen = form.cleaned_data["starts_at"], form.cleaned_data["seen"]
            night = dates.move_date(request.user, series, day, start, seen=seen)
            start = on_the_wall(start)
            messages.success(request, f"{night} is now on {day_in_words(start)} at {start:%H:%M}.")
            return redirect(home)
    title = f"Move {night or day_in_words(day)}"
    return framed(request, "series/move.html", title, series=series, form=form)


@series_action(series_setup.END_SERIES)
def end(request: HttpRequest, series: Series) -> str:
    series_setup.end_series(request.user, series, **RevisionForm(request.POST).read())
    return "The series has ended."


@event_action(later_nights.DECIDE_CHANGE)
def decide(request: HttpRequest, event: Tournament) -> str:
    given = forms.DecisionForm(request.POST).read()
    later_nights.decide_change(request.user, event, **given)
    return "" if given["later"] else "The change is for this night only."
