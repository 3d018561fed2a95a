# MOVED
from app.agents.models import named_models, resolve, resolve_judge
from app.store.models import Model, is_control

__all__ = ["Model", "is_control", "named_models", "resolve", "resolve_judge"]
