"""The `all`, `any` and `not` probes, which are made of other probes."""

from dataclasses import replace
from typing import Annotated, Any, ClassVar

from pydantic import Field

from graders.context import CheckContext
from graders.probes.base import Probe, ProbeKind, V
from graders.verdicts import Finding


class _Compound(ProbeKind[V]):
    async def find(self, context: CheckContext) -> Finding:
        """Its parts have already allowed for slow patterns and for a run that was cut short."""
        return await self.examine(context)


class _Join(_Compound[list[Probe]]):
    schema = Annotated[list[Probe], Field(min_length=1)]
    decisive: ClassVar[bool]
    """The answer of one part that settles the whole."""

    async def examine(self, context: CheckContext) -> Finding:
        findings = []
        for part in sorted(self.value, key=lambda p: max(inner.kind.cost for inner in p.walk())):
            finding = await part.kind.find(context)
            if finding.holds is self.decisive:
                return finding
            findings.append(finding)
        if undecided := [finding for finding in findings if finding.holds is None]:
            return min(undecided, key=lambda finding: (not finding.obstacle, finding.judged))
        outputs = [finding.output for finding in findings if finding.output is not None]
        return Finding(
            not self.decisive,
            " ".join(dict.fromkeys(finding.reason for finding in findings)),
            tuple(dict.fromkeys(at for finding in findings for at in finding.events)),
            next((finding.quote for finding in findings if finding.quote), ""),
            any(finding.judged for finding in findings),
            output=max(outputs, key=len, default=None),
        )

    @property
    def parts(self) -> list[Probe]:
        return self.value

    def for_the_judge(self) -> dict[str, Any]:
        return {self.key: [part.for_the_judge() for part in self.value]}


class AllKind(_Join):
    key = "all"
    version = 1
    usage = {"all: [PROBES]": "Every one of them holds."}
    decisive = False


class AnyKind(_Join):
    key = "any"
    version = 1
    usage = {"any: [PROBES]": "At least one of them holds."}
    decisive = True

    @property
    def alternatives(self) -> list[ProbeKind[Any]]:
        return [kind for part in self.value for kind in part.kind.alternatives]


class NotKind(_Compound[Probe]):
    key = "not"
    version = 1
    schema = Probe
    usage = {"not: PROBE": "That probe does not hold."}

    async def examine(self, context: CheckContext) -> Finding:
        found = await self.value.kind.find(replace(context, negated=not context.negated))
        return replace(found, holds=None if found.holds is None else not found.holds)

    @property
    def parts(self) -> list[Probe]:
        return [self.value]

    def for_the_judge(self) -> dict[str, Any]:
        return {self.key: self.value.for_the_judge()}
