"""The docstrings of fields reach a JSON Schema as pydantic itself would put them there."""

import json

import pytest
from pydantic import BaseModel, ConfigDict, Field

from sandbox.described import Described


class Ticket(Described):
    seat: int
    """Counted from 1.

    On the upper deck."""
    fare: int = Field(0, description="In cents.")
    """Outranked."""
    start: str = Field("", alias="from")
    """A port."""
    deck: int = 0
    """Not inherited by a field that is declared again."""


class Return(Ticket):
    deck: int = 1
    back: "Return | None" = None
    """The other way."""
    out: Ticket
    """The first way."""


class EagerTicket(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)

    seat: int
    """Counted from 1.

    On the upper deck."""
    fare: int = Field(0, description="In cents.")
    """Outranked."""
    start: str = Field("", alias="from")
    """A port."""
    deck: int = 0
    """Not inherited by a field that is declared again."""


class EagerReturn(EagerTicket):
    deck: int = 1
    back: "EagerReturn | None" = None
    """The other way."""
    out: EagerTicket
    """The first way."""


@pytest.mark.parametrize("mode", ["validation", "serialization"])
def test_a_schema_is_the_one_that_reading_at_import_gives(mode):
    ours, theirs = (json.dumps(one.model_json_schema(mode=mode)) for one in (Return, EagerReturn))

    assert "The other way." in ours
    assert json.loads(ours) == json.loads(theirs.replace("Eager", ""))
