"""What was ended after a backup stays ended when that backup is restored."""

import gzip
import io
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import connection
from rest_framework.authtoken.models import Token

from tests.factories import everything_stored, in_play, knock_out, make_event, undo_last
from tournaments.models import Exclusion, Player, Venue
from tournaments.rules.errors import RuleError
from tournaments.services.accounts import staff_accounts as staff
from tournaments.services.accounts.venue import change_venue
from tournaments.services.backups import backup_store
from tournaments.services.core.conversation import confirmed
from tournaments.services.entries.registration import register
from tournaments.services.events.event_setup import update_event
from tournaments.services.events.lifecycle import publish
from tournaments.services.play.penalties import give_penalty
from tournaments.services.players import exclusions
from tournaments.services.players.profiles import create_player, update_player
from tournaments.services.records.erasure import erase_player
from tournaments.services.records.merging import merge_players
from tournaments.services.restore import restoring

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("no_backups_yet")]
embedded_only = pytest.mark.skipif(connection.vendor != "sqlite", reason="For a SQLite file.")
OLD, NEW = "an-old-password", "a-newer-password"


@pytest.fixture
def back_up(tmp_path):
    return lambda name: backup_store.save_as(tmp_path / name)


def restore(path):
    printed = io.StringIO()
    call_command("restore", str(path), stdout=printed)
    return printed.getvalue()


def on_another_laptop(path):
    """Puts the file in place as if this computer had never seen anything later."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(restoring, "_carry_over", lambda *_: [])
        restore(path)


def released(release, path):
    kept = Path(__file__).parents[1] / "releases" / f"{release}.sqlite3.gz"
    path.write_bytes(gzip.decompress(kept.read_bytes()))
    return path


def excluded():
    return sorted(exclusions.in_force().values_list("player__name", flat=True))


def account(name):
    return User.objects.get(username=name)


def test_exclusions_erasures_and_ended_accounts_are_carried_over_and_listed(back_up, client):
    dana, cas, flo = (
        staff.add_account(None, name, OLD, role)
        for name, role in [("dana", "Director"), ("cas", "Cashier"), ("flo", "Director")]
    )
    tokens = [staff.make_token(None, one) for one in (dana, cas, flo)]
    event, (zoe, ada, bo) = in_play(["Zoe Marrowby", "Ada Quill", "Bo Sample"])
    mistake = exclusions.exclude(None, bo.player, "self")
    backup = back_up("friday")

    exclusions.lift(None, mistake, "The wrong Bo", mistake=True)
    knock_out(event, zoe, bo)
    erase_player(None, zoe.player)
    exclusions.exclude(None, ada.player, "self")
    exclusions.exclude(None, create_player(None, name="Cy Later"), "house", reason="Fought")
    staff.set_active(None, cas, False)
    staff.set_password(None, dana, NEW, revoke=True)
    staff.edit_account(None, flo, "Floor", "")
    tokens.append(staff.make_token(None, flo))

    printed = restore(backup)

    assert event.entries.active().count() == 3
    assert excluded() == ["Ada Quill", "Cy Later"]
    with pytest.raises(RuleError, match="is self-excluded"):
        register(None, make_event(), ada.player)
    assert "marrowby" not in str(everything_stored()).lower()
    assert not account("cas").is_active
    assert account("dana").check_password(NEW)
    assert staff.role_of(account("flo")) == "Floor"
    answers = [
        client.get("/api/v1/tournaments/", headers={"Authorization": f"Token {token}"})
        for token in tokens
    ]
    assert [answer.status_code for answer in answers] == [401, 401, 401, 200]
    for sentence in (
        "The account cas stays deactivated and has no API token any more.",
        "The account dana keeps its newer password",
        "Erased again: the details of 1 player.",
        f"Erased player {zoe.player_id} is in an event that is not over.",
        "The self-exclusion of Ada Quill stays in force.",
        "Ada Quill is still entered in Friday Freezeout",
        "The self-exclusion of Bo Sample stays lifted.",
    ):
        assert sentence in printed
    if connection.vendor == "sqlite":
        assert b"Marrowby" not in Path(connection.settings_dict["NAME"]).read_bytes()


@pytest.mark.parametrize("in_the_backup", [True, False])
def test_a_block_that_was_kept_for_an_erased_player_still_knows_them(back_up, in_the_backup):
    backup = back_up("friday")
    zoe = create_player(None, name="Zoe Marrowby", email="zm@example.test")
    exclusions.exclude(None, zoe, "self", reason="Asked by letter")
    if in_the_backup:
        back_up("friday")
    with confirmed():
        erase_player(None, zoe)

    restore(backup)

    assert excluded() == [f"Erased player {zoe.pk}"]
    stored = str(everything_stored()).lower()
    assert [trace for trace in ("marrowby", "zm@", "by letter") if trace in stored] == []
    with pytest.raises(RuleError, match="same email address as someone whose record was erased"):
        create_player(None, name="Zoe Other", email="zm@example.test")


def test_the_reason_for_an_erased_players_penalty_does_not_come_back(back_up):
    event, (zoe, _) = in_play(["Zoe Marrowby", "Ada Quill"])
    give_penalty(None, zoe, "rounds", reason="Came back drunk")
    backup = back_up("friday")
    knock_out(event, zoe)
    erase_player(None, zoe.player)

    restore(backup)

    assert event.penalties.get().hands_to_miss == 2
    assert "drunk" not in str(everything_stored())


def test_an_id_that_now_belongs_to_someone_else_harms_nobody(back_up):
    staff.add_account(None, "dana", OLD, "Director")
    empty = back_up("empty")
    first = [create_player(None, name=name).pk for name in ("Ada Quill", "Bo Sample", "Di Twice")]
    Player.objects.filter(name="Di Twice").update(email="di@example.test")
    cas = staff.add_account(None, "cas", OLD, "Cashier")
    backup = back_up("with Ada")
    on_another_laptop(empty)
    zoe, cy, di = (
        Player.objects.create(pk=pk, name=name)
        for pk, name in zip(first, ("Zoe Marrowby", "Bo Sample", "Di Twice"), strict=True)
    )
    Player.objects.filter(pk=di.pk).update(email="DI@example.test")
    erase_player(None, zoe)
    exclusions.exclude(None, cy, "self")
    exclusions.exclude(None, di, "self")
    User.objects.create(pk=cas.pk, username="gone", is_active=False)

    printed = restore(backup)

    known = [(str(one), one.exclusions.exists()) for one in Player.objects.known()]
    assert known == [
        ("Ada Quill", False),
        ("Bo Sample", False),
        ("Bo Sample (2)", True),
        ("Di Twice", True),
    ]
    assert "Bo Sample may be the excluded one" in printed
    assert (account("cas").is_active, account("gone").is_active) == (True, False)


def test_trying_an_early_backup_and_then_a_later_one_revives_nothing(back_up):
    dana = staff.add_account(None, "dana", OLD, "Director")
    early = back_up("early")
    zoe, ada, twin = (create_player(None, name=n) for n in ("Zoe Marrowby", "Ada Quill", "A Quill"))
    cas = staff.add_account(None, "cas", OLD, "Cashier")
    staff.set_password(None, dana, "a-password-between")
    later = back_up("later")
    erase_player(None, zoe)
    merge_players(None, ada, twin)
    exclusions.exclude(None, ada, "self")
    staff.set_active(None, cas, False)
    staff.set_password(None, dana, NEW)

    restore(later)
    assert excluded() == ["A Quill", "Ada Quill"]
    restore(early)
    restore(later)

    assert (excluded(), Exclusion.objects.count()) == (["A Quill", "Ada Quill"], 2)
    assert "marrowby" not in str(everything_stored()).lower()
    assert not account("cas").is_active
    assert account("dana").check_password(NEW)


def test_a_newer_backup_is_not_set_back_by_the_stale_data_that_it_replaces(back_up):
    dana = staff.add_account(None, "dana", OLD, "Director")
    cas = staff.add_account(None, "cas", OLD, "Cashier")
    staff.make_token(None, dana)
    ban = exclusions.exclude(None, create_player(None, name="Ada Quill"), "house")
    stale = back_up("stale")
    staff.set_password(None, dana, NEW, revoke=True)
    staff.set_active(None, cas, False)
    exclusions.lift(None, ban, "Made up")
    newer = back_up("newer")
    on_another_laptop(stale)
    create_player(None, name="Bo Sample")

    restore(newer)

    assert account("dana").check_password(NEW)
    assert (account("cas").is_active, Token.objects.exists(), excluded()) == (False, False, [])


def test_the_accounts_of_another_installation_gain_no_way_in(tmp_path):
    staff.add_account(None, "sample-director", NEW, "Director")
    staff.add_account(None, "stranger", NEW, "Director")
    assert "from another installation" in restore(released("1.1.0", tmp_path / "old"))
    assert not any(user.check_password(NEW) for user in User.objects.all())


@pytest.mark.parametrize("release", ["1.0.0", "1.1.0"])
def test_a_backup_of_an_earlier_release_gets_what_was_ended_since(release, tmp_path):
    backup = released(release, tmp_path / "old")
    assert "nothing was carried over" in restore(backup)
    already = excluded()
    first, second = Player.objects.known().order_by("pk")[:2]
    exclusions.exclude(None, first, "self")
    Player.objects.filter(pk=second.pk).update(erased_at=second.created_at, name="Erased")
    # As Django's own command does it, with no line in the history.
    User.objects.update(password="!changed")

    restore(backup)

    assert excluded() == sorted([first.name, *already])
    assert Player.objects.get(pk=second.pk).name == f"Erased player {second.pk}"
    assert set(User.objects.values_list("password", flat=True)) == {"!changed"}


@embedded_only
def test_data_of_the_first_release_is_read_as_it_is_and_damaged_data_is_not(installation, tmp_path):
    installation.home.mkdir()
    live = released("1.0.0", installation.home / "finaltable.sqlite3")
    with closing(sqlite3.connect(live)) as database, database:
        database.execute("UPDATE auth_user SET is_active = 0 WHERE username = 'sample-cashier'")
    backup, ended = released("1.0.0", tmp_path / "old"), "sample-cashier stays deactivated"
    assert ended in installation.run("restore", backup)

    live.write_bytes(b"ruined" * 1_000)
    printed = installation.run("restore", backup)
    assert "was taken from finaltable-000001-" in printed
    assert "Check what has happened since" in printed
    assert ended in printed


def test_text_about_an_erased_person_whom_the_backup_lacks_is_erased_or_named(back_up):
    said = "Call Latecomer Zed on zed@example.org"
    same, edited = make_event(notes=said), make_event(notes=f"{said} at six")
    update_event(None, same, {"notes": f"{said}."})
    backup = back_up("friday")
    update_event(None, edited, {"notes": "Latecomer Zed has paid"})
    erase_player(None, create_player(None, name="Latecomer Zed", email="zed@example.org"))

    assert "Check notes and other typed text" in restore(backup)

    same.refresh_from_db()
    edited.refresh_from_db()
    assert (same.notes, edited.notes) == ("Call (erased) on (erased).", f"{said} at six")
    assert "Zed" not in str(list(same.history.values()))


def test_a_lifted_ban_and_a_wish_for_privacy_outlast_restores(back_up):
    early = back_up("early")
    egon = create_player(None, name="Egon Sample")
    ban, event = exclusions.exclude(None, egon, "house"), make_event()
    publish(None, event)
    later = back_up("later")
    exclusions.lift(None, ban, "Made up")
    update_player(None, egon, nickname="Ghost", nickname_only=True)
    undo_last(event)

    printed = restore(later)
    assert "Egon Sample is still shown only by nickname" in printed
    assert f"{event} is public again" in printed
    update_player(None, create_player(None, name="Cy Later"), nickname="C", nickname_only=True)
    assert "The backup lacks Cy Later" in restore(early)
    assert "The house ban of Egon Sample stays lifted." in restore(later)
    assert (excluded(), Player.objects.get().public_name) == ([], "Ghost")


def test_a_public_page_that_was_switched_off_stays_off(back_up):
    create_player(None, name="Egon Sample")
    change_venue(None, has_public_page=True)
    on = back_up("on")
    assert "public page" not in restore(on)
    assert Venue.objects.get().has_public_page
    change_venue(None, has_public_page=False)
    off = back_up("off")
    assert "public page stays switched off" in restore(on)
    assert not Venue.objects.get().has_public_page
    change_venue(None, has_public_page=True)
    assert "public page is switched off, as it is in the backup" in restore(off)


@embedded_only
def test_a_restore_into_an_empty_folder_keeps_no_copy_of_nothing(installation, back_up):
    assert "What it replaced" not in installation.run("restore", back_up("friday"))
    assert not list(installation.home.glob("backups/*-replaced*"))
