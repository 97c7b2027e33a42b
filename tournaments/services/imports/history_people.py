"""Who the people in a league's past results are, decided once for all its files."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from tournaments.files.history.past_nights import PastNight, Person
from tournaments.files.matching import NEW, Known, match_players
from tournaments.files.read_players import PlayerRow
from tournaments.models import HistoryImport, ImportedIdentity, Player
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.names import fold
from tournaments.services.players import profiles

SAME = "same"  # the choice that joins two people in the files
_KEY = re.compile("[0-9a-f]{24}")


@dataclass
class Identified:
    person: Person
    nights: int = 0
    player: Player | None = None  # None for someone new
    candidates: list[Player] = field(default_factory=list)
    doubt: str = ""
    remembered: bool = False
    namesake: "Identified | None" = None  # another newcomer in the files, who may be the same
    joined: bool = False  # The director says that the two are one person.

    @property
    def key(self) -> str:
        return key_of(self.person)

    @property
    def choice(self) -> str:
        if self.joined:
            return SAME
        return str(self.player.pk) if self.player else NEW


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:24]


def key_of(person: Person) -> str:
    return digest(f"{person.has_id} {person.key}")


def identify(nights: Sequence[PastNight], choices: Mapping[str, str]) -> dict[str, Identified]:
    """Everyone by key, under their latest name. A choice is NEW, SAME or a player's id."""
    people: dict[str, Identified] = {}
    for night in nights:
        for result in night.results:
            one = people.setdefault(key_of(result.person), Identified(result.person))
            one.person, one.nights = result.person, one.nights + 1
    players = {player.pk: player for player in Player.objects.order_by("pk")}
    with_an_id: set[int] = set()
    for key, has_id, player_id in ImportedIdentity.objects.values_list("key", "has_id", "player"):
        player = players[players[player_id].merged_into_id or player_id]
        with_an_id |= {player.pk} if has_id else set()
        # A name alone may be somebody else's once its owner has been erased.
        if key in people and (has_id or not player.erased_at):
            people[key].player, people[key].remembered = player, True
    known = [
        player for player in players.values() if not (player.erased_at or player.merged_into_id)
    ]
    _join_names_to_ids(people)
    _match([one for one in distinct(people) if not one.player], known, with_an_id)
    _apply(people, choices, {str(player.pk): player for player in known})
    _part_those_who_met(nights, people, choices)
    return people


def distinct(people: dict[str, Identified]) -> list[Identified]:
    return list({one.key: one for one in people.values()}.values())


def _join_names_to_ids(people: dict[str, Identified]) -> None:
    """A name in a spreadsheet is the one person of that name in the .tdt files beside it."""
    called: dict[str, list[Identified]] = defaultdict(list)
    for one in people.values():
        if one.person.has_id:
            for name in {fold(one.person.name), fold(one.person.full_name)}:
                called[name].append(one)
    for key, one in list(people.items()):
        if not (one.person.has_id or one.player) and len(same := called[one.person.key]) == 1:
            same[0].nights += one.nights
            people[key] = same[0]


def _match(people: list[Identified], known: list[Player], with_an_id: set[int]) -> None:
    by_name: dict[str, list[Player]] = defaultdict(list)
    for player in known:
        for name in {fold(name) for name in (str(player), *player.names)}:
            by_name[name].append(player)
    for one in sorted(people, key=lambda one: -one.nights):
        person = one.person
        one.candidates = by_name.get(fold(person.full_name)) or by_name.get(fold(person.name), [])
        # A second id under one name is a namesake.
        free = [p for p in one.candidates if not (person.has_id and p.pk in with_an_id)]
        free = [p for p in free if not (p.email and person.email) or _same_email(p, person)]
        free.sort(key=lambda p: (not _same_email(p, person), fold(str(p)) != fold(person.name)))
        one.player = free[0] if free else None
        with_an_id |= {free[0].pk} if free and person.has_id else set()
        if len(free) > 1 or (one.candidates and not free):
            one.doubt = "Several players have this name" if free else "Same name, other details"

    strangers = sorted((one for one in people if not one.candidates), key=lambda o: -o.nights)
    rows = [
        PlayerRow(n, one.person.full_name or one.person.name) for n, one in enumerate(strangers)
    ]
    by_id = {player.pk: player for player in known}
    matches = match_players(rows, (Known(player.pk, player.name) for player in known))
    first: dict[str, Identified] = {}
    for one, match in zip(strangers, matches, strict=True):
        one.candidates = [by_id[pk] for pk in match.candidate_ids]
        one.doubt = "Similar name" if one.candidates else ""
        if (other := first.setdefault(fold(one.person.name), one)) is not one:
            one.namesake, one.doubt = other, one.doubt or "Another in the files has this name"


def _same_email(player: Player, person: Person) -> bool:
    return bool(player.email) and player.email.casefold() == person.email.casefold()


def _apply(
    people: dict[str, Identified], choices: Mapping[str, str], known: dict[str, Player]
) -> None:
    """A choice names a person by key, or by name."""
    namesakes_last = sorted(people.values(), key=lambda one: one.namesake is not None)
    named = {fold(one.person.name): one for one in namesakes_last}
    for who, choice in choices.items():
        if not (one := people.get(who) or named.get(fold(who))):
            if _KEY.fullmatch(who):
                continue  # Their only night has been left out since the preview.
            raise invalid("choices", f"Nobody in the new nights is called “{who}”.")
        if choice == SAME and one.namesake:
            one.joined = True
        if choice != NEW and choice not in known and choice != one.choice:
            raise invalid("choices", f"{one.person.name} cannot be that player. Preview again.")
        if choice != one.choice:
            one.player = known.get(choice)


def _part_those_who_met(
    nights: Iterable[PastNight], people: dict[str, Identified], choices: Mapping[str, str]
) -> None:
    """Two who played one night are two people, whatever their names suggest."""
    for night in nights:
        seen: set[Player | str] = set()
        met = [people[key_of(result.person)] for result in night.results]
        for one in sorted(met, key=lambda one: not one.remembered):
            root = one.namesake if one.joined and one.namesake else one
            if (root.player or root.key) in seen and not one.remembered:
                if choices:
                    both = f"{one.person.name} and another who played {night.name}"
                    raise invalid("choices", f"{both} cannot both be one player.")
                one.player, one.doubt = None, "Another player of that night has this name"
            seen.add(root.player or root.key)


def remember(people: list[Identified], batch: HistoryImport) -> dict[str, Player]:
    """Adds those who are new, keeps every match for later imports, and gives each key's player."""
    players = {one.key: one.player for one in people if one.player}
    new = {one.key: _new_player(one.person) for one in people if not (one.player or one.joined)}
    namesakes = profiles.highest_namesakes(Player.objects.known())
    for player in new.values():
        name = fold(player.name)
        player.namesake = namesakes[name] = namesakes[name] + 1
    Player.objects.bulk_create(new.values())
    players |= new
    stored = dict(ImportedIdentity.objects.values_list("key", "player"))
    identities = []
    for one in people:
        if one.joined and one.namesake:
            players[one.key] = players[one.namesake.key]
        if stored.get(one.key) != players[one.key].pk:
            identity = ImportedIdentity(key=one.key, has_id=one.person.has_id)
            identity.player = players[one.key]
            identity.added_by = batch if one.key in new else None
            identities.append(identity)
    ImportedIdentity.objects.bulk_create(
        identities,
        update_conflicts=True,
        unique_fields=["key"],
        update_fields=["player", "has_id", "added_by"],
    )
    return players


def _new_player(person: Person) -> Player:
    player = Player(name=person.name, other_names=person.full_name, email=person.email)
    try:
        profiles.tidy_and_check(player)
    except RuleError:
        player.email = ""  # A mistyped address is no reason to lose their results.
    player.refold()
    return player
