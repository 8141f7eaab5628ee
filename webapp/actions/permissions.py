"""The permissions that actions need in order to act on this computer itself.

Each is off until the owner allows it, and a server with accounts never grants any.

A new one needs an entry in both dictionaries below, a column `User.<name>_allowed` with its migration, and an entry in
static/pages/actions/permissions.js.
"""

from typing import Literal, get_args

Permission = Literal["keys", "mouse", "programs"]
PERMISSIONS: frozenset[Permission] = frozenset(get_args(Permission))

NOT_ALLOWED: dict[Permission, str] = {
    "keys": "Keys are off. Allow them on the Actions page.",
    "mouse": "The mouse is off. Allow it on the Actions page.",
    "programs": "Programs are off. Allow them on the Actions page.",
}
NEVER_WITH_ACCOUNTS: dict[Permission, str] = {
    "keys": "A server with accounts never sends keys.",
    "mouse": "A server with accounts never works the mouse.",
    "programs": "A server with accounts never runs programs.",
}
