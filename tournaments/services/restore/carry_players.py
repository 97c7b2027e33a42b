"""A restore leaves erased people erased, and excluded people excluded."""

from collections import defaultdict
from datetime import date

from django.db.models import Model

from tournaments.models import Exclusion, Player, Tournament
from tournaments.rules.names import counted, fold
from tournaments.services.coming.people import follow_exclusion
from tournaments.services.core import history
from tournaments.services.players import exclusions
from tournaments.services.players.player_records import changing_players, records_of
from tournaments.services.players.profiles import number_among_namesakes
from tournaments.services.records import erasure
from tournaments.services.records.erased_text import erase_as_before
from tournaments.services.restore.carry_links import carry_links
from tournaments.services.restore.endings import Endings, Row

_CHECK_TEXT = (
    "Check notes and other typed text for people who were erased since the backup. Details that "
    "its player list lacks cannot be searched for."
)


def carry_players(present: Endings) -> list[str]:
    """Applies erasures and exclusions to the backup's working copy, and says what that changed."""
    people = _People(present.players)
    # Erasing takes a person's exclusions away, so a block that was kept is put back afterwards.
    said = _carry_erasures(present, people) + _carry_exclusions(present.exclusions, people)
    public = Tournament.objects.filter(public_key__in=present.unpublished_keys)
    for event in public.exclude(published_at=None):
        said.append(f"{event} is public again, because it is published in the backup.")
    return said + _carry_nickname_only(people) + carry_links(present.links, people.find)


class _People:
    """Finds the present players in the backup.

    An id is not enough, as an earlier restore may have freed it for someone else. A record is
    known by the moment at which it was made, and by its id where several share that moment.
    """

    def __init__(self, present: dict[int, Row]) -> None:
        self.present = present
        saved = dict(Player.objects.values_list("pk", "created_at"))
        self.ids = {pk: pk for pk, row in present.items() if saved.get(pk) == row["created_at"]}
        here, there = defaultdict(list), defaultdict(list)
        for pk in present.keys() - self.ids.keys():
            here[present[pk]["created_at"]].append(pk)
        for pk in saved.keys() - self.ids.keys():
            there[saved[pk]].append(pk)
        for moment, found in here.items():
            if len(found) == len(there[moment]) == 1:
                self.ids[found[0]] = there[moment][0]

    def find(self, pk: int) -> Player | None:
        """The record that stands for them in the backup, after any merge."""
        if pk not in self.ids:
            return None
        player = Player.objects.get(pk=self.ids[pk])
        return player.merged_into or player

    def find_all(self, pk: int) -> list[Player]:
        """Records that have been merged since are separate in the backup, but are one person."""
        merged = [other for other, row in self.present.items() if row["merged_into_id"] == pk]
        return list(dict.fromkeys(filter(None, map(self.find, [pk, *merged]))))

    def find_by_details(self, pk: int) -> list[Player]:
        """Finds a person who was typed in on both sides, by name and by email or phone."""
        row = self.present[pk]
        contacts = {(name, row[name].lower()) for name in ("email", "phone") if row[name]}
        return [
            player
            for player in self.namesakes(pk)
            if contacts & {("email", player.email.lower()), ("phone", player.phone.lower())}
        ]

    def namesakes(self, pk: int) -> list[Player]:
        name = fold(self.present[pk]["name"])
        alike = Player.objects.known().filter(folded__startswith=name)
        return [player for player in alike if fold(player.name) == name]

    def add(self, pk: int) -> Player:
        player = Player(**_columns(Player, self.present[pk], "id", "merged_into_id"))
        if not Player.objects.filter(pk=pk).exists():
            player.pk = pk
        if not player.erased_at:
            number_among_namesakes(player)
        player.save()
        if player.erased_at:
            player.name = f"Erased player {player.pk}"
            player.save()
        self.ids[pk] = player.pk
        return player


def _carry_erasures(present: Endings, people: _People) -> list[str]:
    erased, known = [], len(people.ids)
    for pk in [pk for pk, row in people.present.items() if row["erased_at"]]:
        # An erased record that the backup lacks is added, or restoring a later backup would bring
        # the person's details back.
        player = people.find(pk) or people.add(pk)
        if not player.erased_at:
            still_playing = erasure.erasure_refusal(player)
            with changing_players(player) as events:
                erasure.erase_details(player, events)
            summary = f"Erased the personal details of {history.mention(player.pk)} again"
            history.record(None, None, erasure.ERASE_PLAYER, summary)
            player.refresh_from_db()
            erased.append((player, still_playing))
    if not erased and len(people.ids) == known:
        return []
    # Nothing is kept of an erased person, so details that the backup's record lacks cannot be
    # searched for. They are found only by comparing its text with what the erasure left.
    for column, values in present.erased_text.items():
        erase_as_before(column, values)
    said = [f"Erased again: the details of {counted(len(erased), 'player')}."] if erased else []
    said += [f"{one} is in an event that is not over." for one, playing in erased if playing]
    return [*said, _CHECK_TEXT]


def _carry_nickname_only(people: _People) -> list[str]:
    said = []
    for pk, row in people.present.items():
        if not row["nickname_only"] or row["merged_into_id"]:
            continue
        players = people.find_all(pk) or people.find_by_details(pk)
        if not players:
            said.append(f"The backup lacks {row['name']}, who is to be shown only by nickname.")
        for player in players:
            if not (player.nickname_only or player.erased_at):
                records_of(player).update(nickname=row["nickname"], nickname_only=True)
                player.refresh_from_db()
                player.save()  # A search must find the nickname.
                said.append(f"{player} is still shown only by nickname in public.")
    return said


def _carry_exclusions(rows: list[Row], people: _People) -> list[str]:
    said = []
    for row in rows:
        pk = row["player_id"]
        players = people.find_all(pk) or people.find_by_details(pk)
        # A lifted one is kept too, or restoring a later backup would put it back in force.
        if not players and _has_term_left(row):
            if namesakes := people.namesakes(pk):
                said.append(f"The backup's {namesakes[0]} may be the excluded one: if so, merge.")
            players = [people.add(pk)]
        for player in players:
            # Someone who is erased only in the backup must not get a typed reason back.
            if not player.erased_at or people.present[pk]["erased_at"]:
                said += _carry_exclusion(row, player)
    return said


def _carry_exclusion(row: Row, player: Player) -> list[str]:
    saved = player.exclusions.filter(created_at=row["created_at"], kind=row["kind"]).first()
    who = history.mention(player.pk)
    if saved is None:
        added = player.exclusions.create(**_columns(Exclusion, row, "id", "player_id"))
        history.record(None, None, exclusions.EXCLUDE, f"{added} for {who}, kept by a restore")
        if not _has_term_left(row):
            return []
        if row["lifted_at"]:
            return [f"The {str(added).lower()} of {player} stays lifted."]
        follow_exclusion(player)
        kept = f"The {str(added).lower()} of {player} stays in force."
        return [kept, *exclusions.exclusion_warnings(added)]
    if row["lifted_at"] and not saved.lifted_at:
        saved.lifted_at, saved.lifted_because = row["lifted_at"], row["lifted_because"]
        saved.save()
        summary = f"Lifted the {str(saved).lower()} of {who} again"
        history.record(None, None, exclusions.LIFT_EXCLUSION, summary)
        return [f"The {str(saved).lower()} of {player} stays lifted."]
    return []


def _has_term_left(row: Row) -> bool:
    return (row["until"] or date.max) >= exclusions.today()


def _columns(model: type[Model], row: Row, *left_out: str) -> Row:
    """A row of an earlier release lacks the later columns, which then get their defaults."""
    names = {column.attname for column in model._meta.fields} - set(left_out)
    return {name: value for name, value in row.items() if name in names}
