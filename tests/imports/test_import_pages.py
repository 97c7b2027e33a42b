from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from tests.factories import make_event
from tests.files.reading_helpers import workbook
from tournaments.models import Player, Upload
from tournaments.rules.blinds import BlindLevel
from tournaments.rules.limits import MAX_FILE_BYTES
from tournaments.services.floor.levels import levels_of, set_levels

PLAYERS = "/players/import/"


def upload(web, path, kind, content, **more):
    return web.post(path, {"kind": kind, "file": SimpleUploadedFile("list", content), **more})


def test_an_upload_is_previewed_then_imported_then_forgotten(web):
    preview = upload(web, PLAYERS, "players", workbook([["Name"], ["Al <Ace> Smith"]])).url
    assert "Al &lt;Ace&gt; Smith" in web.get(preview).text
    assert not Player.objects.exists()
    assert "Added 1 player." in web.post(preview, follow=True).text
    assert Player.objects.get().name == "Al <Ace> Smith"
    assert not Upload.objects.exists()


def test_corrections_in_the_preview_are_what_is_imported(web):
    preview = upload(web, PLAYERS, "players", "Kdo;Email\nČapek;c@example.org".encode("cp1250")).url
    assert "no column of names" in web.get(preview).text
    assert "is not UTF-8" in web.get(f"{preview}?encoding=utf-8").text
    web.post(f"{preview}?encoding=cp1250&mapped=1&column=name&column=email")
    assert [*Player.objects.values_list("name", "email")] == [("Čapek", "c@example.org")]


def test_the_admin_imports_into_the_event_that_is_chosen(web):
    event = make_event()
    assert "/admin/import/" in web.get("/admin/").text
    start = f"/admin/import/?kind=blinds&tournament={event.pk}"
    assert f'value="{event.pk}" selected' in web.get(start).text
    assert "Choose the event" in upload(web, start, "blinds", b"25/50").text
    preview = upload(web, start, "blinds", b"25/50", tournament=event.pk).url
    assert "Minutes a level" in web.get(preview).text
    assert web.post(preview, {"minutes": "1h"}).url.startswith("/admin/import/")
    assert levels_of(event) == [BlindLevel(25, 50, 0, 60)]


def test_levels_changed_since_the_preview_are_not_overwritten(web):
    event = make_event()
    preview = upload(web, f"/events/{event.pk}/files/", "blinds", b"25/50").url
    seen = event.setup_revision
    set_levels(None, event, [BlindLevel(1, 2)])
    assert web.post(preview, {"seen": seen}, headers={"HX-Request": "true"}).status_code == 409
    assert levels_of(event) == [BlindLevel(1, 2)]


@pytest.mark.parametrize(
    ("size", "cause"), [(0, "The file is empty"), (MAX_FILE_BYTES + 1, "over 10 MB")]
)
def test_a_file_that_is_no_table_is_refused_and_not_kept(web, size, cause):
    answer = upload(web, PLAYERS, "players", b"a" * size)
    assert (answer.status_code, cause in answer.text) == (400, True)
    assert not Upload.objects.exists()


def test_pasted_rows_that_are_refused_stay_in_the_box(web):
    text = 'Name,Email\nAl,"al@example.org\nBo'
    page = web.post(PLAYERS, {"kind": "players", "text": text}, follow=True).text
    assert "never closed" in page
    assert "Al,&quot;al@example.org" in page


def test_pasted_rows_with_a_fault_can_be_mended_in_the_preview(web):
    page = web.post(PLAYERS, {"kind": "players", "text": "Name\n#REF!"}, follow=True).text
    assert "Name\n#REF!</textarea>" in page


def test_an_upload_is_its_owners_alone_and_only_for_an_hour(web, client, cashier):
    preview = upload(web, PLAYERS, "players", b"Hank").url
    client.force_login(cashier)
    assert client.post(preview).url == PLAYERS
    Upload.objects.update(created_at=timezone.now() - timedelta(minutes=61))
    assert "over an hour" in web.post(preview, follow=True).text
    assert not Player.objects.exists()
    upload(web, PLAYERS, "players", b"Ray G")
    assert bytes(Upload.objects.get().content) == b"Ray G"


def test_a_cashier_is_offered_players_only_and_the_floor_nothing(client, cashier, floor):
    path = f"/events/{make_event().pk}/files/"
    client.force_login(cashier)
    assert upload(client, path, "blinds", b"25/50").status_code == 400
    client.force_login(floor)
    assert [client.get(page).status_code for page in (path, PLAYERS, "/admin/import/")] == [403] * 3
