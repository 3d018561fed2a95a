"""Proving a task whose content is new, before money is spent on it."""

import asyncio
import os
from collections import defaultdict

from app.agents.meter import Stopped
from app.store import blobs, proofs
from app.store.database import Database
from app.store.waiting import patiently
from app.worker.proof import prove
from prompts.case import Case
from sandbox.errors import Fault
from sandbox.sandbox import Images
from sandbox.world import Rules


class Prover:
    def __init__(self, database: Database, images: Images) -> None:
        self._database, self._images = database, images
        self._proving: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._slots = asyncio.Semaphore(2 * (os.cpu_count() or 1))
        self._problems: dict[tuple[str, str], list[str]] = {}

    async def objection(self, batch_id: str, case: Case, rules: str = "") -> Stopped | None:
        """A proof that failed is tried again by each batch, in case the machine was at fault.

        A task with no controls runs all the same. The gate is told whether an idle agent passes it.
        `rules` is the digest of the world's own, if the case has others: controls may read them.
        """
        key, provable = case.proof_key, case.task.config.controls is not None
        async with self._proving[key]:
            if (batch_id, key) not in self._problems:
                known = (await patiently(lambda: proofs.get(self._database, [key]))).get(key)
                if known and known.status != "failed":
                    return None
                usual = await patiently(lambda: self._with_rules(case, rules)) if rules else case
                try:
                    proof = await prove(usual, self._images, self._slots)
                except Fault as error:
                    return Stopped("harness", f"The task could not be proved: {error}")
                await patiently(lambda: proofs.put(self._database, key, proof))
                self._problems[batch_id, key] = proof.problems
        if provable and (problems := " ".join(self._problems[batch_id, key])):
            said = f"The task's proof failed, so nothing was spent on it. {problems}"
            return Stopped("setup", said)
        return None

    def _with_rules(self, case: Case, digest: str) -> Case:
        return case.model_copy(update={"rules": blobs.get_value(self._database, digest, Rules)})
