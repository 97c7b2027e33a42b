import pytest

from tournaments.files.matching import Known, apply_choices, match_players
from tournaments.files.read_players import PlayerRow
from tournaments.rules.errors import RuleError

MARA = Known(1, "Mara Quill", "quills@example.org", phone="+1 202 555 0100")


def matched(rows, known):
    return match_players([PlayerRow(number, *row) for number, row in enumerate(rows, 1)], known)


def outcome(rows, known):
    return [(match.verdict, match.choice) for match in matched(rows, known)]


@pytest.mark.parametrize(
    ("row", "verdict", "choice"),
    [
        (("MÁRA QUILL", "Quills@example.org"), "match", "1"),
        (("Mara Quill", ""), "match", "1"),
        (("Mara Quill", "", "", "555-0100"), "match", "1"),
        (("Otto Quill", "quills@example.org"), "new", "new"),
        (("Mara Quill", "other@example.org"), "likely_duplicate", "new"),
        (("Mara Quill", "", "", "555-0199"), "likely_duplicate", "new"),
        (("Quill, Mara", ""), "likely_duplicate", "new"),
        (("Marah Quil", ""), "likely_duplicate", "new"),
        (("M. Q.", "quills@example.org"), "likely_duplicate", "new"),
    ],
)
def test_a_row_is_matched_only_on_its_name_and_never_on_its_address_alone(row, verdict, choice):
    assert outcome([row], [MARA]) == [(verdict, choice)]


def test_an_address_claims_its_player_before_a_bare_name_does():
    rows = [("Mara Quill", ""), ("Mara Quill", "quills@example.org")]
    assert [choice for _, choice in outcome(rows, [MARA])] == ["new", "1"]


def test_namesakes_in_a_file_stay_two_but_a_repeated_row_is_one():
    assert outcome([("Ray G", "")] * 2, []) == [("new", "new"), ("likely_duplicate", "new")]
    assert outcome([("Ray G", "r@example.org")] * 2, []) == [("new", "new"), ("repeat", "skip")]


def test_a_name_that_two_players_have_is_put_to_the_director():
    rays = [Known(1, "Ray G"), Known(2, "Ray G")]
    assert outcome([("Ray G", "")] * 2, rays) == [("match", "1"), ("match", "2")]
    matches = matched([("Ray G", "")], rays)
    assert (matches[0].verdict, matches[0].candidates) == ("likely_duplicate", tuple(rays))
    apply_choices(matches, {1: "2"})
    assert matches[0].player == rays[1]
    with pytest.raises(RuleError, match="cannot be that player"):
        apply_choices(matches, {1: "3"})
