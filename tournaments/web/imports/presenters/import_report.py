"""How the command and the API say what a file leaves open, and which option answers it."""

import json
from collections.abc import Callable
from typing import Any

from tournaments.files.questions import Question
from tournaments.files.reading import FileReading
from tournaments.rules.errors import invalid

_TYPED = {"date": "YYYY-MM-DD", "year": "YYYY", "minutes": "MINUTES"}
_CORRECTIONS = ("columns", "header_row", "block", "skip_rows", "swap")


def question_as_json(question: Question) -> dict[str, Any]:
    names = ("key", "text", "choices", "typed", "answer", "remembered")
    return {name: getattr(question, name) for name in names}


def check_for_command(reading: FileReading) -> FileReading:
    def option(key: str, answer: str) -> str:
        return "--answer " + json.dumps(f"{key}={answer}", ensure_ascii=False)

    return _checked(reading, option, [f"--{name.replace('_', '-')}" for name in _CORRECTIONS])


def check_for_api(reading: FileReading) -> FileReading:
    def option(key: str, answer: str) -> str:
        return '"answers": ' + json.dumps({key: answer}, ensure_ascii=False)

    return _checked(reading, option, [f'"{name}"' for name in _CORRECTIONS])


def _checked(
    reading: FileReading, option: Callable[[str, str], str], corrections: list[str]
) -> FileReading:
    lines = []
    for question in reading.open_questions:
        lines.append(f"{question.text} Answer with:")
        if question.typed:
            lines.append(f"  {option(question.key, _TYPED[question.typed])}")
        for answer, label in question.choices.items():
            lines.append(f"  {option(question.key, answer)} ({label})")
    if reading.faults:
        options = f"{', '.join(corrections[:-1])} or {corrections[-1]}"
        lines += [*reading.faults, f"If the file is right, say how to read it with {options}."]
    if lines:
        raise invalid("file" if reading.faults else "answers", "\n".join(lines))
    return reading
