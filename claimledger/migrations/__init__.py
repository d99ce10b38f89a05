"""Alembic migrations. They change tables, never hashed bytes."""
