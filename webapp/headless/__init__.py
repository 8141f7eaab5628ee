"""`handspot run`, which watches a camera without a browser or a web server.

`run.Run` is a `webapp.cameras.watch.Watch` with a trigger and a dispatcher of its own, so its gestures become actions
as the docstring of `webapp.live` describes. `terminal` prints them, and `event_sink` passes events on to the listeners
of a server with the same data.
"""
