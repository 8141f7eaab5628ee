"""The tokens that admit programs to a user's event stream."""

import hashlib
import secrets


def new_token() -> str:
    return secrets.token_hex(24)


def digest_of(token: str) -> str:
    """Return the hash under which a token is stored. Tokens are long and random, so a fast hash protects them."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
