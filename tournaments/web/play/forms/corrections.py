"""What the screens post to correct a result."""

from tournaments.web.core.forms.buttons import ActionForm, EntriesField, IdField


class PotWinnersForm(ActionForm):
    """`seen` is the winners that the page was drawn with."""

    by = EntriesField(required=False)
    seen = EntriesField(required=False)


class SwapForm(ActionForm):
    runner_up = IdField()
    winner = IdField()
