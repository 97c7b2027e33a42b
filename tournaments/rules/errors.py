class RuleError(ValueError):
    """A refusal, with a code for programs and a sentence for the director.

    With a `field`, that input is wrong whatever the event's state. Without one, the input is well
    formed but the event cannot take it now.
    """

    def __init__(self, code: str, detail: str, field: str = "") -> None:
        super().__init__(detail)
        self.code = code
        self.detail = detail
        self.field = field


def invalid(field: str, detail: str) -> RuleError:
    return RuleError("invalid", detail, field)


class NeedsConfirmation(RuleError):
    """Nothing was done, because these sentences must be agreed to first."""

    def __init__(self, questions: list[str]) -> None:
        super().__init__("needs_confirmation", " ".join(questions))
        self.questions = questions
