"""The answers given about a file, kept for the next file that has the same header."""

from collections.abc import Mapping

from tournaments.models import RememberedAnswer


def answers() -> tuple[tuple[str, str], ...]:
    return tuple(RememberedAnswer.objects.order_by("key").values_list("key", "answer"))


def keep(learned: Mapping[str, str]) -> None:
    """Called only by an import, so that an answer that was tried in a preview leaves no trace."""
    RememberedAnswer.objects.bulk_create(
        [RememberedAnswer(key, answer) for key, answer in sorted(learned.items())],
        update_conflicts=True,
        update_fields=["answer"],
        unique_fields=["key"],
    )
