"""A file's questions, answered in the pages, the command and the API, and then remembered."""

import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.urls import reverse

from tournaments.models import Night, Player, RememberedAnswer

pytestmark = pytest.mark.django_db

LIST = "Name;Status\nOrla Venn;angemeldet\nTeo Brask;abgemeldet"
ANSWERS = {"status angemeldet": "in", "status abgemeldet": "out"}
NIGHT = b"Place,Player,Rebuy\n1,Orla Venn,$15\n2,Teo Brask,$0"


def post(api, route, **body):
    return api.post(f"/api/v1/imports/{route}/", body)


def command(*arguments):
    out = io.StringIO()
    call_command("import_file", *map(str, arguments), stdout=out)
    return out.getvalue()


def test_the_api_asks_names_the_field_and_remembers_for_the_same_header(api):
    preview = post(api, "players/preview", text=LIST).json()
    assert (preview["rows"], [one["key"] for one in preview["questions"]]) == ([], list(ANSWERS))
    refused = post(api, "players", text=LIST)
    assert (refused.status_code, refused.json()["field"]) == (400, "answers")
    assert '"answers": {"status abgemeldet": "out"}' in refused.json()["detail"]
    assert len(post(api, "players/preview", text=LIST, answers=ANSWERS).json()["rows"]) == 1
    assert not RememberedAnswer.objects.exists()
    assert post(api, "players", text=LIST, answers=ANSWERS).json()["created"] == 1

    later = "Name;Status\nMina Holt;abgemeldet\nCy Marrow;angemeldet"
    preview = post(api, "players/preview", text=later).json()
    assert [row["name"] for row in preview["rows"]] == ["Cy Marrow"]
    assert all(one["remembered"] for one in preview["questions"])
    overruled = post(api, "players/preview", text=later, answers={"status abgemeldet": "in"})
    assert len(overruled.json()["rows"]) == 2
    assert post(api, "players", text=later.replace("Status", "RSVP")).status_code == 400


def test_a_swap_a_header_and_its_columns_are_remembered(api):
    layout = {"swap": True, "header_row": 1, "columns": ",name"}
    post(api, "players", text="Wo,Annex,Loft\nWer,Orla Venn,Teo Brask", **layout)
    post(api, "players", text="Wo,Loft\nWer,Mina Holt")
    assert {str(one) for one in Player.objects.all()} == {"Orla Venn", "Teo Brask", "Mina Holt"}


def test_a_marked_block_is_remembered_for_a_longer_list(api):
    post(api, "players", text="Name,Town,,Name,Email\nAl Roe,Northby,,Orla Venn,", block="D1:E2")
    post(api, "players", text="Name,Town,,Name,Email\nAl Roe,Northby,,Teo Brask,\n,,,Mina Holt,")
    assert {str(one) for one in Player.objects.all()} == {"Orla Venn", "Teo Brask", "Mina Holt"}


def test_what_was_said_of_one_file_never_charges_somebody_in_the_next(api):
    post(api, "players", text="Name,Status\nAl Roe,paid", block="A1:A2")
    assert (
        post(api, "players", text="Name,Status\nBo Lee,refunded\nAl Roe,paid").json()["created"]
        == 0
    )
    twins = "Name,Member no\nTed Twin,1\nTed Twin,{}"
    post(api, "players", text=twins.format(2), answers={"name ted twin": "same"})
    assert post(api, "players", text=twins.format(77)).status_code == 400


def test_the_command_names_the_option_and_never_remembers_a_date(tmp_path):
    file = tmp_path / "night.csv"
    file.write_bytes(NIGHT)
    with pytest.raises(CommandError, match='--answer "column C=rebuy_cost"'):
        command("history", file)
    with pytest.raises(CommandError, match='--answer "date=YYYY-MM-DD"'):
        command("history", file, "--answer", "column C=rebuy_cost")
    command("history", file, "--answer", "column C=rebuy_cost", "--answer", "date=2026-01-13")
    assert Night.objects.get().results.get(place=1).rebuy_cost == 15_00
    with pytest.raises(CommandError, match="when was this night played"):
        command("history", file)


def test_the_command_shows_what_was_left_out_and_takes_a_block(tmp_path):
    file = tmp_path / "list.csv"
    file.write_text("Seat,Player,,Chair,Player\n1,Orla Venn,,1,Teo Brask")
    with pytest.raises(CommandError, match="--block"):
        command("players", file, "--preview")
    shown = json.loads(
        command("players", file, "--preview", "--json", "--block", "D1:E2", "--grid")
    )
    assert shown["rows"] == [{"name": "Teo Brask", "email": ""}]
    assert "B Orla Venn [out]  D 1 [out]  E Teo Brask [name]" in shown["grid"][1]
    assert "Column B, such as “Orla Venn”" in shown["left_out"]


def test_two_files_without_a_date_are_each_asked_for_theirs(api):
    def send(**body):
        files = [SimpleUploadedFile(name, NIGHT) for name in ("a.csv", "b.csv")]
        body |= {"file": files, "columns": "place,player"}
        return api.post("/api/v1/imports/history/", body, format="multipart")

    assert '"answers": {"b.csv: date": "YYYY-MM-DD"}' in send().json()["detail"]
    send(answers=json.dumps({"a.csv: date": "2026-01-13", "b.csv: date": "2026-01-20"}))
    assert sorted(night.played_at.day for night in Night.objects.all()) == [13, 20]


@pytest.mark.parametrize("side", ["", "admin:"])
def test_past_results_are_asked_about_in_their_preview(web, side):
    body = {"file": SimpleUploadedFile("night.csv", NIGHT), "season": "none"}
    link = web.post(reverse(f"{side}import-history"), body).url
    assert "looks like money" in web.get(link).text
    page = web.post(link, {"answer:column C": "rebuy_cost", "import": ""})
    link = f"{link}?{page.context['query']}"
    page = web.post(link, {"answer:date": "2026-01-13", "import": ""})
    assert not Night.objects.exists()
    seen = page.context["outcome"].fingerprint
    web.post(f"{link}&{page.context['query']}", {"import": "", "seen": seen})
    assert Night.objects.get().results.get(place=1).rebuy_cost == 15_00


def test_text_that_is_not_unicode_shows_its_accented_names_first_and_takes_one_press(web):
    file = SimpleUploadedFile("list.csv", "Name\nAl Roe\nZoë Weiß".encode("cp1252"))
    link = web.post("/players/import/", {"kind": "players", "file": file}).url
    page = web.get(link).text
    assert page.index("Zoë Weiß") < page.index('name="encoding"') < page.index("Al Roe")
    web.post(link)
    assert Player.objects.count() == 2
