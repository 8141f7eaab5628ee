"""Why an action wasn't carried out."""


class ActionError(Exception):
    """Its message is for the user to read. `report` is what a program has said, if one has run."""

    def __init__(self, message: str, report: str | None = None) -> None:
        super().__init__(message)
        self.report = report
