"""The Socket.IO room through which news reaches a user's pages, on any worker."""

EVENTS = "/events"  # the event stream's Socket.IO namespace, and its path


def user_room(user_id: int) -> str:
    return f"user:{user_id}"
