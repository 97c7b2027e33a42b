import threading

from playwright.sync_api import expect

from tests.factories import make_event
from tournaments.models import Player
from tournaments.services.entries.registration import register
from tournaments.services.imports import file_import
from tournaments.services.players.profiles import create_player


def test_a_director_corrects_a_list_settles_a_duplicate_and_registers_it(open_page, director):
    event, john = make_event(), create_player(None, name="John Smith")
    page = open_page(f"/events/{event.pk}/files/", director, phone=True)
    content = "Kdo;Email\nČapek;c@example.org\nJon Smyth;\nHank;".encode("cp1250")
    page.get_by_label("File", exact=True).set_input_files(
        {"name": "list.csv", "mimeType": "text/csv", "buffer": content}
    )
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text("no column of names")).to_be_visible()
    page.get_by_label("A: Kdo").select_option("name")
    page.wait_for_url("**mapped=1**")
    expect(page.get_by_text("This sells 3 entries at $100 each, $300 in all.")).to_be_visible()
    page.get_by_label("Who row 3").select_option(str(john.pk))
    page.get_by_label("Paid by").select_option("card")
    page.get_by_label("Who row 4").select_option("skip")
    expect(page.get_by_text("This sells 2 entries at $100 each, $200 in all.")).to_be_visible()
    page.get_by_label("Encoding").select_option("cp1250")
    page.wait_for_url("**cp1250**")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    register(None, event, john)  # at another desk
    page.get_by_role("button", name="Import and register").click()
    expect(page.get_by_text("Nothing was imported")).to_be_visible()
    expect(page.get_by_text("This sells 1 entry at $100.")).to_be_visible()
    page.get_by_role("button", name="Import and register").click()
    expect(page.get_by_text("Added 1 player. Registered 1 player.")).to_be_visible()
    sold = event.purchases.values_list("entry__player__name", "method")
    assert set(sold) == {("John Smith", "cash"), ("Čapek", "card")}


def test_a_phone_shows_the_minutes_of_each_level_without_scrolling(open_page, director):
    page = open_page(f"/events/{make_event().pk}/files/?kind=blinds", director, phone=True)
    page.get_by_label("Or paste the rows").fill("SB,BB,Ante,Minutes\n10000,20000,20000,20")
    page.get_by_role("button", name="Preview").click()
    levels = page.get_by_role("region", name="Levels")
    assert levels.evaluate("table => table.scrollWidth <= table.clientWidth")


def test_a_long_import_in_the_admin_shows_its_progress(open_page, director, monkeypatch):
    seen, run_import = threading.Event(), file_import.run_import

    def held_up(*args, progress, **options):
        progress("Adding players", 500, 2_000)
        seen.wait(20)
        return run_import(*args, **options)

    monkeypatch.setattr(file_import, "run_import", held_up)
    page = open_page("/admin/import/", director)
    page.get_by_label("Or paste the rows").fill("Hank\nRay G")
    page.get_by_role("button", name="Preview").click()
    page.wait_for_url("**/import/*/")
    page.get_by_role("button", name="Import").click()
    try:
        expect(page.get_by_text("Adding players: 500 of 2,000")).to_be_visible(timeout=15_000)
    finally:
        seen.set()
    expect(page.get_by_text("Added 2 players.")).to_be_visible(timeout=15_000)
    assert Player.objects.count() == 2


def test_a_director_marks_the_block_and_answers_a_question_on_a_phone(open_page, director):
    page = open_page("/players/import/", director, phone=True)
    rows = "Name,Town,,Name,Status\nAl Roe,Northby,,Orla Venn,paid\nBo Lee,Northby,,Teo Brask,hm"
    page.get_by_label("Or paste the rows").fill(rows)
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Mark the block").click()
    page.locator("[data-row='1'] td").nth(3).click()
    page.locator("[data-row='3'] td").nth(4).click()
    page.get_by_label("Leave them out").check()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.get_by_role("button", name="Use these answers").click()
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("Added 1 player.")).to_be_visible()
    assert Player.objects.get().name == "Orla Venn"
