import pytest

from tests.factories import enter, in_play, knock_out, make_event
from tournaments.services.entries import registration_window
from tournaments.services.events import lifecycle
from tournaments.services.floor import clock_buttons
from tournaments.services.play import agreements
from tournaments.services.play.stacks import record_stacks
from tournaments.services.undo import undo
from tournaments.web.room import poll_cache
from tournaments.web.room.presenters.screen_state import clock_state

pytestmark = pytest.mark.django_db
PATHS = ["", "state/", "tv/", "seats/", "chips/", "results/"]


@pytest.fixture(autouse=True)
def no_lag(monkeypatch):
    monkeypatch.setattr(poll_cache, "FRESH_SECONDS", 0)


def published(players, **settings):
    event, entries = in_play(players, **settings)
    lifecycle.publish(None, event)
    return event, entries


def figures(client, event):
    return client.get(f"{event.public_path}state/").json()["state"]["figures"]


def test_pages_exist_only_while_the_event_is_published(client):
    event = make_event()

    def statuses():
        return {client.get(event.public_path + path).status_code for path in PATHS}

    assert statuses() == {404}
    lifecycle.publish(None, event)
    assert statuses() == {200}
    undo(None, event.history.get(kind="publish"))
    assert statuses() == {404}
    assert len(event.public_key) >= 16


def test_nothing_private_is_on_any_page_or_can_be_searched_for(client):
    event, entries = published(["Secreta Uno", "Secreta Duo", "Open Book"], fixed_fee="12.37")
    for entry in entries:
        player = entry.player
        player.email, player.phone, player.note = "who@example.com", "555-0142", "owes a favour"
        if "Secreta" in player.name:
            player.nickname, player.nickname_only = "Ghost", True
        player.save()
    record_stacks(None, event, [(entry.pk, 10_000) for entry in entries])

    def everything():
        return "".join(client.get(event.public_path + path).text for path in PATHS)

    assert "Ghost" not in client.get(f"{event.public_path}seats/", {"q": "duo"}).text
    knock_out(event, entries[0])
    shown = everything()
    knock_out(event, entries[2])
    shown += everything()
    assert "Ghost" in shown
    for private in ("Secreta", "example.com", "555-0142", "favour", "37.11"):  # the house's take
        assert private not in shown


def test_the_page_carries_the_sheet_before_and_during_play(client):
    event = make_event(buy_in=110, fixed_fee=10, max_reentries=2)
    enter(event, 10)
    lifecycle.publish(None, event)
    page = client.get(event.public_path).text
    for words in ("House fee", "$110", "2 per player", "25 / 50", "Projection. Version 1", "$650"):
        assert words in page
    lifecycle.start(None, event)
    registration_window.close_registration(None, event)
    assert "Final. Version" in client.get(event.public_path).text


def test_a_player_finds_their_seat_whatever_the_accents(client):
    event, (zoe, *_) = published(["Zoë Zither", "Bo Bassoon", "Al Ternate"], capacity=2)
    page = client.get(f"{event.public_path}seats/", {"q": "ZOE"})
    assert f"<strong>{zoe.seat}</strong>" in page.text
    assert "Bassoon" not in page.text
    assert "Alternate 1" in client.get(f"{event.public_path}seats/", {"q": "al"}).text


def test_names_and_messages_stay_text(client):
    event, entries = published(["<img src=x>", "B", "C"], name="</script><i>")
    knock_out(event, entries[0])
    clock_buttons.set_message(None, event, "</script><img src=x>")
    for path in ("", "tv/", "results/"):
        page = client.get(event.public_path + path).text
        assert "<img src=x>" not in page
        assert "<i>" not in page


def test_a_poll_is_told_only_the_time_until_something_changes(
    client, django_assert_max_num_queries
):
    event, _ = published(3, close=False)
    link = f"{event.public_path}state/"
    tag = client.get(link).json()["tag"]
    with django_assert_max_num_queries(6):
        assert list(client.get(link, {"tag": tag}).json()) == ["now"]
    enter(event, 1)
    assert client.get(link, {"tag": tag}).json()["state"]["figures"]["players_left"] == "4"


def test_a_crowd_is_answered_from_memory(client, monkeypatch, django_assert_num_queries):
    monkeypatch.setattr(poll_cache, "FRESH_SECONDS", 60)
    event, _ = published(3)
    first = figures(client, event)
    with django_assert_num_queries(0):
        assert figures(client, event) == first
    assert client.get(f"{event.public_path}state/", HTTP_HOST="elsewhere").status_code == 400


def test_screens_count_down_to_the_money_and_then_to_each_pay_jump(client):
    event, entries = published(5, paid_places=3)
    shown = figures(client, event)
    assert (shown["jump_label"], shown["jump"]) == ("The money: 2 to go", "3rd · $100")
    knock_out(event, *entries[:2])
    shown = figures(client, event)
    assert (shown["jump_label"], shown["jump"]) == ("Next pay jump: 1 to go", "2nd · $150")
    assert (shown["last_out"], shown["average_stack"]) == ("Sample Player 2, 4th", "16,666")


def test_screens_show_a_deal_and_the_bounties(client):
    event, (one, two) = published(["Ada", "Bo"], bounty=25, paid_places=2)
    agreements.record_agreement(None, event, {one.pk: 6_000, two.pk: 7_000}, 2_000)
    shown = figures(client, event)
    assert (shown["deal"], shown["bounties"]) == ("Bo $70 · Ada $60", "+ $50 bounties")
    assert (shown["jump_label"], shown["jump"]) == ("Left to play for", "$20")
    knock_out(event, two, by=[one])
    state = client.get(f"{event.public_path}state/").json()["state"]
    assert state["winners"] == [["1st", "Ada", "$80"], ["2nd", "Bo", "$70"]]
    assert state["figures"]["deal"] == "Ada $80 · Bo $70"


def test_the_seat_list_takes_no_query_for_each_player(client, django_assert_max_num_queries):
    event, _ = published(25)
    with django_assert_max_num_queries(6):
        client.get(f"{event.public_path}seats/", headers={"X-Part": "1"})


@pytest.mark.django_db
def test_the_screens_count_down_only_to_what_is_on_sale():
    def closings(**settings):
        state = clock_state(
            make_event(rebuy_level=3, late_registration_level=None, **settings).current_flight
        )
        return [one["label"] for one in state["closings"]]

    assert closings(rebuy_price=50) == ["Rebuys end in"]
    assert closings(rebuy_price=50, max_rebuys=0) == closings() == []
