"""What a service asks before it acts, and what it says afterwards.

A service calls `ask`, `tell` and `warn`, and never needs to know who is listening. The console, the
admin, the API and the commands all show what was said, so none of them can leave a sentence out.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from django.db import transaction

from tournaments.rules.errors import NeedsConfirmation
from tournaments.rules.words import speaking


@dataclass
class Said:
    questions: list[str] = field(default_factory=list)  # asked, and not confirmed
    messages: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def add(self, other: "Said") -> None:
        """A sentence that two services both say is kept once."""
        self.questions = list(dict.fromkeys(self.questions + other.questions))
        self.messages = list(dict.fromkeys(self.messages + other.messages))
        self.warnings = list(dict.fromkeys(self.warnings + other.warnings))


# The sentences that the person has agreed to. None stands for every sentence.
_confirmed: ContextVar[Collection[str] | None] = ContextVar("confirmed", default=())
_open_step: ContextVar[Said | None] = ContextVar("open_step", default=None)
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
def listening() -> Iterator[Said]:
    """Collects what the services that are called inside this block say."""
    said = Said()
    token = _listener.set(said)
    try:
        yield said
    finally:
        _listener.reset(token)


@contextmanager
def one_step() -> Iterator[None]:
    """One transaction, whose questions are asked together at its end.

    If it rolls back, nothing that was said inside it is passed on.
    """
    said, is_outermost = Said(), _open_step.get() is None
    token = _open_step.set(said)
    try:
        # What is stored is in English, also when a player's page has closed registration.
        with transaction.atomic(), speaking(None):
            yield
            if is_outermost:
                _refuse_if_unconfirmed(said.questions)
    finally:
        _open_step.reset(token)
    _pass_on(said)


@contextmanager
def rehearsal() -> Iterator[Said]:
    """Runs services and takes back what they wrote, to preview what they would ask and say."""
    said = Said()
    token = _open_step.set(said)
    try:
        with transaction.atomic():
            yield said
            transaction.set_rollback(True)
    finally:
        _open_step.reset(token)


def ask(*sentences: str) -> None:
    """Unless each of these has been confirmed, the step rolls back and they are put to the user.

    Ask where money or a barred person is at stake. State the facts, with their figures, so that a
    confirmation of old figures does not cover new ones.
    """
    agreed = _confirmed.get()
    if agreed is None:
        return
    questions = [sentence for sentence in sentences if sentence and sentence not in agreed]
    if step := _open_step.get():
        step.add(Said(questions=questions))
    else:
        _refuse_if_unconfirmed(questions)


def tell(*sentences: str) -> None:
    """What happened, or what to hand over. The API gives these as `messages`."""
    _pass_on(Said(messages=[sentence for sentence in sentences if sentence]))


def warn(*sentences: str) -> None:
    """Advice, or something left to put right. The API gives these as `warnings`."""
    _pass_on(Said(warnings=[sentence for sentence in sentences if sentence]))


def take_said() -> Said:
    """What has been said to the listener so far. Whoever takes it shows it."""
    listener = _listener.get() or Said()
    said = Said(messages=listener.messages, warnings=listener.warnings)
    listener.messages, listener.warnings = [], []
    return said


def _pass_on(said: Said) -> None:
    if hearer := _open_step.get() or _listener.get():
        hearer.add(said)


def _refuse_if_unconfirmed(questions: list[str]) -> None:
    if not questions:
        return
    if listener := _listener.get():
        # A view may catch the error to show it on its form. The listener must still ask.
        listener.add(Said(questions=questions))
    raise NeedsConfirmation(questions)
