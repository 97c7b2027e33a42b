import pytest

from tests.cash.desk_helpers import NAMES, finished, text_of
from tests.factories import in_play, knock_out
from tournaments.services.play import corrections

pytestmark = pytest.mark.django_db


@pytest.fixture
def call(api):
    def call(path, body=None, status=200):
        path = f"/api/v1/{path}"
        answer = api.get(path) if body is None else api.post(path, body)
        assert answer.status_code == status, answer.content
        return answer.json()

    return call


def test_a_night_at_the_desk(api, call):
    event, (ada, bo, cy, di) = in_play(NAMES, paid_places=2, buy_in=125, bounty=25, addon_price=50)
    at = f"tournaments/{event.pk}"
    sold = call(f"{at}/purchases/", {"entries": [ada.pk, bo.pk, cy.pk], "method": "owed"}, 201)
    first, second, third = (f"purchases/{one['id']}" for one in sold["purchases"])
    assert call(f"{first}/collect/", {"method": "card"}, 201)["amount"] == "50.00"
    assert call(f"{first}/method/", {"method": "cash"})["method"] == "cash"
    assert call(f"{third}/void/", {"reason": "Mistake"})["void"]["method"] == "owed"
    assert call(f"{second}/")["void"] is None
    assert [one["name"] for one in call(f"{at}/purchases/?owed=true")["results"]] == ["Bo Tarn"]

    knock_out(event, di, by=[ada, bo])
    heads = call(f"{at}/bounties/")["results"]
    assert [(one["head"], one["won"]) for one in heads[:2]] == [("25.00", "12.50")] * 2
    assert call(f"{at}/knockouts/")["results"][0]["by"] == [ada.pk, bo.pk]
    knock_out(event, cy, bo, by=[ada])
    assert call(f"entries/{bo.pk}/pay/", {"shown": "175"}, 409)["code"] == "stale"
    assert call(f"entries/{bo.pk}/pay/", {"shown": "187.50"}, 201)["slip"] == 3
    corrections.move(None, cy, bo, ahead=True)
    assert [(one["due"], one["overpaid"]) for one in call(f"{at}/winnings/")["results"]] == [
        ("412.50", "0.00"),
        ("175.00", "0.00"),
        ("0.00", "175.00"),
    ]
    assert call(f"entries/{bo.pk}/take-back/", {"amount": "75"}, 201)["amount"] == "75.00"

    report = call(f"{at}/counts/", {"cash": "437", "chips": 60000}, 201)
    assert report.pop("warnings") == ["Take back $100 from Bo Tarn."]
    assert report == call(f"{at}/report/")
    assert (report["cash_expected"], report["cash_difference"]) == ("437.50", "-0.50")
    assert (report["difference"], report["chips_difference"]) == ("0.00", 0)
    assert (report["owed_by_players"], report["overpaid"]) == ("50.00", "100.00")
    assert (call(f"{at}/payments/")["count"], call(f"{at}/ledger/")["count"]) == (5, 15)
    for path in (f"{at}/report", f"{at}/slips/3", f"{at}/signing-sheet", f"{second}/receipt"):
        answer = api.get(f"/api/v1/{path}.pdf", headers={"Accept": "application/pdf"})
        assert "Bo Tarn" in text_of(answer)
    assert "437.50" in api.get(f"/api/v1/{at}/report.csv").text


@pytest.mark.parametrize(
    "body", [{"amount": "1.001"}, {"amount": "-1"}, {"amount": "NaN"}, {"method": "owed"}, []]
)
def test_malformed_input_pays_nothing(call, body):
    event, (ada, *_) = finished()
    assert call(f"entries/{ada.pk}/pay/", body, 400)["code"] == "invalid"
    assert not event.payments.exists()


def test_history_merge_and_erase(call):
    _, (ada, *_) = finished()
    yen, (twin, *_) = finished(currency="JPY", buy_in=1000)
    at = f"players/{ada.player_id}"
    for duplicate in (ada.player_id, 999_999):
        assert call(f"{at}/merge/", {"duplicate": duplicate}, 400)["field"] == "duplicate"
    plan = call(f"{at}/merge/?duplicate={twin.player_id}")
    assert call(f"{at}/history/")["count"] == 1
    assert plan == call(f"{at}/merge/", {"duplicate": twin.player_id})
    assert plan["moved"] == [yen.pk]
    assert call(f"{at}/erase/", {})["name"] == f"Erased player {ada.player_id}"
    assert call(f"{at}/erase/", {}, 409)["code"] == "player_gone"
    assert [(one["place"], one["prize"]) for one in call(f"{at}/history/")["results"]] == [
        (1, "2600"),
        (1, "260.00"),
    ]
    assert [one["net"] for one in call(f"{at}/totals/")["results"]] == ["1600", "160.00"]
