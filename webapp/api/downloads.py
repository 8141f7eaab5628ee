"""Downloading all of a user's data, and restoring it."""

from typing import IO

from flask import Response, abort
from pydantic import RootModel

from spotting.errors import InputError
from webapp.accounts.owner import NO_PROOF
from webapp.api.common import BINARY, api_blueprint
from webapp.api.heavy import uploaded
from webapp.context import services, store
from webapp.scheduling import download_response, heavy_turn, run_in_helper, takes_own_turn
from webapp.storage.restore import READ_BYTES, Restored, restore

blueprint = api_blueprint("downloads")


@blueprint.post("/download", responses={200: BINARY | {"description": "A zip."}})
@takes_own_turn
def download_everything() -> Response:
    """Download all of the one owner's data. It holds their secrets, so it needs the printed token, as keys do."""
    owner = services().owner
    if not owner:
        abort(403, "With accounts, download your data on the Account page, which asks for your password.")
    if not owner.is_proven():
        abort(403, NO_PROOF)
    return download_response()


@blueprint.post("/restore", responses={200: RootModel[Restored]})
@takes_own_turn
def restore_download() -> Restored:
    """Bring back what the download in the request's body holds."""
    with heavy_turn(), uploaded() as file:
        return restore(store(), _SmallReads(file), run_in_helper)  # type: ignore[arg-type]


class _SmallReads:
    """Wraps a file, and refuses large reads.

    `zipfile` reads a zip's list of files at one go, and a list of millions would fill the worker's memory.
    """

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.seek = file.seek
        self.tell = file.tell
        self.seekable = lambda: True

    def read(self, size: int = -1) -> bytes:
        if size > 2 * READ_BYTES:
            raise InputError("it lists more files than any download has")
        return self._file.read(size)
