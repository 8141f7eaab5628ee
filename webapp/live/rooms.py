"""The Socket.IO rooms through which news reaches a user's pages and programs, on any worker."""

EVENTS = "/events"  # the namespace for programs


def user_room(user_id: int) -> str:
    return f"user:{user_id}"


def token_room(digest: str) -> str:
    return f"token:{digest}"
