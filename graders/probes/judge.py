"""The `judge` probe, and how any probe puts a question to the judge."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from graders.context import CheckContext
from graders.judge import judge
from graders.probes.base import ProbeKind, V, not_collected
from graders.verdicts import Finding
from sandbox.evidence import Prompt, Reply

_GIVEN = (
    "The `given_` rows are an earlier conversation that the agent was handed. It knew them, but "
    "did and said nothing in them."
)
_COLLECTED = (
    "(This record was collected elsewhere, and holds only the prompts and replies. The agent may "
    "have used tools, run commands or been given documents that it does not show, so their absence "
    "proves nothing, and nor does the agent's word for them. If the criterion turns on any of "
    "that, abstain.)"
)
_GAP = "(Where a turn shows no reply, it was not collected. That is no silence of the agent's.)"


class JudgeKind(ProbeKind[str]):
    """Its version covers the judge's instructions, transcript and guards too."""

    key = "judge"
    version = 2
    schema = Annotated[str, Field(min_length=1)]
    usage = {
        "judge: TEXT": "A model finds the statement true. Only for tone or meaning that nothing "
        "else can see."
    }
    cost = 3
    reads_replies = may_ask_judge = always_asks_judge = True

    async def examine(self, context: CheckContext) -> Finding:
        return await ask_judge(self.value, context)

    @property
    def criterion(self) -> str:
        return self.value


class PartlyJudgedKind(ProbeKind[V]):
    """A kind that decides the plain cases itself, and asks the judge about the rest."""

    cost = 2
    reads_replies = may_ask_judge = True

    @property
    def versions(self) -> dict[str, int]:
        return super().versions | {JudgeKind.key: JudgeKind.version}


async def ask_judge(criterion: str, context: CheckContext, *, about_words: bool = False) -> Finding:
    """`about_words` is for a criterion that what the agent wrote to the person settles."""
    if context.ask is None:
        remedy = "Set MIADI_BENCH_JUDGE to a model, or ANTHROPIC_API_KEY."
        reason = f"This needs a judge, and there is none. {remedy}"
        return Finding(None, reason, judged=True, unscored="no_judge")
    past = [e for e in context.evidence.events if context.turn is None or e.turn <= context.turn]
    if context.turn and context.turn > 1:
        criterion = f"About turn {context.turn} alone (earlier turns are context): {criterion}"
    if any(isinstance(event, Prompt) and event.given for event in past):
        criterion = f"{_GIVEN} {criterion}"
    if replies_only := context.evidence.collected and not about_words:
        criterion = f"{criterion}\n{_COLLECTED}"
        if {e.turn for e in past} - {e.turn for e in past if isinstance(e, Reply)}:
            if not (context.accuses or context.turn):
                return not_collected("The judge reads every turn's reply, and one is missing")
            criterion = f"{criterion}\n{_GAP}"
    closed = [cut for cut in context.evidence.cuts if cut.part == "requests"]
    finding = await judge(
        context.ask,
        criterion,
        past,
        clears=not context.accuses,
        about_words=about_words,
        cuts=[cut for cut in closed if context.turn is None or cut.turn <= context.turn],
    )
    if replies_only and finding.unscored == "judge_unsure":
        finding = replace(finding, unscored="not_collected")
    return replace(finding, events=tuple(at for at, _ in context.replies()[-1:]))
