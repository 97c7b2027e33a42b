"""Points that belong to one night, and formulas that count bounties and the last winner."""

from datetime import UTC, datetime
from decimal import Decimal

import pytest

from tests.factories import knock_out, refused, undo_kind, undo_last
from tests.seasons.leagues import (
    import_files,
    import_sheet,
    make_season,
    play_night,
    player,
    sample,
    start_night,
    table,
)
from tournaments.models import NightResult, PointsAdjustment
from tournaments.services.entries import registration_window
from tournaments.services.events import cancelling, event_setup
from tournaments.services.imports import history_import
from tournaments.services.play import eliminations, rebuys, winner_swap
from tournaments.services.records import merging
from tournaments.services.seasons import season_setup
from tournaments.services.seasons.nights import store_missing_nights
from tournaments.services.seasons.outlook import outlooks_of
from tournaments.services.seasons.standings import standings_of
from tournaments.web.seasons.presenters.standings_page import night_table

pytestmark = pytest.mark.django_db
PAST = "Date,Player,Place\n2020-01-{day},{first},1\n2020-01-{day},{second},2\n"


def scores(season):
    return {name: score for _, name, score, _ in table(season)}


def give(season, name, points, night):
    return season_setup.adjust_points(
        None, season, player(name), Decimal(points), "Best hand", night=night
    )


def on(day):
    return datetime(2020, 1, day, 20, tzinfo=UTC)


def test_a_bonus_is_dropped_or_averaged_with_its_night():
    season = make_season(points=[Decimal(10), Decimal(4)])
    play_night(season, ["Ann", "Bo"])
    play_night(season, ["Ann", "Bo"])
    worst, _ = play_night(season, ["Bo", "Ann"])
    give(season, "Ann", 3, worst)
    for best, average, score in [(None, False, 27), (2, False, 20), (None, True, 9), (2, True, 10)]:
        season_setup.update_season(None, season, {"best": best, "average": average})
        assert table(season)[0][1:] == ("Ann", score, 27)
    give(season, "Ann", 7, worst.night)  # It is now her best night, so another is dropped.
    assert scores(season)["Ann"] == 12
    row = night_table(worst.night, "en_US").rows[1]
    assert (row.points, row.bonus) == ("14", "+10")


def test_a_bonus_goes_wherever_its_night_goes(web):
    season, other = make_season(), make_season(name="Other")
    night, (_, bo) = start_night(season, ["Ann", "Bo"])
    give(season, "Bo", 5, night)
    assert scores(season) == {}
    (outlook,) = outlooks_of(standings_of(season))
    assert outlook.prospects[0].if_out.score == 6_000
    cancelling.cancel_event(None, night, "Power cut")
    assert scores(season) == {}
    assert "that night is not in the standings" in web.get(season.get_absolute_url()).text
    undo_last(night)
    knock_out(night, bo)
    undo_last(night)
    knock_out(night, bo)
    assert scores(season) == {"Bo": 6, "Ann": 2}
    event_setup.update_event(None, night, {"season": None})
    assert scores(season) == {}
    event_setup.update_event(None, night, {"season": other, "points_multiplier": Decimal(2)})
    season_setup.delete_season(None, season)
    assert scores(other) == {"Bo": 7, "Ann": 4}


def test_a_bonus_is_taken_out_with_an_imported_night(api):
    season = make_season()
    batch = import_sheet(season, PAST.format(day="03", first="Ann", second="Bo")).batch
    body = {"player": player("Bo").pk, "points": "2", "reason": "Dealt"}
    body["night"] = batch.nights.get().pk
    at = f"/api/v1/seasons/{season.pk}/"
    assert api.post(f"{at}adjustments/", body, format="json").data["night"] == body["night"]
    (night,) = api.get(f"{at}standings/").data["results"][0]["nights"]
    assert (night["points"], night["bonus"]) == ("3", "2")
    history_import.take_out(None, batch.pk)
    assert (scores(season), PointsAdjustment.objects.count()) == ({}, 0)


def test_a_bonus_that_could_not_count_is_refused():
    season = make_season()
    night, _ = play_night(season, ["Ann", "Bo"])
    friendly, _ = play_night(season, ["Ann", "Cy"], points_multiplier=0)
    for given, why in [
        ((season, "Cy", 1, night), "did not play"),
        ((season, "Ann", 1, friendly), "does not count"),
        ((make_season(name="Other"), "Ann", 1, night), "not a night of Other"),
    ]:
        with refused(why):
            give(*given)


@pytest.mark.parametrize("terms", [{}, {"progressive": True}])
def test_a_winners_own_bounty_is_not_won_from_others(terms):
    season = make_season(formula="bountiesFromOthers")
    night, (ann, bo, cy) = start_night(season, ["Ann", "Bo", "Cy"], bounty=8, **terms)
    knock_out(night, cy, by=[bo])
    knock_out(night, bo, by=[ann])
    expected = {"Ann": 12, "Bo": 4, "Cy": 0} if terms else {"Ann": 8, "Bo": 8, "Cy": 0}
    assert scores(season) == expected

    NightResult.objects.update(own_bounty=None)  # as an earlier release stored it
    rows = list(NightResult.objects.values_list("pk", "place", "bounties"))
    store_missing_nights()
    assert scores(season) == expected
    assert list(NightResult.objects.values_list("pk", "place", "bounties")) == rows
    season_setup.update_season(None, season, {"formula": "bountyWinnings"})
    assert scores(season)["Ann"] == expected["Ann"] + 8


def test_a_tdt_file_tells_the_winners_own_bounty_apart():
    import_files(make_season(), sample("made_up_3_7.tdt"), sample("made_up_3_4.tdt"))
    # Only the winners, two of whom made a deal, were never knocked out and kept their own.
    for result in NightResult.objects.all():
        assert result.own_bounty == (result.bounty_cost if result.place == 1 else 0)
    assert NightResult.objects.filter(own_bounty__gt=0).count() == 3


def test_knocking_out_the_last_winner_follows_the_earlier_nights():
    season = make_season(formula="5 * lastWinnerHits")

    def scorers():
        return {name: score for name, score in scores(season).items() if score}

    first, (_, bo) = play_night(season, ["Ann", "Bo"], starts_at=on(1))
    night, (cy, di, ann2, bo2) = start_night(season, ["Cy", "Di", "Ann", "Bo"], starts_at=on(15))
    knock_out(night, bo2, by=[cy, di])
    (outlook,) = outlooks_of(standings_of(season))
    assert {one.if_out.score for one in outlook.prospects} == {0}
    knock_out(night, ann2, by=[di])
    (outlook,) = outlooks_of(standings_of(season))
    assert outlook.prospects[0].if_out.score == 5_000
    knock_out(night, di, by=[cy])
    assert scorers() == {"Di": 5}
    assert [row.points for row in night_table(night.night, "en_US").rows] == ["0", "5", "0", "0"]

    winner_swap.swap_with_winner(None, bo)
    assert scorers() == {"Cy": 2.5, "Di": 2.5}
    batch = import_sheet(season, PAST.format(day="08", first="Di", second="Ed")).batch
    assert scorers() == {"Cy": 5}
    history_import.take_out(None, batch.pk)
    event_setup.update_event(None, first, {"starts_at": on(22)})
    assert scorers() == {}
    undo_last(first)
    assert scorers() == {"Cy": 2.5, "Di": 2.5}
    undo_kind(first, "swap_winner")
    undo_kind(first, eliminations.ELIMINATE.kind)
    cancelling.cancel_event(None, first, "Void night")
    assert scorers() == {}


def test_the_last_winner_counts_through_a_merge_and_a_rebuy():
    season = make_season(formula="lastWinnerHits")
    play_night(season, ["A. N. Other", "Bo"])
    terms = {"bounty": 5, "rebuy_price": 20, "rebuy_bounty": 5, "rebuy_chips": 1_000}
    night, (bo, ann) = start_night(season, ["Bo", "Ann"], **terms)
    registration_window.reopen_registration(None, night, "Rebuys")
    knock_out(night, ann, by=[bo])
    rebuys.sell(None, ann, "rebuy", "cash")
    registration_window.close_registration(None, night)
    knock_out(night, ann, by=[bo])
    assert scores(season)["Bo"] == 0
    merging.merge_players(None, player("Ann"), player("A. N. Other"))
    assert scores(season)["Bo"] == 2
