"""The tokens that admit programs to a user's event stream."""

import hashlib
import secrets

from spotting.errors import InputError
from webapp.storage.models import Token, User

MAX_TOKENS = 20


def issue(user: User, name: str) -> str:
    """Only its digest is kept."""
    if len(user.tokens) >= MAX_TOKENS:
        raise InputError(f"you can have {MAX_TOKENS} tokens; revoke one first")
    secret = secrets.token_hex(24)
    user.tokens.append(Token(name=name, digest=digest_of(secret)))
    return secret


def digest_of(token: str) -> str:
    """Tokens are long and random, so a fast hash protects them."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
