"""The layers of a world, by digest."""

from typing import Annotated

from sandbox.schema import Shaped, Strict

Digest = Annotated[str, Shaped(r"^[0-9a-f]{32}$", "run `miadi-bench build`, which writes these")]


class Layers(Strict):
    image: Digest | None = None
    programs: Digest | None = None
    repository: Digest | None = None
    install: Digest | None = None
    downloads: list[Digest] = []
    """What registries answered: to the install, and for the packages that the task offers."""

    @property
    def mounted(self) -> list[str]:
        """Those that the agent sees, from the bottom up."""
        return [one for one in (self.image, self.programs, self.repository, self.install) if one]

    @property
    def digests(self) -> list[str]:
        return [*self.mounted, *self.downloads]

    @property
    def by_kind(self) -> dict[str, str]:
        """Those that there are, for people to read."""
        named = self.model_dump() | {"downloads": ", ".join(self.downloads)}
        return {kind: digest for kind, digest in named.items() if digest}
