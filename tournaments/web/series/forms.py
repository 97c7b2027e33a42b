"""Choosing how an event repeats, in plain words, and what a date's buttons post."""

from datetime import date
from typing import Any

from django import forms

from tournaments.models import Series
from tournaments.rules import recurrence
from tournaments.web.core.forms import ActionForm, DayField, RevisionForm, YesField
from tournaments.web.events.forms.settings import StartField


class SeriesForm(forms.Form):
    rule = forms.ChoiceField(label="How often")
    nights = forms.IntegerField(
        label="Number of nights",
        help_text="Including the first, and any that you skip.",
        widget=forms.NumberInput({"placeholder": "No end"}),
        min_value=1,
        max_value=recurrence.MAX_NIGHTS,
        required=False,
    )
    weeks_ahead = forms.IntegerField(
        label="Weeks to keep ready", help_text="Nights are made this many weeks ahead."
    )
    publish = forms.BooleanField(
        label="Publish each night as it is made",
        help_text="Players can then see its date and answer on their links.",
        required=False,
    )

    def settings(self) -> dict[str, Any]:
        given = dict(self.cleaned_data)
        if nights := given.pop("nights"):
            given["rule"] = recurrence.ending_after(given["rule"], nights)
        return given


class NewSeriesForm(SeriesForm):
    def __init__(self, data: Any, first_day: date) -> None:
        rules = recurrence.rules_that_fit(first_day)
        usual = {"rule": next(iter(rules)), "weeks_ahead": recurrence.USUAL_WEEKS_AHEAD}
        super().__init__(data, initial=usual | {"publish": True})
        self.fields["rule"] = forms.ChoiceField(choices=rules, widget=forms.RadioSelect)


class ChangeSeriesForm(SeriesForm):
    seen = forms.IntegerField(widget=forms.HiddenInput)

    def __init__(self, data: Any, series: Series) -> None:
        rule = recurrence.without(series.rule, "COUNT")
        initial = {
            "rule": rule,
            "nights": recurrence.count_of(series.rule),
            "weeks_ahead": series.weeks_ahead,
            "publish": series.publish,
            "seen": series.revision,
        }
        super().__init__(data, initial=initial)
        choices: dict[str, Any] = {
            name: recurrence.plain_rules(weekday) for weekday, name in recurrence.WEEKDAYS.items()
        }
        if not any(rule in rules for rules in choices.values()):
            # A program gave this rule, and saving the form must not change it.
            until = f", until {series.last_date:%d %b %Y}" if "UNTIL" in rule else ""
            choices = {rule: f"{series}{until}"} | choices
        self.fields["rule"] = forms.ChoiceField(label="How often", choices=choices)


class DateForm(RevisionForm):
    date = DayField(error_messages=dict.fromkeys(["required", "invalid"], "Choose a date."))


class MoveForm(forms.Form):
    starts_at = StartField(
        label="New start", widget=forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")
    )
    date = DayField(widget=forms.HiddenInput)
    seen = forms.IntegerField(widget=forms.HiddenInput)


class DecisionForm(ActionForm):
    later = YesField()
    seen = forms.IntegerField()
