from typing import Any

from django.apps import AppConfig
from django.contrib.admin import apps as admin_apps
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.signals import connection_created
from django.db.models.signals import post_migrate
from django.urls import register_converter

from tournaments.project.converters import FlightConverter


class TournamentsConfig(AppConfig):
    name = "tournaments"
    default = True

    def ready(self) -> None:
        from tournaments.services.cash.money_sentences import say_the_money
        from tournaments.services.cash.ticket_holds import tickets_follow_results
        from tournaments.services.coming.people import follow_exclusion
        from tournaments.services.coming.reservations import the_waiting_list_moves_up
        from tournaments.services.core.change import before_commit, invariants
        from tournaments.services.core.conversation import closing_words
        from tournaments.services.core.currencies import load_digits
        from tournaments.services.entries.excluded_entrants import excluded_players_gain_nothing
        from tournaments.services.flights.bag_payouts import payouts_follow_the_bags
        from tournaments.services.floor.table_claims import a_table_serves_one_flight
        from tournaments.services.play.envelopes import follow_play
        from tournaments.services.play.kept_saves import a_save_is_not_lost_unasked
        from tournaments.services.play.milestones import a_seat_won_stays_won
        from tournaments.services.players.exclusions import after_exclusion
        from tournaments.services.seasons import season_invariants
        from tournaments.services.seasons.nights import follow_change

        register_converter(FlightConverter, "flight")
        connection_created.connect(load_digits)
        before_commit.extend([follow_play, follow_change])
        # They are left in the opposite order, so the last is checked first.
        invariants.extend(
            [
                tickets_follow_results,
                a_save_is_not_lost_unasked,
                a_table_serves_one_flight,
                season_invariants.the_fund_pays_once,
                season_invariants.a_season_has_one_final,
                excluded_players_gain_nothing,
                a_seat_won_stays_won,
                payouts_follow_the_bags,
                the_waiting_list_moves_up,
            ]
        )
        after_exclusion.append(follow_exclusion)
        closing_words.append(say_the_money)
        post_migrate.connect(_derive_missing_rows, sender=self)


def _derive_missing_rows(using: str, **_: Any) -> None:
    """Adds rows that older releases lack. It runs today's code, so it cannot be a migration."""
    from tournaments.services.backups.schema import is_behind
    from tournaments.services.cash.ticket_holds import hold_older_tickets
    from tournaments.services.core.currencies import load_digits
    from tournaments.services.payouts.prize_table import note_older_tables
    from tournaments.services.seasons.nights import store_missing_nights

    if using == DEFAULT_DB_ALIAS and not is_behind(connections[using]):
        load_digits(connections[using])
        note_older_tables()
        store_missing_nights()
        hold_older_tickets()


class AdminConfig(admin_apps.AdminConfig):
    default = False
    default_site = "tournaments.project.admin_site.AdminSite"
