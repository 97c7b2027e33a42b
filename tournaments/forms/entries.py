"""What the registration desk's buttons post."""

from tournaments.forms.buttons import ActionForm, IdField, MethodForm, TextField, YesField


class RegistrationForm(MethodForm):
    """A known player, or else a typed name. `unseen` says that no match was on the screen."""

    player = IdField(required=False)
    name = TextField()
    note = TextField()
    unseen = YesField()


class SaleForm(MethodForm):
    kind = TextField()


class AlternateForm(ActionForm):
    entry = IdField(required=False)
