"""The connections that stay open: Socket.IO for pages and programs, and server-sent events for programs.

`admission` decides who may connect. A page then sends "open" to choose its vocabulary, and a "frame" for each picture
of its camera. `events.frame` gives that to `Stream.process_jpeg`, and the docstring of `webapp.live` follows it
from there to an action. Programs only listen to the event stream, over Socket.IO or through `server_sent`.
"""
