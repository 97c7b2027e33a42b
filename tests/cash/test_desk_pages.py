import pytest
from django.contrib.admin.models import LogEntry
from django.db import connection
from django.template.loader import render_to_string
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from tests.cash.desk_helpers import NAMES, finished, pages_of, text_of, undo_last, winnings_now
from tests.factories import enter, in_play, knock_out, make_event
from tournaments.models import Player
from tournaments.services.cash import payments
from tournaments.services.cash.cash_closing import alerts_of
from tournaments.services.entries import purchases, voids
from tournaments.services.events import event_setup, lifecycle
from tournaments.services.payouts.figures import Figures
from tournaments.services.play import corrections

pytestmark = pytest.mark.django_db
HTMX = {"HX-Request": "true"}


def url(name, *rows):
    return reverse(name, args=[getattr(row, "pk", row) for row in rows])


def test_the_desk_pays_what_its_page_showed(web):
    event, (ada, *_) = finished()
    assert "Pay $260" in web.get(url("cash-desk", event)).text
    assert 'name="shown" value="26000"' in web.get(url("winnings", event, ada)).text
    for form, status in [
        ({"shown": 25000}, 409),
        ({}, 400),
        ({"shown": 26000, "amount": "plenty"}, 400),
        ({"shown": 26000, "amount": ""}, 400),
        ({"shown": 26000, "method": "comp"}, 400),
        ({"shown": 26000, "amount": "260"}, 204),
    ]:
        assert web.post(url("pay", event, ada), form, headers=HTMX).status_code == status
    assert winnings_now(ada).paid == 26000
    slip = text_of(web.get(url("slip", event, 1)))
    assert "Ada Quill 1st place" in slip
    assert "I have received $260.00. Player’s signature" in slip
    assert "Bo Tarn $140.00 $140.00" in text_of(web.get(url("signing-sheet", event)))


def test_a_slip_prints_again_as_it_was_signed(web):
    event, (_, bo, cy, _) = finished()
    payments.pay(None, bo)
    corrections.move(None, cy, bo, ahead=True)
    assert "Bo Tarn 2nd place Prize $140.00" in text_of(web.get(url("slip", event, 1)))


def test_an_undone_slip_cannot_be_signed(web):
    event, (ada, *_) = finished()
    payments.pay(None, ada)
    undo_last(event, "pay")
    assert "Undone by slip 2" in text_of(web.get(url("slip", event, 1)))
    assert "signature" not in text_of(web.get(url("slip", event, 2)))
    assert web.get(url("slip", event, 3)).status_code == 404


def test_a_receipt_fits_the_roll_and_gives_the_seat_and_the_split(web, cashier):
    event = make_event(buy_in=110, fixed_fee=10)
    entry, _ = enter(event, ["Al <Ace> Smith", "Bo Tarn"], "card", actor=cashier)
    lifecycle.start(None, event)
    entry.refresh_from_db()
    answer = web.get(url("receipt", event, entry.purchases.get()))
    (page,) = pages_of(answer)
    assert float(page.mediabox.width) == pytest.approx(80 / 25.4 * 72, abs=0.01)
    text = text_of(answer)
    for words in ("Receipt 1", "Al <Ace> Smith", f"Table 1, seat {entry.seat}", "Fee $10.00"):
        assert words in text
    assert "Paid by Card Cashier cashier" in text


def test_a_void_needs_a_reason_and_gives_a_refund_line(web):
    event, (ada, *_) = in_play(NAMES, addon_price=50)
    purchases.sell(None, ada, "addon", "card")
    purchase = ada.purchases.first()
    assert "the add-on ($50) is refunded too" in web.get(url("purchase", event, purchase)).text
    void = url("void-purchase", event, purchase)
    assert web.post(void, {"reason": " "}, headers=HTMX).status_code == 400
    answer = web.post(void, {"reason": "Called away"}, headers=HTMX)
    assert "Refund $100 in cash and $50 by card" in answer["HX-Trigger"]
    assert "Refund (cash) -$100.00" in text_of(web.get(url("receipt", event, purchase)))
    listed = web.get(url("receipts", event), {"show": "void"})
    assert [row.number for row in listed.context["page"]] == [5, 1]
    assert "Called away" in listed.text


def test_receipts_are_found_by_name_or_number_and_only_in_their_event(web):
    event = make_event()
    zoe, _ = enter(event, ["Zoë Quill", "Bo Tarn"])
    for typed, numbers in [("ZOE", [1]), ("2", [2]), ("9" * 30, []), ("\x00%", [])]:
        page = web.get(url("receipts", event), {"q": typed, "page": "x"}).context["page"]
        assert [row.number for row in page] == numbers
    assert web.get(url("receipt", make_event(), zoe.purchases.get())).status_code == 404


def test_the_add_on_is_sold_to_all_who_were_ticked_or_to_none(web):
    event, (ada, bo, cy, _) = in_play(NAMES, addon_price=50)

    def sell(*entries, shown=5000):
        form = {"entry": [entry.pk for entry in entries], "kind": "addon", "shown": shown}
        return web.post(url("sell-to-chosen", event), form, headers=HTMX)

    assert "Sold 2 add-ons. Take $100 in cash." in sell(ada, bo)["HX-Trigger"]
    assert "Bo Tarn has had the 1 add-on" in sell(cy, bo).text
    assert sell().text == "Choose at least one player."
    event_setup.update_event(None, event, {"addon_price": 6000})
    assert "The price is now $60, not $50" in sell(cy).text
    assert event.purchases.filter(kind="addon").count() == 2
    assert web.get(url("sell-to-many", event)).text.count('name="entry"') == 2


def test_the_floor_sees_the_bounty_board_and_nothing_else_of_the_desk(floor):
    event, (ada, bo, cy, di) = in_play(NAMES, bounty=25, progressive=True)
    knock_out(event, di, by=[ada])
    knock_out(event, ada, by=[bo, cy])
    client = Client()
    client.force_login(floor)
    board = client.get(url("bounties", event)).context["board"]
    assert [(one.entry, one.head, one.won) for one in board.hunters] == [
        (bo, 3438, 937),
        (cy, 3438, 937),
        (ada, 0, 1250),
    ]
    assert [(one.entry, one.by, one.head) for one in board.claims] == [
        (ada, [bo, cy], 3750),
        (di, [ada], 2500),
    ]
    for name in ("cash-desk", "receipts", "cash-report", "cash-report-csv", "sell-to-many"):
        assert client.get(url(name, event)).status_code == 403
    assert "Receipt" not in client.get(url("entry", event, bo)).text


def test_the_player_dialog_lists_purchases_and_offers_to_pay(web):
    event, (ada, *others) = in_play(NAMES, addon_price=50)
    voids.void_purchase(None, purchases.sell(None, ada, "addon"), "Mistake")
    knock_out(event, *others)
    dialog = web.get(url("entry", event, ada)).text
    assert all(url("receipt", event, purchase) in dialog for purchase in ada.purchases.all())
    assert "Pay $400" in dialog


def test_the_console_card_shows_only_when_needed_and_its_queries_do_not_grow():
    def card(event):
        event.refresh_from_db()
        context = {
            "event": event,
            "flight": event.current_flight,
        }
        with CaptureQueriesContext(connection) as queries:
            context["alerts"] = alerts_of(Figures(event))
            return render_to_string("play/slots/cash.html", context).strip(), len(queries)

    counts = set()
    for size in (4, 20):
        event, entries = in_play(size, paid_places=size)
        assert card(event)[0] == ""
        knock_out(event, *entries[2:])
        for entry in entries[3:]:
            payments.pay(None, entry)
        text, queries = card(event)
        assert Figures(event).money(winnings_now(entries[2]).due) in text
        counts.add(queries)
    assert len(counts) == 1


def test_players_are_paged_and_found_by_name_email_or_phone(web):
    Player.objects.bulk_create(Player(name=f"Sample {n}", folded=f"sample {n}") for n in range(60))
    zoe = Player.objects.create(name="Zoë Quill", email="zq@example.com", phone="555-0142")
    assert len(web.get(url("players")).context["rows"]) == 50
    for typed in ("quill ZOE", "ZQ@example", "0142"):
        assert web.get(url("players"), {"q": typed}).context["rows"] == [(zoe, None)]


def test_a_refused_edit_keeps_what_was_typed(web):
    player = Player.objects.create(name="Ada Quill")
    answer = web.post(url("edit-player", player), {"name": "Ada Lark", "email": "nowhere"})
    assert answer.status_code == 400
    assert 'value="Ada Lark"' in answer.text
    assert "is not an email address" in answer.text
    assert (
        "Ada Lark" in web.post(url("edit-player", player), {"name": "Ada Lark"}, follow=True).text
    )


def test_an_edit_from_an_old_page_keeps_what_another_desk_changed(web):
    player = Player.objects.create(name="Ada Quill", note="Tall")
    assert 'name="initial-note" value="Tall"' in web.get(url("edit-player", player)).text
    Player.objects.update(phone="555-0142")
    form = {"name": "Ada Quill", "initial-name": "Ada Quill", "note": "", "initial-note": "Tall"}
    web.post(url("edit-player", player), form | {"phone": "", "initial-phone": ""})
    assert Player.objects.values_list("note", "phone").get() == ("", "555-0142")


def test_the_admin_pays_and_its_payments_are_read_only(web):
    event, (ada, *_) = finished()
    desk = url("admin:tournaments_payment_desk", event)
    assert f'action="{url("pay", event, ada)}"' in web.get(desk).text
    answer = web.post(url("pay", event, ada), {"shown": 26000}, headers={"Referer": desk})
    assert answer.url == desk
    assert "$260.00" in web.get(url("admin:tournaments_payment_changelist")).text
    payment = event.payments.get()
    assert web.get(url("admin:tournaments_payment_change", payment)).status_code == 200
    for action in ("change", "delete"):
        assert web.post(url(f"admin:tournaments_payment_{action}", payment)).status_code == 403


def test_the_admin_adds_edits_merges_and_erases_through_the_services(web):
    add, listing = url("admin:tournaments_player_add"), url("admin:tournaments_player_changelist")
    assert "Give the nickname" in web.post(add, {"name": "Ada", "nickname_only": "on"}).text
    for name in ("Ada  Quill", "Ada Quil"):
        web.post(add, {"name": name, "another": "on"})
    ada, twin = Player.objects.order_by("pk")
    web.post(url("admin:tournaments_player_change", twin), {"name": "Åda Q", "phone": "555"})
    assert web.get(listing, {"q": "ada"}).context["cl"].result_count == 2

    asked = web.post(listing, {"action": "merge", "_selected_action": [twin.pk, ada.pk]})
    assert "Merge the records" in web.get(asked.url).text
    page = web.post(url("merge-players", ada), {"duplicate": twin.pk}, follow=True).text
    assert "Also recorded as Åda Q" in page
    assert list(web.get(listing).context["cl"].result_list) == [ada]

    asked = web.post(listing, {"action": "erase", "_selected_action": [ada.pk]})
    assert "Ada Quill" in web.get(asked.url).text
    assert "Quill" not in web.post(asked.url, follow=True).text
    assert not LogEntry.objects.exists()
    assert web.post(url("admin:tournaments_player_delete", ada)).status_code == 403
