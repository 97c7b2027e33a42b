"""The people who play, across all events."""

from collections import Counter
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db.models import QuerySet

from tournaments.models import Player
from tournaments.rules.countries import country_code
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.limits import MAX_NAME, MAX_REASON
from tournaments.rules.names import clean_text, fold
from tournaments.rules.parsing import quoted
from tournaments.services.core import conversation, history
from tournaments.services.core.actions import Action
from tournaments.services.core.roles import Actor, Duty
from tournaments.services.core.row_locks import locked
from tournaments.services.core.shown import refuse_unless_as_shown
from tournaments.services.players import exclusions

CREATE_PLAYER = Action("create_player", Duty.DESK)
UPDATE_PLAYER = Action("update_player", Duty.DESK)


_LONGEST = {"name": MAX_NAME, "nickname": MAX_NAME, "email": 254, "phone": 40, "note": MAX_REASON}
_LONGEST |= dict.fromkeys(["first_name", "last_name", "country", "payment_handle"], MAX_NAME)
DETAILS = [*_LONGEST, "nickname_only"]


def create_player(actor: Actor, **details: Any) -> Player:
    """Creates a player. Two people may share a name, or an email address."""
    CREATE_PLAYER.check(actor)
    player = Player(**details)
    tidy_and_check(player)
    with conversation.one_step():
        exclusions.ask_about([player])
        conversation.warn(*exclusions.lookalike_warnings(player.name))
        number_among_namesakes(player)
        player.save()
        history.record(actor, None, CREATE_PLAYER, f"Added {history.mention(player.pk)}")
    return player


def update_player(actor: Actor, player: Player, **details: Any) -> None:
    UPDATE_PLAYER.check(actor)
    with conversation.one_step():
        player.refresh_from_db(from_queryset=locked(Player.objects.all()))
        if player.erased_at or player.merged_into_id:
            raise RuleError("player_gone", "This record was merged or erased and cannot change.")
        refuse_unless_as_shown(actor)
        was_called, had = fold(player.name), exclusions.details_of(player)
        before = _identifying(player)
        for name in DETAILS:
            setattr(player, name, details.get(name, getattr(player, name)))
        tidy_and_check(player)
        exclusions.ask_about([player], unchanged=had)
        former = player.former_details or []
        if before not in [*former, _identifying(player)]:
            player.former_details = [*former, before]
        if fold(player.name) != was_called:
            number_among_namesakes(player)
        player.save()
        if player.nickname_only:
            # A merged record keeps its own place in a finished event that both played.
            player.merged.update(nickname=player.nickname, nickname_only=True)
        summary = f"Changed the details of {history.mention(player.pk)}"
        history.record(actor, None, UPDATE_PLAYER, summary)


def _identifying(player: Player) -> dict[str, str]:
    details = {name: getattr(player, name) for name in ("name", "nickname", "email", "phone")}
    rarer = {name: getattr(player, name) for name in ("first_name", "last_name", "payment_handle")}
    return details | {name: value for name, value in rarer.items() if value}


def number_among_namesakes(player: Player) -> None:
    alike = Player.objects.filter(folded__startswith=fold(player.name)).exclude(pk=player.pk)
    player.namesake = highest_namesakes(alike)[fold(player.name)] + 1


def highest_namesakes(players: QuerySet[Player]) -> Counter[str]:
    """The highest namesake number in use, by folded name."""
    highest: Counter[str] = Counter()
    for name, number in players.order_by().values_list("name", "namesake"):
        name = fold(name)
        highest[name] = max(highest[name], number)
    return highest


def tidy_and_check(player: Player) -> None:
    """A player who is given no name is called by their first and last names."""
    player.name = player.name or player.full_name
    for name, longest in _LONGEST.items():
        text = clean_text(getattr(player, name), name, longest, required=name == "name")
        setattr(player, name, text)
    if player.country:
        if not (code := country_code(player.country)):
            advice = "Give its name, or its two-letter code such as GB."
            raise invalid("country", f"{quoted(player.country)} is not a country. {advice}")
        player.country = code
    if player.email:
        try:
            validate_email(player.email)
        except ValidationError as error:
            raise invalid("email", f"“{player.email}” is not an email address.") from error
    if player.nickname_only and not player.nickname:
        raise invalid("nickname", "Give the nickname that is shown in place of the name.")
    player.refold()
