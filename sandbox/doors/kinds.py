"""The table of the kinds of door."""

from typing import Annotated

from pydantic import Field

from sandbox.doors.git import GitDoor
from sandbox.doors.github import GhDoor
from sandbox.doors.program import ProgramDoor
from sandbox.doors.service import HttpDoor

Door = Annotated[GitDoor | HttpDoor | ProgramDoor | GhDoor, Field(discriminator="kind")]
