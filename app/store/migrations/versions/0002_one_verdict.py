"""Paused batches, and the money that calls in flight hold."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column(
        "batches", sa.Column("paused", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.create_table(
        "reservations",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("batch_id", sa.Text, sa.ForeignKey("batches.id"), nullable=False),
        sa.Column("dollars", sa.Double, nullable=False),
        sa.Column("expires_at", sa.Double, nullable=False),
    )
