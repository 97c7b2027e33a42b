"""Past results, from files to standings and out again."""

import csv
import io
import json
import re
from datetime import date
from decimal import Decimal

import pytest
from django.core.management import CommandError, call_command

from tests.factories import everything_stored, refused
from tests.seasons.leagues import (
    FILES,
    import_files,
    import_sheet,
    make_season,
    play_night,
    player,
    read_files,
    sample,
    table,
)
from tournaments.files.writing import Table, write_xlsx
from tournaments.models import Night, Player, Purchase, Season, Tournament
from tournaments.services.floor.levels import levels_of
from tournaments.services.imports import history_import
from tournaments.services.imports.event_from_file import event_from_tdt
from tournaments.services.payouts.payout_plan import plan_of
from tournaments.services.players import profiles
from tournaments.services.records import erasure
from tournaments.services.records.player_history import history_of
from tournaments.services.seasons import season_setup
from tournaments.services.seasons.standings import standings_of

pytestmark = pytest.mark.django_db

OLD, NEW = sample("made_up_3_4.tdt"), sample("made_up_3_7.tdt")
# Zoë and Łukasz are still in, and have made no deal.
UNFINISHED = (
    "open.tdt",
    re.sub(rb"BustOut: new GameBustOut\(\{Time: 1768508700000.*?\}\)\}\), ", b"", NEW[1]).replace(
        b"Chops: [", b"Chops: [], Gone: ["
    ),
)


def published():
    rows = csv.reader((FILES / "season_standings.csv").read_text().splitlines()[1:])
    return [(int(rank), name, Decimal(score), Decimal(total)) for rank, name, score, total in rows]


def as_workbook():
    header, *rows = csv.reader((FILES / "season_by_column.csv").read_text().splitlines())
    dates = ["Name", *map(date.fromisoformat, header[1:]), "Total"]
    rows = [
        [name, *(int(place) if place else None for place in places), 99] for name, *places in rows
    ]
    notes = Table("Notes", ["Bring snacks"], [])
    return "league.xlsx", write_xlsx(notes, Table("Spring", ["Spring league"], [dates, *rows]))


def as_german():
    text = re.sub(r"(\d{4})-(\d\d)-(\d\d)", r"\3.\2.\1", sample("season_by_row.csv")[1].decode())
    return "liga.csv", text.replace(",", ";").replace(
        "Date;Player;Place", "Datum;Name;Platz"
    ).encode()


@pytest.mark.parametrize(
    "file",
    [sample("season_by_row.csv"), sample("season_by_column.csv"), as_workbook(), as_german()],
    ids=lambda file: file[0],
)
def test_a_real_season_gets_its_published_standings(file):
    season = make_season(formula="max(0, 8.5 - 0.5 * r)", best=8)
    import_files(season, file)
    assert table(season) == published()
    assert not Tournament.objects.exists()
    assert not Purchase.objects.exists()
    before = everything_stored()
    again = import_files(season, sample("season_by_row.csv"))
    assert again.summary == "No night is new, so nothing changes."
    assert table(season) == published()
    assert everything_stored()[Night] == before[Night]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Date,Player,Place\n2026-01-13,Ann,first-ish\n", "Row 2, column C.* is not a place"),
        ("Date,Player,Place\n2026-02-30,Ann,1\n", "Row 2, column A.* not a whole date"),
        ("Date,Player,Place\n2026-01-13,Ann,1\n2026-01-13,ann,2\n", "already has a place"),
        ("Player,2026-01-13,2026-01-20\nAnn,25,18\nBo,18,25\n", "places and not points"),
        ("Player,13 Jan,20 Jan\nAnn,1,2\nBo,2,1\n", "Row 1, column B.* not a whole date"),
        ("Player,Week 1,Week 2\nAnn,1,2\n", "When was this night played"),
        ("%PDF-1.4", "This is a PDF"),
    ],
)
def test_a_sheet_that_cannot_be_read_is_refused_with_its_cell(text, cause):
    season = make_season()
    with refused(f"league.csv: .*{cause}"):
        import_sheet(season, text)


def test_a_sheet_with_ties_figures_and_dates_that_could_go_either_way():
    season = make_season(formula="n - r + nh")
    outcome = import_sheet(
        season,
        "Date,First name,Surname,Finish,Winnings,KOs,Points\n"
        '3/4/26,Ann,Oak,1st,"$1,200",2,9\n,Bo,Elm,T2,,,5\n,Cy,Ash,=2,,-,5\n',
    )
    assert table(season) == [(1, "Ann Oak", 4, 4), (2, "Bo Elm", 1, 1), (2, "Cy Ash", 1, 1)]
    assert Night.objects.get().played_at.date() == date(2026, 3, 4)
    assert "read month first" in outcome.warnings[0]
    assert outcome.warnings[1] == "league.csv: Not read: column G (Points)."
    assert history_of(player("Ann Oak")).totals[0].won == 1_200_00


def test_each_file_scores_by_its_own_formula_unless_told_otherwise():
    season, plain = make_season(), make_season(name="Plain")
    import_files(season, NEW)
    scores = {"Zoë": 11, "Łukasz": 7, "Noor": 6, 'Mina "Ace"': 4, "Otto": 3, "Pia": 1}
    assert {name: score for _, name, score, _ in table(season)} == scores
    outcome = import_files(plain, NEW, season_points=True)
    assert table(plain)[0] == (1, "Zoë", 6, 6)
    assert "also in Lantern League" in outcome.warnings[0]
    assert Player.objects.count() == 6
    season_setup.rescore_night(None, season.nights.get(), Decimal(2), "")
    assert table(season)[0] == (1, "Zoë", 12, 12)


def test_a_formula_that_cannot_be_read_is_named_in_the_preview_and_the_standings():
    season = make_season()
    outcome = import_files(season, ("a.tdt", NEW[1].replace(b"numberofHits", b"playingTime")))
    assert "“playingTime” is not a name" in outcome.warnings[0]
    assert "Lantern Café night 2 ♠ scores nothing" in standings_of(season).faults[0]


def test_people_are_matched_once_and_ids_tell_namesakes_apart():
    zoe, noor, pia = player("Zoë Quillon"), player("noor"), player("Pia")
    namesake = ("b.tdt", OLD[1].replace(b'"Dov"', b'"Noor"'))
    renamed = (
        NEW[1].replace(b'"Otto"', b'"Ottokar"').replace(b"StartTime: 17685", b"StartTime: 17691")
    )
    season = make_season()
    outcome = import_files(season, NEW, namesake, ("c.tdt", renamed), people={"Pia": "new"})
    assert [one.night_results.count() for one in (zoe, noor, pia)] == [2, 2, 0]
    assert [(one.person.name, one.doubt) for one in outcome.people if one.doubt] == [
        ("Noor", "Same name, other details")
    ]
    assert {"Noor (2)", "Ottokar", "Pia (2)"} < {name for _, name, _, _ in table(season)}
    with refused("cannot both be"):
        import_sheet(
            season,
            "Date,Player,Place\n2026-03-01,Ann,1\n2026-03-01,Bo,2\n",
            people={"Ann": str(zoe.pk), "Bo": str(zoe.pk)},
        )


def test_an_erased_player_stays_erased_in_a_later_import():
    import_files(None, NEW)
    erasure.erase_player(None, player("Noor"))
    season = make_season()
    import_files(season, NEW)
    assert Night.objects.get().season == season
    assert not Player.objects.filter(name="Noor").exists()


def test_an_unfinished_night_waits_for_its_order():
    season = make_season()
    outcome = import_files(season, UNFINISHED)
    assert (table(season), Player.objects.count()) == ([], 0)
    assert "unfinished, with 2 players left (Zoë, Łukasz)" in outcome.warnings[0]
    key = outcome.nights[0].key
    with refused("After a tie skip a place"):
        import_files(season, UNFINISHED, places={key: [2, 2]})
    import_files(season, UNFINISHED, places={key: [2, 1]})
    top = Night.objects.get().results.values_list("player__name", "prize")[:2]
    assert list(top) == [("Łukasz", 100_00), ("Zoë", 60_00)]


def test_taking_an_import_out_leaves_only_those_who_have_played_here():
    season = make_season()
    batch = import_files(season, OLD, NEW).batch
    play_night(season, ["Noor", "Guest"])
    assert history_import.take_out(None, batch.pk) == "Took out 2 nights and 11 players."
    assert table(season) == [(1, "Noor", 2, 2), (2, "Guest", 1, 1)]
    with refused("already been taken out"):
        history_import.take_out(None, batch.pk)


def test_seasons_can_come_from_the_files():
    import_files(None, OLD, NEW, sample("season_by_row.csv"), seasons_from_files=True)
    assert {s.name: s.nights.count() for s in Season.objects.all()} == {
        "Lantern League, Winter": 2,
        "2026": 10,
    }


def test_a_file_sets_up_a_new_event():
    event, notes = event_from_tdt(None, *NEW)
    prices = (event.buy_in, event.fixed_fee, event.bounty, event.rebuy_price, event.addon_price)
    assert prices == (32_50, 7_50, 5_00, 32_50, 10_00)
    assert (event.rebuy_fee, event.rebuy_bounty, event.addon_fee) == (7_50, 5_00, 0)
    assert (event.starting_stack, event.added_money, event.rebuy_level) == (5_000, 20_00, 2)
    assert event.rebuy_sizes == [{"price": 20_00, "chips": 5_000}]
    assert [(one.big_blind, one.ante, one.is_break) for one in levels_of(event)][2:] == [
        (0, 0, True),
        (200, 0, False),
        (400, 400, False),
    ]
    assert plan_of(event).weights == (100, 60, 25, 15)
    assert "Other sizes of rebuy hold the fee and bounty of the usual one" in notes[0]
    assert plan_of(event_from_tdt(None, *OLD)[0]).percentages == (50, 30, 20)
    with refused("^a.tdt: It is cut short"):
        event_from_tdt(None, "a.tdt", NEW[1][:-9])


def command(*arguments):
    out = io.StringIO()
    call_command("import_file", *map(str, arguments), stdout=out)
    return out.getvalue()


def test_the_command_previews_imports_and_refuses_whole(tmp_path):
    season, files = make_season(), [FILES / OLD[0], FILES / NEW[0]]
    before = everything_stored()
    shown = json.loads(command("history", *files, "--season", season.pk, "--preview", "--json"))
    event = shown["events"][1]
    assert [event[name] for name in ("players", "entries", "rebuys", "addons")] == [6, 7, 1, 2]
    assert event["results"][0] == {"place": 1, "name": "Zoë", "prize": "90.00", "knockouts": "2.5"}
    assert shown["warnings"] == []
    (tmp_path / "cut.tdt").write_bytes(NEW[1][:900])
    with pytest.raises(CommandError, match=r"cut\.tdt: It is cut short"):
        command("history", *files, tmp_path / "cut.tdt", "--season", season.pk)
    assert everything_stored() == before
    (tmp_path / "cut.tdt").write_bytes(UNFINISHED[1])
    said = command("history", tmp_path, "--season", season.pk, "--order", "cut.tdt=lukasz,Zoe")
    assert "won by Łukasz" in said
    assert "Set up Lantern Café night 1" in command("event", files[0])


def test_two_ids_of_one_name_can_be_joined_unless_they_met():
    season, again = make_season(), ("b.tdt", OLD[1].replace(b'"Dov"', b'"Noor"'))
    past = read_files([NEW, again], season)
    shown = history_import.preview_history(None, past, history_import.Decisions(season))
    (second,) = (one.key for one in shown.people if one.namesake)
    assert import_files(season, NEW, again, people={second: "same"}).new_players == 11
    assert player("Noor").night_results.count() == 2
    twins = (
        "c.tdt",
        OLD[1]
        .replace(b"a00000", b"c00000")
        .replace(b'"Finn"', b'"Kit"')
        .replace(b'"Edda"', b'"Kit"'),
    )
    with refused("cannot both be one player"):
        import_files(season, twins, people={"Kit": "same"})


def test_another_night_of_one_date_is_neither_lost_nor_taken_for_the_first():
    season, head = make_season(), "Date,Player,Place\n"
    import_sheet(None, f"{head}2022-03-05,Alma,1\n2022-03-05,Arno,2\n")
    import_sheet(season, f"{head}2022-03-05,Bea,1\n2022-03-05,Bo,2\n")
    assert player("Alma").night_results.count() == 1
    corrected = import_sheet(season, f"{head}2022-03-05,Bea,2\n2022-03-05,Bo,1\n")
    assert "differs from what was imported" in corrected.warnings[0]
    both = import_files(season, NEW, ("s.csv", f"{head}2026-01-15,Noor,1\n".encode()))
    assert "also has a night on 2026-01-15" in both.warnings[0]


def test_only_rows_of_sums_are_left_out_and_they_are_named():
    season = make_season()
    outcome = import_sheet(season, "Player,2026-01-13\nCount Chipula,1\nPot Odds Pete,2\nTotal,2\n")
    assert [row[1] for row in table(season)] == ["Count Chipula", "Pot Odds Pete"]
    assert outcome.warnings == ["league.csv: These rows are not players: Total."]


def test_a_date_or_an_event_that_is_written_once_holds_for_the_rows_below():
    outcome = import_sheet(
        None,
        "Date,Event,Player,Place,Prize\n"
        "2026-01-13,Main,A,1,$ 5\n,,B,2,$ -\n,Turbo,B,1\n,Turbo,A,2\n"
        "2026-01-20,,A,-\n,,B,1\n,,C,\n2026-01-27\n,,A,1\n",
    )
    nights = [(night.played_at.day, night.name[:5], night.players) for night in Night.objects.all()]
    assert nights == [(13, "Main", 2), (13, "Turbo", 2), (20, "Night", 1), (27, "Night", 1)]
    assert outcome.warnings == ["league.csv: Row 8: “C” was left out, as it has no place."]


def test_a_night_in_two_seasons_was_played_once_and_an_edited_player_is_kept():
    first = import_files(make_season(), NEW).batch
    second = import_files(make_season(name="All time"), NEW).batch
    assert history_of(player("Zoë")).totals[0].won == 107_50
    profiles.update_player(None, player("Pia"), name="Pia Long")
    for batch in (second, first):
        history_import.take_out(None, batch.pk)
    assert [str(one) for one in Player.objects.all()] == ["Pia Long"]


def test_a_season_says_which_nights_keep_their_own_formula_and_can_switch_them():
    season = make_season()
    import_files(season, NEW)
    assert season_setup.warnings_of(season) == ["A formula of their own still scores 1 night."]
    season_setup.update_season(None, season, {"rescore_imported": True})
    assert table(season)[0] == (1, "Zoë", 6, 6)
