"""Importing past nights as records of results, and taking an import out again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from django.db import transaction
from django.db.models import PROTECT, Exists, ForeignObjectRel, OuterRef, QuerySet
from django.utils import timezone

from tournaments.files.history.past_nights import PastNight, PastNights
from tournaments.files.history.reading import File, Progress, open_files
from tournaments.files.matching import NEW
from tournaments.models import (
    AuditLine,
    HistoryImport,
    ImportedIdentity,
    Night,
    NightResult,
    Player,
    Season,
    Venue,
)
from tournaments.rules.errors import RuleError
from tournaments.rules.money import check_currency
from tournaments.rules.names import counted
from tournaments.rules.seasons.points import PRESETS, check_formula
from tournaments.services.core import conversation, history
from tournaments.services.core.actions import Action
from tournaments.services.core.currencies import store_digits
from tournaments.services.core.roles import Actor, Duty
from tournaments.services.core.row_locks import lock_events_and_seasons, lock_rows, lock_seasons
from tournaments.services.imports.file_import import remember_answers
from tournaments.services.imports.history_people import (
    Identified,
    digest,
    distinct,
    identify,
    key_of,
    remember,
)
from tournaments.services.players import exclusions
from tournaments.services.players.profiles import UPDATE_PLAYER
from tournaments.services.seasons.same_night import Likeness, same_night_among
from tournaments.services.seasons.season_setup import create_season
from tournaments.services.seasons.standings import Standings, keep_standings

IMPORT_HISTORY = Action("import_history", Duty.DIRECT)
TAKE_OUT_HISTORY = Action("take_out_history", Duty.DIRECT)

ALREADY_IMPORTED = "Already imported"
PLAYED_HERE = "Played here"
_NIGHT_FIGURES = ("name", "players", "pool", "paid_places", "final_table")


@dataclass(frozen=True)
class Decisions:
    season: Season | None = None
    seasons_from_files: bool = False  # a season for each that the files name, or for each year
    season_points: bool = False  # in place of each file's own formula
    people: Mapping[str, str] = field(default_factory=dict)
    places: Mapping[str, Sequence[int]] = field(default_factory=dict)  # by `key_of_night`


@dataclass
class ImportedNight:
    night: PastNight
    season: Season | None = None
    left_out: str = ""  # Why it is not imported, or empty if it is.

    @property
    def key(self) -> str:
        return key_of_night(self.night)

    @property
    def places(self) -> str:
        return digest(repr(sorted((one.place, one.person.key) for one in self.night.results)))

    @property
    def starts_at(self) -> datetime:
        return datetime.fromisoformat(self.night.starts_at)


@dataclass
class HistoryOutcome:
    nights: list[ImportedNight]
    people: list[Identified]
    warnings: list[str]
    new_players: int = 0
    standings: list[Standings] = field(default_factory=list)
    batch: HistoryImport | None = None
    fingerprint: str = ""

    @property
    def imported(self) -> list[ImportedNight]:
        return [one for one in self.nights if not one.left_out]

    @property
    def summary(self) -> str:
        if not self.imported:
            return "No night is new, so nothing changes."
        nights = counted(len(self.imported), "night")
        said = f"{nights} and {counted(self.new_players, 'new player')}"
        left_out = len(self.nights) - len(self.imported)
        return f"{said}, with {left_out:,} left out." if left_out else f"{said}."


def key_of_night(night: PastNight) -> str:
    return digest(night.key)


def open_history(
    files: Sequence[File],
    season: Season | None,
    currency: str,
    progress: Progress = lambda *_: None,
) -> PastNights:
    """Reads the .tdt files. Spreadsheets wait, as the director may have to say how to read them."""
    # The files store no currency, so it is the one given, or the season's, or the venue's.
    currency = check_currency(currency or (season or Venue.objects.current()).currency)
    return open_files(files, currency, progress)


def preview_history(actor: Actor, past: PastNights, decisions: Decisions) -> HistoryOutcome:
    """Tried and taken back, so that it shows exactly what the import would do."""
    with conversation.rehearsal() as said:
        outcome = import_history(actor, past, decisions)
    outcome.warnings += said.questions
    return outcome


def preview_as_far_as_it_goes(
    actor: Actor, past: PastNights, decisions: Decisions
) -> tuple[HistoryOutcome, str]:
    """The preview and no refusal, or if a choice is refused, one without choices and why."""
    try:
        return preview_history(actor, past, decisions), ""
    except RuleError as error:
        return preview_history(actor, past, replace(decisions, people={}, places={})), error.detail


@conversation.one_step()
def import_history(
    actor: Actor,
    past: PastNights,
    decisions: Decisions,
    progress: Progress = lambda *_: None,
    seen: str = "",
) -> HistoryOutcome:
    """`seen` is the fingerprint of a preview: it does exactly that, or nothing."""
    IMPORT_HISTORY.check(actor)
    # One import at a time, or two could both find a night to be new.
    lock_seasons()
    lock_rows(Venue.objects.all())
    if decisions.season:
        decisions.season.refresh_from_db()
    remember_answers(past.learned)
    outcome = HistoryOutcome([], [], list(past.warnings))
    named: dict[str, Season] = {}
    for night in reversed(past.nights):  # so that a new season takes its latest formula
        places = decisions.places.get(key_of_night(night))
        one = ImportedNight(night.finished(places) if places else night, decisions.season)
        if decisions.seasons_from_files and not one.night.still_in:
            one.season = _season_named(actor, one, past.currency, named)
        _leave_out_if_need_be(one, outcome.warnings)
        outcome.nights.insert(0, one)

    if outcome.imported:
        people = identify([one.night for one in outcome.imported], decisions.people)
        outcome.people = distinct(people)
        outcome.people.sort(key=lambda one: (not one.doubt, one.person.name.lower()))
        _store(actor, outcome, people, past.currency, decisions, progress)
    did = [(one.key, one.left_out, one.places) for one in outcome.nights]
    matched = sorted((one.key, one.choice) for one in outcome.people)
    outcome.fingerprint = digest(repr([did, matched, decisions.season_points]))
    if seen and seen != outcome.fingerprint:
        raise RuleError("stale", "Nothing was imported yet. Check the preview, which has changed.")
    seasons = list(dict.fromkeys(one.season for one in outcome.nights if one.season))
    kept = keep_standings(season.pk for season in seasons)
    outcome.standings = [kept[season.pk] for season in seasons]
    return outcome


def _season_named(
    actor: Actor, one: ImportedNight, currency: str, named: dict[str, Season]
) -> Season:
    name = one.night.series or str(timezone.localtime(one.starts_at).year)
    if name not in named:
        formula = one.night.formula
        try:
            check_formula(formula)
        except RuleError:
            formula = PRESETS["Players outlasted"]
        found = Season.objects.filter(name=name).first()
        named[name] = found or create_season(actor, name=name, currency=currency, formula=formula)
    return named[name]


def unfinished_warning(night: PastNight) -> str:
    names = ", ".join(result.person.name for result in night.still_in[:10])
    return (
        f"{night.file}: It is unfinished, with {len(night.still_in)} players left ({names}). "
        "It is left out unless you give their places."
    )


def _stored_as(one: ImportedNight) -> QuerySet[Night]:
    """The nights that certainly are this one. Two leagues may both have played on one date."""
    stored = Night.objects.filter(source_key=one.key)
    return stored if one.night.has_id else stored.filter(source_places=one.places)


def _copy_of(one: ImportedNight) -> Likeness | None:
    """The same night under another key, whose points or results the import would double."""
    nights = one.season.nights.all() if one.season else Night.objects.exclude(tournament=None)
    finishers = [(row.place, (row.person.name, row.person.full_name)) for row in one.night.results]
    return same_night_among(nights, one.night.name, one.starts_at, list(finishers))


def _leave_out_if_need_be(one: ImportedNight, warnings: list[str]) -> None:
    night, stored = one.night, _stored_as(one)
    same = (one.season.nights.filter(source_key=one.key) if one.season else stored).first()
    if same:
        one.left_out = ALREADY_IMPORTED
        if not night.still_in and same.source_places != one.places:
            cause = "differs from what was imported. To replace it, take that import out first"
            warnings.append(f"{night.file}: {night.name} {cause}.")
    elif night.still_in:
        one.left_out = "Not finished"
        warnings.append(unfinished_warning(night))
    elif (alike := _copy_of(one)) and not alike.is_exact:
        conversation.ask(
            f"{night.file}: {night.name} looks like {alike.night} of the same day, with some "
            "places changed. Both will count. If they are one night, take it out of the file."
        )
    elif alike:
        copy = alike.night
        one.left_out = PLAYED_HERE if copy.tournament_id else ALREADY_IMPORTED
        how = "was played here" if copy.tournament_id else "came from another file"
        warnings.append(f"{night.file}: {night.name} is left out. It is {copy}, which {how}.")
    elif other := stored.exclude(season=None).select_related("season").first():
        warnings.append(f"{night.file}: {night.name} is also in {other.season}.")
    elif not one.season and Night.objects.filter(source_key=one.key).exists():
        warnings.append(f"{night.file}: {night.name} was imported before, with other results.")
    elif one.season:
        day = timezone.localtime(one.starts_at).date()
        if twin := one.season.nights.filter(played_at__date=day).first():
            warnings.append(f"{night.file}: {one.season} already has {twin} on {day}.")


def _store(
    actor: Actor,
    outcome: HistoryOutcome,
    people: dict[str, Identified],
    currency: str,
    decisions: Decisions,
    progress: Progress,
) -> None:
    files = list(dict.fromkeys(one.night.file for one in outcome.imported))
    name = files[0] + (f" and {len(files) - 1:,} more" if files[1:] else "")
    outcome.batch = batch = HistoryImport.objects.create(name=name)
    outcome.new_players = sum(one.choice == NEW for one in outcome.people)
    store_digits(currency)
    newcomers = [one.person for one in outcome.people if one.choice == NEW]
    exclusions.ask_about(Player(name=one.name, email=one.email) for one in newcomers)
    stored = remember(outcome.people, batch)
    players = {key: stored[one.key] for key, one in people.items()}

    for done, one in enumerate(outcome.imported):
        progress("Importing nights", done, len(outcome.imported))
        # One that came in with no season moves into this one.
        _stored_as(one).filter(season=None).delete()
        formula = one.night.formula.replace("\0", "")
        follows_season = decisions.season_points or (one.season and one.season.formula == formula)
        night = Night.objects.create(
            season=one.season,
            imported_by=batch,
            source_key=one.key,
            played_at=one.starts_at,
            currency=currency,
            formula="" if follows_season else formula,
            source_places=one.places,
            **{name: getattr(one.night, name) for name in _NIGHT_FIGURES},
        )
        results = []
        for result in one.night.results:
            figures = {name: value for name, value in vars(result).items() if name != "person"}
            player = players[key_of(result.person)]
            results.append(NightResult(night=night, player=player, **figures))
        NightResult.objects.bulk_create(results)
    HistoryImport.objects.filter(nights=None).delete()
    history.record(actor, None, IMPORT_HISTORY, f"Imported past results: {outcome.summary[:-1]}")


@transaction.atomic
def take_out(actor: Actor, batch_id: int) -> str:
    """The players that it added go too, unless they are in use. Returns what was done."""
    TAKE_OUT_HISTORY.check(actor)
    lock_events_and_seasons()  # No desk can then register a player who is about to be removed.
    if not (batch := HistoryImport.objects.filter(pk=batch_id).first()):
        raise RuleError("already_undone", "That import has already been taken out.")
    seasons = list(batch.nights.values_list("season", flat=True))
    added = list(batch.people.values_list("player", flat=True))
    batch.delete()
    keep_standings(seasons)
    # Who a name was taken to be is forgotten too, so that a wrong match is asked about again.
    still_imported = NightResult.objects.filter(entry=None)
    ImportedIdentity.objects.filter(player__erased_at=None).exclude(
        player__in=still_imported.values("player")
    ).exclude(player__merged_into__in=still_imported.values("player")).delete()
    edits = " ".join(
        AuditLine.objects.filter(kind=UPDATE_PLAYER.kind).values_list("summary", flat=True)
    )
    unedited = [pk for pk in added if history.mention(pk) not in edits]
    unused = _not_in_use(Player.objects.known().filter(pk__in=unedited, merged=None))
    removed = unused.delete()[1].get(Player._meta.label, 0)
    summary = f"Took out {counted(len(seasons), 'night')} and {counted(removed, 'player')}"
    history.record(actor, None, TAKE_OUT_HISTORY, summary)
    return f"{summary}."


def _not_in_use(players: QuerySet[Player]) -> QuerySet[Player]:
    """Those whom no row protects from being deleted."""
    for link in Player._meta.get_fields(include_hidden=True):
        if isinstance(link, ForeignObjectRel) and link.on_delete is PROTECT:
            rows = link.field.model._base_manager.filter(**{link.field.name: OuterRef("pk")})
            players = players.filter(~Exists(rows))
    return players
