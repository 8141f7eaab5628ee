"""For migrations: a new starter takes its name from any saved vocabulary that has it."""

import itertools

import sqlalchemy as sa
from alembic import op


def free_starter_names(*starters: str) -> None:
    """Rename each saved vocabulary that has one of these names to "my NAME", with a number if that is taken."""
    vocabularies = sa.table("vocabularies", sa.column("id"), sa.column("user_id"), sa.column("name"))
    rows = op.get_bind().execute(vocabularies.select()).all()
    taken = {(row.user_id, row.name) for row in rows}
    for row in rows:
        if row.name in starters:
            numbered = (f"my {row.name} {number}" for number in itertools.count(2))
            candidates = itertools.chain([f"my {row.name}"], numbered)
            name = next(name for name in candidates if (row.user_id, name) not in taken)
            taken.add((row.user_id, name))
            op.execute(vocabularies.update().where(vocabularies.c.id == row.id).values(name=name))
