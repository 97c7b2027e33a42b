"""Row choices, merged records, and what a preview says will be sold."""

import json

import pytest
from django.core.management import CommandError, call_command

from tests.factories import enter, in_play, make_event
from tests.files.reading_helpers import read
from tournaments.models import Player, PlayerImport
from tournaments.rules.errors import RuleError
from tournaments.services.entries.registration import register
from tournaments.services.imports import file_import
from tournaments.services.players.profiles import create_player
from tournaments.services.records.erasure import erase_player
from tournaments.services.records.merging import merge_players

pytestmark = pytest.mark.django_db

THREE = "Ada Abacus\nBo Bracket\nCy Cipher"


def run(text, event=None, **options):
    return file_import.run_import(None, read("players", text), event, **options)


def preview(text, event=None, choices=None):
    return file_import.preview(None, read("players", text), event, choices)


def names_in(event):
    return [entry.player.name for entry in event.entries.all()]


def test_the_sentence_follows_the_row_choices():
    event = make_event()
    enter(event, ["Ada Abacus"])
    assert "already in the event" in preview("Ada Abacus", event).outcome.summary
    as_new = preview("Ada Abacus", event, {1: "new"}).outcome.summary
    assert as_new == "This sells 1 entry at $100. 1 new player is added."
    left_out = preview("Ada Abacus\nBo Bracket", event, {2: "skip"}).outcome.summary
    assert left_out == "This sells no entries. 1 row is left out."


def test_two_rows_that_are_one_player_are_one_entry():
    john, event = create_player(None, name="John Smith"), make_event()
    text, choices = "Jon Smyth\nJohn Smyth", {1: str(john.pk), 2: str(john.pk)}
    assert preview(text, event, choices).outcome.registered == 1
    assert run(text, event, choices=choices).registered == 1


@pytest.mark.parametrize(("already", "waiting"), [(0, 1), (1, 2), (3, 3)])
def test_the_preview_counts_those_who_will_wait(already, waiting):
    event = make_event(capacity=2)
    enter(event, already)
    before, outcome = event.entries.waiting().count(), preview(THREE, event).outcome
    run(THREE, event, fingerprint=outcome.fingerprint)
    assert outcome.alternates == event.entries.waiting().count() - before == waiting


def test_closed_registration_refuses_only_choices_that_sell():
    event, _ = in_play(["Ada Abacus", "Bo Bracket"])
    assert not preview(THREE, event, {3: "skip"}).refusal
    assert "closed" in preview(THREE, event, {3: "skip", 1: "new"}).refusal


@pytest.mark.parametrize(
    "meanwhile",
    [
        lambda event: register(None, event, Player.objects.get()),
        lambda event: create_player(None, name="Bo Bracket"),
        lambda event: type(event).objects.update(buy_in=20_000),
        lambda event: type(event).objects.update(capacity=2),
    ],
    ids=["registered", "added", "price", "capacity"],
)
def test_an_import_does_what_was_previewed_or_nothing(meanwhile):
    event = make_event()
    create_player(None, name="Ada Abacus")
    shown = preview(THREE, event).outcome
    meanwhile(event)
    before = Player.objects.count(), event.purchases.count()
    with pytest.raises(RuleError, match="changed since the preview"):
        run(THREE, event, fingerprint=shown.fingerprint)
    assert (Player.objects.count(), event.purchases.count()) == before


def test_a_busy_desk_does_not_stop_an_import_that_it_leaves_the_same():
    event = make_event()
    shown = preview(THREE, event).outcome
    enter(event, ["Di Dial"])
    assert run(THREE, event, fingerprint=shown.fingerprint).registered == 3


def test_a_row_is_left_out_of_one_event_alone():
    friday, saturday = make_event(), make_event()
    run(THREE, friday, choices={2: "skip"})
    run(THREE, saturday, choices={3: "skip"})
    assert not run(THREE, friday).changed
    assert names_in(friday) == ["Ada Abacus", "Cy Cipher"]
    assert names_in(saturday) == ["Ada Abacus", "Bo Bracket"]
    bo = Player.objects.get(name="Bo Bracket")
    assert run(THREE, friday, choices={2: str(bo.pk)}).registered == 1
    assert preview(THREE, friday).outcome.left_out == 0


def test_who_a_row_is_holds_in_every_event_even_after_it_was_left_out():
    john = create_player(None, name="John Smith")
    run("Jon Smyth", make_event(), choices={1: str(john.pk)})
    run("Jon Smyth", make_event(), choices={1: "skip"})
    run("Jon Smyth", third := make_event())
    assert names_in(third) == ["John Smith"]


def test_a_row_that_the_first_release_left_out_stays_out_of_that_event_alone():
    friday = make_event()
    run(THREE, friday, choices={2: "skip"})
    PlayerImport.objects.update(choices={"2": "skip"})
    assert not run(THREE, friday).changed
    assert run(THREE, make_event()).registered == 3


@pytest.mark.parametrize(
    "text",
    [
        "Jonny Oldname",
        "Name,Email\nJonny Oldname,old@example.org",
        "Name,Email\nJonny Oldname,john@example.org",
        "Name,Email\nJohn Smith,old@example.org",
        "John Smith\nJonny Oldname",
    ],
)
def test_a_merged_records_name_and_address_match_the_player_who_was_kept(text):
    john = create_player(None, name="John Smith", email="john@example.org")
    merge_players(None, john, create_player(None, name="Jonny Oldname", email="old@example.org"))
    event = make_event()
    register(None, event, john)
    matches = preview(text, event).players.matches
    assert {(match.verdict, match.choice) for match in matches} == {("match", str(john.pk))}
    assert not run(text, event).changed


def test_a_list_that_made_namesakes_does_not_make_them_again_once_merged():
    run("Ray G\nRay G", choices={2: "new"})
    run("Name,Phone\nRay G,555-0100\nRay G,555-0199")
    kept, *others = Player.objects.all()
    for other in others:
        merge_players(None, kept, other)
    event = make_event()
    imported = run("Name,Phone\nRay G,555-0100\nRay G,555-0199", event)
    assert (len(others) > 0, imported.created, imported.registered) == (True, 0, 1)


def test_a_remembered_choice_follows_merges_and_forgets_the_erased():
    john, kept, last = (create_player(None, name=n) for n in ("John Smith", "Ed Elm", "Al Ash"))
    run("Jon Smyth", choices={1: str(john.pk)})
    merge_players(None, kept, john)
    merge_players(None, last, kept)
    assert preview("Jon Smyth").players.matches[0].choice == str(last.pk)
    erase_player(None, last)
    assert preview("Jon Smyth").outcome.created == preview("John Smith").outcome.created == 1


def test_an_old_name_that_someone_else_has_is_put_to_the_director():
    kept, old, other = (create_player(None, name=n) for n in ("Ed Elm", "Ray G", "Ray G"))
    merge_players(None, kept, old)
    (match,) = preview("Ray G").players.matches
    assert (match.verdict, match.candidate_ids) == ("likely_duplicate", [other.pk, kept.pk])


def test_the_api_previews_choices_and_holds_an_import_to_them(api):
    event = make_event()
    body = {"text": THREE, "tournament": event.pk, "choices": {"2": "skip"}}
    outcome = api.post("/api/v1/imports/players/preview/", body).json()["outcome"]
    assert (outcome["registered"], outcome["left_out"], outcome["total"]) == (2, 1, "200.00")
    body["fingerprint"] = outcome["fingerprint"]
    stale = api.post("/api/v1/imports/players/", body | {"choices": {}})
    assert (stale.status_code, stale.json()["code"]) == (409, "stale")
    assert api.post("/api/v1/imports/players/", body).json()["registered"] == 2
    unfit = api.post("/api/v1/imports/players/preview/", {"text": THREE, "choices": {"9": "skip"}})
    assert (unfit.status_code, unfit.json()["field"]) == (400, "choices")


def test_the_command_previews_choices_and_holds_an_import_to_them(tmp_path, capsys):
    event, file = make_event(), tmp_path / "list.txt"
    file.write_text(THREE)
    command = ["import_file", "players", file, "--tournament", event.pk]
    call_command(*command, "--choose", "2=skip", "--preview", "--json")
    answer = json.loads(capsys.readouterr().out)
    assert (len(answer["rows"]), answer["outcome"]["total"]) == (2, "200.00")
    command += ["--fingerprint", answer["outcome"]["fingerprint"]]
    with pytest.raises(CommandError, match="changed since the preview"):
        call_command(*command)
    call_command(*command, "--choose", "2=skip")
    assert names_in(event) == ["Ada Abacus", "Cy Cipher"]


def test_the_api_and_the_command_take_the_new_corrections(api, tmp_path, capsys):
    text = "Name,Won\nAda Abacus,5\n#REF!,6\nAda Abacus,7\nBo Bracket,8"
    body = {"text": text, "skip_rows": "3", "last_row": 4, "keep_repeats": True}
    rows = api.post("/api/v1/imports/players/preview/", body).json()["rows"]
    assert [row["name"] for row in rows] == ["Ada Abacus"] * 2
    (file := tmp_path / "list.csv").write_text(text)
    corrections = ["--skip-rows", "3", "--last-row", "4", "--keep-repeats"]
    call_command("import_file", "players", file, *corrections, "--preview", "--json")
    assert json.loads(capsys.readouterr().out)["rows"] == rows


@pytest.mark.parametrize("rows", ["five", "0", "9-5", "1-", "3.5", "9" * 5_000, "1," * 200])
def test_rows_to_leave_out_that_are_not_rows_are_refused(api, rows):
    answer = api.post("/api/v1/imports/players/", {"text": THREE, "skip_rows": rows})
    assert (answer.status_code, answer.json()["field"]) == (400, "skip_rows")
