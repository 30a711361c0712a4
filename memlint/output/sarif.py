"""SARIF 2.1.0, within what GitHub code scanning accepts."""

import os
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

import sarif_om as om

from memlint import __version__
from memlint.grouping import by_key
from memlint.output.escaping import inert_prose, json_document, shortened
from memlint.output.ordering import most_severe_first
from memlint.report import Finding, FixSummary, Region, Report
from memlint.rules import RULES
from memlint.wording import counted

SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
# GitHub's own key, `primaryLocationLineHash`, is left for upload-sarif to fill in.
FINGERPRINT_KEY = "memlint/v1"
MAX_RESULTS = 25_000
# GitHub takes 10 MB. The rest is room for the hashes that upload-sarif adds.
MAX_GZIPPED_BYTES = 9_000_000
MAX_RELATED_LOCATIONS = 10
_DESCRIPTION_CHARACTERS = 1024
_MESSAGE_CHARACTERS = 4096

_LEVELS = {"error": "error", "warning": "warning", "info": "note"}
_PROBLEM_SEVERITIES = {"error": "error", "warning": "warning", "info": "recommendation"}
# How bad a leak is, from 0 to 10.
_SECURITY_BY_RULE = {"secret": "9.5", "password": "8.5", "personal-id": "8.0", "hidden-text": "7.5"}
_SECURITY_BY_SEVERITY = {"error": "6.0", "warning": "3.5", "info": "2.0"}
_BRACES = str.maketrans({"{": "{{", "}": "}}"})
_LINK_SYNTAX = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]"})


def render(report: Report) -> str:
    findings = most_severe_first([*report.findings, *report.unchanged])[:MAX_RESULTS]
    while True:
        document = json_document(_as_json(_log(report, findings)))
        size = len(zlib.compress(document.encode())) if len(document) > MAX_GZIPPED_BYTES else 0
        if size <= MAX_GZIPPED_BYTES or not findings:
            return document
        findings = findings[: int(len(findings) * 0.95 * MAX_GZIPPED_BYTES / size)]


def _as_json(value: Any) -> Any:
    """sarif-om has no serialiser. Defaults are left out, but for `level`, whose absence means the rule's level."""
    if isinstance(value, list):
        return [_as_json(item) for item in value]
    if not hasattr(value, "__attrs_attrs__"):
        return value
    return {
        field.metadata["schema_property_name"]: _as_json(item)
        for field in value.__attrs_attrs__
        if (item := getattr(value, field.name)) is not None and (item != field.default or field.name == "level")
    }


def _log(report: Report, kept: Sequence[Finding]) -> om.SarifLog:
    dropped = len(report.findings) + len(report.unchanged) - len(kept)
    old = {id(finding) for finding in report.unchanged}
    indexes = {rule_id: index for index, rule_id in enumerate(RULES)}
    results = []
    for finding in kept:
        state = None if report.since is None else "unchanged" if id(finding) in old else "new"
        results.append(_result(finding, indexes[finding.rule], state))
    driver = om.ToolComponent(
        name="memlint",
        version=__version__,
        semantic_version=__version__,
        rules=[_descriptor(rule_id) for rule_id in RULES],
        contents=None,
    )
    run = om.Run(
        tool=om.Tool(driver=driver),
        column_kind="unicodeCodePoints",
        newline_sequences=["\r\n", "\n", "\r"],
        invocations=[_invocation(report, dropped)],
        results=results,
        properties={"failOn": report.fail_on, "droppedResults": dropped},
    )
    return om.SarifLog(schema_uri=SCHEMA, version="2.1.0", runs=[run])


def _invocation(report: Report, dropped: int) -> om.Invocation:
    remarks = [("note", notice) for notice in report.notices]
    remarks += [("note", f"`{rule}` did not run: {reason}") for rule, reason in report.skipped]
    if dropped:
        remarks.append(("warning", f"Dropped {counted(dropped, 'result')}, the least severe, to fit GitHub's limits."))
    notifications = [om.Notification(level=level, message=_message(text)) for level, text in remarks]
    return om.Invocation(execution_successful=True, tool_execution_notifications=notifications or None)


def _descriptor(rule_id: str) -> om.ReportingDescriptor:
    rule = RULES[rule_id]
    properties = {"tags": [rule.family], "problem.severity": _PROBLEM_SEVERITIES[rule.severity]}
    if rule.guards_privacy:
        properties["tags"] = [rule.family, "security"]
        properties["security-severity"] = _SECURITY_BY_RULE.get(rule_id, _SECURITY_BY_SEVERITY[rule.severity])
    return om.ReportingDescriptor(
        id=rule_id,
        name=rule_id.title().replace("-", ""),
        short_description=_description(rule.text.summary),
        full_description=_description(f"{rule.text.summary} {rule.text.why}"),
        help=om.MultiformatMessageString(
            text=rule.text.plain().translate(_BRACES), markdown=rule.text.markdown().translate(_BRACES)
        ),
        default_configuration=om.ReportingConfiguration(enabled=rule.on_by_default, level=_LEVELS[rule.severity]),
        properties=properties,
    )


def _description(text: str) -> om.MultiformatMessageString:
    one_line = " ".join(text.split()).translate(_BRACES)
    return om.MultiformatMessageString(text=shortened(one_line, _DESCRIPTION_CHARACTERS))


def _result(finding: Finding, rule_index: int, baseline_state: str | None) -> om.Result:
    related = list(enumerate(finding.related[:MAX_RELATED_LOCATIONS], 1))
    text = _escaped(finding.message)
    if related:
        # GitHub shows a related location only where the message links to it.
        links = (f"[{_escaped(f'`{place.path}:{place.line}`')}]({number})" for number, place in related)
        text += f" See {', '.join(links)}."
    places = [
        _location(path, om.Region(start_line=line), id=number, message=_message(message) if message else None)
        for number, (path, line, message) in related
    ]
    return om.Result(
        rule_id=finding.rule,
        rule_index=rule_index,
        level=_LEVELS[finding.severity],
        message=om.Message(text=text),
        locations=[_location(finding.path, _region(finding))],
        related_locations=places or None,
        partial_fingerprints={FINGERPRINT_KEY: finding.fingerprint},
        baseline_state=baseline_state,
        fixes=[_fix(finding.fix)] if finding.fix and _is_expressible(finding.fix) else None,
    )


def _is_expressible(fix: FixSummary) -> bool:
    """JSON has no way to insert bytes that are not UTF-8."""
    inserted = "".join(replacement.text for replacement in fix.replacements)
    return bool(fix.replacements) and not any("\ud800" <= character <= "\udfff" for character in inserted)


def _fix(fix: FixSummary) -> om.Fix:
    by_path = by_key(
        (path, om.Replacement(deleted_region=_region(region), inserted_content=om.ArtifactContent(text=text)))
        for path, region, text in fix.replacements
    )
    return om.Fix(
        description=_message(fix.title if fix.safe else f"Unsafe, review first: {fix.title}"),
        artifact_changes=[
            om.ArtifactChange(artifact_location=_artifact(path), replacements=replacements)
            for path, replacements in by_path.items()
        ],
        properties={"safe": fix.safe},
    )


def _location(path: str, region: om.Region, **more: object) -> om.Location:
    return om.Location(physical_location=om.PhysicalLocation(artifact_location=_artifact(path), region=region), **more)


def _artifact(path: str) -> om.ArtifactLocation:
    if os.path.isabs(path):  # on another drive
        return om.ArtifactLocation(uri=Path(path).as_uri())
    try:
        uri = quote(path, errors="surrogateescape")
    except UnicodeEncodeError:  # half a UTF-16 pair, which Windows allows in a name
        uri = quote(path, errors="surrogatepass")
    return om.ArtifactLocation(uri=uri)


def _region(region: Region | Finding) -> om.Region:
    return om.Region(
        start_line=region.line, start_column=region.column, end_line=region.end_line, end_column=region.end_column
    )


def _message(text: str) -> om.Message:
    return om.Message(text=_escaped(text))


def _escaped(text: str) -> str:
    """Neither a placeholder nor a link in SARIF, and inert too for the viewers that read it as Markdown."""
    inert = inert_prose(shortened(text, _MESSAGE_CHARACTERS))
    # The space is for viewers that look for links without minding backslashes.
    return inert.translate(_BRACES).translate(_LINK_SYNTAX).replace("](", "] (")
