"""Room for the names of two new starters."""

from webapp.storage.renaming import make_room

revision = "12"
down_revision = "11"


def upgrade() -> None:
    make_room("fingers", "two_hands")
