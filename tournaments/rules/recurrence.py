"""The days on which a series is played, from an RFC 5545 RRULE.

A rule gives only days. The time of day is added later in the venue's zone, so that 19:30 stays
19:30 when the clocks change.
"""

import re
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta, tzinfo
from itertools import islice

from dateutil.rrule import rrulestr

from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.parsing import quoted

MAX_RULE = 200
MAX_NIGHTS = 1_000
MAX_WEEKS_AHEAD = 52
USUAL_WEEKS_AHEAD = 4
A_YEAR = timedelta(days=366)
FIRST_YEAR, LAST_YEAR = 2000, 2070
_LONGEST_SERIES = A_YEAR * 20

WEEKDAYS = {
    "MO": "Monday",
    "TU": "Tuesday",
    "WE": "Wednesday",
    "TH": "Thursday",
    "FR": "Friday",
    "SA": "Saturday",
    "SU": "Sunday",
}
_IN_MONTH = {1: "first", 2: "second", 3: "third", 4: "fourth", -1: "last"}
_WEEKDAY = f"(?:{'|'.join(WEEKDAYS)})"
_UP_TO_53 = "[+-]?(?:0?[1-9]|[1-4][0-9]|5[0-3])"
_UP_TO_366 = "[+-]?(?:[1-9][0-9]?|[12][0-9][0-9]|3[0-5][0-9]|36[0-6])"
# The parts that a rule may have, and what each may hold. Those that start with BY hold a list.
_PARTS = {
    "FREQ": "DAILY|WEEKLY|MONTHLY|YEARLY",
    "INTERVAL": "[1-9][0-9]{0,2}",
    "BYMONTH": "0?[1-9]|1[0-2]",
    "BYWEEKNO": _UP_TO_53,
    "BYYEARDAY": _UP_TO_366,
    "BYMONTHDAY": "[+-]?(?:0?[1-9]|[12][0-9]|3[01])",
    "BYDAY": f"(?:{_UP_TO_53})?{_WEEKDAY}",
    "BYSETPOS": _UP_TO_366,
    "WKST": _WEEKDAY,
    "COUNT": "[1-9][0-9]{0,8}",
    "UNTIL": "[0-9]{8}(?:T[0-9]{6}Z?)?",
}


def clean_rule(text: str) -> str:
    """The rule in one spelling. Refuses one that is malformed or repeats within a day.

    >>> clean_rule("rrule:byday=fr;interval=1;freq=weekly")
    'FREQ=WEEKLY;BYDAY=FR'
    """
    if len(text) > MAX_RULE:
        raise _bad(f"A rule has at most {MAX_RULE} characters.")
    parts: dict[str, str] = {}
    for part in text.strip().upper().removeprefix("RRULE:").removesuffix(";").split(";"):
        name, _, value = part.partition("=")
        _check_part(name, value)
        if name in parts:
            raise _bad(f"The rule has {name} twice.")
        parts[name] = value
    if "FREQ" not in parts:
        raise _bad("The rule needs a FREQ, as in FREQ=WEEKLY;BYDAY=FR.")
    if "COUNT" in parts and "UNTIL" in parts:
        raise _bad("A rule ends by COUNT or by UNTIL, not by both.")
    if int(parts.get("COUNT", 1)) > MAX_NIGHTS:
        raise _bad(f"A series has at most {MAX_NIGHTS:,} nights, unless it has no end.")
    within_a_month = parts["FREQ"] == "MONTHLY" or "BYMONTH" in parts
    if within_a_month and any(int(n) > 5 for n in re.findall("[0-9]+", parts.get("BYDAY", ""))):
        raise _bad("That rule never matches: a month has at most five of any weekday.")
    if parts.get("INTERVAL") == "1":
        del parts["INTERVAL"]
    return _joined(parts)


def _check_part(name: str, value: str) -> None:
    if name in {"BYHOUR", "BYMINUTE", "BYSECOND"}:
        raise _bad(f"Leave {name} out of the rule. Every night starts at the event’s own time.")
    if name not in _PARTS:
        raise _bad(f"{quoted(name)} is not part of a rule such as FREQ=WEEKLY;BYDAY=FR.")
    values = value.split(",") if name.startswith("BY") else [value]
    if all(re.fullmatch(_PARTS[name], one) for one in values):
        return
    if name == "FREQ":
        raise _bad("FREQ must be DAILY, WEEKLY, MONTHLY or YEARLY.")
    raise _bad(f"The rule’s {name} cannot be {quoted(value)}.")


def _bad(sentence: str) -> RuleError:
    return invalid("rule", sentence)


def _parts(rule: str) -> dict[str, str]:
    return dict(part.split("=") for part in rule.split(";"))


def _joined(parts: dict[str, str]) -> str:
    return ";".join(f"{name}={parts[name]}" for name in _PARTS if name in parts)


def without(rule: str, *names: str) -> str:
    return _joined({name: value for name, value in _parts(rule).items() if name not in names})


def endless(rule: str) -> str:
    return without(rule, "COUNT", "UNTIL")


def count_of(rule: str) -> int | None:
    return int(_parts(rule).get("COUNT", 0)) or None


def ending_after(rule: str, nights: int) -> str:
    return f"{endless(rule)};COUNT={nights}"


def days_of(rule: str, counted_from: date, first: date, last: date) -> Iterator[date]:
    """The rule's days from `first` to `last`, both included. Its COUNT and UNTIL are not applied.

    dateutil looks for a next match until the year 9999, which takes many seconds if there is none.
    So it is given years just before 9999 that have the same calendar, where it soon runs out:
    the calendar repeats every 400 years, and from 1901 to 2099 also every 28 years.
    """
    years = 8000 + (1998 - last.year) // 28 * 28
    if last < counted_from:
        return
    start = datetime.combine(counted_from.replace(year=counted_from.year + years), time())
    for match in rrulestr(endless(rule), dtstart=start):
        day = match.date().replace(year=match.year - years)
        if day > last:
            return
        if day >= first:
            yield day


def last_day(rule: str, counted_from: date, first: date, had: int, starts: time) -> date | None:
    """The day on which a series ends, or None. It has `had` nights before the day `first`.

    `starts` is the time of day, with the venue's zone.
    """
    if until := _parts(rule).get("UNTIL"):
        return _day_until(until, starts)
    if (count := count_of(rule)) is None:
        return None
    days = days_of(rule, counted_from, first, first + _LONGEST_SERIES)
    return max(islice(days, max(count - had, 0)), default=first - timedelta(days=1))


def _day_until(until: str, starts: time) -> date:
    zone: tzinfo | None = starts.tzinfo
    try:
        moment = datetime.fromisoformat(until if "T" in until else f"{until}T235959")
        if moment.tzinfo:
            moment = moment.astimezone(zone)
        is_too_early = moment.time() < starts.replace(tzinfo=None)
        return moment.date() - timedelta(days=is_too_early)
    except (ValueError, OverflowError) as error:
        raise _bad(f"The rule’s UNTIL cannot be {quoted(until)}.") from error


def plain_rules(weekday: str) -> dict[str, str]:
    """The rules that a director can choose for a weekday such as "TU", each with its words."""
    name = WEEKDAYS[weekday]
    rules = {
        f"FREQ=WEEKLY;BYDAY={weekday}": f"Every {name}",
        f"FREQ=WEEKLY;INTERVAL=2;BYDAY={weekday}": f"Every second {name}",
    }
    for number, word in _IN_MONTH.items():
        rules[f"FREQ=MONTHLY;BYDAY={number}{weekday}"] = f"The {word} {name} of the month"
    return rules


def rules_that_fit(day: date) -> dict[str, str]:
    """The plain rules of which this day is one.

    >>> list(rules_that_fit(date(2027, 1, 2)).values())
    ['Every Saturday', 'Every second Saturday', 'The first Saturday of the month']
    """
    rules = plain_rules(list(WEEKDAYS)[day.weekday()])
    return {rule: words for rule, words in rules.items() if any(days_of(rule, day, day, day))}


def in_words(rule: str) -> str:
    """A rule that a program gave, and that has no plain words, is shown as it is."""
    for weekday in WEEKDAYS:
        if words := plain_rules(weekday).get(endless(rule)):
            return words
    return f"By the rule {endless(rule)}"
