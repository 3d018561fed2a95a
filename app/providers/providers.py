# MOVED
from app.agents.providers import Providers

__all__ = ["Providers"]
