"""What a file leaves open, and the director's answers to it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from tournaments.rules.parsing import quoted

OUT = "out"  # the answer that leaves a row, a column or a value out
MOST_OPEN = 50


class Question(NamedTuple):
    key: str  # names it in an answer, such as "column E" or "status maybe"
    text: str
    choices: dict[str, str]  # each answer and its label
    typed: str = ""  # "date", "year" or "minutes", where the answer is typed and not chosen
    answer: str = ""  # while this is empty, nothing can be imported
    remembered: bool = False
    row: int = 0
    column: int | None = None


@dataclass
class Questions:
    given: Mapping[str, str]  # by key, in lower case
    remembered: Mapping[str, str]  # Earlier answers, by what `_digest` gives.
    source: str = ""  # the file or the sheet, where several are read together
    header: str = ""
    asked: dict[str, Question] = field(default_factory=dict)
    learned: dict[str, str] = field(default_factory=dict)  # Stored once the file is imported.
    open: int = 0

    def recall(self, about: str) -> str | None:
        return self.remembered.get(self._digest(about)) if self.remembered else None

    def learn(self, about: str, answer: str) -> None:
        if self.header:
            self.learned[self._digest(about)] = answer

    def ask(self, question: Question, about: str = "") -> str:
        """The answer, or "" for none yet. With `about`, it holds for any file with this header."""
        if self.source and not about:
            question = question._replace(key=f"{self.source}: {question.key}")
        key = question.key.casefold()
        if key in self.asked:
            return self.asked[key].answer
        if self.is_answer(question, given := self.given.get(key, "")):
            question = question._replace(answer=given)
            if about:
                self.learn(about, given)
        elif given:
            text = f"{question.text} {quoted(given)} is not an answer to this."
            question = question._replace(text=text, answer="")
        elif about and (earlier := self.recall(about) or "") in question.choices:
            question = question._replace(answer=earlier, remembered=True)
        self.open += not question.answer
        if question.answer or self.open <= MOST_OPEN:
            self.asked[key] = question
        return question.answer

    @staticmethod
    def is_answer(question: Question, text: str) -> bool:
        if question.typed in ("year", "minutes"):
            least, most = (1970, 2199) if question.typed == "year" else (1, 1440)
            return text.isdecimal() and len(text) < 5 and least <= int(text) <= most
        return bool(text) if question.typed else text in question.choices

    def _digest(self, about: str) -> str:
        text = f"{self.header}\n{about.casefold()}"
        return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]
