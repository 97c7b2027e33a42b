"""Who went out in a hand, and corrections to that."""

from django import forms
from django.http import QueryDict

from tournaments.rules.limits import MAX_OUT_IN_A_HAND
from tournaments.services.play.eliminations import Out
from tournaments.web.core.forms.buttons import (
    ActionForm,
    EntriesField,
    IdField,
    ReasonForm,
    RevisionForm,
    TextField,
)
from tournaments.web.core.forms.fields import ChipsField


class HandForm(ActionForm):
    """Those who are out, each with `stack-ID` and `by-ID`."""

    out = EntriesField(required=False)
    hand = forms.IntegerField(required=False)
    find = TextField()

    def __init__(self, data: QueryDict) -> None:
        super().__init__(data)
        for pk in self.listed():
            self.fields[f"stack-{pk}"] = self.stack_field()
            self.fields[f"by-{pk}"] = EntriesField(required=False)

    def stack_field(self) -> forms.Field:
        return ChipsField(required=False)

    def listed(self) -> list[int]:
        return self.ids("out")

    def ids(self, name: str) -> list[int]:
        try:
            return list(self.fields[name].clean(self[name].data[: MAX_OUT_IN_A_HAND + 1]))
        except forms.ValidationError:
            return []  # `read` names the fault.

    def out_now(self) -> list[Out]:
        given = self.read()
        return [Out(pk, given[f"stack-{pk}"], given[f"by-{pk}"]) for pk in self.listed()]


class HandDraftForm(HandForm):
    """The dialog as it stands, when a player is added, dropped or looked for."""

    add = EntriesField(required=False)
    drop = EntriesField(required=False)

    def stack_field(self) -> forms.Field:
        return TextField()

    def listed(self) -> list[int]:
        return [pk for pk in self.ids("out") + self.ids("add") if pk not in self.ids("drop")]


class RemovalForm(ReasonForm):
    kind = TextField()
    chips = ChipsField(required=False)


class ReorderForm(ActionForm):
    other = IdField()
    side = TextField()


class CancelForm(RevisionForm, ReasonForm):
    pass
