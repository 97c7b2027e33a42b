"""What a service asks before it acts, and what it says afterwards.

A service calls `ask`, `tell` and `warn`, and never needs to know who is listening. The console, the
admin, the API and the commands all show what was said, so none of them can leave a sentence out.
"""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from django.db import transaction

from tournaments.models import Tournament
from tournaments.models.fields import MoneyRow, rows_written
from tournaments.rules.errors import NeedsConfirmation
from tournaments.rules.words import speaking


class Instruction(str):
    """A sentence that tells staff to hand something over or back. Screens keep it in view."""


@dataclass
class Said:
    questions: list[str] = field(default_factory=list)  # asked, and not confirmed
    messages: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    tried: list[str] = field(default_factory=list)  # what the questions are about

    def add(self, other: "Said") -> None:
        """A sentence that two services both say is kept once."""
        self.questions = list(dict.fromkeys(self.questions + other.questions))
        self.messages = list(dict.fromkeys(self.messages + other.messages))
        self.warnings = list(dict.fromkeys(self.warnings + other.warnings))


@dataclass
class Step(Said):
    """What has been said and written so far in one transaction."""

    money_rows: list[MoneyRow] = field(default_factory=list)
    # Each function gives the text of a history line. That takes a query, so they are called only
    # when a question is asked.
    lines: list[Callable[[], str]] = field(default_factory=list)
    # By id, the events in which a player may now have been paid too much.
    winnings_may_fall: dict[int, Tournament] = field(default_factory=dict)

    def add(self, other: Said) -> None:
        super().add(other)
        if isinstance(other, Step):
            self.money_rows += other.money_rows
            self.lines += other.lines
            self.winnings_may_fall |= other.winnings_may_fall


_MOST_TRIED = 4
# Called at the end of each outermost step, while its transaction is still open.
closing_words: list[Callable[[Step], None]] = []
# The sentences that the person has agreed to. None stands for every sentence.
_confirmed: ContextVar[Collection[str] | None] = ContextVar("confirmed", default=())
_subject: ContextVar[str] = ContextVar("subject", default="")
_open_step: ContextVar[Step | None] = ContextVar("open_step", default=None)
_listener: ContextVar[Said | None] = ContextVar("listener", default=None)


@contextmanager
def confirmed(only: Collection[str] | None = None) -> Iterator[None]:
    """Inside this block, services go ahead where they would ask first.

    A screen passes the sentences that it showed as `only`, so that a new question is still asked.
    """
    already = _confirmed.get()
    token = _confirmed.set(None if only is None or already is None else {*already, *only})
    try:
        yield
    finally:
        _confirmed.reset(token)


@contextmanager
def about(subject: str) -> Iterator[None]:
    """Where one press acts on several rows, each question starts with the name of its row."""
    token = _subject.set(f"{subject}: " if subject else "")
    try:
        yield
    finally:
        _subject.reset(token)


@contextmanager
def listening() -> Iterator[Said]:
    """Collects what the services that are called inside this block say."""
    said = Said()
    token = _listener.set(said)
    try:
        yield said
    finally:
        _listener.reset(token)


@contextmanager
def one_step() -> Iterator[Step]:
    """One transaction, whose questions are asked together at its end.

    If it rolls back, nothing that was said inside it is passed on.
    """
    is_outermost = _open_step.get() is None
    # What is stored is in English, also when a player's page has closed registration.
    with _new_step() as step, transaction.atomic(), speaking(None):
        yield step
        if is_outermost:
            _refuse_if_unconfirmed(step.questions, step.lines)
            for say in closing_words:
                say(step)
    _pass_on(step)


@contextmanager
def rehearsal() -> Iterator[Said]:
    """Runs services and takes back what they wrote, to preview what they would ask and say."""
    with _new_step() as step, transaction.atomic():
        yield step
        transaction.set_rollback(True)


@contextmanager
def _new_step() -> Iterator[Step]:
    step = Step()
    step_token, rows_token = _open_step.set(step), rows_written.set(step.money_rows)
    try:
        yield step
    finally:
        _open_step.reset(step_token)
        rows_written.reset(rows_token)


def winnings_may_fall(event: Tournament) -> None:
    """Has the open step end by naming whoever has been paid too much in this event."""
    if step := _open_step.get():
        step.winnings_may_fall[event.pk] = event


def note_tried(line: Callable[[], str]) -> None:
    """If the open step ends in a question, this says what the question is about."""
    if step := _open_step.get():
        step.lines.append(line)


def money_rows() -> list[MoneyRow]:
    """The money rows that the open step has written so far."""
    return list(rows_written.get() or ())


@contextmanager
def no_money_moves() -> Iterator[None]:
    """The money rows that are written inside this block ask nobody to hand anything over."""
    token = rows_written.set(None)
    try:
        yield
    finally:
        rows_written.reset(token)


def ask(*sentences: str) -> None:
    """Unless each of these has been confirmed, the step rolls back and they are put to the user.

    Ask where money or a barred person is at stake. State the facts, with their figures, so that a
    confirmation of old figures does not cover new ones.
    """
    agreed = _confirmed.get()
    if agreed is None:
        return
    asked = [_subject.get() + sentence for sentence in sentences if sentence]
    questions = [question for question in asked if question not in agreed]
    if step := _open_step.get():
        step.add(Said(questions=questions))
    else:
        _refuse_if_unconfirmed(questions, [])


def tell(*sentences: str) -> None:
    """Says what happened, or what to hand over. The API returns these as `messages`."""
    _pass_on(Said(messages=[sentence for sentence in sentences if sentence]))


def warn(*sentences: str) -> None:
    """Gives advice, or says what is left to put right. The API returns these as `warnings`."""
    _pass_on(Said(warnings=[sentence for sentence in sentences if sentence]))


def take_said() -> Said:
    """Removes and returns what the listener has heard so far. The caller must show it."""
    listener = _listener.get() or Said()
    said = Said(messages=listener.messages, warnings=listener.warnings)
    listener.messages, listener.warnings = [], []
    return said


def _pass_on(said: Said) -> None:
    if hearer := _open_step.get() or _listener.get():
        hearer.add(said)


def _refuse_if_unconfirmed(questions: list[str], lines: list[Callable[[], str]]) -> None:
    if not questions:
        return
    if listener := _listener.get():
        # A view may catch the error to show it on its form. The listener must still ask.
        listener.add(Said(questions=questions))
        listener.tried = [line() for line in lines[:_MOST_TRIED]]
        if others := len(lines[_MOST_TRIED:]):
            listener.tried.append(f"And {others:,} more")
    raise NeedsConfirmation(questions)
