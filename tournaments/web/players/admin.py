"""Players. Every change goes through a service, and none is deleted."""

from copy import copy
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html

from tournaments.models import Player
from tournaments.rules.countries import country_choices
from tournaments.rules.errors import RuleError
from tournaments.services.core.roles import Actor, Duty
from tournaments.services.core.shown import refuse_unless_as_shown
from tournaments.services.players import profiles, search
from tournaments.services.players.player_records import people_matching
from tournaments.services.records.erasure import ERASE_PLAYER
from tournaments.services.records.merging import MERGE_PLAYERS
from tournaments.web.core.actions import refused
from tournaments.web.core.admin import ReadOnlyAdmin, list_action
from tournaments.web.core.forms import showing_refusal


class PlayerAdminForm(forms.ModelForm):
    actor: Actor = None
    country = forms.ChoiceField(choices=country_choices, required=False)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        # The page posts what each box first held, so that only what was typed over is saved.
        for field in self.fields.values():
            field.show_hidden_initial = True

    def clean(self) -> Any:
        if not self.errors:
            draft = copy(self.instance)
            vars(draft).update({name: self.cleaned_data.get(name) for name in self.changed_data})
            with showing_refusal(self):
                # Checked here, so that a refusal leaves what was typed in the form.
                refuse_unless_as_shown(self.actor)
                profiles.tidy_and_check(draft)
        return super().clean()


class NewPlayerAdminForm(PlayerAdminForm):
    another = forms.BooleanField(
        label="Another person",
        required=False,
        help_text="Add them even if the name is like a known player’s.",
    )

    def clean(self) -> Any:
        is_confirmed = self.cleaned_data.pop("another", False)
        if not is_confirmed and (alike := search.lookalikes(self.cleaned_data.get("name", ""))):
            names = " or ".join(map(str, alike))
            self.add_error("name", f"This could be {names}. If it is not, tick “Another person”.")
        return super().clean()


@admin.register(Player)
class PlayerAdmin(ReadOnlyAdmin):
    reads = Duty.DESK
    form = PlayerAdminForm
    fields = ["name", "nickname", "nickname_only", "email", "phone", "note"]
    fields += ["payment_handle", "first_name", "last_name", "country"]
    list_display = ["name", "nickname", "email", "phone", "note", "history"]
    search_fields = ["folded"]
    search_help_text = "Name, nickname, email or phone."
    actions = ["merge", "erase"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.has_desk_permission(request)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        gone = obj is not None and (obj.erased_at or obj.merged_into_id)
        return self.has_desk_permission(request) and not gone

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return self.fields if obj else [*self.fields, "another"]

    def get_form(
        self, request: HttpRequest, obj: Any = None, change: bool = False, **options: Any
    ) -> Any:
        options["form"] = PlayerAdminForm if obj else NewPlayerAdminForm
        form: Any = super().get_form(request, obj, change, **options)
        form.actor = request.user
        return form

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> Any:
        return queryset & people_matching(search_term), False

    def save_model(self, request: HttpRequest, obj: Player, form: Any, change: bool) -> None:
        if change:
            changes = {name: form.cleaned_data[name] for name in form.changed_data}
            profiles.update_player(request.user, obj, **changes)
        else:
            obj.pk = profiles.create_player(request.user, **form.cleaned_data).pk
            obj.refresh_from_db()

    def changeform_view(self, request: HttpRequest, *args: Any, **options: Any) -> HttpResponse:
        try:
            return super().changeform_view(request, *args, **options)
        except RuleError as error:
            return refused(request, error, request.path)

    def log_addition(self, request: HttpRequest, obj: Any, message: Any) -> Any:
        """The services write the history. The admin's own log would keep a copy of the name."""

    log_change = log_addition

    def history(self, player: Player) -> str:
        return format_html(
            '<a href="{}">Events and money</a> · <a href="{}">Exclusions</a>',
            *(reverse(route, args=[player.pk]) for route in ("player", "admin:player-exclusions")),
        )

    @list_action(MERGE_PLAYERS, "Merge two records…")
    def merge(self, request: HttpRequest, chosen: QuerySet[Player]) -> HttpResponse | None:
        ids = list(chosen.order_by("pk").values_list("pk", flat=True)[:3])
        if len(ids) != 2:
            messages.error(request, "Choose exactly two records to merge.")
            return None
        return redirect(reverse("merge-players", args=[ids[0]], query={"duplicate": ids[1]}))

    @list_action(ERASE_PLAYER, "Erase personal details…")
    def erase(self, request: HttpRequest, chosen: QuerySet[Player]) -> HttpResponse | None:
        ids = list(chosen.values_list("pk", flat=True)[:2])
        if len(ids) != 1:
            messages.error(request, "Erase one player at a time.")
            return None
        return redirect("erase-player", ids[0])
