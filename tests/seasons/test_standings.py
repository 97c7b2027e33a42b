"""Standings, and what corrections, merges and a running night do to them."""

from decimal import Decimal

import pytest

from icm.services import deals
from tests.factories import knock_out, refused, undo_kind, undo_last
from tests.seasons.leagues import make_season, play_night, player, start_night, table
from tournaments.models import Night, NightResult
from tournaments.services.cash import payments
from tournaments.services.core.change import confirmed
from tournaments.services.entries import purchases, registration, registration_window
from tournaments.services.events import cancelling, event_setup, lifecycle
from tournaments.services.play import corrections, eliminations
from tournaments.services.records import erasure, merging
from tournaments.services.records.player_history import history_of
from tournaments.services.seasons import season_setup
from tournaments.services.seasons.nights import store_missing_nights
from tournaments.services.seasons.outlook import outlooks_of
from tournaments.services.seasons.standings import standings_of

pytestmark = pytest.mark.django_db


def test_the_best_nights_count_and_equal_scores_go_by_total_then_wins():
    season = make_season(points=[Decimal(4), Decimal(2), Decimal(2), Decimal(1)], best=2)
    play_night(season, "ABCD")
    play_night(season, "EBCA")
    play_night(season, "FGBD")
    assert table(season) == [
        (1, "A", 5, 5),
        (2, "B", 4, 6),
        (3, "E", 4, 4),
        (3, "F", 4, 4),
        (5, "C", 4, 4),
        (6, "D", 2, 2),
        (6, "G", 2, 2),
    ]
    assert standings_of(season).lines[1].dropped == {2}


def test_too_few_nights_are_listed_apart_and_an_average_counts_missed_nights_as_zero():
    season = make_season(min_played=2, average=True)
    play_night(season, "ABC")
    play_night(season, "BC")
    assert table(season) == [(1, "B", 2, 4), (2, "C", 1, 2), (None, "A", 3, 3)]
    season_setup.update_season(None, season, {"best": 5, "min_played": 0})
    assert table(season) == [(1, "B", 2, 4), (2, "A", Decimal("1.5"), 3), (3, "C", 1, 2)]


def test_double_points_an_own_formula_and_an_adjustment():
    season = make_season(best=1)
    play_night(season, "AB", points_multiplier=2)
    play_night(season, "AB", points_formula="10 * r")
    play_night(season, "BA", points_multiplier=0)
    row = season_setup.adjust_points(None, season, player("B"), Decimal("-10.5"), "Late")
    assert table(season) == [(1, "A", 10, 14), (2, "B", Decimal("9.5"), Decimal("11.5"))]
    with refused("just been given"):
        season_setup.adjust_points(None, season, player("B"), Decimal(1), "Late", seen=0)
    with refused("Give a reason"):
        season_setup.adjust_points(None, season, player("B"), Decimal(1), " ")
    season_setup.remove_adjustment(None, season, row.pk)
    assert table(season)[0] == (1, "B", 20, 22)
    with refused("already been removed"):
        season_setup.remove_adjustment(None, season, row.pk)


def test_ties_and_shared_knockouts_score_without_any_bounty():
    season = make_season(formula="10 * (n - r) + numberOfHits")
    event, (a, b, c, d) = start_night(season, "ABCD")
    assert event.record_knockouts
    out = [eliminations.Out(one.pk, 500, [a.pk, b.pk]) for one in (c, d)]
    eliminations.eliminate(None, event, out)
    assert table(season) == []
    knock_out(event, b, by=[a])
    assert table(season) == [(1, "A", 32, 32), (2, "B", 21, 21), (3, "C", 10, 10), (3, "D", 10, 10)]
    assert history_of(a.player).totals[0].knockouts == 2


def test_re_entries_are_rebuys_and_not_more_players():
    season = make_season(formula="100 * n + 10 * rebuys + totalCost / 100")
    event, (a, b) = start_night(season, "AB", max_reentries=1, rebuy_price=10, bounty=5)
    undo_last(event)
    purchases.sell(None, a, "rebuy")
    knock_out(event, b, by=[a])
    again = registration.register(None, event, b.player)
    knock_out(event, again, by=[a])
    registration_window.close_registration(None, event)
    assert [row[2] for row in table(season)] == [Decimal("210.3"), Decimal("210.25")]


def test_every_correction_reaches_the_standings():
    season, other = make_season(), make_season(name="Other")
    event, (a, b, c) = play_night(season, "ABC")
    corrections.move(None, c, b, ahead=True)
    assert [row[1] for row in table(season)] == ["A", "C", "B"]
    undo_last(event)
    corrections.restore(None, b)
    assert table(season) == []
    knock_out(event, a)
    assert [row[1] for row in table(season)] == ["B", "A", "C"]
    event_setup.update_event(None, event, {"season": other.pk, "points_multiplier": Decimal(2)})
    assert (table(season), table(other)[0]) == ([], (1, "B", 6, 6))
    undo_last(event)
    assert (table(season)[0], table(other)) == ((1, "B", 3, 3), [])
    cancelling.cancel_event(None, event, "Misdeal")
    assert table(season) == []
    undo_kind(event, "cancel")
    assert len(table(season)) == 3


def test_a_deal_with_no_count_ties_and_one_that_plays_on_does_not():
    season = make_season()
    event, (a, _, c) = start_night(season, "ABC")
    knock_out(event, c)
    deals.accept_deal(None, deals.propose_deal(None, event, "even"))
    assert [row[:3] for row in table(season)] == [(1, "A", 3), (1, "B", 3), (3, "C", 1)]
    undo_kind(event, "deal")
    deals.accept_deal(None, deals.propose_deal(None, event, "even", play_on=True))
    knock_out(event, a)
    assert [row[:3] for row in table(season)] == [(1, "B", 3), (2, "A", 2), (3, "C", 1)]


def test_a_formula_that_fails_never_blocks_play_and_the_night_is_named():
    season = make_season(formula="6 / (n - 3)")
    play_night(season, "ABC", name="Thin night")
    play_night(season, "AB")
    assert standings_of(season).faults == [
        "Thin night scores nothing, as its formula divides by zero."
    ]
    assert table(season)[0] == (1, "C", 0, 0)


def test_merged_records_are_one_line_and_erasing_keeps_the_points():
    season = make_season()
    play_night(season, ["Ann", "Bo", "Anne"])
    play_night(season, ["Bo", "Anne"])
    season_setup.adjust_points(None, season, player("Anne"), Decimal(1), "Anne dealt")
    merging.merge_players(None, player("Ann"), player("Anne"))
    assert table(season) == [(1, "Ann", 5, 5), (2, "Bo", 4, 4)]
    assert [one.place for one in history_of(player("Ann")).played] == [2, 3, 1]
    erasure.erase_player(None, player("Ann"))
    assert table(season)[0][1].startswith("Erased player")
    assert "Anne" not in season.adjustments.get().reason


def test_a_new_night_copies_the_last_without_its_double_points():
    season = make_season()
    last, _ = play_night(season, "AB", name="League week 3", season_fund=4, points_multiplier=2)
    made = season_setup.add_night(None, season, after=last.pk)
    assert (made.name, made.season, made.season_fund) == ("League week 4", season, 400)
    assert made.points_multiplier == 1
    with refused("week 4 has just been added"):
        season_setup.add_night(None, season, after=last.pk)
    with refused("has nights"):
        season_setup.delete_season(None, season)


def test_the_outlook_is_what_then_happens():
    season = make_season()
    play_night(season, "ABCD")
    event, (a, b, c, d) = start_night(season, "ABCD")
    knock_out(event, a)
    (outlook,) = outlooks_of(standings_of(season))
    said = {
        str(p.player): (p.rank, p.if_out.rank, p.if_out.score, p.if_won.rank, p.if_won.score)
        for p in outlook.prospects
    }
    assert said == {
        "B": (2, 2, 5_000, 1, 7_000),
        "C": (3, 3, 4_000, 1, 6_000),
        "D": (4, 4, 3_000, 1, 5_000),
    }
    knock_out(event, c, b)
    scores = {name: score for _, name, score, _ in table(season)}
    assert (scores[str(c.player)], scores[str(d.player)]) == (4, 5)
    assert outlooks_of(standings_of(season)) == []


def test_a_players_history_takes_the_same_queries_however_long(django_assert_num_queries):
    for nights in (1, 4):
        for _ in range(nights):
            play_night(None, "AB", bounty=5)
        regular = player("A")
        with django_assert_num_queries(7):
            history = history_of(regular)
    assert (history.totals[0].events, history.totals[0].won) == (5, 5 * 4_000)


def test_paying_leaves_the_rows_alone_and_missing_rows_are_made():
    event, (a, _) = play_night(None, "AB")
    rows = list(NightResult.objects.values())
    payments.pay(None, a)
    with confirmed():
        lifecycle.close_books(None, event)
    assert list(NightResult.objects.values()) == rows
    before = history_of(a.player)
    Night.objects.all().delete()
    assert history_of(a.player) == before
    store_missing_nights()
    assert list(NightResult.objects.values_list("place", "prize")) == [(1, 4_000), (2, 0)]
