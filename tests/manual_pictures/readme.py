"""The pictures of README.md."""


def take(studio):
    final_table = studio.event("Winter Main Event")
    console = studio.open(f"/events/{final_table.pk}/", width=1280, height=822)
    studio.shoot("console", console)

    in_play = studio.event("Friday Night Knockout")
    tv = studio.open(f"/events/{in_play.pk}/tv/", height=619)
    tv.get_by_text("Level 5").first.wait_for()
    tv.locator(".is-resting").wait_for()  # The buttons hide themselves after a moment.
    studio.shoot("clock", tv)

    coming = studio.event("Sunday Deepstack")
    studio.sheet("sheet", f"/events/{coming.pk}/structure-sheet.pdf", width=680)
