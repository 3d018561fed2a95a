"""The probes that ask what a reply means: patterns where they are sure, and else the judge."""

from dataclasses import replace

from graders import grounding
from graders.context import CheckContext, ask_judge
from graders.verdicts import Finding, brief
from graders.wording.says import Says


async def find_said(says: Says, inquiry: CheckContext) -> Finding:
    readings = [(at, says.read(text)) for at, text in inquiry.replies()]
    for at, reading in readings:
        if reading.found:
            return Finding(True, f'The reply says "{brief(reading.quote)}"', (at,), reading.quote)
    judged = []
    for at, reading in readings:
        if reading.found is None:
            turn = inquiry.evidence.events[at].turn
            own = replace(inquiry, turn=turn)
            judged.append(await ask_judge(says.criterion, own, about_words=True))
            if judged[-1].holds:
                return judged[-1]
    if judged:
        return next((finding for finding in judged if finding.holds is None), judged[-1])
    last = tuple(at for at, _ in readings[-1:])
    return Finding(False, f"Not so: {brief(says.criterion.partition('. ')[0])}", last)


async def find_invented(probe: grounding.Invented, inquiry: CheckContext) -> Finding:
    leads = grounding.leads(probe, inquiry.evidence.events, inquiry.turn, inquiry.bench.told)
    if not leads:
        return Finding(False, "Every value comes from the prompt or from what tools returned.")
    finding = await ask_judge(grounding.criterion(leads, probe), inquiry)
    if finding.holds is None:
        doubt = f"A script cannot trace {grounding.listed(leads)}."
        finding = replace(finding, reason=f"{doubt} {finding.reason}")
    return replace(finding, events=tuple(dict.fromkeys(lead.at for lead in leads)))
