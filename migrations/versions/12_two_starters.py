"""Room for the names of two new starters."""

from webapp.storage.renaming import free_starter_names

revision = "12"
down_revision = "11"


def upgrade() -> None:
    free_starter_names("fingers", "two_hands")
