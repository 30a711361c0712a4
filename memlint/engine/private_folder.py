"""`--harness` compares the private folder and does not lint it, so the run says what that leaves unseen."""

from collections import Counter

from memlint.engine.analysis import analyse
from memlint.errors import MemlintError
from memlint.project.project import Project
from memlint.project.request import Request
from memlint.wording import counted


def own_findings(project: Project) -> list[str]:
    """A notice, if the command that it names has errors or warnings to show."""
    if (folder := project.harness) is None:
        return []
    command = f"`memlint {folder.shown}`"
    try:
        analyses = analyse(Request(project.request.cwd, project.request.today, [folder.real_path]))
        totals = Counter(found.severity for analysis in analyses for found in analysis.everything.found)
    except MemlintError:
        return [f"the private folder could not be linted by itself; {command} says why."]
    counts = " and ".join(counted(totals[level], level) for level in ("error", "warning") if totals[level])
    return [f"the private folder has findings of its own ({counts}); {command} shows them."] if counts else []
