"""The days that a rule gives."""

from datetime import date, datetime, time, timedelta
from random import Random

import pytest
from dateutil import rrule

from tournaments.rules.errors import RuleError
from tournaments.rules.recurrence import clean_rule, days_of, in_words, rules_that_fit

RULES = [
    "FREQ=DAILY;INTERVAL=10",
    "FREQ=WEEKLY",
    "FREQ=WEEKLY;INTERVAL=2;BYDAY=TU,SU;WKST=SU",
    "FREQ=MONTHLY;BYDAY=5FR",
    "FREQ=MONTHLY;BYMONTHDAY=29,-1",
    "FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1",
    "FREQ=YEARLY;BYWEEKNO=1,53;BYDAY=MO",
    "FREQ=YEARLY;BYYEARDAY=60",
]


@pytest.mark.parametrize("rule", RULES)
def test_moving_the_years_changes_no_day(rule):
    random = Random(rule)
    for _ in range(12):
        start = date(2000, 1, 1) + timedelta(days=random.randrange(70 * 365))
        last = start + timedelta(days=random.randrange(5 * 365))
        begin, end = (datetime.combine(day, time()) for day in (start, last))
        plain = rrule.rrulestr(rule, dtstart=begin).between(begin, end, inc=True)
        assert list(days_of(rule, start, start, last)) == [moment.date() for moment in plain]


def test_a_rule_that_never_matches_is_tried_for_a_few_years_and_not_for_thousands(monkeypatch):
    started = []

    def noting(rule, dtstart):
        started.append(dtstart.year)
        return rrule.rrulestr(rule, dtstart=dtstart)

    monkeypatch.setattr("tournaments.rules.recurrence.rrulestr", noting)
    start = date(2027, 3, 5)
    assert not list(days_of("FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30", start, start, date(2028, 3, 5)))
    assert started[0] >= 9999 - 30


@pytest.mark.parametrize(
    ("rule", "said"),
    [
        ("", "not part of a rule"),
        ("every friday", "not part of a rule"),
        ("BYDAY=FR", "needs a FREQ"),
        ("FREQ=SECONDLY", "FREQ must be"),
        ("FREQ=DAILY;BYHOUR=1,2,3", "Leave BYHOUR out"),
        ("FREQ=DAILY;INTERVAL=0", "INTERVAL cannot be"),
        ("FREQ=DAILY;COUNT=99999999", "at most 1,000 nights"),
        ("FREQ=DAILY;COUNT=2;UNTIL=20280101", "not by both"),
        ("FREQ=MONTHLY;BYDAY=53MO", "never matches"),
        ("FREQ=WEEKLY;FREQ=DAILY", "twice"),
        ("FREQ=WEEKLY\nRRULE:FREQ=SECONDLY", "FREQ must be"),
        ("FREQ=WEEKLY;BYDAY=" + "FR," * 100, "at most 200 characters"),
    ],
)
def test_a_malformed_rule_is_refused_with_its_cause(rule, said):
    with pytest.raises(RuleError, match=said):
        clean_rule(rule)


def test_rules_have_plain_words():
    assert in_words("FREQ=WEEKLY;BYDAY=TU;COUNT=4") == "Every Tuesday"
    assert in_words("FREQ=WEEKLY;INTERVAL=2;BYDAY=FR") == "Every second Friday"
    assert list(rules_that_fit(date(2027, 3, 26)).values())[2:] == [
        "The fourth Friday of the month",
        "The last Friday of the month",
    ]
