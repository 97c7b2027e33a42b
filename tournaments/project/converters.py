class FlightConverter:
    """An event's id, and for one of its flights that id too: 12, or 12-34."""

    regex = "[0-9]{1,30}(?:-[0-9]{1,30})?"

    def to_python(self, value: str) -> int | str:
        return value if "-" in value else int(value)

    def to_url(self, value: int | str) -> str:
        return str(value)
