"""Personal links: an address that stands for one player, who needs no account.

The secret part of the address is worked out from a random salt and the installation's secret key,
and only its digest is stored. So the desk can copy a link again, though no row holds it.
"""

import re
import secrets
from collections.abc import Iterable, Sequence
from hashlib import sha256
from typing import Any

from django.db.models import QuerySet
from django.utils.crypto import salted_hmac
from django.utils.http import urlsafe_base64_encode

from tournaments.models import PersonalLink, Player
from tournaments.models.prepared import prepared
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.names import counted
from tournaments.services.core import conversation, history
from tournaments.services.core.actions import Action
from tournaments.services.core.roles import Actor, Duty
from tournaments.services.core.row_locks import locked
from tournaments.services.core.shown import Fact, refuse_unless_as_shown
from tournaments.services.players.player_records import refuse_if_gone

MAKE_LINK = Action("make_link", Duty.DESK)
END_LINK = Action("end_link", Duty.DESK)
_KEY_BYTES = 24

Fact(
    "link",
    lambda ids: PersonalLink.objects.filter(player__in=ids).values_list("player", "pk"),
    lambda _: "Someone has just made or ended this player’s link",
    Duty.DESK,
)


def make_link(actor: Actor, player: Player) -> str:
    """Ends any earlier link, and returns the path of the new one."""
    MAKE_LINK.check(actor)
    with conversation.one_step():
        _lock(actor, player)
        if end_links_of([player]):
            conversation.tell(f"The earlier link of {player} no longer works.")
        link = _new_link(player)
        link.save()
        history.record(actor, None, MAKE_LINK, f"Made a link for {history.mention(player.pk)}")
    return path_of(link)


def make_missing_links(actor: Actor, player_ids: Sequence[int]) -> int:
    """Makes a link for each of these players who has none, and counts them."""
    MAKE_LINK.check(actor)
    with conversation.one_step():
        known = list(locked(Player.objects.known().filter(pk__in=player_ids)))
        if not known:
            raise invalid("players", "Choose at least one player, and only from the list.")
        have = set(PersonalLink.objects.filter(player__in=known).values_list("player", flat=True))
        made = [_new_link(player) for player in known if player.pk not in have]
        if not made:
            raise RuleError("has_link", "Each of them has a link already.")
        PersonalLink.objects.bulk_create(made)
        history.record(actor, None, MAKE_LINK, f"Made links for {counted(len(made), 'player')}")
    return len(made)


def end_link(actor: Actor, player: Player) -> None:
    """It cannot be undone: whoever had the address must never get in with it again."""
    END_LINK.check(actor)
    with conversation.one_step():
        _lock(actor, player)
        if not end_links_of([player]):
            raise RuleError("no_link", f"{player} has no link.")
        history.record(actor, None, END_LINK, f"Ended the link of {history.mention(player.pk)}")


def end_links_of(players: Iterable[Player]) -> int:
    return PersonalLink.objects.filter(player__in=players).update(player=None, salt="")


def player_behind(key: str) -> Player | None:
    """None if there never was such a link, and also if it has been ended."""
    return next(iter(_player_with(_digest(key))), None)


def path_of(link: PersonalLink) -> str:
    """Empty if the link was made under another secret key. It then works, but cannot be shown."""
    key = _key(link.salt)
    return f"/me/{key}/" if _digest(key) == link.digest else ""


def without_keys(text: str) -> str:
    """A text that may be stored: each link in it has its digest in place of its secret part."""
    return re.sub(r"/me/([\w-]+)/", lambda found: f"/me/#{_digest(found[1])}/", text)


def with_keys(stored: str) -> str | None:
    """Reverses `without_keys`. It is None if one of the links has been ended since."""
    for digest in re.findall(r"/me/#(\w+)/", stored):
        link = PersonalLink.objects.filter(digest=digest).exclude(player=None).first()
        if link is None or not (path := path_of(link)):
            return None
        stored = stored.replace(f"/me/#{digest}/", path)
    return stored


def _lock(actor: Actor, player: Player) -> None:
    player.refresh_from_db(from_queryset=locked(Player.objects.all()))
    refuse_if_gone(player)
    refuse_unless_as_shown(actor)


def _new_link(player: Player) -> PersonalLink:
    salt = secrets.token_hex(16)
    return PersonalLink(player=player, salt=salt, digest=_digest(_key(salt)))


def _key(salt: str) -> str:
    secret = salted_hmac("personal link", salt, algorithm="sha256").digest()
    return urlsafe_base64_encode(secret[:_KEY_BYTES])


def _digest(key: str) -> str:
    return sha256(key.encode()).hexdigest()


@prepared
def _player_with(digest: str) -> QuerySet[Player, Any]:
    return Player.objects.known().filter(link__digest=digest).order_by()
