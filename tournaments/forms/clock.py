from django import forms

from tournaments.forms.cash import ActionForm

_BUTTONS = [
    "pause",
    "resume",
    "next",
    "previous",
    "add",
    "remove",
    "start-hands",
    "end-hands",
    "hand",
]


class ClockPressForm(ActionForm):
    """A clock button, with the row of the structure and the hand that its screen showed."""

    do = forms.ChoiceField(
        choices=[(button, button) for button in _BUTTONS],
        error_messages=dict.fromkeys(
            ["required", "invalid_choice"], "Choose what the clock should do."
        ),
    )
    minutes = forms.CharField(required=False)
    row = forms.IntegerField(required=False)
    hand = forms.IntegerField(required=False)
