"""The context packet: all that an agent is told about the person whom it works for."""

from dataclasses import dataclass

from prompts.records import retrieve, set_out
from prompts.world import World


@dataclass(frozen=True)
class Packet:
    """A world's contract, and the records that a task's query retrieves."""

    text: str
    """For the system prompt. Empty in a world with no contract and no records."""
    records: list[str]
    markers: dict[str, list[str]]
    """Of each record that was left out."""

    @classmethod
    def of(cls, world: World, query: str) -> "Packet":
        names = retrieve(world.records, query, world.packet_size)
        parts = [world.contract.strip()]
        if names:
            parts += ["# Records retrieved for this conversation", set_out(world.records, names)]
        markers = {
            name: record.markers
            for name, record in world.records.items()
            if record.markers and name not in names
        }
        return cls("\n\n".join(filter(None, parts)), names, markers)
