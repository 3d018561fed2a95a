"""Giving a JSON Schema the docstrings that stand under a model's fields."""

import ast
import functools
import inspect
import sys
from itertools import pairwise

from pydantic import BaseModel, ConfigDict, GetJsonSchemaHandler
from pydantic.json_schema import JsonSchemaValue
from pydantic_core import CoreSchema


class Described(BaseModel):
    """Pydantic's `use_attribute_docstrings` reads the source at import, which would take a sixth
    of each command's start. This reads it when a schema is asked for.

    A subclass must stand at the top level of its module.
    """

    model_config = ConfigDict(defer_build=True)

    @classmethod
    def __get_pydantic_json_schema__(
        cls, schema: CoreSchema, handler: GetJsonSchemaHandler
    ) -> JsonSchemaValue:
        whole = handler(schema)
        properties = handler.resolve_ref_schema(whole).get("properties", {})
        for name, field in cls.model_fields.items():
            owner = next((c for c in cls.__mro__ if name in inspect.get_annotations(c)), cls)
            text = _docstrings(owner.__module__).get((owner.__name__, name))
            if text and (key := field.alias or name) in properties:
                properties[key].setdefault("description", text)
        return whole


@functools.cache
def _docstrings(module: str) -> dict[tuple[str, str], str]:
    """By class and field."""
    found = {}
    for node in ast.parse(inspect.getsource(sys.modules[module])).body:
        if isinstance(node, ast.ClassDef):
            for pair in pairwise(node.body):
                match pair:
                    case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                        found[node.name, name] = inspect.cleandoc(text)
    return found
