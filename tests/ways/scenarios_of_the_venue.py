"""Players, seasons, staff and the venue's own settings."""

from decimal import Decimal

from tests.seasons.leagues import sample
from tests.ways.scenario import Scenario, both, console, screen
from tests.ways.scenarios_of_events import NEW_ONE, SAME_AGAIN
from tests.ways.ways_in import AdminList, Api, Command, File, Look
from tests.ways.world import PAST_RESULTS
from tournaments.services.accounts import staff_accounts
from tournaments.services.accounts.venue import change_venue
from tournaments.services.floor import screens
from tournaments.services.payouts import house_structures
from tournaments.services.payouts.payout_plan import plan_of
from tournaments.services.players import profiles
from tournaments.services.seasons import dues, finals, season_setup

SEASON = "seasons/{season}/"
ACCOUNT = "staff/{account}/"
PASSWORD = "a-new-long-password"
RESULTS = File("league.csv", PAST_RESULTS.format(day="10").encode())
TDT = File(*sample("made_up_3_4.tdt"))
ORLAS_FORM = "admin/tournaments/player/{orla}/change/"
ONE_CHIP = {"form-0-value": "25", "form-0-colour": "green", "form-0-owned": "150"}
SETS_AGAIN = "Each press sets a new secret, and the last one holds."


def show_a_code(rows):
    rows["code"] = screens.new_code("a-new-tv", None)


def pair_a_tv(rows):
    rows["tv"] = screens.pair(None, screens.new_code("a-new-tv", None))


def set_dues(rows):
    season_setup.update_season(None, rows["season"], {"dues": 20_00})


def leave_only_orla_to_pay(rows):
    set_dues(rows)
    for account in dues.dues_accounts(rows["season"]):
        if account.player != rows["orla"]:
            rows["dues"] = dues.take_dues(None, rows["season"], account.player)


def set_up_the_final(rows):
    rows["final"] = finals.create_final(None, rows["season"], finals.FinalTerms(2, 5_000, 100))
    rows["absent"] = rows["final"].entries.first()


# fmt: off
SCENARIOS = [
    Scenario("create_player", screen("players/new/", name="Una Sorrel"),
             screen("admin/tournaments/player/add/", label="Save", name="Una Sorrel"),
             Api("players/", name="Una Sorrel")),
    Scenario("update_player", screen("players/{orla}/edit/", note="Left-handed"),
             screen(ORLAS_FORM, label="Save", note="Left-handed"),
             Api("PATCH players/{orla}/", note="Left-handed"),
             meanwhile=lambda rows: profiles.update_player(None, rows["orla"], note="Barred")),
    Scenario("merge_players", screen("players/{newcomer}/merge/?duplicate={twin}", label="Merge"),
             screen("players/{newcomer}/merge/", label="Merge",
                    after=AdminList("player", "merge", "newcomer", "twin")),
             Api("players/{newcomer}/merge/", duplicate="{twin}")),
    Scenario("erase_player", screen("players/{twin}/erase/", label="Erase"),
             screen("players/{twin}/erase/", label="Erase",
                    after=AdminList("player", "erase", "twin")),
             Api("players/{twin}/erase/")),
    Scenario("exclude", both(screen("players/{ada}/exclusions/", label="Exclude", kind="house")),
             Api("players/{ada}/exclusions/", kind="house")),
    Scenario("lift_exclusion", both(screen("players/{barred}/exclusions/", "exclusions/{ban}/lift/",
                                           reason="Said sorry")),
             Api("exclusions/{ban}/lift/", reason="Said sorry")),

    Scenario("season_saved", both(screen("seasons/new/", label="Create", name="Spring",
                                        scoring="formula")),
             Api("seasons/", name="Spring", formula="n - r + 1"), repeats=NEW_ONE),
    Scenario("season_saved", both(screen(SEASON + "settings/", label="Save", best=3)),
             Api("PATCH " + SEASON, best=3), repeats=SAME_AGAIN,
             meanwhile=lambda rows: season_setup.update_season(None, rows["season"], {"best": 5})),
    Scenario("season_deleted", both(screen("seasons/{empty_season}/settings/",
                                           "seasons/{empty_season}/delete/")),
             Api("DELETE seasons/{empty_season}/")),
    Scenario("create", both(screen(SEASON, SEASON + "add-night/")), Api(SEASON + "nights/")),
    Scenario("points_adjusted", both(screen(SEASON, SEASON + "adjustments/", player="{orla}",
                                            points=2, reason="Hosted")),
             Api(SEASON + "adjustments/", player="{orla}", points="2", reason="Hosted")),
    Scenario("points_adjusted", both(screen(SEASON, SEASON + "adjustments/{adjustment}/remove/")),
             Api("DELETE " + SEASON + "adjustments/{adjustment}/")),
    Scenario("points_adjusted", both(screen(SEASON, SEASON + "adjustments/", player="{orla}",
                                            points=2, reason="Hosted", night="event-{night}")),
             Api(SEASON + "adjustments/", player="{orla}", points="2", reason="Hosted",
                 tournament="{night}")),
    Scenario("season_saved", both(screen(SEASON + "settings/", label="Save", dues="25")),
             Api("PATCH " + SEASON, dues="25"), repeats=SAME_AGAIN, meanwhile=set_dues),
    Scenario("season_dues", both(screen(SEASON + "dues/", SEASON + "dues/take/", "Card")),
             Api(SEASON + "dues/", player="{orla}", amount="20", method="card"),
             given=leave_only_orla_to_pay, says="Take $20 by card"),
    Scenario("season_dues", both(screen(SEASON + "dues/", SEASON + "dues/take/", "Waive")),
             Api(SEASON + "dues/", player="{orla}", amount="20", method="comp"),
             given=leave_only_orla_to_pay),
    Scenario("season_dues", both(screen(SEASON + "dues/?q=Orla", SEASON + "dues/take/", "Take",
                                        amount="25")),
             Api(SEASON + "dues/", player="{orla}", amount="25"),
             given=leave_only_orla_to_pay, asks="will have paid $25", says="Take $25 in cash"),
    Scenario("season_dues", both(screen(SEASON + "dues/", SEASON + "dues/{dues}/refund/")),
             Api(SEASON + "dues/{dues}/undo/"), given=leave_only_orla_to_pay, says="Refund $20"),
    Scenario("replace_finalist",
             both(screen("events/{final}/replace-finalist/", label="Replace", entry="{absent}")),
             Api("entries/{absent}/replace/"), given=set_up_the_final, says="Give 5,100 chips"),
    Scenario("fund_payment", both(screen(SEASON, SEASON + "fund/", player="{orla}", amount="3")),
             Api(SEASON + "fund-payments/", player="{orla}", amount="3"), says="Hand over $3"),
    Scenario("fund_payment", both(screen(SEASON, SEASON + "fund/{fund_payment}/undo/")),
             Api(SEASON + "fund-payments/{fund_payment}/undo/"), says="Take back $2"),
    Scenario("season_final", both(screen(SEASON + "final/", label="Set up")),
             Api(SEASON + "final/", top=9, base_stack=10_000, from_fund="13")),
    Scenario("night_rescored", both(screen("nights/{old_night}/", multiplier=2)),
             Api("PATCH nights/{old_night}/", multiplier="2"), repeats=SAME_AGAIN,
             meanwhile=lambda rows: season_setup.rescore_night(
                 None, rows["old_night"], Decimal(3), "")),
    Scenario("import_history",
             both(screen("imports/history/{token}/", label="Import", after=screen(
                 "imports/history/", label="Preview", file=RESULTS, season="{season}"))),
             Api("imports/history/", file=RESULTS, season="{season}"),
             Command("history", RESULTS, "--season", "{season}")),
    Scenario("take_out_history", both(screen("seasons/", "imports/history/{batch}/take-out/")),
             Api("DELETE imports/history/{batch}/")),
    Scenario("create", both(screen("imports/event/", file=TDT)), Api("imports/event/", file=TDT),
             repeats=NEW_ONE),

    Scenario("venue", both(screen("venue/", label="Save", name="The Lantern")),
             repeats=SAME_AGAIN, meanwhile=lambda rows: change_venue(None, name="The Lamp")),
    Scenario("venue", both(screen("chip-case/", label="Save", **ONE_CHIP)),
             Api("PUT chip-case/", chips=[{"value": 25, "colour": "green", "count": 150}]),
             repeats=SAME_AGAIN, meanwhile=lambda rows: change_venue(None, chips=[[5, "red", 9]])),
    Scenario("house_structure", both(screen("house-structures/new/", label="Save", name="Flat")),
             console("soon", "payouts/keep/", label="Save", name="Flat")),
    Scenario("house_structure", both(screen("house-structures/{house}/", label="Save", name="Two")),
             repeats=SAME_AGAIN, meanwhile=lambda rows: house_structures.save(
                 None, "Top two", plan_of(rows["live"]), rows["house"])),
    Scenario("house_structure", both(screen("house-structures/{house}/",
                                            "house-structures/{house}/delete/"))),
    Scenario("screen", both(screen("screens/", label="Pair", code="{code}")), given=show_a_code),
    Scenario("screen", both(screen("screens/", "screens/{tv}/", "Remove")), given=pair_a_tv),
    Scenario("account_added", both(screen("staff/", label="Add", username="lou",
                                          password=PASSWORD))),
    Scenario("account_changed", both(screen(ACCOUNT, label="Save", role="Floor")),
             repeats=SAME_AGAIN, meanwhile=lambda rows: staff_accounts.edit_account(
                 None, rows["account"], "Director", "")),
    Scenario("password_set", both(screen(ACCOUNT, label="Set the password", password=PASSWORD,
                                         password_again=PASSWORD)), repeats=SETS_AGAIN),
    Scenario("token_made", both(screen(ACCOUNT, label="Replace the token")), repeats=SETS_AGAIN),
    Scenario("token_revoked", both(screen(ACCOUNT, label="Revoke"))),
]
# fmt: on

BACKUPS = [
    Scenario("backup", screen("backups/", label="Download")),
    Scenario("second_backup_folder", screen("backups/", label="Save and copy", folder="{folder}")),
    Scenario("second_backup_folder", screen("backups/", label="Stop")),
]

# These pages name an action only to list or preview it. Each must answer, and store nothing.
PREVIEWS = [
    Look("house-structures/"),
    Look("admin/house-structures/"),
    Look("events/{draft}/payouts/preview/", "post"),
    Look("events/{late}/deals/save/preview/"),
    Look("events/{late}/deals/custom/balance/"),
    Look("seasons/points/"),
    Api("imports/history/preview/", file=RESULTS, season="{season}"),
]
