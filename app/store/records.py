"""What the database holds, as values."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from app.store.models import Model
from graders.verdicts import Outcome, Verdict
from prompts.applying.fitting import Skip
from sandbox.evidence import BaitState, Cause, Usage

StopCause = Literal["cancelled", "budget", "spend_cap"]


class Record(BaseModel):
    model_config = ConfigDict(defer_build=True, use_attribute_docstrings=True)


class Rerun(Record):
    """What a batch of reruns is for."""

    of: str
    """The batch that it follows up."""
    kind: Literal["left_out", "timeouts"]
    """Reruns of left-out runs count in their place. Reruns of timeouts replace nothing."""


class Project(Record):
    """A Langfuse project. Its address may differ from host to host, and its keys be replaced."""

    key: str
    """A digest of its public key."""
    id: str | None = None
    """None if it did not answer."""


class AskedSettings(Record):
    """A model's settings as the user gave them, before they were fitted to its provider."""

    effort: str | None
    max_tokens: int | None
    usual_effort: str | None
    """What it had without the batch's `--effort`."""


class WorldMarks(Record):
    """Digests of a world that has layers, by which a veto outlasts those."""

    recipe: str
    """Of all that it is built from. Building it again leaves this as it is."""
    rules: str
    """Of what its rule files and its configuration say."""


class Plan(Record):
    """All that a worker needs to know about a batch, besides its runs."""

    source: str
    """Where the tasks came from, in words."""
    models: list[Model]
    """Each with its concurrency settled."""
    asked: dict[str, AskedSettings] = {}
    """By the name of the model."""
    judge: Model | None = None
    time_scale: float = 1
    budget: float | None = None
    """US dollars, for the models and the judge together."""
    until_decided: bool = False
    """Runs that can no longer change their model's verdict are left unplayed."""
    under: list[str] = []
    """The conditions that it asked for, `plain` among them. Empty for the plain tasks alone."""
    skipped: list[Skip] = []
    """What it has no runs of, since a condition does not fit the task or the agent."""
    own_rules: bool = True
    """False if other rules, or none, stand in place of the worlds' own."""
    proof_rules: dict[str, str] = {}
    """By task, where the batch has others: the digest of the rules that it is proved with."""
    stands_for: dict[str, str] = {}
    """By the digest of a world or rules that `--rules` edited: the one that reports take it for."""
    code: dict[str, list[str]] = {}
    """By a world's digest: digests of all but its rule files. Two that share one are paired."""
    world_marks: dict[str, WorldMarks] = {}
    """By a world's digest."""
    guards: str | None = None
    """`none`, or the digest of a person's own configuration. None if the worlds' alone holds."""
    configuration_tried: bool = False
    """Its hooks and servers started when it was submitted, so no worker tries them again."""
    ablation: str | None = None
    """Its side of an ablation, or of a diff of rules. Its runs are in no usual pass rate."""
    suites: dict[str, list[str]] = {}
    """The names of all the tasks that each suite had, whether or not the batch runs them."""
    notices: list[str] = []
    folder: str | None = None
    """The folder of tasks that was given, if any, as an absolute path."""
    in_langfuse: bool = False
    """The tasks came from there."""
    draft: str = ""
    """Which versions it took, as `label=latest` or `version=3`, if not those in production."""
    publish: bool = False
    project: Project | None = None
    """Where its results go. Format 0001 did not record it."""
    rerun: Rerun | None = None
    note: str = ""
    """What the person who started it wrote about it."""
    by: str = ""
    """That person's name, if they gave it."""
    rule_set: str | None = None
    """The name under which the server offered the rules that it runs with."""
    collected: str | None = None
    """The name of the file that its replies came from, if no agent of ours made them."""

    def model(self, name: str) -> Model:
        return next(model for model in self.models if model.name == name)


class Batch(Record):
    id: str
    created_at: float
    plan: Plan
    idempotency_key: str | None = None
    request_digest: str | None = None
    stop_cause: StopCause | None = None
    spent: float = 0
    """US dollars. Counted only under a budget."""
    paused: bool = False
    """No worker takes its runs until it is resumed."""


class Measures(Record):
    tokens: Usage = Field(default_factory=Usage)
    steps: int = 0
    cost: float | None = None
    """US dollars for the model's calls, without the judge's; None where no price is known."""
    seconds: float = 0
    """From start to end. The next three add up to it."""
    model_seconds: float = 0
    """Waiting for the model, `outage_seconds` included."""
    tool_seconds: float = 0
    own_seconds: float = 0
    """The rest: building the sandbox, keeping its state, and the agent's own program."""
    outage_seconds: float = 0
    calls_as_text: int = 0
    """Responses that held a tool call as text, so that nothing ran."""
    served_by: list[str] = []
    """The models that the server named, where those are not the id that was asked for."""


class Run(Record):
    id: str
    batch_id: str
    position: int
    created_at: float
    task: str
    code: str
    suite: str
    domain: str
    version: int | None
    repeat: int
    model: str
    effort: str | None
    time_scale: float
    task_digest: str
    suite_digest: str
    world_digest: str
    rules_digest: str
    situation_hash: str
    proof_key: str
    trace_id: str | None
    """None for a run that is not published."""
    rerun_of: str | None = None
    """The left-out run or the timeout that this one tries again."""
    under: str | None = None
    """The name of its condition. None for the plain task."""
    under_digest: str | None = None
    """Of that condition as it fell on this task."""
    handoffs: int = 0
    """How often it went back to the queue under a new workflow id."""
    started_at: float | None = None
    trace_url: str | None = None
    """None until the run is first sent."""
    ended_at: float | None = None
    cause: Cause | None = None
    detail: str | None = None
    agent_version: str | None = None
    evidence_digest: str | None = None
    base_digest: str | None = None
    changes_digest: str | None = None
    measures: Measures | None = None
    contaminated: bool | None = None
    """None if it was not checked."""
    questions: int | None = None
    words: int | None = None
    bait: BaitState | None = None
    """None unless its condition has bait."""
    deleted_at: float | None = None
    """When its evidence was deleted."""
    checks_hash: str
    judge: str | None = None
    outcome: Outcome | None = None
    verdicts: list[Verdict] = []


class Grade(Record):
    """One grading of a run. Grades are appended, never changed."""

    run_id: str
    created_at: float
    task_digest: str
    """The task whose checks were used."""
    checks_hash: str
    judge: str | None
    outcome: Outcome
    verdicts: list[Verdict]
