"""What the buttons of the clock and the tables post."""

from django import forms

from tournaments.web.core.forms.buttons import (
    ActionForm,
    IdField,
    NumberedField,
    RevisionForm,
    TextField,
    YesField,
)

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


class MessageForm(ActionForm):
    message = TextField()
    clear = YesField()


class TableForm(ActionForm):
    table = NumberedField("table")
    held = YesField()


class SeatForm(ActionForm):
    table = NumberedField("table")
    seat = NumberedField("seat")
    closed = YesField()


class MoveForm(SeatForm):
    entry = IdField()
    swap = YesField()


class PinForm(ActionForm):
    entry = IdField()
    pinned = YesField()


class RedrawForm(ActionForm):
    proposed = YesField()


class SaveStructureForm(ActionForm):
    name = TextField()
    replace = YesField()


class SeenForm(ActionForm):
    """The setup revision that the level editor was filled from."""

    seen = forms.IntegerField(
        error_messages=dict.fromkeys(["required", "invalid"], "Reload the page, and save again.")
    )
    anyway = YesField()

    def revision(self) -> int | None:
        return None if self["anyway"].data is not None else self.read()["seen"]


class ShortenForm(RevisionForm):
    minutes = forms.IntegerField(min_value=1)


class SavedStructureForm(ActionForm):
    do = forms.ChoiceField(choices=[(name, name) for name in ("keep", "use", "delete")])
    structure = IdField(required=False)
    event = IdField(required=False)
    name = TextField()
    replace = forms.BooleanField(required=False)
