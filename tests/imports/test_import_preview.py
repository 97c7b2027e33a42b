"""The preview's one form, sent as a browser without script sends it."""

from html.parser import HTMLParser

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.factories import enter, make_event
from tests.files.reading_helpers import workbook
from tournaments.files.writing import Table, write_xlsx
from tournaments.models import Player, Upload
from tournaments.services.floor.levels import levels_of
from tournaments.services.players.profiles import create_player

LIST = b"Name,Email\nJon Smyth,j@example.org\nAda Abacus,\nBo Bracket,"


class Preview(HTMLParser):
    """A preview as it was served, with the values of its form."""

    def __init__(self, web, answer):
        super().__init__()
        self.web, self.text, self.values, self.inside = web, answer.text, {}, False
        self.address = answer.wsgi_request.get_full_path()
        self.feed(self.text)

    def handle_starttag(self, tag, attrs):
        given = dict(attrs)
        if tag == "form":
            self.inside = "data-import" in given
        elif not self.inside:
            return
        elif tag == "select":
            self.select = self.values.setdefault(given["name"], [])
            self.select.append(None)
        elif tag == "option" and (self.select[-1] is None or "selected" in given):
            self.select[-1] = given["value"]
        elif tag == "input" and (
            given.get("type") not in ("checkbox", "radio") or "checked" in given
        ):
            usual = "on" if given.get("type") == "checkbox" else ""
            self.values.setdefault(given["name"], []).append(given.get("value", usual))

    def send(self, **changes):
        values = self.values | {name.replace("row_", "row-"): v for name, v in changes.items()}
        return Preview(self.web, self.web.post(self.address, values, follow=True))


@pytest.fixture
def event(db):
    return make_event()


@pytest.fixture(params=["console", "admin"])
def upload(request, web, event):
    start = f"/events/{event.pk}/files/" if request.param == "console" else "/admin/import/"

    def upload(content, kind="players"):
        body = {"kind": kind, "file": SimpleUploadedFile("list", content), "tournament": event.pk}
        return Preview(web, web.post(start, body, follow=True))

    return upload


def sold(event):
    return set(event.purchases.values_list("entry__player__name", "method"))


def test_a_sale_that_the_page_did_not_show_is_shown_first(upload, event):
    enter(event, ["Ada Abacus"])
    page = upload(b"Ada Abacus")
    assert "Everyone on the list is already in the event" in page.text
    page = page.send(row_1="new", method="card")
    assert (event.purchases.count(), "This sells 1 entry at $100." in page.text) == (1, True)
    page.send()
    assert sold(event) == {("Ada Abacus", "cash"), ("Ada Abacus", "card")}


def test_corrections_keep_paid_by_and_the_choices_even_through_a_refusal(upload, event):
    john = create_player(None, name="John Smith")
    page = upload(LIST).send(row_2=john.pk, row_3="skip", method="card", column=["", ""])
    assert "cannot be imported yet" in page.text
    page = page.send(column=["name", ""]).send(encoding="cp1250")
    assert (page.values["column"], sold(event)) == (["name", ""], set())
    page.send()
    assert sold(event) == {("John Smith", "card"), ("Bo Bracket", "card")}
    assert not Player.objects.exclude(email="").exists()


def test_a_choice_that_a_correction_rules_out_is_named(upload, event):
    john = create_player(None, name="John Smith")
    page = upload(b"Name,Note\nJon Smyth,Cy Cipher").send(row_2=john.pk, column=["", "name"])
    assert "no longer resembles the player that you chose" in page.text
    page.send()
    assert sold(event) == {("Cy Cipher", "cash")}


def test_another_sheet_starts_its_rows_afresh(upload, event):
    sheets = Table("One", ["Name"], [["Ada Abacus"]]), Table("Two", ["Name"], [["Bo Bracket"]])
    page = upload(write_xlsx(*sheets)).send(row_2="skip", method="card", again=1)
    page.send(sheet="Two").send()
    assert sold(event) == {("Bo Bracket", "card")}


def test_a_row_on_a_later_page_can_be_left_out(upload, event):
    names = [f"Sample {a}{b}{c}" for a in "bcdfgjk" for b in "lmnpqrs" for c in "tvwxzbc"]
    page = upload("\n".join(names).encode()).send(row_1="skip", page=2)
    assert ("row-1" in page.values, "row-343" in page.values) == (False, True)
    page.send(row_343="skip", again=1).send()
    assert {name for name, _ in sold(event)} == set(names[1:-1])


def test_a_faulty_row_is_left_out_by_its_number_and_the_minutes_are_kept(upload, event):
    page = upload(b"SB,BB\n25,50\n75,what\n50,100", "blinds")
    assert "cannot be imported yet" in page.text
    page = page.send(skip_rows="3").send(minutes="1h", last_row="4")
    page.send()
    assert [(level.big_blind, level.minutes) for level in levels_of(event)] == [(50, 60), (100, 60)]


def test_a_correction_that_cannot_be_read_stops_the_import(upload, event):
    page = upload(LIST).send(skip_rows="the second").send()
    assert ("like 5, 9-12" in page.text, sold(event)) == (True, set())


def test_repeated_names_can_be_kept_and_then_not(upload):
    page = upload(workbook([["Name", "Won"], ["Ada Abacus", 5], ["Ada Abacus", 7]]))
    assert "Is that one person?" in page.text
    page = page.send(**{"answer:name ada abacus": "same"})
    assert "This sells 1 entry" in page.text
    page = page.send(keep_repeats=["", "on"])
    assert "This sells 2 entries" in page.text
    assert "This sells 1 entry" in page.send(keep_repeats=[""]).text


def test_a_file_that_cannot_be_split_still_offers_its_corrections(upload):
    page = upload(b'Name,Email\nAl,"al@example.org\nBo')
    assert {"encoding", "separator", "header_row"} <= page.values.keys()


def test_cancel_imports_nothing_whatever_the_form_holds(upload):
    upload(LIST).send(cancel="", minutes="x", seen="x")
    assert (Upload.objects.count(), Player.objects.count()) == (0, 0)


def test_only_the_column_that_was_changed_is_remembered(upload, event):
    page = upload(b"SB,BB,Extra,Time\n1,2,2,19:00\n2,4,4,19:20", "blinds")
    page.send(column=["small_blind", "big_blind", "ante", "starts"]).send()
    upload(b"SB,BB,Extra,Time\n1,2,2,19:00\n2,4,4,15:00", "blinds").send()
    assert [(level.ante, level.minutes) for level in levels_of(event)] == [(2, 19), (4, 15)]
