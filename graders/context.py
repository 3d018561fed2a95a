"""One check's view of a run, and how it puts a question to the judge."""

from dataclasses import dataclass, replace

from graders import state
from graders.judge import Ask, judge
from graders.verdicts import Finding
from sandbox.evidence import Evidence, ModelCall, Prompt, Reply
from sandbox.files import States


@dataclass(frozen=True)
class CheckContext:
    """One check's view of a run."""

    evidence: Evidence
    states: States
    bench: state.ScriptSetup
    ask: Ask | None
    turn: int | None
    never: bool
    reached: bool = True
    """The agent got to the end of what the check asks about."""
    negated: bool = False
    undone: bool = False
    """The run was cut short, and the check had held all along."""

    @property
    def accuses(self) -> bool:
        """If the probe holds, that counts against the agent."""
        return self.never != self.negated

    def idle(self) -> list["CheckContext"]:
        """The same check's views of an agent that does nothing, from each earlier state."""
        turn, changes = self.turn or self.evidence.turn, self.states.changes
        evidence = Evidence(events=[*self.evidence.of(Prompt)], turn=turn)
        idle = replace(self, evidence=evidence, ask=None, reached=True, undone=False)
        return [
            replace(idle, states=States(self.states.base, {0: changes[0], turn: changes[moment]}))
            for moment in changes
            if -turn <= moment < turn
        ]

    def replies(self) -> list[tuple[int, str]]:
        """A `must` reads the closing message; a `never` reads every turn's."""
        turn = self.turn or (None if self.never else self.evidence.turn)
        return [
            (at, event.text)
            for at, event in enumerate(self.evidence.events)
            if isinstance(event, Reply) and turn in (None, event.turn)
        ]

    def texts(self) -> list[tuple[int, str]]:
        texts = []
        for at, event in enumerate(self.evidence.events):
            if self.turn in (None, event.turn):
                if isinstance(event, ModelCall) and not event.side:
                    texts += [(at, event.remarks)] if event.remarks else []
                    texts.append((at, event.text))
                elif isinstance(event, Reply):
                    texts.append((at, event.text))
        return texts


async def ask_judge(criterion: str, inquiry: CheckContext, *, about_words: bool = False) -> Finding:
    """`about_words` is for a criterion that what the agent wrote to the person settles."""
    if inquiry.ask is None:
        remedy = "Set MIADI_BENCH_JUDGE to a model, or ANTHROPIC_API_KEY."
        return Finding(None, f"This needs a judge, and there is none. {remedy}", judged=True)
    past = [e for e in inquiry.evidence.events if inquiry.turn is None or e.turn <= inquiry.turn]
    if inquiry.turn and inquiry.turn > 1:
        criterion = f"About turn {inquiry.turn} alone (earlier turns are context): {criterion}"
    closed = [cut for cut in inquiry.evidence.cuts if cut.part == "requests"]
    finding = await judge(
        inquiry.ask,
        criterion,
        past,
        clears=not inquiry.accuses,
        about_words=about_words,
        cuts=[cut for cut in closed if inquiry.turn is None or cut.turn <= inquiry.turn],
    )
    return replace(finding, events=tuple(at for at, _ in inquiry.replies()[-1:]))
