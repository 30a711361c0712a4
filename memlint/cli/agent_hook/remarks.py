"""What the hook has to say, before it is worded."""

from enum import IntEnum
from typing import NamedTuple

from memlint.engine.analysis import Analysis
from memlint.engine.check import RawFinding
from memlint.engine.present import Presenter
from memlint.report import Finding


class Topic(IntEnum):
    """In the order of an answer."""

    FAULT = 1
    BROKEN_CITATION = 2
    # Work that the agent may simply not have come to yet.
    UNFINISHED = 3
    LACKING = 4
    STALE = 5

    @property
    def is_reminder(self) -> bool:
        """Whether it only states a fact, and asks for nothing."""
        return self >= Topic.UNFINISHED


class Remark(NamedTuple):
    finding: Finding
    topic: Topic
    # How long its tree lets an answer be.
    limit: int


def remarks_on(analysis: Analysis, topics: list[tuple[RawFinding, Topic]]) -> list[Remark]:
    if not topics:
        return []
    found = [raw for raw, _ in topics]
    findings = Presenter(analysis.project.workspace, analysis.masker, found, False).findings(found)
    return [
        Remark(finding, topic, raw.tree.limits.agent_hook_characters)
        for (raw, topic), finding in zip(topics, findings, strict=True)
    ]
