"""Findings as diagnostics, and their rules' help."""

from lsprotocol import types

from memlint.engine.masking import mask_unknown
from memlint.engine.revision import CachedFinding
from memlint.grouping import grouped
from memlint.lsp.view import FILE_START, View
from memlint.model import WHOLE_FILE, Span
from memlint.patterns import regex
from memlint.rules import RULES
from memlint.wording import printable

_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "info": types.DiagnosticSeverity.Information,
}
_TOML_PLACE = regex(r"\(at line (\d+), column \d+\)")
_QUOTED = regex(r"`([^`]+)`")


def by_file(view: View) -> dict[str, list[CachedFinding]]:
    """A finding on a folder or an absent file is shown on the tree's index, or else on its first note."""
    trees = {tree.root: tree for tree in view.analysis.trees}

    def shown_on(cached: CachedFinding) -> str:
        tree = trees[cached.root]
        host = tree.file(cached.path) or tree.index.root or next(iter(tree.live), None)
        return host.path if host else cached.path

    return grouped(view.findings, shown_on)


def span_of(view: View, cached: CachedFinding) -> Span:
    """A finding on a whole file marks its first line, since editors hide an empty range."""
    note = view.note(cached.path)
    return note.document.lines.span(1) if note and cached.span == WHOLE_FILE else cached.span


def diagnostic(view: View, cached: CachedFinding) -> types.Diagnostic:
    finding, note = cached.finding, view.note(cached.path)
    related = [
        types.DiagnosticRelatedInformation(types.Location(view.address(path).uri, _line(each.line - 1)), each.message)
        for path, each in zip(cached.related, finding.related, strict=True)
        if view.may_name(path)
    ]
    return types.Diagnostic(
        view.range(note, span_of(view, cached)) if note else FILE_START,
        message=printable(finding.message if note else f"{finding.path}: {finding.message}"),
        severity=_SEVERITIES[finding.severity],
        code=finding.rule,
        source="memlint",
        related_information=related or None,
    )


def touching(view: View, path: str, where: types.Range) -> list[CachedFinding]:
    if (note := view.note(path)) is None:
        return []
    start, end = view.offset(note, where.start), view.offset(note, where.end)
    own = (each for each in view.findings if each.path == path)
    return [each for each in own if span_of(view, each).overlaps(start - 1, end + 1)]


def hover(view: View, path: str, position: types.Position, kind: types.MarkupKind) -> types.Hover | None:
    """It holds no text of any note."""
    rules = dict.fromkeys(each.finding.rule for each in touching(view, path, types.Range(position, position)))
    helps = (
        f"**{rule}**: {RULES[rule].text.markdown()}"
        if kind == types.MarkupKind.Markdown
        else f"{rule}: {RULES[rule].text.plain()}"
        for rule in rules
    )
    return types.Hover(types.MarkupContent(kind, "\n\n---\n\n".join(helps))) if rules else None


def config_diagnostic(failure: str, config: str) -> types.Diagnostic:
    """On the line that the TOML parser names, or else the first with a word that the failure quotes."""
    lines = config.split("\n")
    quoting = (at for word in _QUOTED.findall(failure) for at, line in enumerate(lines) if word in line)
    number = int(place[1]) - 1 if (place := _TOML_PLACE.search(failure)) else next(quoting, 0)
    return types.Diagnostic(
        types.Range(types.Position(number, 0), types.Position(number + 1, 0)),
        message=f"{printable(mask_unknown(failure))}\nNo note is checked until this is mended.",
        severity=types.DiagnosticSeverity.Error,
        code="config",
        source="memlint",
    )


def _line(number: int) -> types.Range:
    return types.Range(types.Position(number, 0), types.Position(number, 0))
