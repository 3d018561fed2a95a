"""The pages still import this name from here."""

from app.reports.names import models_run

__all__ = ["models_run"]
