"""Alembic's entry point. `webapp.storage.database` calls it, with a connection that is already in a transaction."""

from alembic import context

from webapp.storage.models import Base

context.configure(context.config.attributes["connection"], target_metadata=Base.metadata)
context.run_migrations()
