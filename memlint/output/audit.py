"""The audit's worksheet as text, Markdown and JSON."""

from itertools import accumulate
from math import inf

from memlint.audit.worksheet import Lead, Sheet, Worksheet
from memlint.output.escaping import code_span, inert_prose, json_document, table
from memlint.output.json import VERSION
from memlint.output.text import Style
from memlint.wording import counted, printable

# An agent's shell tool cuts output that is much longer.
MOST_CHARACTERS = 20_000
_ROOM_FOR_ADVICE = 1_000
_ADVICE = "A lead is a reason to look, and no finding. A line without one may be false too."
_NEXT_STEP = "Read each note whole and correct it. Then record that with: memlint --propose --confirm NOTE"


def render_json(worksheet: Worksheet) -> str:
    notes = [
        {
            **sheet._asdict(),
            "reviewed": sheet.reviewed and sheet.reviewed.isoformat(),
            "leads": [{"line": lead.lines[0], **lead._asdict(), "message": lead.message()} for lead in sheet.leads],
        }
        for sheet in worksheet.notes
    ]
    return json_document({"version": VERSION, "notes": notes, "gaps": worksheet.gaps})


def render_markdown(worksheet: Worksheet) -> str:
    blocks = ["## Memory audit", f"{_totals(worksheet)} {_ADVICE}", *map(inert_prose, worksheet.gaps)]
    for sheet in worksheet.notes:
        blocks.append(f"### {code_span(sheet.path)} ({_facts(sheet)})")
        if rows := [(_lines(lead), lead.kind, inert_prose(lead.message())) for lead in sheet.leads]:
            blocks.append(table(("Lines", "Kind", "Evidence"), rows))
    return "\n\n".join(blocks) + "\n"


def render_text(worksheet: Worksheet, style: Style, command: str, flags: str) -> str:
    """`command` repeats this run, and `flags` are those of its flags that choose what is audited."""
    # A line that starts with `::` is a workflow command, so none starts with a name.
    titles = [printable(f"== {sheet.path} ({_facts(sheet)})") for sheet in worksheet.notes]
    head = [f"{_totals(worksheet)} {_ADVICE}", _NEXT_STEP, *worksheet.gaps, ""]
    room = inf if style.verbose or style.quiet else MOST_CHARACTERS - _ROOM_FOR_ADVICE - _size(head) - 2 * len(command)
    shown = [[] for _ in titles] if style.quiet else _leads_within(worksheet.notes, room - _size(titles))
    rest = []
    if _size(titles) > room or not (style.quiet or _is_whole(worksheet, shown)):
        # The list of notes may take half the room. Leads fill the rest, in order.
        titles = titles[: sum(size <= room // 2 for size in accumulate(len(title) + 1 for title in titles))]
        shown = _leads_within(worksheet.notes[: len(titles)], room - _size(titles))
        rest = ["", *_how_to_get_the_rest(worksheet, shown, command, flags)]
    body = [line for title, own in zip(titles, shown, strict=True) for line in (style.paint("strong", title), *own)]
    return "\n".join([*head, *body, *rest]).rstrip() + "\n"


def _leads_within(sheets: list[Sheet], room: float) -> list[list[str]]:
    shown: list[list[str]] = [[] for _ in sheets]
    for own, sheet in zip(shown, sheets, strict=True):
        for lead in sheet.leads:
            line = printable(f"  {_lines(lead)} {lead.kind}: {lead.message()}")
            if (room := room - _size([line])) < 0:
                return shown
            own.append(line)
    return shown


def _is_whole(worksheet: Worksheet, shown: list[list[str]]) -> bool:
    return sum(map(len, shown)) == sum(len(sheet.leads) for sheet in worksheet.notes)


def _size(lines: list[str]) -> int:
    return sum(len(line) + 1 for line in lines)


def _how_to_get_the_rest(worksheet: Worksheet, shown: list[list[str]], command: str, flags: str) -> list[str]:
    notes = worksheet.notes
    lines = []
    if hidden := sum(len(sheet.leads) for sheet in notes) - sum(map(len, shown)):
        first = next(sheet for at, sheet in enumerate(notes) if at >= len(shown) or len(shown[at]) < len(sheet.leads))
        lines.append(f"Not shown: {counted(hidden, 'lead')}, from {first.path} on.")
        lines.append(f"For all the leads of some notes, name them: memlint --audit{flags} NOTE...")
    if unlisted := len(notes) - len(shown):
        lines.append(f"Not listed: {counted(unlisted, 'note')}. For the whole list, without leads: {command} --quiet")
    return list(map(printable, [*lines, f"For everything: {command} --verbose"]))


def _totals(worksheet: Worksheet) -> str:
    notes = worksheet.notes
    lines, leads = sum(sheet.lines for sheet in notes), sum(len(sheet.leads) for sheet in notes)
    return f"{counted(len(notes), 'note')}, {counted(lines, 'line')}, {counted(leads, 'lead')}; most in need first."


def _facts(sheet: Sheet) -> str:
    size = f"{counted(sheet.lines, 'line')}, {max(1, round(sheet.bytes / 1000)):,} kB"
    review = f", reviewed {sheet.reviewed}{' and edited since' * sheet.edited_since_review}" if sheet.reviewed else ""
    return f"{size}, {counted(len(sheet.leads), 'lead')}{review}"


def _lines(lead: Lead) -> str:
    return ",".join(map(str, lead.lines))
