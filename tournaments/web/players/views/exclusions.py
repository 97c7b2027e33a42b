"""Who is excluded, and recording or lifting an exclusion."""

from datetime import date

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from tournaments.models import Exclusion, Player
from tournaments.rules.errors import RuleError
from tournaments.rules.limits import MAX_REASON
from tournaments.services.core.roles import Duty
from tournaments.services.players import exclusions
from tournaments.services.players.exclusions import EXCLUDE, LIFT_EXCLUSION, today
from tournaments.services.players.player_records import people_matching
from tournaments.web.core.access import needs
from tournaments.web.core.actions import done, refused
from tournaments.web.core.forms.buttons import ListForm, ReasonForm
from tournaments.web.core.forms.fields import DayField, show_refusal
from tournaments.web.core.frame import framed, link

PAGE = 50
_SHORT_LIST = 20


class ExclusionForm(forms.Form):
    kind = forms.ChoiceField(choices=[("", "Choose"), *Exclusion.Kind.choices])
    starts = DayField(label="First day", required=False, help_text="Empty for today.")
    until = DayField(label="Last day", required=False, help_text="Empty for no end.")
    reason = forms.CharField(max_length=MAX_REASON, required=False)

    def clean_until(self) -> date | None:
        until = self.cleaned_data["until"]
        if until and until < today():
            raise forms.ValidationError("That day has passed.")
        return until


@needs(Duty.DESK)
def exclusion_list(request: HttpRequest) -> HttpResponse:
    asked = ListForm(request.GET).read()
    rows = exclusions.in_force().select_related("player").order_by("player__folded", "pk")
    noted = Player.objects.known().filter(note__iregex=exclusions.NOTED, exclusions=None)
    return framed(
        request,
        "players/exclusions.html",
        "Exclusions",
        page=Paginator(rows, PAGE).get_page(asked["page"]),
        typed=asked["q"],
        found=people_matching(asked["q"])[:_SHORT_LIST] if asked["q"] else [],
        noted=noted[:_SHORT_LIST],
    )


@needs(EXCLUDE)
def of_player(request: HttpRequest, player_id: int) -> HttpResponse:
    player = get_object_or_404(Player, pk=player_id)
    form = ExclusionForm(request.POST or None)
    if form.is_valid():
        try:
            made = exclusions.exclude(request.user, player, **form.cleaned_data)
        except RuleError as error:
            show_refusal(form, error)
        else:
            messages.success(request, f"{made} recorded for {player}.")
            for warning in exclusions.exclusion_warnings(made):
                messages.warning(request, warning)
            return redirect(link(request, "player-exclusions", player.pk))
    current = set(exclusions.in_force().filter(player=player))
    rows = [(one, one in current, exclusions.may_lift(one)) for one in player.exclusions.all()]
    title, status = f"Exclusions of {player}", 400 if form.errors else 200
    return framed(
        request,
        "players/player_exclusions.html",
        title,
        status,
        player=player,
        form=form,
        rows=rows,
    )


@needs(LIFT_EXCLUSION)
@require_POST
def lift(request: HttpRequest, exclusion_id: int) -> HttpResponseBase:
    exclusion = get_object_or_404(Exclusion, pk=exclusion_id)
    page = link(request, "player-exclusions", exclusion.player_id)
    try:
        reason = ReasonForm(request.POST).read()["reason"]
        exclusions.lift(request.user, exclusion, reason, mistake="mistake" in request.POST)
    except RuleError as error:
        return refused(request, error, page)
    return done(request, f"The {str(exclusion).lower()} of {exclusion.player} is lifted.", page)
