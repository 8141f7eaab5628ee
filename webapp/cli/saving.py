"""Writes a file whole, or leaves things as they were."""

import os
import secrets
import shutil
from pathlib import Path

from spotting.errors import InputError, error_context


def save(file: Path, content: bytes, overwrite: bool) -> None:
    """Write to a temporary file beside `file`, and then rename that, so that a failure leaves no partial file."""
    with error_context(file):
        if file.exists() and not overwrite:
            raise InputError("File exists; --force replaces it")
        if file.exists() and not file.is_file():  # such as /dev/stdout
            file.write_bytes(content)
            return
        target = file.resolve()
        draft = target.with_name(f".handspot-{secrets.token_hex(4)}")
        try:
            with draft.open("xb") as stream:
                if target.exists():
                    shutil.copymode(target, draft)
                stream.write(content)
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
