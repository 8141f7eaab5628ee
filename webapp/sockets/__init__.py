"""The Socket.IO handlers: who is admitted, and the events of a page's stream."""
