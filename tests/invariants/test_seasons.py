"""A season has one final, of the right players, and a night counts once."""

from decimal import Decimal

import pytest
from django.utils import timezone

from tests.factories import knock_out, refused, undo_kind
from tests.seasons.leagues import (
    import_sheet,
    make_season,
    play_night,
    player,
    start_night,
    table,
)
from tournaments.models import Night, Tournament
from tournaments.services.core.conversation import confirmed, listening
from tournaments.services.entries import registration, voids
from tournaments.services.events import cancelling, event_setup, lifecycle
from tournaments.services.floor import seating
from tournaments.services.play import corrections
from tournaments.services.seasons import finals, season_setup
from tournaments.services.seasons.finalists import final_notices
from tournaments.services.seasons.finals import FinalTerms

pytestmark = pytest.mark.django_db
NAMES = ["Ada Example", "Bo Sample", "Cy Specimen", "Di Instance"]
TOP_TWO = FinalTerms(2, 1_000)


@pytest.fixture
def season():
    return make_season()


def scores(season):
    return [int(score) for _, _, score, _ in table(season)]


def sheet(names):
    rows = [f"{timezone.localdate()},{name},{place}" for place, name in enumerate(names, 1)]
    return "\n".join(["Date,Player,Place", *rows])


def test_undoing_a_cancellation_makes_no_second_final(season):
    play_night(season, NAMES)
    first = finals.create_final(None, season, TOP_TWO)
    cancelling.cancel_event(None, first, "Snow")
    second = finals.create_final(None, season, TOP_TWO)
    with refused("already has a final"):
        undo_kind(first, "cancel")
    cancelling.cancel_event(None, second, "The snow has melted")
    undo_kind(first, "cancel")
    assert finals.final_of(season) == first


def test_a_final_does_not_move_into_a_season_that_has_one(season):
    other = make_season(name="Other")
    for one in (season, other):
        play_night(one, NAMES[:2])
        final = finals.create_final(None, one, TOP_TWO)
    with refused("already has a final"):
        event_setup.update_event(None, final, {"season": season})


def test_two_finals_from_an_earlier_release_can_be_played_and_mended(season):
    play_night(season, NAMES)
    first = finals.create_final(None, season, TOP_TWO)
    Tournament.objects.filter(pk=first.pk).update(is_season_final=False)
    finals.create_final(None, season, TOP_TWO)
    Tournament.objects.filter(pk=first.pk).update(is_season_final=True)
    assert final_notices(season.pk) == ["The season has 2 finals. Cancel all but one."]
    lifecycle.start(None, first)
    cancelling.cancel_event(None, first, "Twice")
    assert final_notices(season.pk) == []


@pytest.mark.parametrize("terms_are_kept", [True, False])
def test_a_correction_marks_the_wrong_finalists_until_they_are_put_right(
    season, web, api, terms_are_kept
):
    _, entries = play_night(season, NAMES)
    final = finals.create_final(None, season, TOP_TWO)
    if not terms_are_kept:  # as in release 1.1.0
        Tournament.objects.update(final_terms={})
    assert final_notices(season.pk) == []
    with listening() as said:
        corrections.move(None, entries[2], entries[1], ahead=True)
    notices = [
        f"Bo Sample is in {final}, but is now 3rd, outside the top 2.",
        f"Cy Specimen is now 2nd, but has no entry in {final}.",
    ]
    assert said.warnings == notices
    assert api.get(f"/api/v1/seasons/{season.pk}/").data["final_notices"] == notices
    for path in (season.get_absolute_url(), final.get_absolute_url()):
        assert all(notice in web.get(path).text for notice in notices)

    voids.void_entry(None, final.entries.get(player=entries[1].player), "Corrected")
    registration.register(None, final, entries[2].player)
    assert final_notices(season.pk) == []


def test_an_adjustment_marks_a_stack_that_no_longer_fits(season):
    play_night(season, NAMES)
    final = finals.create_final(None, season, FinalTerms(2, 1_000, Decimal(100)))
    with listening() as said:
        season_setup.adjust_points(None, season, player("Ada Example"), Decimal(1), "Host")
    assert said.warnings == [f"Ada Example has 1,400 chips in {final}, but is now due 1,500."]


def test_a_substitute_for_a_finalist_who_does_not_come_is_not_marked(season):
    play_night(season, NAMES)
    final = finals.create_final(None, season, TOP_TWO)
    voids.void_entry(None, final.entries.first(), "Away")
    registration.register(None, final, player("Cy Specimen"))
    assert final_notices(season.pk) == []


@pytest.mark.parametrize(
    "names", [NAMES, NAMES[:3], [*NAMES[:3], "Di Instanse"], [name.upper() for name in NAMES]]
)
def test_importing_a_night_that_was_played_here_leaves_it_out(season, names):
    play_night(season, NAMES)
    outcome = import_sheet(season, sheet(names))
    assert [one.left_out for one in outcome.nights] == ["Played here"]
    assert "It is Friday Freezeout, which was played here" in outcome.warnings[-1]
    assert scores(season) == [4, 3, 2, 1]
    assert not import_sheet(None, sheet(names)).imported


def test_a_second_game_of_the_same_players_that_evening_is_imported(season):
    play_night(season, NAMES)
    assert import_sheet(season, sheet(NAMES[::-1])).imported
    assert scores(season) == [5, 5, 5, 5]


@pytest.mark.parametrize("joins_later", [False, True])
def test_an_imported_copy_stops_scoring_when_the_night_itself_joins(season, joins_later):
    event, entries = start_night(None if joins_later else season, NAMES)
    import_sheet(season, sheet(NAMES))
    knock_out(event, *entries[:0:-1])
    event_setup.update_event(None, event, {"season": season})
    assert scores(season) == [4, 3, 2, 1]
    with refused("would score twice"):
        season_setup.rescore_night(None, Night.objects.get(tournament=None), Decimal(1), "")


@pytest.mark.parametrize("order", ["BACDEFG", "GABCDEF", "BACD"])
def test_a_night_that_is_nearly_one_played_here_is_asked_about(season, order):
    play_night(season, [f"{letter}o Sample" for letter in sorted(order)])
    corrected = sheet([f"{letter}o Sample" for letter in order])
    with refused("looks like Friday Freezeout"):
        import_sheet(season, corrected)
    with confirmed():
        assert import_sheet(season, corrected).imported


def test_an_imported_copy_scores_again_when_the_night_itself_leaves(season):
    event, entries = start_night(None, NAMES)
    import_sheet(season, sheet(NAMES))
    knock_out(event, *entries[:0:-1])
    event_setup.update_event(None, event, {"season": season})
    undo_kind(event, "settings")
    assert scores(season) == [4, 3, 2, 1]


def test_the_points_count_the_final_table_that_the_floor_seats():
    season = make_season(formula="finalTable")
    event, entries = start_night(season, "ABCDEFGH", seats_per_table=6)
    knock_out(event, entries[-1])
    assert seating.proposal_for(event.current_flight).step == "final_table"
    knock_out(event, *entries[-2:0:-1])
    assert scores(season) == [1] * 7 + [0]
