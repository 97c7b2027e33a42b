"""Recognising an excluded person in a new record, also after their own record has been erased."""

import hmac
import re
import secrets
from collections.abc import Iterable

from tournaments.models import Exclusion, Player
from tournaments.rules.names import fold
from tournaments.services.core import conversation
from tournaments.services.players.exclusions import in_force, term_of
from tournaments.services.players.player_records import records_of
from tournaments.services.players.search import phone_ending

NAME, EMAIL, PHONE = "name", "email address", "phone number"
_SHORTEST_PHONE = 7
_MOST_QUESTIONS = 20

# What kind of detail it is, and its text in a form that ignores how it was typed.
Detail = tuple[str, str]


def details_of(player: Player) -> set[Detail]:
    """A nickname is left out: too many people share one."""
    names = [player.name, *player.other_names.splitlines()]
    details = {(NAME, " ".join(sorted(re.findall(r"\w+", fold(name))))) for name in names}
    details.add((EMAIL, player.email.strip().casefold()))
    if len(digits := phone_ending(player.phone)) >= _SHORTEST_PHONE:
        details.add((PHONE, digits))
    return {detail for detail in details if detail[1]}


def ask_about(players: Iterable[Player], *, unchanged: Iterable[Detail] = ()) -> None:
    """For records that are new or have new details. Families share these, so it only asks."""
    if Exclusion.objects.exists():
        _forget_ended_blocks()
        conversation.ask(*_questions_about(players, set(unchanged)))


def _questions_about(players: Iterable[Player], passed_over: set[Detail]) -> list[str]:
    exclusions = list(in_force().select_related("player").prefetch_related("player__merged"))
    by_detail = {
        detail: exclusion
        for exclusion in exclusions
        for record in (exclusion.player, *exclusion.player.merged.all())
        for detail in details_of(record)
        # A living record with the same name is found by a search, and gets its own warning.
        if detail[0] != NAME
    }
    kept = [(one, set(one.digests.split())) for one in exclusions if one.digests]
    questions = []
    for player in players:
        for detail in sorted(details_of(player) - passed_over):
            erased = (one for one, digests in kept if _digest(one.salt, detail) in digests)
            exclusion = by_detail.get(detail) or next(erased, None)
            if exclusion and exclusion.player_id != player.pk:
                questions.append(_question(player, detail, exclusion))
                break
    return questions[:_MOST_QUESTIONS]


def blocks_to_keep(player: Player) -> list[Exclusion]:
    """Unsaved copies of their exclusions, with digests in place of anything personal."""
    details = {detail for record in records_of(player) for detail in details_of(record)}
    blocks = list(in_force().filter(player=player))
    for block in blocks:
        block.reason, block.salt = "", secrets.token_hex(16)
        block.digests = "\n".join(sorted(_digest(block.salt, detail) for detail in details))
    return blocks


def _forget_ended_blocks() -> None:
    """An erased person's digests are kept for the exclusion's term, and no longer."""
    Exclusion.objects.exclude(digests="").exclude(pk__in=in_force()).delete()


def _digest(salt: str, detail: Detail) -> str:
    return hmac.new(salt.encode(), "\n".join(detail).encode(), "sha256").hexdigest()


def _question(player: Player, detail: Detail, exclusion: Exclusion) -> str:
    who = "someone whose record was erased" if exclusion.digests else exclusion.player
    return (
        f"{player.name} has the same {detail[0]} as {who}, who {term_of(exclusion)}. "
        "Go on only if this is another person."
    )
