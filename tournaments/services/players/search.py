"""Finding players by name, seat, phone number or email address."""

import re
from dataclasses import dataclass, field
from functools import cached_property, reduce
from operator import or_

from django.db.models import Exists, OuterRef, Q, QuerySet

from tournaments.models import Entry, Player, Tournament
from tournaments.rules.limits import MAX_NAME
from tournaments.rules.names import abbreviates, fold, nearly_spells, one_line

_SEAT = re.compile(r"t?(\d{1,5}) ?[-/.s ] ?(\d{1,2})")
_NAMESAKE = re.compile(r" ?\((?:([0-9]{1,6})\)?)?$")  # "(2)", or as much of it as is typed
_PHONE = re.compile(r"[\W_]*(?:[0-9][\W_]*){3,}")
_EMAIL = re.compile(r"\S*@\S*")
_WHOLE_PHONE = 7
_PHONE_ENDING = 9  # digits compared, so that +44 7700 900123 is 07700 900123
_MOST_WORDS = 6
_MOST_CANDIDATES = 100


def name_matches(text: str, field: str = "folded") -> Q:
    """Every typed word is somewhere in the player's names, in any order, case or accent.

    A closing "(2)" asks for the second person of that name.
    """
    name, number = _split_namesake(text)
    wanted = Q(*((f"{field}__contains", word) for word in fold(name).split()[:_MOST_WORDS]))
    if number is None:
        return wanted
    namesake = Q((field.removesuffix("folded") + "namesake", number))
    return wanted & (namesake | Q((f"{field}__contains", f"({number})")))


def contact_matches(text: str) -> Q | None:
    """A filter on part of an email address or phone number, or None if the text is neither."""
    text = one_line(text[:MAX_NAME])
    if _EMAIL.fullmatch(text):
        wanted = Q(email__icontains=text)
    elif _PHONE.fullmatch(text):
        wanted = ~Q(phone="") & Q(phone__regex="[^0-9]*".join(phone_ending(text)))
    else:
        return None
    merged = Player.objects.filter(wanted, folded="").values("merged_into")
    return wanted | Q(pk__in=merged)


def players_matching(text: str) -> QuerySet[Player]:
    return Player.objects.known().filter(name_matches(text))


def find_players(tournament: Tournament, text: str, limit: int = 8) -> list[Player]:
    """An exact name first, then this event's players and reservations, then names that start so.

    "3-5" finds who sits at table 3, seat 5.
    """
    name, number = _split_namesake(text)
    typed = fold(name)
    if not typed:
        return []
    if seat := _SEAT.fullmatch(text.strip().lower()):
        sitting = tournament.entries.filter(table=int(seat[1]), seat=int(seat[2]))
        if found := list(Player.objects.filter(pk__in=sitting.values("player"))):
            return found
    matching = Player.objects.filter(name_matches(text))
    # The only pass over every known player, and it reads nothing but the index.
    folded = dict(matching.values_list("pk", "folded")[:_MOST_CANDIDATES])
    if len(folded) < _MOST_CANDIDATES:
        matching = Player.objects.filter(pk__in=folded)
    entries = Entry.objects.filter(tournament=tournament, player=OuterRef("pk"))
    entered = matching.filter(Exists(entries.exclude(status=Entry.Status.VOID)))
    here = dict(entered.values_list("pk", "folded")[: limit * 2])
    if tournament.has_reservations:
        listed = tournament.reservations.filter(withdrawn=False).values("player")
        here |= dict(matching.filter(pk__in=listed).values_list("pk", "folded")[: limit * 2])
    folded |= here
    if number is None:
        starting = Player.objects.filter(folded__gte=typed).values_list("pk", "folded")[:limit]
        folded |= {pk: name for pk, name in starting if name.startswith(typed)}

    def rank(pk: int) -> tuple[bool, bool, bool, bool, str, int]:
        name = folded[pk]
        by_chance = " " in typed and not abbreviates(typed, name)
        return (name != typed, by_chance, pk not in here, f" {typed}" not in f" {name}", name, pk)

    best = sorted(folded, key=rank)[:limit]
    return sorted(Player.objects.filter(pk__in=best), key=lambda player: rank(player.pk))


def lookalikes(name: str, limit: int = 5) -> list[Player]:
    """Known players whom a new record of this name might duplicate."""
    typed = fold(_split_namesake(name)[0])
    if not typed:
        return []
    matching = Player.objects.filter(name_matches(typed))[:_MOST_CANDIDATES]
    alike = [player for player in matching if abbreviates(typed, player.folded)]
    return (alike or _nearly_spelt(typed))[:limit]


@dataclass(frozen=True)
class Typed:
    """A name in the search box, and what Enter should make of it."""

    text: str
    matches: list[Player]
    near: list[Player] = field(default_factory=list)  # the matches that are only spelt alike

    @cached_property
    def exact(self) -> list[Player]:
        """The matches whose whole name, nickname, phone number or email address is the text."""
        return [player for player in self.matches if self._is_exactly(player)]

    @cached_property
    def alike(self) -> list[Player]:
        """The players whom the text could mean, likeliest first. "Ed" does not mean Ned Owen."""
        typed = fold(self.new_name)
        is_loose = not self.may_be_new
        others = [p for p in self.matches if p not in self.exact and p not in self.near]
        return self.exact + [p for p in others if is_loose or abbreviates(typed, p.folded)]

    @property
    def highlighted(self) -> Player | None:
        """The player whom Enter picks. It never guesses: Mary Smith is not Mark Smith."""
        return self.alike[0] if self.alike else None

    @property
    def may_be_new(self) -> bool:
        """Whether the text could be a person's name."""
        text = self.text.lower()
        return bool(self.new_name) and not any(p.fullmatch(text) for p in (_SEAT, _PHONE, _EMAIL))

    @property
    def is_new(self) -> bool:
        """Whether the text is a name like nobody's, which Enter adds without asking."""
        return self.may_be_new and not (self.alike or self.near)

    @property
    def new_name(self) -> str:
        """The typed name without a namesake's number, which Final Table assigns itself."""
        return _split_namesake(self.text)[0]

    def _is_exactly(self, player: Player) -> bool:
        if _PHONE.fullmatch(self.text) and len(ending := phone_ending(self.text)) >= _WHOLE_PHONE:
            return ending == phone_ending(player.phone)
        names = (*player.names, str(player), player.email)
        return fold(self.text) in {fold(name) for name in names if name}


def look_up(tournament: Tournament, text: str, *, contacts: bool = False, limit: int = 8) -> Typed:
    """What the desk's search box shows. `contacts` is for roles that may see phones and emails."""
    text = one_line(text[: MAX_NAME + 1])
    matches = find_players(tournament, text, limit)
    if contacts and not _SEAT.fullmatch(text) and (wanted := contact_matches(text)):
        reached = Player.objects.known().filter(wanted)[:limit]
        matches += [player for player in reached if player not in matches]
    typed = Typed(text, matches)
    if typed.is_new and (near := lookalikes(text)):
        return Typed(text, near + [player for player in matches if player not in near], near)
    return typed


def _nearly_spelt(typed: str) -> list[Player]:
    """Players with nearly this name, among those with its first letter and all words but one."""
    words = typed.split()
    if not 2 <= len(words) <= _MOST_WORDS:
        return []
    all_but_one = (name_matches(" ".join(words[:n] + words[n + 1 :])) for n in range(len(words)))
    wanted = Q(folded__startswith=typed[0]) & reduce(or_, map(Q, all_but_one), Q())
    rows = Player.objects.filter(wanted).values_list("pk", "name")[: 5 * _MOST_CANDIDATES]
    near = [pk for pk, name in rows if nearly_spells(typed, fold(name))]
    return list(Player.objects.filter(pk__in=near))


def _split_namesake(text: str) -> tuple[str, int | None]:
    text = one_line(text[: MAX_NAME + 1])
    found = _NAMESAKE.search(text)
    if not found or not found.start():
        return text, None
    return text[: found.start()], int(found[1]) if found[1] else None


def phone_ending(text: str) -> str:
    digits = re.sub("[^0-9]", "", text)
    return (digits.lstrip("0") if len(digits) >= _WHOLE_PHONE else digits)[-_PHONE_ENDING:]
