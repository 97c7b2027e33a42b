"""The list of players, one player's pages, and exclusions."""

from collections.abc import Iterable
from datetime import date
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Max
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from tournaments.models import Entry, Exclusion, NightResult, Player, Ticket
from tournaments.rules.countries import country_choices
from tournaments.rules.errors import RuleError
from tournaments.rules.limits import MAX_NAME, MAX_REASON
from tournaments.services.core.roles import Duty
from tournaments.services.players import exclusions, profiles, search
from tournaments.services.players.player_records import people_matching
from tournaments.services.records import erasure, merging
from tournaments.services.records.player_history import PagedHistory, history_of
from tournaments.web.core.actions import done, needs, refused
from tournaments.web.core.forms import (
    DayField,
    ListForm,
    ReasonForm,
    show_refusal,
    showing_refusal,
    to_id,
)
from tournaments.web.core.frame import framed, link
from tournaments.web.core.middleware.errors import status_of

PAGE = 50
_CANDIDATES = 20
_SHORT_LIST = 20


class PlayerForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME, required=False)
    nickname = forms.CharField(max_length=MAX_NAME, required=False)
    email = forms.CharField(max_length=254, required=False, widget=forms.EmailInput)
    phone = forms.CharField(max_length=40, required=False, widget=forms.TelInput)
    note = forms.CharField(
        max_length=MAX_REASON,
        required=False,
        help_text="Shown in the search, to tell namesakes apart.",
    )
    nickname_only = forms.BooleanField(label="Show only the nickname in public", required=False)
    first_name = forms.CharField(max_length=MAX_NAME, required=False)
    last_name = forms.CharField(max_length=MAX_NAME, required=False)
    country = forms.ChoiceField(choices=country_choices, required=False)
    payment_handle = forms.CharField(
        max_length=MAX_NAME,
        required=False,
        help_text="Where to send them money when settling up. It is on no public page.",
        widget=forms.TextInput({"autocapitalize": "none", "spellcheck": "false"}),
    )

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for field in self.fields.values():
            field.show_hidden_initial = True

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        if given.get("name") == "":
            given["name"] = f"{given.get('first_name', '')} {given.get('last_name', '')}".strip()
            if not given["name"]:
                self.add_error("name", self.fields["name"].error_messages["required"])
        return given

    def changes(self) -> dict[str, Any]:
        """Only what was typed over, so that an old page does not undo another desk's edit."""
        return {name: self.cleaned_data[name] for name in self.changed_data}


@needs(Duty.DESK)
def player_list(request: HttpRequest) -> HttpResponse:
    typed = request.GET.get("q", "").strip()
    page = Paginator(people_matching(typed), PAGE).get_page(request.GET.get("page"))
    context = {"q": typed, "page": page, "rows": _with_play(page)}
    return render(request, "players/list.html", context)


@needs(Duty.DESK)
def player_page(request: HttpRequest, player_id: int) -> HttpResponse:
    player = get_object_or_404(Player, pk=player_id)
    if player.merged_into_id:
        return redirect("player", player.merged_into_id)
    history = PagedHistory(player)
    context = {
        "player": player,
        "totals": history.totals,
        "page": Paginator(history, PAGE).get_page(request.GET.get("page")),
        "standings": player.standings.select_related("season"),
        "exclusions": exclusions.in_force().filter(player=player),
        "tickets": Ticket.objects.outstanding().filter(player=player).select_related("event"),
        "merged": player.merged.filter(erased_at=None),
    }
    return render(request, "players/player.html", context)


@needs(profiles.UPDATE_PLAYER)
def edit(request: HttpRequest, player_id: int | None = None) -> HttpResponse:
    """With no id, adds a player."""
    player = get_object_or_404(Player, pk=player_id) if player_id is not None else None
    known = {name: getattr(player, name) for name in profiles.DETAILS} if player else {}
    posted = request.POST if request.method == "POST" else None
    form, status = PlayerForm(posted, initial=known), 400 if posted else 200
    alike: list[Player] = []
    if form.is_valid() and not player:
        # The confirming button holds the name that was checked, so a new name is checked again.
        name = form.cleaned_data["name"]
        alike = [] if request.POST.get("another") == name else search.lookalikes(name)
    if alike:
        status = 409
    elif form.is_valid():
        try:
            if player:
                profiles.update_player(request.user, player, **form.changes())
            else:
                player = profiles.create_player(request.user, **form.cleaned_data)
        except RuleError as error:
            show_refusal(form, error)
            status = status_of(error)
        else:
            messages.success(request, "The details are saved.")
            return redirect("player", player.pk)
    context = {"player": player, "form": form, "alike": alike}
    return render(request, "players/edit.html", context, status=status)


@needs(merging.MERGE_PLAYERS)
def merge(request: HttpRequest, player_id: int) -> HttpResponse:
    """First the search for the other record, then what a merge would do, then the merge."""
    player = get_object_or_404(Player, pk=player_id)
    given = request.POST if request.method == "POST" else request.GET
    context: dict[str, object] = {"player": player}
    if request.method != "POST" and "duplicate" not in given:
        typed = given.get("q", player.name.split()[-1]).strip()
        others = people_matching(typed).exclude(pk=player.pk)[:_CANDIDATES]
        return render(
            request, "players/merge.html", context | {"q": typed, "rows": _with_play(others)}
        )
    try:
        duplicate = get_object_or_404(Player, pk=to_id(given.get("duplicate"), "player"))
        context["duplicate"] = duplicate
        context["plan"] = merging.plan_merge(player, duplicate)
        if request.method == "POST":
            merging.merge_players(request.user, player, duplicate)
            messages.success(request, "The two records are now one.")
            return redirect("player", player.pk)
    except RuleError as error:
        context["refusal"] = error
        return render(request, "players/confirm_merge.html", context, status=status_of(error))
    return render(request, "players/confirm_merge.html", context)


@needs(erasure.ERASE_PLAYER)
def erase(request: HttpRequest, player_id: int) -> HttpResponse:
    player = get_object_or_404(Player, pk=player_id)
    if player.erased_at or player.merged_into_id:
        return redirect("player", player.pk)
    refusal, status = erasure.erasure_refusal(player), 200
    if request.method == "POST":
        try:
            keep_block = request.POST.get("block") != "end"
            erasure.erase_player(request.user, player, keep_block=keep_block)
        except RuleError as error:
            refusal, status = error, status_of(error)
        else:
            messages.success(request, "The personal details are erased.")
            return redirect("player", player.pk)
    unsettled = [one for one in history_of(player).played if one.owes or one.unpaid]
    context = {
        "player": player,
        "refusal": refusal,
        "unsettled": unsettled,
        "warnings": erasure.erasure_warnings(player),
        "exclusions": exclusions.in_force().filter(player=player),
    }
    return render(request, "players/erase.html", context, status=status)


def _with_play(chosen: Iterable[Player]) -> list[tuple[Player, dict[str, object] | None]]:
    """Counted for one page of players only."""
    rows = list(chosen)
    entries = Entry.objects.counted().filter(player__in=rows).order_by().values("player")
    played = entries.annotate(events=Count("tournament", distinct=True), last=Max("created_at"))
    found: dict[int, dict[str, Any]] = {row["player"]: dict(row) for row in played}
    imported = NightResult.objects.filter(player__in=rows, entry=None).order_by().values("player")
    for row in imported.annotate(events=Count("night"), last=Max("night__played_at")):
        here = found.get(row["player"], {"events": 0, "last": row["last"]})
        last = max(here["last"], row["last"])
        found[row["player"]] = {"events": here["events"] + row["events"], "last": last}
    return [(player, found.get(player.pk)) for player in rows]


class ExclusionForm(forms.Form):
    kind = forms.ChoiceField(choices=[("", "Choose"), *Exclusion.Kind.choices])
    starts = DayField(label="First day", required=False, help_text="Empty for today.")
    until = DayField(label="Last day", required=False, help_text="Empty for no end.")
    reason = forms.CharField(max_length=MAX_REASON, required=False)

    def clean_until(self) -> date | None:
        until = self.cleaned_data["until"]
        if until and until < exclusions.today():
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


@needs(exclusions.EXCLUDE)
def of_player(request: HttpRequest, player_id: int) -> HttpResponse:
    player = get_object_or_404(Player, pk=player_id)
    form = ExclusionForm(request.POST or None)
    if form.is_valid():
        with showing_refusal(form):
            made = exclusions.exclude(request.user, player, **form.cleaned_data)
            messages.success(request, f"{made} recorded for {player}.")
            for warning in exclusions.exclusion_warnings(made):
                messages.warning(request, warning)
            return redirect(link(request, "player-exclusions", player.pk))
    current = set(exclusions.in_force().filter(player=player))
    rows = [(one, one in current, exclusions.may_lift(one)) for one in player.exclusions.all()]
    title = f"Exclusions of {player}"
    return framed(
        request, "players/player_exclusions.html", title, player=player, form=form, rows=rows
    )


@needs(exclusions.LIFT_EXCLUSION)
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
