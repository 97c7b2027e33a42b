"""Keeps the module paths and names of earlier releases working, with a DeprecationWarning.

To move or rename something that has been released, add a row to `MOVED`.
"""

import inspect
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

# "old.module": "new.module", or "old.module:name": "new.module:name".
# fmt: off
MOVED = {
    "icm.services.reading": "icm.services.summary",
    "icm.services.reading:Line": "icm.services.summary:DealLine",
    "icm.services.reading:Reading": "icm.services.summary:DealSummary",
    "tournaments.rules.payouts.lines": "tournaments.presenters.payout_lines",
    "tournaments.rules.payouts.lines:Grid": "tournaments.rules.payouts.wording:Grid",
    "tournaments.rules.payouts.lines:LISTED_PERCENTAGES":
        "tournaments.rules.payouts.wording:LISTED_PERCENTAGES",
    "tournaments.rules.payouts.lines:Line": "tournaments.presenters.payout_lines:PrizeLine",
    "tournaments.rules.payouts.lines:Value": "tournaments.rules.payouts.tiering:Value",
    "tournaments.rules.payouts.lines:format_percent":
        "tournaments.rules.payouts.wording:format_percent",
    "tournaments.rules.payouts.lines:has_cents": "tournaments.rules.payouts.wording:has_cents",
    "tournaments.rules.payouts.lines:percent_grid":
        "tournaments.rules.payouts.wording:percent_grid",
    "tournaments.rules.payouts.lines:plan_summary":
        "tournaments.rules.payouts.wording:plan_summary",
    "tournaments.rules.payouts.lines:prize_rows": "tournaments.rules.payouts.wording:prize_rows",
    "tournaments.rules.payouts.lines:runs": "tournaments.rules.payouts.tiering:runs",
    "tournaments.rules.payouts.lines:span": "tournaments.rules.payouts.tiering:span",
    "tournaments.rules.planner_report": "tournaments.presenters.planner_report",
    "tournaments.services.accounts": "tournaments.services.accounts.staff_accounts",
    "tournaments.services.agreements": "tournaments.services.play.agreements",
    "tournaments.services.automatic_backups": "tournaments.services.backups.automatic_backups",
    "tournaments.services.automatic_backups:Keeper":
        "tournaments.services.backups.automatic_backups:BackupScheduler",
    "tournaments.services.automatic_backups:keeper":
        "tournaments.services.backups.automatic_backups:scheduler",
    "tournaments.services.backup_file": "tournaments.services.backups.backup_file",
    "tournaments.services.backup_file:UNFINISHED":
        "tournaments.services.backups.backup_drafts:UNFINISHED",
    "tournaments.services.backup_file:working_file":
        "tournaments.services.backups.backup_drafts:working_file",
    "tournaments.services.backup_rows": "tournaments.services.backups.backup_rows",
    "tournaments.services.backups": "tournaments.services.backups.backup_store",
    "tournaments.services.backups:Occasion":
        "tournaments.services.backups.backup_store:BackupReason",
    "tournaments.services.bounties": "tournaments.services.payouts.bounties",
    "tournaments.services.bounty_board": "tournaments.services.play.bounty_board",
    "tournaments.services.cash_counts": "tournaments.services.cash.cash_counts",
    "tournaments.services.change": "tournaments.services.core.change",
    "tournaments.services.clock": "tournaments.services.floor.clock",
    "tournaments.services.clock:Reading": "tournaments.services.floor.clock:ClockState",
    "tournaments.services.clock:add_time": "tournaments.services.floor.clock_buttons:add_time",
    "tournaments.services.clock:next_hand": "tournaments.services.floor.clock_buttons:next_hand",
    "tournaments.services.clock:next_level": "tournaments.services.floor.clock_buttons:next_level",
    "tournaments.services.clock:pause": "tournaments.services.floor.clock_buttons:pause",
    "tournaments.services.clock:previous_level":
        "tournaments.services.floor.clock_buttons:previous_level",
    "tournaments.services.clock:resume": "tournaments.services.floor.clock_buttons:resume",
    "tournaments.services.clock:set_hand_for_hand":
        "tournaments.services.floor.clock_buttons:set_hand_for_hand",
    "tournaments.services.clock:set_message":
        "tournaments.services.floor.clock_buttons:set_message",
    "tournaments.services.closing": "tournaments.services.entries.registration_window",
    "tournaments.services.corrections": "tournaments.services.play.corrections",
    "tournaments.services.desk_alerts": "tournaments.services.cash.desk_alerts",
    "tournaments.services.eliminations": "tournaments.services.play.eliminations",
    "tournaments.services.erasure": "tournaments.services.records.erasure",
    "tournaments.services.event_rules": "tournaments.services.events.event_rules",
    "tournaments.services.events": "tournaments.services.events.event_setup",
    "tournaments.services.exports": "tournaments.presenters.exports",
    "tournaments.services.figures": "tournaments.services.payouts.figures",
    "tournaments.services.history": "tournaments.services.core.history",
    "tournaments.services.history:Told": "tournaments.services.core.history:HistoryLine",
    "tournaments.services.history:tell": "tournaments.services.core.history:render",
    "tournaments.services.house_structures": "tournaments.services.payouts.house_structures",
    "tournaments.services.idempotency": "tournaments.services.core.idempotency",
    "tournaments.services.import_players": "tournaments.services.imports.import_players",
    "tournaments.services.imports": "tournaments.services.imports.file_import",
    "tournaments.services.ledger": "tournaments.services.cash.ledger",
    "tournaments.services.ledger:Line": "tournaments.services.cash.ledger:LedgerLine",
    "tournaments.services.levels": "tournaments.services.floor.levels",
    "tournaments.services.lifecycle": "tournaments.services.events.lifecycle",
    "tournaments.services.merging": "tournaments.services.records.merging",
    "tournaments.services.payments": "tournaments.services.cash.payments",
    "tournaments.services.payments:with_method":
        "tournaments.services.entries.purchases:with_method",
    "tournaments.services.payout_plan": "tournaments.services.payouts.payout_plan",
    "tournaments.services.payouts": "tournaments.services.payouts.prize_table",
    "tournaments.services.player_history": "tournaments.services.records.player_history",
    "tournaments.services.player_records": "tournaments.services.players.player_records",
    "tournaments.services.players": "tournaments.services.players.profiles",
    "tournaments.services.purchases": "tournaments.services.entries.purchases",
    "tournaments.services.purchases:offers_of": "tournaments.services.entries.offers:offers_of",
    "tournaments.services.registration": "tournaments.services.entries.registration",
    "tournaments.services.registration:admit": "tournaments.services.entries.alternates:admit",
    "tournaments.services.registration:fill_seats":
        "tournaments.services.entries.alternates:fill_seats",
    "tournaments.services.registration:put_in_play":
        "tournaments.services.entries.alternates:put_in_play",
    "tournaments.services.registration:seat_alternates":
        "tournaments.services.entries.alternates:seat_alternates",
    "tournaments.services.registration:seated": "tournaments.services.entries.alternates:seated",
    "tournaments.services.registration:send_back_to_wait":
        "tournaments.services.entries.alternates:send_back_to_wait",
    "tournaments.services.registration:take_out_of_play":
        "tournaments.services.entries.alternates:take_out_of_play",
    "tournaments.services.report": "tournaments.services.cash.report",
    "tournaments.services.report_tables": "tournaments.presenters.report_tables",
    "tournaments.services.report_tables:Line": "tournaments.presenters.report_tables:ReportLine",
    "tournaments.services.restoring": "tournaments.services.restore.restoring",
    "tournaments.services.results": "tournaments.services.play.results",
    "tournaments.services.roles": "tournaments.services.core.roles",
    "tournaments.services.roster": "tournaments.presenters.roster",
    "tournaments.services.roster:Standing": "tournaments.presenters.roster:RosterRow",
    "tournaments.services.roster:standings": "tournaments.presenters.roster:rows_for",
    "tournaments.services.schema": "tournaments.services.backups.schema",
    "tournaments.services.search": "tournaments.services.players.search",
    "tournaments.services.seating": "tournaments.services.floor.seating",
    "tournaments.services.seating_draw": "tournaments.services.floor.seating_draw",
    "tournaments.services.seating_room": "tournaments.services.floor.seating_room",
    "tournaments.services.sheet": "tournaments.presenters.event_details",
    "tournaments.services.sheet:FIELD_SIZES":
        "tournaments.services.payouts.payout_projection:FIELD_SIZES",
    "tournaments.services.sheet:PROJECTED_COLUMNS":
        "tournaments.services.payouts.payout_projection:PROJECTED_COLUMNS",
    "tournaments.services.sign_in_links": "tournaments.services.accounts.sign_in_links",
    "tournaments.services.stacks": "tournaments.services.play.stacks",
    "tournaments.services.storage": "tournaments.services.backups.storage",
    "tournaments.services.storage:Trouble": "tournaments.services.backups.storage:StorageFailure",
    "tournaments.services.storage:trouble_of": "tournaments.services.backups.storage:failure_of",
    "tournaments.services.times": "tournaments.presenters.times",
    "tournaments.services.undo:Undoer": "tournaments.services.core.actions:Undoer",
    "tournaments.services.uploads": "tournaments.services.imports.uploads",
    "tournaments.services.venue": "tournaments.services.accounts.venue",
    "tournaments.services.voids": "tournaments.services.entries.voids",
    "tournaments.services.winnings": "tournaments.services.cash.winnings",
    "tournaments.services.winnings:place_and_prize":
        "tournaments.services.play.results:place_and_prize",
}
# fmt: on

_UNDOERS_MOVED = {
    "tournaments.services.entries.registration": "tournaments.services.entries.alternates",
    "tournaments.services.floor.clock": "tournaments.services.floor.clock_buttons",
}
_OLD_MODULES = {old.partition(":")[0] for old in MOVED}
_OLD_PARENTS = {old.rpartition(".")[0] for old in MOVED if ":" not in old}


def warn(old: str, new: str, *, skip: str = __name__) -> None:
    """Warns at the first calling line outside `skip`, since Python shows only a script's own."""
    frame = inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").startswith((__name__, "importlib", skip)):
        frame = frame.f_back
    if frame:
        warnings.warn_explicit(
            f"{old} is deprecated. Use {new}.".replace(":", "."),
            DeprecationWarning,
            frame.f_code.co_filename,
            frame.f_lineno,
            frame.f_globals.get("__name__", "<unknown>"),
            frame.f_globals.setdefault("__warningregistry__", {}),
        )


def _new_home(module: ModuleType, name: str) -> tuple[ModuleType, str] | None:
    """Where a name that `module` once had is now."""
    if name.startswith("__") or name in vars(module):
        return None
    if new := MOVED.get(f"{module.__name__}:{name}"):
        path, _, new_name = new.partition(":")
        return import_module(path), new_name
    # `from package import submodule` asks for the attribute before it imports the submodule.
    if module.__name__ not in MOVED or PathFinder.find_spec(name, vars(module).get("__path__", [])):
        return None
    return import_module(MOVED[module.__name__]), name


def _undo_tables(path: str) -> dict[str, Any]:
    """The UNDOERS and UNDO_DUTY that a service had before its actions were declared."""
    actions = import_module("tournaments.services.undo").undoable_actions().values()
    home = _UNDOERS_MOVED.get(path, path)
    own = [action for action in actions if action.undoer.__module__ == home]
    undoers = {action.kind: action.undoer for action in own}
    return {"UNDOERS": undoers, "UNDO_DUTY": own[0].undo_duty} if own else {}


class _Forwarding(ModuleType):
    """A module that passes its old names on. Writes follow too, so that patches take effect."""

    def __getattr__(self, name: str) -> Any:
        if f"{self.__name__}.{name}" in MOVED:
            return import_module(f"{self.__name__}.{name}")
        if name == "__all__" and self.__name__ in MOVED:
            names = [old.partition(":")[2] for old in MOVED if old.startswith(f"{self.__name__}:")]
            names += vars(import_module(MOVED[self.__name__]))
            return [each for each in names if not each.startswith("_")]
        if name.startswith("UNDO") and name in (
            tables := _undo_tables(MOVED.get(self.__name__, ""))
        ):
            warn(f"{self.__name__}.{name}", "tournaments.services.undo.undoable_actions()")
            return tables[name]
        if (found := _new_home(self, name)) and hasattr(*found):
            warn(f"{self.__name__}.{name}", f"{found[0].__name__}.{found[1]}")
            return getattr(*found)
        raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")

    def __setattr__(self, name: str, value: Any) -> None:
        if not isinstance(value, ModuleType) and (found := _new_home(self, name)):
            setattr(*found, value)
        else:
            super().__setattr__(name, value)

    def __delattr__(self, name: str) -> None:
        if found := _new_home(self, name):
            delattr(*found)
        else:
            super().__delattr__(name)


class _StillThere(SourceFileLoader):
    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _Forwarding(spec.name)


class _Gone(Loader):
    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _Forwarding(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        warn(module.__name__, MOVED.get(module.__name__, "the new name of what you need from it"))


class _Finder(MetaPathFinder):
    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if fullname not in _OLD_MODULES and fullname not in _OLD_PARENTS:
            return None
        spec = PathFinder.find_spec(fullname, path)
        if spec is None or spec.origin is None:
            return ModuleSpec(fullname, _Gone())
        spec.loader = _StillThere(fullname, spec.origin)
        return spec


def install() -> None:
    sys.meta_path.insert(0, _Finder())
