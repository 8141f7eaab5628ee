"""Carries out one action, if it is allowed and still wanted, and stores the outcome."""

import math
import ssl
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple, cast

from webapp.actions.action import Action, Remote, Wake
from webapp.actions.errors import ActionError
from webapp.actions.event import Event, Hands
from webapp.actions.permissions import NEVER_WITH_ACCOUNTS, NOT_ALLOWED
from webapp.config import Config
from webapp.live.firing import MAX_EVENT_AGE_S, Cause, Firing
from webapp.live.interfaces import EventSink, Switch
from webapp.storage.database import Database, StorageError
from webapp.storage.models import User
from webapp.storage.outcomes import OutcomeRow

STORE_AGAIN_S = 5.0  # a dial sends many times a second, so the same outcome is stored only so often

UNKNOWN_SIGNER = "is signed by nobody whom this computer trusts. For a broker, paste its certificate in its settings."
CERTIFICATE_FAULTS = {  # by OpenSSL's numbers
    9: "isn't valid yet. Is this computer's clock right?",
    10: "has expired.",
    **dict.fromkeys([62, 64], "is for another host. Use the name that it was made for."),
}


class Outcome(NamedTuple):
    problem: str = ""  # empty if the action was carried out
    report: str | None = None  # a program's output; None leaves the stored report as it is


class ActionSender:
    """The last step before an action: it checks once more, sends, and reports how that went."""

    def __init__(self, database: Database, switch: Switch, event_sink: EventSink, config: Config) -> None:
        self._database = database
        self._switch = switch
        self._event_sink = event_sink
        self._config = config
        self._stored: dict[OutcomeRow, tuple[float, Outcome]] = {}  # each row's last stored outcome, with its time

    def refusal(self, action: Action, user: User) -> str | None:
        """Return why this user is not allowed to have the action carried out, or None if they are."""
        if action.PERMISSION and self._config.accounts:
            return NEVER_WITH_ACCOUNTS[action.PERMISSION]
        if action.PERMISSION and not user.allows(action.PERMISSION):
            return NOT_ALLOWED[action.PERMISSION]
        if isinstance(action, Remote):
            return self._config.refusal_of(action.destination)
        return None

    def reason_to_drop(self, cause: Cause, is_armed: bool) -> str | None:
        """Return why an event is no longer wanted, or None if it still is."""
        if not is_armed or cause.source.stopped.is_set():
            return "Dropped, since you had disarmed or stopped."
        if self._config.clock() - cause.seen_at > MAX_EVENT_AGE_S:
            return "Dropped, since it would have come too late."
        return None

    def deliver(
        self, user_id: int, row: OutcomeRow, action: Action, event: Event | Hands, cause: Cause | None
    ) -> Outcome:
        """Carry out an action on the calling thread, then store and return the outcome.

        `cause` is None if the user is only trying the action, which needs no arming. Only the OSC feed is given `Hands`
        as its event.
        """

        def confirm() -> User:
            return self._check(user_id, row, action, cause)

        def carry_out() -> str | None:
            user = confirm()
            if isinstance(action, Wake):
                self._switch.wake(user, cause.person if cause else None, action.seconds)
                return None
            return action.send(cast(Event, event), confirm)

        outcome = outcome_of(carry_out, action.destination)
        is_frequent = isinstance(event, Hands) or (isinstance(cause, Firing) and cause.hold is not None)
        stored_at, stored = self._stored.get(row, (-math.inf, None))
        if not is_frequent or outcome != stored or self._config.clock() - stored_at > STORE_AGAIN_S:
            self._store(row, outcome)
            what = event.gesture if isinstance(event, Event) else "the hands"
            self._event_sink.on_outcome(user_id, f"{what}, to {action.destination}", outcome.problem)
        return outcome

    def _check(self, user_id: int, row: OutcomeRow, action: Action, cause: Cause | None) -> User:
        """Read the user afresh and return them, or raise ActionError if the action must not be sent now."""
        with self._database.reading() as session:
            user = session.get_one(User, user_id)
            if refusal := self.refusal(action, user):
                raise ActionError(refusal)
            if cause:
                is_armed = self._switch.is_armed(user, cause.person) or isinstance(action, Wake)
                if reason := self.reason_to_drop(cause, is_armed):
                    raise ActionError(reason)
                if not row.still_fires(session):
                    raise ActionError("Dropped, since you had switched it off.")
            return user

    def _store(self, row: OutcomeRow, outcome: Outcome) -> None:
        self._stored[row] = self._config.clock(), outcome
        with suppress(StorageError), self._database.writing() as session:  # a full disk needn't stop a talk
            row.store(session, outcome.problem, outcome.report)


def outcome_of(send: Callable[[], str | None], destination: str) -> Outcome:
    """Call `send`, and return its report, or its failure in words for the user."""
    try:
        return Outcome(report=send())
    except ActionError as error:
        return Outcome(str(error), error.report)
    except ssl.SSLError as error:
        return Outcome(_problem_with_tls(error, destination))
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        return Outcome(f"{destination} can't be reached: {reason}")


def _problem_with_tls(error: ssl.SSLError, destination: str) -> str:
    if not isinstance(error, ssl.SSLCertVerificationError):
        return f"{destination} didn't agree on an encrypted connection. Is the port right, and does it use TLS?"
    return f"The certificate of {destination} {CERTIFICATE_FAULTS.get(error.verify_code, UNKNOWN_SIGNER)}"
