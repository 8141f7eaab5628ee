"""Why an action wasn't carried out."""


class ActionError(Exception):
    """An action has failed. The message is for the user, and `report` is a program's output, if one has run."""

    def __init__(self, message: str, report: str | None = None) -> None:
        super().__init__(message)
        self.report = report
