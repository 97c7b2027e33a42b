"""The console's clock in a stud game, on a phone."""

from tests.factories import in_play

LINES_OF_THE_BRING_IN = """posted => {
  const range = new Range();
  range.setStart(posted.firstChild, posted.textContent.indexOf("Bring"));
  range.setEnd(posted.firstChild, posted.textContent.length);
  return range.getClientRects().length;
}"""


def test_the_bring_in_and_its_amount_stay_on_one_line(open_page, director):
    event, _ = in_play(2, game="Razz")
    page = open_page(event.get_absolute_url(), director, phone=True)
    posted = page.locator(".clock-strip .posted", has_text="Bring")
    assert posted.evaluate(LINES_OF_THE_BRING_IN) == 1
