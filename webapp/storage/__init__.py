"""The database, and each user's data in it."""
