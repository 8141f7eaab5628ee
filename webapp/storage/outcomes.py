"""The rows on whose behalf actions are sent, which keep how sending last went."""

import time
from typing import Any, NamedTuple

from sqlalchemy import update
from sqlalchemy.orm import Session

from webapp.storage.models import Announcement, Binding, SavedFeed


class OutcomeRow(NamedTuple):
    """A binding, an announcement or an OSC feed, which has been read as its user's own."""

    table: type[Binding] | type[Announcement] | type[SavedFeed]
    id: int

    def still_fires(self, session: Session) -> bool:
        """Return whether the row still exists, and is switched on."""
        saved: Any = session.get(self.table, self.id)
        return bool(saved and saved.fires)

    def store(self, session: Session, problem: str, report: str | None) -> None:
        """Store how sending has just gone. Without a `report`, the stored one stays."""
        values = {"problem": problem, "tried_at": time.time()}
        if report is not None:
            values["report"] = report
        session.execute(update(self.table).filter_by(id=self.id).values(values))
