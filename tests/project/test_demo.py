"""CI also runs this against copies installed from a wheel and from a git URL."""

import io
import re
from urllib.parse import urlsplit

from pypdf import PdfReader

from tests.installation import Installation, Visitor

GERMAN = {"Accept-Language": "de"}


def test_the_demo_serves_pages_styles_and_a_sheet_and_leaves_real_data_alone(tmp_path):
    installation = Installation(tmp_path, DATABASE_URL="never read", FINALTABLE_URL="never read")
    with installation.serving("--demo") as server:
        browser = Visitor(server)
        assert browser.get("/").headers["Location"] == "/live/"
        assert browser.get(server.link).headers["Location"] == "/"
        assert Visitor(server).get(server.link).status == 410
        assert set(browser.cookies) == {"finaltable_demo_session", "finaltable_demo_csrf"}

        events = browser.read("tournaments/")["results"]
        assert {event["status"] for event in events} >= {"open", "running", "finished"}
        assert browser.read("seasons/")["count"] == 1
        assert (
            "Mein Platz"
            in Visitor(server, **GERMAN).get(urlsplit(events[0]["public_url"]).path).text
        )
        pages = ["/", "/admin/", "/api/v1/docs/", "/live/", "/help/", "/help/docs/floor.md"]
        pages += [*(f"/events/{e['id']}/" for e in events)]
        assets = set()
        for page in map(browser.get, pages):
            assert page.status == 200
            assets.update(re.findall(r'"(/static/[^"]+)"', page.text))
        assert "/static/finaltable/app.css" in assets
        assert [path for path in assets if browser.get(path).status != 200] == []

        sheet = browser.get(f"/api/v1/tournaments/{events[0]['id']}/structure-sheet.pdf")
        assert events[0]["name"] in PdfReader(io.BytesIO(sheet.content)).pages[0].extract_text()
        assert b"DejaVuSans" in sheet.content

    assert "Traceback" not in server.printed
    assert [path.name for path in installation.home.iterdir()] == ["demo"]
    with installation.serving("--demo") as server:
        browser = Visitor(server)
        browser.get(server.link)
        assert browser.read("tournaments/")["count"] == len(events)
