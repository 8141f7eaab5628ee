"""Carries out one action, if it is allowed and still wanted, and keeps how that went."""

import math
import ssl
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple, cast

from sqlalchemy import update

from webapp.actions.action import Action, Remote, Wake
from webapp.actions.errors import ActionError
from webapp.actions.event import Event, Hands
from webapp.actions.permissions import NEVER_WITH_ACCOUNTS, NOT_ALLOWED
from webapp.config import Config
from webapp.live.firing import FRESH_S, Cause, Firing
from webapp.live.outside import Audience, Switch
from webapp.storage.database import Database, StorageError
from webapp.storage.models import Announcement, Binding, SavedFeed, User

RETELL_S = 5.0  # a dial sends many times a second, so the same outcome is stored only so often

UNKNOWN_SIGNER = "is signed by nobody whom this computer trusts. For a broker, paste its certificate in its settings."
CERTIFICATE_FAULTS = {  # by OpenSSL's numbers
    9: "isn't valid yet. Is this computer's clock right?",
    10: "has expired.",
    **dict.fromkeys([62, 64], "is for another host. Use the name that it was made for."),
}


class Row(NamedTuple):
    """That an action is sent for."""

    table: type[Binding] | type[Announcement] | type[SavedFeed]
    id: int


class Outcome(NamedTuple):
    problem: str = ""
    report: str | None = None  # None leaves the last one standing


class Courier:
    def __init__(self, database: Database, switch: Switch, audience: Audience, config: Config) -> None:
        self._database = database
        self._switch = switch
        self._audience = audience
        self._config = config
        self._stored: dict[Row, tuple[float, Outcome]] = {}  # with its time

    def refusal(self, action: Action, user: User) -> str | None:
        """Why this user may not have it carried out."""
        if action.PERMISSION and self._config.accounts:
            return NEVER_WITH_ACCOUNTS[action.PERMISSION]
        if action.PERMISSION and not user.allows(action.PERMISSION):
            return NOT_ALLOWED[action.PERMISSION]
        return self._config.refusal_of(action.destination) if isinstance(action, Remote) else None

    def objection(self, cause: Cause, is_armed: bool) -> str | None:
        """Why it is no longer wanted."""
        if not is_armed or cause.source.stopped.is_set():
            return "Dropped, since you had disarmed or stopped."
        return "Dropped, since it would have come too late." if self._config.clock() - cause.seen_at > FRESH_S else None

    def deliver(self, user_id: int, row: Row, action: Action, event: Event | Hands, cause: Cause | None) -> Outcome:
        """Without a cause, it is only being tried. Only the OSC feed is given hands."""

        def confirm() -> User:
            return self._confirmed(user_id, row, action, cause)

        def carry_out() -> str | None:
            user = confirm()
            if isinstance(action, Wake):
                self._switch.wake(user, cause.person if cause else None, action.seconds)
                return None
            return action.send(cast(Event, event), confirm)

        outcome = outcome_of(carry_out, action.destination)
        is_frequent = isinstance(event, Hands) or (isinstance(cause, Firing) and cause.hold)
        stored_at, stored = self._stored.get(row, (-math.inf, None))
        if not is_frequent or outcome != stored or self._config.clock() - stored_at > RETELL_S:
            self._store(row, outcome)
            what = event.gesture if isinstance(event, Event) else "the hands"
            self._audience.hear_outcome(user_id, f"{what}, to {action.destination}", outcome.problem)
        return outcome

    def _confirmed(self, user_id: int, row: Row, action: Action, cause: Cause | None) -> User:
        with self._database.reading() as session:
            user = session.get_one(User, user_id)
            if refusal := self.refusal(action, user):
                raise ActionError(refusal)
            if cause:
                is_armed = self._switch.is_armed(user, cause.person) or isinstance(action, Wake)
                if objection := self.objection(cause, is_armed):
                    raise ActionError(objection)
                saved: Any = session.get(row.table, row.id)
                if not (saved and saved.fires):
                    raise ActionError("Dropped, since you had switched it off.")
            return user

    def _store(self, row: Row, outcome: Outcome) -> None:
        self._stored[row] = self._config.clock(), outcome
        values = {"problem": outcome.problem, "tried_at": time.time()}
        if outcome.report is not None:
            values["report"] = outcome.report
        with suppress(StorageError), self._database.writing() as session:  # a full disk needn't stop a talk
            session.execute(update(row.table).filter_by(id=row.id).values(values))


def outcome_of(send: Callable[[], str | None], destination: str) -> Outcome:
    try:
        return Outcome(report=send())
    except ActionError as error:
        return Outcome(str(error), error.report)
    except ssl.SSLError as error:
        return Outcome(_problem_with_tls(error, destination))
    except (OSError, ValueError) as error:
        return Outcome(f"{destination} can't be reached: {getattr(error, 'strerror', None) or error}")


def _problem_with_tls(error: ssl.SSLError, destination: str) -> str:
    if not isinstance(error, ssl.SSLCertVerificationError):
        return f"{destination} didn't agree on an encrypted connection. Is the port right, and does it use TLS?"
    return f"The certificate of {destination} {CERTIFICATE_FAULTS.get(error.verify_code, UNKNOWN_SIGNER)}"
