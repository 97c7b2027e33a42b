"""The manual, from the pages that ship in the package. Its addresses mirror the repository's."""

from functools import cache

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.safestring import mark_safe
from django.views.decorators.http import require_safe
from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin

# The part of the manual that Help opens, with the names of the routes that lead there. A test fails
# if a route of the console is missing. The empty name is the manual's front page.
HELP_PAGES = {
    "": "help help-page help-picture sign-in sign-out",
    "backups": "backups backup-file",
    "before-play#register-players": """
        refund-alternates seat-alternates close-registration draw-seats sell void-entry undo publish
        register own-stack regulars register-regulars reopen-books reopen-registration start""",
    "before-play#set-up-an-event": "events copy-event delete-event new-event split-preview",
    "event-settings": "event-settings admin:tournaments_tournament_change",
    "before-play#the-venue-and-its-staff": """
        password venue venue-logo welcome admin:auth_user_changelist""",
    "closing-up": """
        bounties cash-desk donation donate winnings pay take-back purchase collect correct-method
        receipt void-purchase receipts cash-report-csv cash-report-pdf cash-report sell-to-many
        sell-to-chosen signing-sheet slip close-books closing-up admin:tournaments_payment_desk""",
    "players": "players player edit-player erase-player merge-players new-player",
    "coming": """
        coming reserve reserve-many cancel-reservation accept-request decline-request
        ask-for-place""",
    "coming#personal-links": "links make-link make-links end-link personal personal-calendar",
    "settling-up": "settle-up record-transfers keep-transfers settling-way",
    "after-the-event#wins-for-the-accountant": "large-wins large-wins-file win-threshold",
    "staff": "staff staff-account",
    "during-play": """
        console cancel-question cancel-event eliminate entry remove find finish-question
        finish-by-count hand pulse reopen results""",
    "corrections": "history pot-winners reorder restore swap-winner",
    "during-play#penalties": "penalties penalty penalty-served",
    "during-play#from-the-admin": """
        admin:donate admin:eliminate admin:register admin:regulars admin:sell""",
    "card-room#exclusions": "exclusions lift-exclusion player-exclusions",
    "flights": """
        bag-tags chip-counts flights add-flight bags next-day remove-flight flight-settings
        public-counts public-draw""",
    "card-room#the-venues-tables": "give-tables room",
    "satellites#milestone-satellites": "qualify",
    "mystery-bounties": "draw-envelope envelopes type-envelopes",
    "card-room#takings": "takings-file takings",
    "tickets": "tickets ticket change-ticket settle-ticket-prizes",
    "files": """
        event-files event-export import-progress players-export import-players admin:import_file
        admin:import_preview""",
    "final-table": """
        deal-decline
        deal-desk deal deal-accept deal-agreement deal-reopen deal-undo deal-custom deal-balance
        deal-propose deal-save deal-save-make deal-save-preview deal-stacks deal-tally
        admin:icm_deal_make""",
    "icm-calculator": "calculator calculator-csv calculator-pdf",
    "floor": "clock-controls card-state clock-message clock-press clock-state",
    "screens#the-players-page": """
        venue-page venue-qr public public-bounties public-chips public-qr public-results
        public-seats public-state""",
    "floor#blind-structures": """
        levels level-editor level-generator save-structure delete-structure shorten-levels
        saved-structures""",
    "floor#the-chip-case": "chip-case",
    "screens#open-to-the-room": "installation open-to-room",
    "seating": """
        draw-seat seating-list tables table balance-choices balance break-table close-seat
        hold-table move-seat pin-seat redraw""",
    "screens#the-rooms-tvs": """
        tv tv-state public-tv public-tv-state tv-in-capitals screens change-screen new-tv paired-tv
        paired-tv-state""",
    "leagues": """
        night night-picture public-season public-night public-night-picture standings-file seasons
        season add-night adjust-points remove-adjustment delete-season season-settings new-season
        points-preview""",
    "past-results": "import-history take-out-history history-preview",
    "past-results#set-up-a-new-event-from-a-tdt-file": "event-from-file",
    "public-site": "public-site",
    "series": "series skip-date restore-date move-date end-series repeat-event series-change",
    "season-fund": "pay-from-fund undo-fund-payment",
    "season-fund#dues": "season-dues take-dues refund-dues",
    "season-final": "season-final",
    "season-final#replacing-an-absent-finalist": "replace-finalist",
    "payouts": """
        payouts payouts-change add-extra-prize remove-extra-prize use-house-structure
        keep-house-structure payouts-preview payouts-version
        house-structures house-structure delete-house-structure apply-house-structure
        new-house-structure""",
    "planner": "planner planner-export planner-apply",
    "sheets": "payout-sheet results-sheet structure-sheet public-sheet",
}
PAGE_OF_ROUTE = {route: page for page, routes in HELP_PAGES.items() for route in routes.split()}


def help_link(request: HttpRequest) -> str:
    page = ""
    if match := request.resolver_match:
        # A page that the admin shares with the console has the console's help.
        usual = PAGE_OF_ROUTE.get(match.url_name or "", "during-play#from-the-admin")
        page = PAGE_OF_ROUTE.get(match.view_name, usual)
    name, mark, heading = page.partition("#")
    return reverse("help-page", args=[name]) + mark + heading if name else reverse("help")


@cache
def _rendered(name: str) -> tuple[str, str]:
    file = settings.ASSETS / (f"docs/{name}.md" if name else "README.md")
    if not file.is_file():
        raise Http404("The manual has no such page.")
    markdown = MarkdownIt("js-default").use(anchors_plugin, max_level=3)
    text = file.read_text("utf-8")
    tokens = markdown.parse(text)
    for token in tokens:
        if token.attrs.pop("style", None) == "text-align:right":  # Inline styles are blocked.
            token.attrs["class"] = "num"
        if token.type == "table_open":
            token.attrs["tabindex"] = 0
        for link in (child for child in token.children or () if child.type == "link_open"):
            if str(link.attrs["href"]).startswith(("../tests/", "tournaments/")):
                link.attrs.clear()  # These files are not served.
    html = markdown.renderer.render(tokens, markdown.options, {})
    return text.partition("\n")[0].lstrip("# "), html


@require_safe
def page(request: HttpRequest, name: str = "") -> HttpResponse:
    title, html = _rendered(name)
    return render(request, "core/manual.html", {"title": title, "html": mark_safe(html)})


@require_safe
def picture(request: HttpRequest, name: str) -> HttpResponse:
    file = settings.ASSETS / f"docs/images/{name}.png"
    if not file.is_file():
        raise Http404("The manual has no such picture.")
    return HttpResponse(file.read_bytes(), "image/png")
