"""The signals by which a process is asked to end. It must end in order, or a button of the mouse could stay down."""

import signal
from collections.abc import Callable

STOPS = {"SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"}  # each system has some of them


def on_stop(handler: Callable[..., object]) -> None:
    """Set the handler of every signal that asks the process to end. An ignored hang-up, as under nohup, stays so."""
    for name in STOPS & set(dir(signal)):
        number = getattr(signal, name)
        if name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, handler)
