"""Reading The Tournament Director's files."""

import io
import re
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.files.reading_helpers import read_history
from tests.seasons.leagues import sample
from tournaments.files.history.tdt_setup import read_setup
from tournaments.rules.errors import RuleError

OLD, NEW = sample("made_up_3_4.tdt")[1], sample("made_up_3_7.tdt")[1]


def night(content):
    return read_history([("night.tdt", content)], "USD").nights[0]


def results(content):
    return [
        (r.person.name, r.place, r.prize, r.knockouts, r.bounties) for r in night(content).results
    ]


def zipped(**files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return "league.zip", content.getvalue()


def test_version_3_4_with_a_tie_and_whole_knockouts():
    assert results(OLD) == [
        ("Åsa", 1, 200_00, 4, 50_00),
        ("Björn", 2, 100_00, 1, 5_00),
        ("Cleo", 2, 100_00, 1, 5_00),
        ("Dov", 4, 0, 1, 10_00),
        ("Finn", 5, 0, 0, 0),
        ("Edda", 6, 0, 0, 0),
    ]
    read = night(OLD)
    assert (read.name, read.starts_at) == ("Lantern Café night 1", "2019-01-17T19:00:00+00:00")
    assert (read.players, read.pool, read.series) == (6, 400_00, "Lantern League, Winter")


def test_version_3_7_with_a_deal_and_a_shared_knockout():
    assert results(NEW) == [
        ("Zoë", 1, 90_00, 2.5, 17_50),
        ("Łukasz", 1, 70_00, 0.5, 7_50),
        ('Mina "Ace"', 3, 20_00, 0, 0),
        ("Noor", 3, 20_00, 1, 5_00),
        ("Pia", 5, 0, 0, 0),
        ("Otto", 6, 0, 1, 5_00),
    ]
    read = night(NEW)
    assert [
        sum(getattr(r, n) for r in read.results) for n in ("reentries", "rebuys", "addons")
    ] == [1, 1, 2]
    assert (read.pool, read.results[4].extra_points) == (200_00, -1_000)


def test_a_relative_rank_parts_a_tie():
    parted = re.sub(rb"(CashReal: 90,.*?RelativeRank: )0", rb"\g<1>1", NEW, count=1)
    assert [row[:3] for row in results(parted)[:2]] == [("Łukasz", 1, 70_00), ("Zoë", 2, 90_00)]


def test_prizes_that_miss_the_pool_are_kept_with_a_warning():
    more = OLD.replace(b"CalculatedAmount: 200,", b"CalculatedAmount: 333.335,")
    history = read_history([("a.tdt", more)], "USD")
    assert history.nights[0].results[0].prize == 333_34
    assert history.warnings == [
        "a.tdt: Its prizes of $533.34 miss its pool of $400, and are kept as paid."
    ]


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbf" + NEW.replace(b"}), ", b"}),\r\n  "),
        NEW.decode().encode("utf-16"),
        NEW.replace(b"O'Dray", rb"O\'Dr\x61y").replace(
            b"Notes: ", b'"Odd key": [1e3, NaN,], Notes: '
        ),
        NEW.replace(b" Points: 0,", b"").replace(b"AddOns: [],", b"AddOns: undefined,") + b";\n",
    ],
    ids=["mark and line ends", "utf-16", "escapes and unknown keys", "unset fields"],
)
def test_other_ways_of_writing_it_read_the_same(saved):
    assert night(saved) == night(NEW)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (NEW[:-40], "cut short"),
        (NEW[: len(NEW) // 2], "cut short"),
        (b"", "not a file of The Tournament Director"),
        (b"%PDF-1.4", "not a file of The Tournament Director"),
        (NEW + b" " * 2**22, "over 4 MB"),
        (NEW.replace(b"new LO.Layout({})", b"[" * 200_000 + b"]" * 200_000), "nested"),
        (NEW.replace(b"new LO.Layout({})", b'require("fs").rm()'), "damaged"),
        (NEW.replace(b'"3.7.2"', b'"3.0"'), "version “3.0”"),
        (NEW.replace(b'"3.7.2"', b'"2.5.11"'), "version “2.5.11”"),
        (NEW.replace(b"Amount: 27.5", b"Amount: 1e99"), "its “Amount” is not"),
        (NEW.replace(b"Amount: 27.5", b"Amount: -1"), "cannot be"),
        (NEW.replace(b"StartTime: 1768503600250,", b""), "never played"),
    ],
    ids=lambda part: part if isinstance(part, str) else "",
)
def test_a_file_that_cannot_be_read_is_named_with_the_cause(content, cause):
    with pytest.raises(RuleError, match=f"^night.tdt: .*{cause}"):
        night(content)


def test_a_zip_is_read_without_its_autosaves_and_each_night_once():
    next_week = NEW.replace(b"StartTime: 17685", b"StartTime: 17691")  # with the same UUID
    folder = {"a/old.tdt": OLD, "b/new.TDT": NEW, "copy.tdt": NEW, "next.tdt": next_week}
    junk = {"new.tdt.20260115-200000": NEW[:99], "__MACOSX/._old.tdt": b"\0", "notes.txt": b"x"}
    history = read_history([zipped(**folder, **junk)], "USD")
    assert [one.file for one in history.nights] == ["old.tdt", "new.TDT", "next.tdt"]
    assert history.warnings[0] == "Left out: 1 autosave."
    assert "counts once" in history.warnings[1]


def test_a_bad_zip_is_refused_by_name():
    name, content = zipped(**{"a.tdt": NEW})
    for file, cause in [
        ((name, content[:-30]), "league.zip: .*damaged"),
        ((name, content[:90] + bytes(40) + content[130:]), "a.tdt: .*damaged"),
        (zipped(notes=b"x"), "league.zip: .*no .tdt file"),
        (zipped(**{"big.tdt": NEW + bytes(2**23)}), "big.tdt: .*over 4 MB"),
    ]:
        with pytest.raises(RuleError, match=cause):
            read_history([file], "USD")


VALUES = [found.span(1) for found in re.finditer(rb'\w: (-?[\d.]+|"[^"\\]*"|true|false|\[\])', NEW)]
ODD = st.sampled_from(
    [
        b"null",
        b"-1",
        b"0",
        b"2",
        b"1e9",
        b"1e-999",
        b'"x"',
        b"[]",
        b"[[]]",
        b"{}",
        b"true",
        b"new X()",
    ]
)


@given(st.lists(st.tuples(st.sampled_from(VALUES), ODD | st.binary(max_size=3)), max_size=4))
def test_any_damage_gives_a_night_or_a_refusal(changes):
    content = NEW
    for (start, end), value in sorted(changes, reverse=True):
        content = content[:start] + value + content[end:]
    with suppress(RuleError):
        read = night(content)
        assert all(0 <= one.place <= read.players and one.prize >= 0 for one in read.results)
    with suppress(RuleError):
        assert read_setup(content, "USD").settings["name"]
